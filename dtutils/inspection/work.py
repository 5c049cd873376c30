"""The whole calculation of a split's gain, as a student would write it out."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from dtutils.formulas.impurity import entropy
from dtutils.inspection.arithmetic import (
    MINUS,
    PLUS,
    TIMES,
    Entropy,
    Gini,
    Impurity,
    Variance,
    equations,
    fraction,
    inline,
    named,
    p_log_p,
    series,
    subset,
)
from dtutils.inspection.writing import Account, Text, bold, counted, quoted, rounded, table, words
from dtutils.tables import as_series, category_text, read_labels, read_targets
from dtutils.tables.arrays import Array, ColumnLike, Ints
from dtutils.tables.columns import as_numbers

CRITERIA = ("entropy", "gini", "gain_ratio", "squared_error")
MAX_BRANCHES = 8  # written out one by one
MAX_CLASS_COLUMNS = 8
ROUNDING = 1e-14  # a smaller relative gain is an accident of arithmetic
RHO = Text("ρ", r"\rho")


@dataclass(frozen=True)
class Branch:
    condition: str
    y: Array
    impurity: float


class Work(Account):
    """A split's arithmetic, with its unrounded numbers.

    Attributes
    ----------
    before, after : float
        The impurity of the node, and the weighted impurity of its branches.
    gain : float
        Their difference, times the share of rows that are not blank.
    score : float
        The last line: `gain`, or the gain ratio.
    """

    before: float
    after: float
    gain: float
    score: float


def show_work(
    x: ColumnLike,
    y: ColumnLike,
    *,
    criterion: str = "entropy",
    threshold: float | None = None,
    ddof: int = 0,
) -> Work:
    """Write out the gain of splitting `y` on `x`, so that homework can be checked line by line.

    Parameters
    ----------
    x : column
        Each distinct value gets a branch, so a boolean mask is a left/right split. With blanks,
        the gain is taken on the known rows and scaled by their share, as in C4.5.
    y : column
        Labels, or numbers for "squared_error".
    criterion : {"entropy", "gini", "gain_ratio", "squared_error"}, default "entropy"
    threshold : float, optional
        Split numbers in two instead, at `x <= threshold`.
    ddof : {0, 1}, default 0
        For "squared_error": 1 divides each variance by n − 1.

    Returns
    -------
    Work
        Typeset in a notebook, plain text when printed. `before`, `after`, `gain` and
        `score` hold the numbers unrounded.

    Examples
    --------
    >>> work = show_work(["round", "round", "long", "long"], ["cat", "cat", "cat", "dog"])
    >>> print(str(work).splitlines()[-1].strip())
    Gain = 0.811 − 0.5 = 0.311
    """
    if criterion not in CRITERIA:
        raise ValueError(f"criterion must be one of {CRITERIA}, not {criterion!r}.")
    if ddof != 0 and criterion != "squared_error":
        raise ValueError('ddof belongs to a variance. Leave it out, or use "squared_error".')
    classes, targets = (None, read_targets(y)) if criterion == "squared_error" else _labels(y)
    values = as_series(x, "x", len(targets))
    name = "x" if values.name is None else str(values.name)
    conditions, positions = _branches(name, values, threshold)
    known = positions >= 0
    if not known.any():
        raise ValueError(f"Column {name!r} is blank in every row, so it splits nothing.")

    measure: Impurity = Gini() if criterion == "gini" else Entropy()
    if classes is None:
        measure = Variance(targets[known].astype(float), ddof)
    parts = np.split(
        targets[known][np.argsort(positions[known], kind="stable")],
        np.cumsum(np.bincount(positions[known]))[:-1],
    )
    branches = [
        Branch(condition, part, measure.of(part) if np.ptp(part) else 0.0)
        for condition, part in zip(conditions, parts, strict=False)
        if len(part)
    ]
    sheet = _Sheet(measure, targets[known], branches, n_rows=len(targets))
    paragraphs = [bold("Splitting on " + quoted(name))]
    if threshold is None and values.dtype.kind in "iuf" and len(branches) > 2:
        paragraphs[0] += ", one branch for each value. To cut in two instead, pass a threshold."
    paragraphs += sheet.introduction(classes) + sheet.steps()
    score = sheet.gain
    if criterion == "gain_ratio":
        score, step = sheet.ratio()
        paragraphs += step

    work = Work(paragraphs)
    work.before, work.after, work.gain, work.score = sheet.before, sheet.after, sheet.gain, score
    return work


def _labels(y: ColumnLike) -> tuple[Array, Ints]:
    classes, codes = read_labels(y)
    if classes.dtype.kind == "f" and len(classes) > 2 and (classes % 1 != 0).any():
        raise ValueError(
            'y holds quantities, not classes. Pass criterion="squared_error"; '
            "if they are classes, pass them as text."
        )
    return classes, codes


def _branches(name: str, values: pd.Series, threshold: float | None) -> tuple[list[str], Ints]:
    """Each branch's condition, and each row's branch (-1 for a blank)."""
    if threshold is None:
        is_mask = pd.api.types.infer_dtype(values) == "boolean"
        positions, distinct = pd.factorize(values, sort=is_mask or values.dtype.kind in "iuf")
        if is_mask and len(distinct) == 2:  # true is the left branch
            positions, distinct = np.where(positions < 0, -1, 1 - positions), distinct[::-1]
        return [f"{name} = {category_text(value)}" for value in distinct.tolist()], positions
    if not isinstance(threshold, Real) or np.isnan(threshold):
        raise ValueError(
            f"threshold must be a number, not {threshold!r}. From best_threshold, pass .threshold."
        )
    numbers = as_numbers(f"To be cut at a threshold, column {name!r}", values)
    positions = np.where(np.isnan(numbers), -1, numbers > threshold)
    return [f"{name} <= {threshold}", f"{name} > {threshold}"], positions


class _Sheet:
    """The steps of one calculation. `y` holds the rows whose `x` is known."""

    def __init__(self, measure: Impurity, y: Array, branches: list[Branch], n_rows: int) -> None:
        self.measure, self.y, self.branches, self.n_rows = measure, y, branches, n_rows
        self.shown = branches if len(branches) <= MAX_BRANCHES else branches[: MAX_BRANCHES - 3]
        self.has_blanks = len(y) < n_rows
        self.node = Text("D̃", r"\tilde{D}") if self.has_blanks else Text("D", "D")

        self.before = measure.of(y)
        self.after = sum(len(branch.y) * branch.impurity for branch in branches) / len(y)
        fall = self.before - self.after
        self.gain = len(y) / n_rows * (0.0 if abs(fall) <= ROUNDING * self.before else fall)

    def introduction(self, classes: Array | None) -> list[Text]:
        header: list[Text | str] = ["set", "condition", "rows"]
        listed = [] if classes is None or len(classes) > MAX_CLASS_COLUMNS else list(classes)
        header += ["mean"] if classes is None else [quoted(label) for label in listed]

        def row(symbol: Text, condition: Text | str, y: Array) -> list[Text | str]:
            facts = [str(np.count_nonzero(y == k)) for k in range(len(listed))]
            if isinstance(self.measure, Variance):
                facts = [self.measure.mean(y)]
            return [inline(symbol), condition, str(len(y)), *facts]

        rows = [row(self.node, "not blank" if self.has_blanks else "all", self.y)]
        rows += [row(subset(k), quoted(b.condition), b.y) for k, b in enumerate(self.shown, 1)]
        if rest := self.branches[len(self.shown) :]:
            others = np.concatenate([branch.y for branch in rest])
            rows.append(row(Text("…", r"\cdots"), f"{len(rest):,} more branches", others))
        paragraphs = [table(header, rows)]
        if self.has_blanks:
            blank = counted(self.n_rows - len(self.y), "row is", "rows are")
            rule = f"{blank} blank. C4.5's rule takes the gain on the other {len(self.y):,}, "
            paragraphs.append(
                rule + inline(self.node) + ", and scales it by their share " + inline(RHO) + "."
            )
        return paragraphs

    def steps(self) -> list[Text]:
        measure, written = self.measure, self.measure.written
        each = [
            self._impurity(subset(k), branch.y, branch.impurity)
            for k, branch in enumerate(self.shown, 1)
        ]
        rest = len(self.branches) - len(self.shown)
        terms = [
            fraction(len(branch.y), len(self.y)) + TIMES + written(branch.impurity)
            for branch in self.branches
        ]
        weighted = named(f"Weighted {measure.symbol}")
        difference = written(self.before) + MINUS + written(self.after)
        gain = [named("Reduction" if isinstance(measure, Variance) else "Gain"), difference]
        last: list[list[Text | str]] = [[*gain, written(self.gain)]]
        if self.has_blanks:
            share = fraction(len(self.y), self.n_rows)
            scaled = share + TIMES + "(" + difference + ")"
            last = [[RHO, share], [gain[0], scaled, written(self.gain)]]
        return [
            _step(1, f"The {measure.noun} before the split"),
            equations([self._impurity(self.node, self.y, self.before)]),
            _step(
                2, f"The {measure.noun} of each branch" + (f" ({rest:,} not shown)" if rest else "")
            ),
            equations(each),
            _step(3, "Their average, weighted by each branch's share of the rows"),
            equations([[weighted, series(PLUS, terms), written(self.after)]]),
            _step(4, "Before minus after (computed from the unrounded values)"),
            equations(last),
        ]

    def ratio(self) -> tuple[float, list[Text]]:
        """The gain ratio, and the step that works it out."""
        sizes = np.array([*(len(branch.y) for branch in self.branches), self.n_rows - len(self.y)])
        intrinsic = entropy(np.arange(len(sizes)), sample_weight=sizes)
        blanks = " (as in C4.5, the blanks count as one more branch)" if self.has_blanks else ""
        heading = _step(
            5, f"Divide by the intrinsic value, the entropy of the branch sizes{blanks}"
        )
        lines: list[list[Text | str]] = [[named("IV"), p_log_p(sizes), rounded(intrinsic)]]
        if intrinsic == 0:
            remark = "A single branch splits nothing, so its gain ratio counts as 0."
            return 0.0, [heading, equations(lines), words(remark)]
        ratio = self.gain / intrinsic
        quotient = fraction(rounded(self.gain), rounded(intrinsic))
        return ratio, [
            heading,
            equations([*lines, [named("Gain ratio"), quotient, rounded(ratio)]]),
        ]

    def _impurity(self, rows: Text, y: Array, value: float) -> list[Text | str]:
        line: list[Text | str] = [named(self.measure.symbol, rows), self.measure.terms(y)]
        is_bare_zero = isinstance(self.measure, Variance) and len(y) == 1
        return line if is_bare_zero else [*line, self.measure.written(value)]


def _step(number: int, title: str) -> Text:
    return bold(f"Step {number}.") + " " + title + ":"
