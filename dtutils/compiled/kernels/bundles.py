"""What kernels hand to one another: named tuples, and NumPy records for what they change."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import NODE_ARRAYS

# Criteria go by number: a function as an argument would defeat numba's cache.
ENTROPY, GINI, GAIN_RATIO, ERROR, SQUARED_ERROR, NEWTON_STEP = range(6)
TOTAL, LEFT, BLANKS = range(3)  # the rows of `Classes.counts`
NONE = -1  # in place of a position

Record: TypeAlias = Any


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


# A column's *codes* number its categories, its bins or its distinct values in order, from 0.
COLUMN = _record(
    is_text=bool,
    blank=int,  # the code of a blank, after all the others
    first_bin=int,  # where its histogram begins, if it keeps one from node to node
    line=int,  # its place in `Table.lists`, if it has one
)
# What is added up of a row. `total` is its weighted error, its weight if it is in the second of
# two classes, or the number of its class among more. In boosting the pair is h and g.
PAIR = _record(weight=float, total=float)
BIN = _record(weight=float, total=float, n_rows=np.int32, code=np.int32)  # the rows of one code
NODE = _record(
    number=int,
    start=int,  # its rows lie from `start` to `stop` in every list of rows
    stop=int,
    depth=int,
    seed=int,
    slot=int,  # its row of `Table.histograms`
    constant=int,  # a bit for each of the first columns that was found to hold one code here
    weight=float,
    total=float,
    cost=float,  # weight × impurity, but for a term that no split changes
    x_log_x=float,  # of its weight, for a gain ratio
    impurity=float,
    noise=float,
    is_pure=bool,
)
CUT = _record(  # the best split so far
    score=float,
    previous=float,  # the score that it beat
    bar=float,  # see `scoring.bar_to_clear`
    enough=float,  # a score above this ends the search
    gain=float,
    feature=int,
    low=int,  # the codes on either side of a threshold, or the way to a subset
    high=int,
    n_present=int,  # the length of `Categories.present`
    blanks_left=bool,
    saw_blanks=bool,
    weight=float,  # the left side's sums
    total=float,
)
# A node of the result. `low` and `high` are the bins, or else two rows, beside its threshold.
GROWN = _record(
    **{name: dtype for name, (dtype, _) in NODE_ARRAYS.items() if name != "value"},
    low=np.int32,
    high=np.int32,
)
# `to_count` is the place of a waiting node whose histograms are due, and `sibling` its sibling's.
PROGRESS = _record(n_nodes=int, n_waiting=int, n_categories=int, to_count=int, sibling=int)


class Sums(NamedTuple):
    n_rows: int
    weight: float
    total: float


class Rules(NamedTuple):
    criterion: int
    n_classes: int
    min_samples_leaf: int
    min_category_rows: int  # 0 for CART's best subset
    min_child_weight: float
    reg_lambda: float


class Limits(NamedTuple):
    max_depth: int
    min_samples_split: int
    min_gain: float
    min_weighted_gain: float
    max_features: int
    learning_rate: float
    resolution: float
    rows_to_share: int  # the histograms of so many rows are left to threads
    cells_to_pause: int


class Table(NamedTuple):
    """The training table. No kernel needs its values, only their order."""

    columns: Array
    features: Ints  # the columns that may be asked about
    bins: Ints  # (columns, rows): the codes of columns that keep histograms, a byte each
    codes: Ints  # (columns, rows): those of the others
    histograms: Array  # (slots, bins)
    lists: Ints  # (lines, rows): in one column's order within each node


class Targets(NamedTuple):
    pairs: Array
    y: Floats  # in regression
    weights: Floats  # in boosting, if they are not all equal


class Classes(NamedTuple):
    """Sums by class. Where there are two, a pair tells as much."""

    counts: Floats  # (3, classes)
    by_bin: Floats  # (bins, classes), for `Work.bins`
    x_log_x: Floats  # for every sum that can arise, if weights are whole numbers; or else empty


class Categories(NamedTuple):
    present: Ints  # in the node, of the best split's column
    goes_right: Ints  # by code


class Work(NamedTuple):
    rows: Ints  # ascending within each node
    spare_rows: Ints
    marks: Ints  # 1 for each row that goes right
    keys: Ints  # (3, length): room to sort in
    bins: Array  # room for one histogram
    drawn: Ints
    cut: Array


class Growth(NamedTuple):
    """The tree so far. No state is kept in variables, so growth can pause."""

    progress: Array
    waiting: Array
    nodes: Array
    values: Floats
    categories: Ints
    steps: Floats  # in boosting, each row's leaf value
