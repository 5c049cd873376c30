"""Lines of arithmetic, in plain text and in LaTeX. No user's text ever enters them."""

from collections.abc import Callable, Sequence

import numpy as np

from dtutils.inspection.writing import Text, html_row, joined, rounded, words
from dtutils.language import columns_of
from dtutils.tables.arrays import Array, Floats

MAX_TERMS = 6
MOST_EXTRA_DECIMALS = 6
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MINUS, PLUS, TIMES = Text(" − ", " - "), Text(" + ", " + "), Text(" × ", r" \times ")
LEADING_MINUS, SQUARED = Text("−", "-"), Text("²", "^2")


def operands(
    numbers: Sequence[float] | Floats, formula: Callable[[Floats], object], decimals: int = 3
) -> list[str]:
    """The numbers, with as many decimals as make the formula come out as its result is printed.

    >>> operands([0.99750, 0.88938], lambda v: v[0] - v[1])  # 0.998 − 0.889 is not 0.108
    ['0.9975', '0.8894']
    """

    def result(values: Sequence[float] | Floats) -> float:
        return float(rounded(np.asarray(formula(np.array(values))).item(), decimals))

    for extra in range(MOST_EXTRA_DECIMALS):
        texts = [rounded(number, decimals + extra) for number in numbers]
        if result([float(text) for text in texts]) == result(numbers):
            return texts
    return [rounded(number, decimals + 1) for number in numbers]  # a result that ends in a half


def fraction(top: Text | str | int, bottom: Text | str | int) -> Text:
    top, bottom = (str(part) if isinstance(part, int) else part for part in (top, bottom))
    return Text("", r"\frac{") + top + Text("/", "}{") + bottom + Text("", "}")


def bracketed(inside: Text | str) -> Text:
    return Text("(", r"\left(") + inside + Text(")", r"\right)")


def subset(number: int) -> Text:
    return Text(f"D{str(number).translate(SUBSCRIPTS)}", f"D_{{{number}}}")


def named(name: str, of: Text | str | None = None) -> Text:
    symbol = Text(name, rf"\text{{{name}}}")
    return symbol if of is None else symbol + "(" + of + ")"


def inline(formula: Text) -> Text:
    return Text(formula.plain, f"${formula.markdown}$")


def series(operator: Text, terms: Sequence[Text]) -> Text:
    """Terms joined by `operator`, with dots for the middle of a long sum."""
    if len(terms) > MAX_TERMS:
        terms = [*terms[:3], Text("…", r"\cdots"), terms[-1]]
    return joined(operator, terms)


def equations(lines: Sequence[Sequence[Text | str]]) -> Text:
    """Chains of equal things, aligned on their first equals sign."""
    names = [words(line[0]) for line in lines]
    chains = [joined(" = ", line[1:]) for line in lines]
    width = max(columns_of(name.plain) for name in names)
    pairs = list(zip(names, chains, strict=True))
    plain = "\n".join(
        " " * (2 + width - columns_of(name.plain)) + f"{name.plain} = {chain.plain}"
        for name, chain in pairs
    )
    latex = r" \\[2pt] ".join(f"{name.markdown} &= {chain.markdown}" for name, chain in pairs)
    html = "".join(html_row([name, "= " + chain]) for name, chain in pairs)
    return Text(
        plain,
        rf"$\begin{{aligned}} {latex} \end{{aligned}}$",
        f'<table class="dt-sums">{html}</table>',
    )


def ends(values: Array) -> Array:
    """Enough of the values for `series` to print what it would print of them all."""
    return values if len(values) <= MAX_TERMS else values[[*range(MAX_TERMS), -1]]
