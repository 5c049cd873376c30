"""Lines of arithmetic, in plain text and in LaTeX. No user's text ever enters them."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from dtutils.formulas.impurity import entropy, gini, variance, weighted_mean
from dtutils.inspection.writing import Text, html_row, joined, rounded, words
from dtutils.tables.arrays import Array, Floats, Ints

MAX_TERMS = 6
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MINUS, PLUS, TIMES = Text(" − ", " - "), Text(" + ", " + "), Text(" × ", r" \times ")
LEADING_MINUS, SQUARED = Text("−", "-"), Text("²", "^2")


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
    width = max(len(name.plain) for name in names)
    pairs = list(zip(names, chains, strict=True))
    plain = "\n".join(f"  {name.plain:>{width}} = {chain.plain}" for name, chain in pairs)
    latex = r" \\[2pt] ".join(f"{name.markdown} &= {chain.markdown}" for name, chain in pairs)
    html = "".join(html_row([name, "= " + chain]) for name, chain in pairs)
    return Text(
        plain,
        rf"$\begin{{aligned}} {latex} \end{{aligned}}$",
        f'<table class="dt-sums">{html}</table>',
    )


def p_log_p(counts: Ints) -> Text:
    """The terms of an entropy: −(3/4)·log₂(3/4) − (1/4)·log₂(1/4)."""
    shares = [fraction(int(count), int(counts.sum())) for count in _ends(counts[counts > 0])]
    terms = [Text("(", "") + p + Text(")·log₂(", r"\log_2") + p + Text(")", "") for p in shares]
    return LEADING_MINUS + series(MINUS, terms)


def _ends(values: Array) -> Array:
    """Enough of the values for `series` to print what it would print of them all."""
    return values if len(values) <= MAX_TERMS else np.r_[values[:MAX_TERMS], values[-1]]


class Impurity(Protocol):
    """One measure of impurity: its value, and the arithmetic that gives it."""

    symbol: str
    noun: str

    def of(self, y: Array) -> float: ...

    def terms(self, y: Array) -> Text: ...

    def written(self, number: float) -> str: ...


class Entropy:
    symbol, noun = "Ent", "entropy"

    def of(self, y: Ints) -> float:
        return entropy(y)

    def terms(self, y: Ints) -> Text:
        return p_log_p(np.bincount(y))

    def written(self, number: float) -> str:
        return rounded(number)


class Gini:
    symbol, noun = "Gini", "Gini impurity"

    def of(self, y: Ints) -> float:
        return gini(y)

    def terms(self, y: Ints) -> Text:
        counts = _ends(np.unique(y, return_counts=True)[1])
        squares = [bracketed(fraction(int(count), len(y))) + SQUARED for count in counts]
        return "1" + MINUS + series(MINUS, squares)

    def written(self, number: float) -> str:
        return rounded(number)


class Variance:
    symbol, noun = "Var", "variance"

    def __init__(self, y: Floats, ddof: int) -> None:
        self.ddof = ddof
        # Four digits of the whole table's spread, whatever the unit.
        spread = variance(y, ddof) or 1.0
        self.decimals = max(0, 3 - int(np.floor(np.log10(spread))))
        self.mean_decimals = max(0, 3 - int(np.floor(np.log10(spread) / 2)))

    def of(self, y: Floats) -> float:
        return variance(y, self.ddof)

    def mean(self, y: Floats) -> str:
        return self._short(weighted_mean(y, np.ones(len(y))))

    def terms(self, y: Floats) -> Text:
        if len(y) == 1:
            return Text("0 (a single row)", r"0 \text{ (a single row)}")
        mean = self.mean(y)
        less_mean = PLUS + mean[1:] if mean.startswith("-") else MINUS + mean
        squares = ["(" + (self._short(value) + less_mean) + ")" + SQUARED for value in _ends(y)]
        if len(squares) > 4:
            squares = [*squares[:2], Text("…", r"\cdots"), squares[-1]]
        total = Text("[", "") + joined(PLUS, squares) + Text("]", "")
        less_one = Text("(", "") + str(len(y)) + MINUS + "1" + Text(")", "")
        return fraction(total, less_one if self.ddof else len(y))

    def written(self, number: float) -> str:
        return rounded(number, self.decimals)

    def _short(self, value: float) -> str:
        return np.format_float_positional(round(value, self.mean_decimals) + 0.0, trim="-")
