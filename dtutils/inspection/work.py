"""The whole calculation of a split's gain, as a student would write it out."""

from numbers import Real

import numpy as np
import pandas as pd

from dtutils.formulas.splits import Branches
from dtutils.inspection.arithmetic import equations, fraction, inline, named, subset
from dtutils.inspection.measures import CLASS_MEASURES, Measure, Variance, intrinsic_value, ratio
from dtutils.inspection.writing import (
    Account,
    Paragraphs,
    Text,
    bold,
    quoted,
    rounded,
    sentence,
    table,
)
from dtutils.language import tr, tr_as, tr_count
from dtutils.tables import as_series, category_text, read_labels, read_targets, read_weights
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, Mask
from dtutils.tables.columns import as_numbers

CRITERIA = (*CLASS_MEASURES, "squared_error")
MAX_BRANCHES = 8  # written out one by one
MAX_CLASS_COLUMNS = 8
RHO = Text("ρ", r"\rho")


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
    sample_weight: ColumnLike = None,
) -> Work:
    """Write out the gain of splitting `y` on `x`, so that homework can be checked line by line.

    Parameters
    ----------
    x : column
        Each distinct value gets a branch, so a boolean mask is a left/right split. With blanks,
        the gain is taken on the known rows and scaled by their share, as in C4.5.
    y : column
        Labels, or numbers for "squared_error".
    criterion : {"entropy", "gini", "gain_ratio", "error", "squared_error"}, default "entropy"
        Under "error", `after` is the weighted share of rows that the split gets wrong.
    threshold : float, optional
        Split numbers in two instead, at `x <= threshold`.
    ddof : {0, 1}, default 0
        For "squared_error": 1 divides each variance by n − 1.
    sample_weight : column, optional
        How much each row counts, as in a round of AdaBoost. A row of weight 0 is left out.

    Returns
    -------
    Work
        Typeset in a notebook, plain text when printed. `before`, `after`, `gain` and
        `score` hold the numbers unrounded, and `to_html()` gives it for a page.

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
    weights = read_weights(sample_weight, len(targets))
    values, targets, weights = values[weights > 0], targets[weights > 0], weights[weights > 0]
    heading, conditions, branch = _branches(name, values, threshold)
    known = branch >= 0
    if not known.any():
        raise ValueError(f"Column {name!r} is blank in every row, so it splits nothing.")

    if classes is None:
        measure: Measure = Variance(targets[known].astype(float), weights[known], ddof)
    else:
        measure = CLASS_MEASURES[criterion]()
    sheet = _Sheet(measure, branch, targets, weights)
    split, paragraphs = sheet.split, [heading, *sheet.introduction(classes, conditions)]
    paragraphs += sheet.steps() + (sheet.ratio() if criterion == "gain_ratio" else [])

    work = Work(paragraphs)
    work.before, work.after, work.gain = split.before, split.after, split.gain
    work.score = split.gain_ratio if criterion == "gain_ratio" else split.gain
    return work


def _labels(y: ColumnLike) -> tuple[Array, Ints]:
    classes, codes = read_labels(y)
    if classes.dtype.kind == "f" and len(classes) > 2 and (classes % 1 != 0).any():
        raise ValueError(
            'y holds quantities, not classes. Pass criterion="squared_error"; '
            "if they are classes, pass them as text."
        )
    return classes, codes


def is_mask(values: pd.Series) -> bool:
    """Whether these may be the answers to a test, such as `X["color"] == "green"`.

    They then bear the name of the column that was tested, though they are not its values.
    """
    return pd.api.types.infer_dtype(values) == "boolean"


def _branches(
    name: str, values: pd.Series, threshold: float | None
) -> tuple[Text, Paragraphs, Ints]:
    """A heading, each branch's condition, and each row's branch (-1 for a blank)."""
    heading = bold(sentence(tr("Splitting on {column}"), column=quoted(name)))
    if threshold is not None:
        if not isinstance(threshold, Real) or np.isnan(threshold):
            raise ValueError(
                f"threshold must be a number, not {threshold!r}. "
                "From best_threshold, pass .threshold."
            )
        numbers = as_numbers(f"To be cut at a threshold, column {name!r}", values)
        sides: Paragraphs = [quoted(f"{name} <= {threshold}"), quoted(f"{name} > {threshold}")]
        return heading, sides, np.where(np.isnan(numbers), -1, numbers > threshold)
    if is_mask(values):
        heading = sentence(
            tr("Splitting on a yes-or-no question about {column}"), column=quoted(name)
        )
        branch = (~values.astype("boolean")).astype("Int64").to_numpy(dtype=int, na_value=-1)
        return bold(heading), [tr("the answer is yes"), tr("the answer is no")], branch

    is_numeric = values.dtype.kind in "iuf"
    branch, distinct = pd.factorize(values, sort=is_numeric)
    if is_numeric and len(distinct) > 2:
        advice = tr("{heading}. Each value gets a branch. To cut in two instead, pass a threshold.")
        heading = sentence(advice, heading=heading)
    return heading, [quoted(f"{name} = {category_text(v)}") for v in distinct.tolist()], branch


class _Sheet:
    """The steps of one calculation."""

    def __init__(self, measure: Measure, branch: Ints, y: Array, weights: Floats) -> None:
        self.measure, self.branch, self.y, self.weights = measure, branch, y, weights
        self.split = Branches.measure(branch, y, weights, measure.of)
        self.known, self.is_weighted = branch >= 0, bool((weights != 1).any())
        taken = np.unique(branch[self.known])
        self.shown = taken if len(taken) <= MAX_BRANCHES else taken[: MAX_BRANCHES - 3]
        self.n_hidden = len(taken) - len(self.shown)
        self.node = Text("D", "D") if self.known.all() else Text("D̃", r"\tilde{D}")

    def introduction(self, classes: Array | None, conditions: Paragraphs) -> Paragraphs:
        listed = [] if classes is None or len(classes) > MAX_CLASS_COLUMNS else classes.tolist()
        header: Paragraphs = [
            tr_as("heading", "set"),
            tr_as("heading", "condition"),
            tr_as("heading", "rows"),
            *[tr_as("heading", "weight")] * self.is_weighted,
        ]
        if classes is None:
            header.append(tr_as("heading", "mean"))
        for label in map(quoted, listed):
            header.append(
                sentence(tr("weight of {label}"), label=label) if self.is_weighted else label
            )

        def line(symbol: Text, condition: Text | str, rows: Mask) -> Paragraphs:
            y, weights = self.y[rows], self.weights[rows]
            facts = [rounded(weights.sum())] * self.is_weighted
            facts += [rounded(weights[y == k].sum()) for k in range(len(listed))]
            if isinstance(self.measure, Variance):
                facts.append(self.measure.mean(y, weights))
            return [inline(symbol), condition, str(len(y)), *facts]

        lines = [
            line(
                self.node,
                tr_as("heading", "all") if self.known.all() else tr("not blank"),
                self.known,
            )
        ]
        for number, k in enumerate(self.shown, 1):
            lines.append(line(subset(number), conditions[k], self.branch == k))
        if self.n_hidden:
            others = tr("{n:,} more branches", n=self.n_hidden)
            lines.append(line(Text("…", r"\cdots"), others, self.branch > self.shown[-1]))
        if self.known.all():
            return [table(header, lines)]
        rule = sentence(
            tr(
                "The column is blank in {blank}. C4.5's rule takes the gain on the other "
                "{known}, {node}, and scales it by their share {rho}."
            ),
            blank=tr_count("{n:,} row", "{n:,} rows", int((~self.known).sum())),
            known=f"{self.known.sum():,}",
            node=inline(self.node),
            rho=inline(RHO),
        )
        return [table(header, lines), rule]

    def steps(self) -> Paragraphs:
        measure, split = self.measure, self.split
        each = [self._impurity(subset(n), self.branch == k) for n, k in enumerate(self.shown, 1)]
        noun = tr(measure.noun)
        of_each = tr("The {noun} of each branch", noun=noun)
        if self.n_hidden:
            of_each = tr("The {noun} of each branch ({n:,} not shown)", noun=noun, n=self.n_hidden)
        last: list[Paragraphs] = [[named(tr(measure.gain_name)), *measure.gain(split)]]
        if split.blank_size:
            share = fraction(rounded(split.sizes.sum()), rounded(self.weights.sum()))
            last.insert(0, [RHO, share])
        average = tr("Their average, weighted by each branch's share of the rows")
        if self.is_weighted:
            average = tr("Their average, weighted by each branch's share of the weight")
        return [
            _step(1, tr("The {noun} before the split", noun=noun)),
            equations([self._impurity(self.node, self.known)]),
            _step(2, of_each),
            equations(each),
            _step(3, average),
            equations(
                [
                    [
                        named(tr("Weighted {symbol}", symbol=tr(measure.symbol))),
                        *measure.average(split),
                    ]
                ]
            ),
            _step(4, tr("Before minus after")),
            equations(last),
        ]

    def ratio(self) -> Paragraphs:
        steps: Paragraphs = [
            _step(5, tr("Divide by the intrinsic value, the entropy of the branch sizes"))
        ]
        lines: list[Paragraphs] = [[named("IV"), *intrinsic_value(self.split)]]
        if self.split.split_information == 0:
            remark = tr("A single branch splits nothing, so its gain ratio counts as 0.")
            return [*steps, equations(lines), remark]
        steps.append(equations([*lines, [named(tr("Gain ratio")), *ratio(self.split)]]))
        if self.split.blank_size:
            steps.append(tr("As in C4.5, the blanks count as one more branch in IV."))
        return steps

    def _impurity(self, symbol: Text, rows: Mask) -> Paragraphs:
        chain = self.measure.impurity(self.y[rows], self.weights[rows])
        return [named(tr(self.measure.symbol), symbol), *chain]


def _step(number: int, title: str) -> Text:
    step = bold(tr("Step {number}.", number=number))
    return sentence(tr("{step} {title}:"), step=step, title=title)
