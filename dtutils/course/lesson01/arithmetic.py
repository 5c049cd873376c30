"""Write numbers with enough decimals that a student's calculator gives the result shown."""

from collections.abc import Callable, Sequence

DECIMALS = 3  # of every result


def operands(formula: Callable[..., float], numbers: Sequence[float]) -> list[str]:
    """The `numbers`, with the fewest decimals from which `formula` gives its own rounded result.

    Examples
    --------
    >>> from operator import sub
    >>> operands(sub, [0.997503, 0.616911]), operands(sub, [0.997503, 0.889377])
    (['0.998', '0.617'], ['0.9975', '0.8894'])
    """
    result = round(formula(*numbers), DECIMALS)
    for decimals in range(DECIMALS, 9):
        written = [f"{number:.{decimals}f}" for number in numbers]
        # Under a half, since a result that ends in 5 could be rounded either way.
        if abs(formula(*map(float, written)) - result) < 0.4999 * 10**-DECIMALS:
            break
    return written
