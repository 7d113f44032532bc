"""One way to round, so that a printed figure and the band beside it cannot disagree."""

from decimal import ROUND_HALF_UP, Context, Decimal


def rounded(value: float, places: int) -> Decimal:
    """Halves go away from zero, as by hand: 1/8 is 0.13. There is no negative zero."""
    # Twelve digits forget the binary error that makes 0.205 a little less than it looks.
    exact = Decimal(f"{value:.12g}")
    result = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=400))
    return result or abs(result)
