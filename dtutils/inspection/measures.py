"""Each measure of impurity, and a split's gain, written out. The numbers come from `formulas`."""

from collections.abc import Callable

import numpy as np

from dtutils.formulas.impurity import (
    entropy_of,
    error_of,
    gini_of,
    weighted_mean,
    weighted_variance,
)
from dtutils.formulas.splits import Branches, of_classes
from dtutils.inspection.arithmetic import (
    LEADING_MINUS,
    MINUS,
    MOST_EXTRA_DECIMALS,
    PLUS,
    SQUARED,
    TIMES,
    bracketed,
    ends,
    fraction,
    operands,
    series,
)
from dtutils.inspection.writing import Paragraphs, Text, joined, rounded
from dtutils.language import later, tr
from dtutils.tables.arrays import Array, Floats


class Measure:
    """A measure of impurity: its value, and the arithmetic that gives it.

    Each method that writes returns a chain of equal things, with the result last.
    """

    symbol, noun, gain_name = later("Impurity"), later("impurity"), later("Gain")
    decimals = 3

    def __init__(self, of: Callable[[Array, Floats], float]) -> None:
        self.of = of

    def written(self, number: float) -> str:
        return rounded(number, self.decimals)

    def impurity(self, y: Array, weights: Floats) -> Paragraphs:
        return [self.written(self.of(y, weights))]

    def average(self, split: Branches) -> Paragraphs:
        """The branches' impurities, weighted by their sizes."""
        count = len(split.sizes)
        *shown, total = operands(
            np.r_[split.impurities, split.sizes, split.sizes.sum()],
            lambda v: v[:count] @ v[count:-1] / v[-1],
            self.decimals,
        )
        terms = [fraction(shown[count + k], total) + TIMES + shown[k] for k in range(count)]
        return [series(PLUS, terms), self.written(split.after)]

    def gain(self, split: Branches) -> Paragraphs:
        known = split.sizes.sum()
        after = split.after if split.gain else split.before
        before_text, after_text, *share = operands(
            [split.before, after, known, known + split.blank_size],
            lambda v: v[2] / v[3] * (v[0] - v[1]),
            self.decimals,
        )
        fall = before_text + MINUS + after_text
        if split.blank_size:
            fall = fraction(*share) + TIMES + "(" + fall + ")"
        return [fall, self.written(split.gain)]


def intrinsic_value(split: Branches) -> Paragraphs:
    sizes = np.r_[split.sizes, split.blank_size]
    return [Entropy().terms_of(sizes), rounded(split.split_information)]


def ratio(split: Branches) -> Paragraphs:
    shown = operands([split.gain, split.split_information], lambda v: v[0] / v[1])
    return [fraction(*shown), rounded(split.gain_ratio)]


class ClassMeasure(Measure):
    def __init__(self, formula: Callable[[Floats], Floats]) -> None:
        super().__init__(of_classes(formula))
        self.formula = formula

    def impurity(self, y: Array, weights: Floats) -> Paragraphs:
        return [self.terms_of(np.bincount(y, weights).astype(float)), *super().impurity(y, weights)]

    def terms_of(self, sizes: Floats) -> Text:
        sizes = self.in_order(sizes[sizes > 0])
        *parts, total = operands(np.r_[sizes, sizes.sum()], lambda v: self.formula(v[:-1] / v[-1]))
        return self.terms([fraction(part, total) for part in ends(np.array(parts)).tolist()])

    def in_order(self, sizes: Floats) -> Floats:
        return sizes

    def terms(self, shares: list[Text]) -> Text:
        raise NotImplementedError


class Entropy(ClassMeasure):
    symbol, noun = "Ent", later("entropy")

    def __init__(self) -> None:
        super().__init__(entropy_of)

    def terms(self, shares: list[Text]) -> Text:
        terms = [Text("(", "") + p + Text(")·log₂(", r"\log_2") + p + Text(")", "") for p in shares]
        return LEADING_MINUS + series(MINUS, terms)


class Gini(ClassMeasure):
    symbol, noun = "Gini", later("Gini impurity")

    def __init__(self) -> None:
        super().__init__(gini_of)

    def terms(self, shares: list[Text]) -> Text:
        return "1" + MINUS + series(MINUS, [bracketed(p) + SQUARED for p in shares])


class Error(ClassMeasure):
    symbol, noun = "Err", later("error rate")

    def __init__(self) -> None:
        super().__init__(error_of)

    def in_order(self, sizes: Floats) -> Floats:
        return np.sort(sizes)  # so that the largest class is last, which `ends` keeps

    def terms(self, shares: list[Text]) -> Text:
        return "1" + MINUS + shares[-1]


class Variance(Measure):
    symbol, noun, gain_name = "Var", later("variance"), later("Reduction")

    def __init__(self, y: Floats, weights: Floats, ddof: int = 0) -> None:
        super().__init__(lambda y, weights: weighted_variance(y, weights, ddof))
        self.ddof = ddof
        # Four digits of the whole table's spread, whatever the unit.
        spread = self.of(y, weights) or 1.0
        self.decimals = max(0, 3 - int(np.floor(np.log10(spread))))
        self.mean_decimals = max(0, 3 - int(np.floor(np.log10(spread) / 2)))

    def mean(self, y: Floats, weights: Floats) -> str:
        return self._short(weighted_mean(y, weights))

    def impurity(self, y: Floats, weights: Floats) -> Paragraphs:
        if len(y) == 1:
            why = tr("a single row")
            return [Text(f"0 ({why})", rf"0 \text{{ ({why})}}")]
        result, extra = self.written(self.of(y, weights)), self._extra_decimals(y, weights)
        mean = self._short(weighted_mean(y, weights), extra)
        less_mean = PLUS + mean[1:] if mean.startswith("-") else MINUS + mean
        squares = ["(" + (self._short(v, extra) + less_mean) + ")" + SQUARED for v in ends(y)]
        if (weights != 1).any():
            pairs = zip(ends(weights), squares, strict=True)
            squares = [rounded(weight, 4 + extra) + TIMES + square for weight, square in pairs]
        if len(squares) > 4:
            squares = [*squares[:2], Text("…", r"\cdots"), squares[-1]]
        total = Text("[", "") + joined(PLUS, squares) + Text("]", "")
        size = rounded(weights.sum(), 4 + extra)
        less_one = Text("(", "") + size + MINUS + "1" + Text(")", "")
        return [fraction(total, less_one if self.ddof else size), result]

    def _extra_decimals(self, y: Floats, weights: Floats) -> int:
        """As `operands` does: how many more the line needs in order to add up as it is shown."""
        result = float(self.written(self.of(y, weights)))
        for extra in range(MOST_EXTRA_DECIMALS):
            shown = np.append(y, weighted_mean(y, weights)).round(self.mean_decimals + extra)
            size = float(rounded(weights.sum(), 4 + extra)) - self.ddof
            total = weights.round(4 + extra) @ (shown[:-1] - shown[-1]) ** 2
            if size > 0 and float(self.written(total / size)) == result:
                return extra
        return 1

    def _short(self, value: float, extra: int = 0) -> str:
        return np.format_float_positional(round(value, self.mean_decimals + extra) + 0.0, trim="-")


CLASS_MEASURES: dict[str, Callable[[], Measure]] = {
    "entropy": Entropy,
    "gini": Gini,
    "gain_ratio": Entropy,
    "error": Error,
}
