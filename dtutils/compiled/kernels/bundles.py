"""The named tuples that kernels hand to one another."""

from typing import NamedTuple

from dtutils.tables.arrays import Floats, Ints, Mask

# Criteria go by number: a function as an argument would defeat numba's cache.
ENTROPY, GINI, GAIN_RATIO, ERROR, SQUARED_ERROR, NEWTON_STEP = range(6)

BLANK = 0  # in `Table.codes`
BLANK_BIN = 255  # in `Histograms.bins`
GRADE_SHIFT = 24  # an entry of `Lists.entries` may hold a grade above this many bits of row
ALL_BITS = 2**32 - 1  # `Grading.row_bits` where there are no grades
TOTAL, LEFT, BLANKS = range(3)  # the rows of `Scoring.counts`
N_NODES, N_WAITING, N_CATEGORIES, TO_COUNT = range(4)  # the entries of `Work.counters`
NOBODY = -1  # in `TO_COUNT`; otherwise 0 or 1, the newest child whose histograms are due


class Table(NamedTuple):
    """The training table. No kernel needs its values, only their order."""

    is_categorical: Mask
    has_ties: Mask  # equal values or blanks; without them a numeric column needs no codes
    codes: Ints  # (columns, rows): the value's rank or its category, counted from 1


class Lists(NamedTuple):
    """What the sorted finder works on. A tree has either these or `Histograms`."""

    entries: Ints  # (numeric features, rows): in that feature's order within each node
    line: Ints  # each feature's, in `entries`


class Histograms(NamedTuple):
    """What the histogram finder works on."""

    bins: Ints  # (columns, rows)
    features: Ints  # the numeric ones that may be asked about
    sums: Floats  # (places, columns, 256, 2)
    flags: Ints  # one for each thread: see `teamwork.py`


class Grading(NamedTuple):
    """How to read the entries of the sorted lists. `shortlist.py` explains grades."""

    row_bits: int  # `entry & row_bits` is the row
    least_rows: int  # smaller nodes are scanned at once
    step: float  # one grade, in the target's units
    blur: float  # the most by which a grade is off


class Targets(NamedTuple):
    """What is known of each row."""

    weights: Floats
    labels: Ints  # for classification
    y: Floats  # for regression
    # (rows, 2): what a split finder adds up. The weight, and the weight in class 1 or the
    # weighted error; in boosting, h and g.
    pairs: Floats
    grading: Grading


class Scoring(NamedTuple):
    criterion: int
    n_classes: int
    min_samples_leaf: int
    min_category_rows: int  # 0 for CART's best subset
    min_child_weight: float
    reg_lambda: float
    x_log_x: Floats  # for every sum that can arise, if weights are whole numbers; or else empty
    counts: Floats  # (3, classes): a pair cannot describe more than two classes


class Limits(NamedTuple):
    max_depth: int
    min_samples_split: int
    min_gain: float
    min_weighted_gain: float
    max_features: int
    learning_rate: float
    resolution: float
    equal_weights: bool


class Node(NamedTuple):
    """The node being split. Its rows lie from `start` to `stop` in every row list."""

    start: int
    stop: int
    place: int  # in the waiting list, and so among the histograms
    weight: float  # the sums of its pairs
    total: float
    mean: float  # total / weight
    cost: float
    impurity: float
    noise: float
    is_pure: bool


class Cut(NamedTuple):
    """A candidate split of one feature."""

    score: float
    gain: float
    low: int  # where the left side ends: a position, a bin, or a step among the categories
    high: int  # the next bin, the number of known rows, or a route through the categories
    blanks_left: bool
    saw_blanks: bool
    left_weight: float
    left_total: float


class Categories(NamedTuple):
    """Room to add up a node's rows by category. All but the last three go by code."""

    n_rows: Ints
    pairs: Floats
    counts: Floats  # (codes, classes)
    size: Floats  # sample weight
    goes_right: Ints
    present: Ints  # the codes in the node, ascending
    ordered: Ints  # those common enough, by their means
    lengths: Ints  # of those two lists


class Work(NamedTuple):
    """The memory that growth needs. No state is kept in variables, so growth can pause."""

    rows: Ints  # ascending within each node
    spare_rows: Ints
    goes_right: Ints  # a bit for each row
    features: Ints  # those that may be asked about
    drawn: Ints
    scores: Floats  # the best of each drawn feature
    waiting: Ints  # (places, 5): node, start, stop, depth, seed
    waiting_sums: Floats  # (places, 2): H and G, which boosting knows from the parent's split
    counters: Ints
    steps: Floats  # in boosting, each row's leaf value


class Nodes(NamedTuple):
    """The growing tree, in `Tree`'s arrays. `low` and `high` are the rows or bins by the cut."""

    feature: Ints
    threshold: Floats
    first_child: Ints
    n_children: Ints
    category_start: Ints
    n_categories: Ints
    blank_branch: Ints
    saw_blanks: Mask
    gain: Floats
    n_rows: Ints
    weight: Floats
    impurity: Floats
    value: Floats
    stop: Ints
    low: Ints
    high: Ints
    categories: Ints


class Questions(NamedTuple):
    """What prediction needs of a `Tree`."""

    feature: Ints
    threshold: Floats
    first_child: Ints
    blank_branch: Ints
    category_start: Ints
    n_categories: Ints
    categories: Ints
    value: Floats
    unlisted: Ints  # not the tree's own: see `predictor.mark_unlisted`
