"""Pairs of orthogonal Latin squares, which make a contest of equal numbers perfectly balanced."""

from itertools import product

Row = tuple[int, ...]


def orthogonal_array(size: int) -> list[Row] | None:
    """size² rows of four numbers, such that any two columns hold every pair exactly once.

    None for 2 and 6, where there is none, and for the other sizes that leave 2 when divided by 4
    and have no short construction (14, 18, 26 ...).
    """
    if size % 4 != 2:
        return _from_a_group(size)
    if size % 3 == 1:
        return _of_three_m_plus_one(size // 3)
    return None


def _from_a_group(size: int) -> list[Row]:
    """Uses the group Z(odd) × Z(2)^k, and a map f for which f(x) and f(x) - x are one-to-one."""
    twos = size & -size
    odd = size // twos

    def add(a: int, b: int) -> int:
        return (a // twos + b // twos) % odd * twos + ((a ^ b) % twos)

    def stretch(a: int) -> int:
        # Doubles the odd part, and multiplies the binary part by x modulo x^k + x + 1.
        bits = a % twos << 1
        return 2 * (a // twos) % odd * twos + (bits ^ twos ^ 0b11 if bits >= twos else bits)

    return [(a, b, add(a, b), add(stretch(a), b)) for a, b in product(range(size), repeat=2)]


def _of_three_m_plus_one(m: int) -> list[Row]:
    """Shifts a few base rows round a circle of 2m + 1 points, while m more points stay fixed."""
    circle = 2 * m + 1
    bases: list[Row] = [(0, 0, 0, 0)]
    for i in range(1, m + 1):
        fixed = circle + i - 1
        bases += [(0, i, -i, fixed), (i, 0, fixed, -i), (-i, fixed, 0, i), (fixed, -i, i, 0)]
    shifted = [
        tuple(point if point >= circle else (point + shift) % circle for point in base)
        for base, shift in product(bases, range(circle))
    ]
    return shifted + [tuple(circle + point for point in row) for row in _from_a_group(m)]
