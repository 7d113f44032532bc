"""Random values for links and draws."""

import secrets

# Letters and digits, less those that look alike.
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def new_token() -> str:
    """123 random bits, in a form that can be typed from a printed sheet."""
    groups = ("".join(secrets.choice(UNMISTAKABLE) for _ in range(5)) for _ in range(5))
    return "-".join(groups)


def new_seed() -> int:
    return secrets.randbits(31)
