"""The exercises of lesson 5."""

from typing import Any

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
    random_labels,
    random_numbers,
)
from dtutils.course.lesson05 import solutions, wrong_answers
from dtutils.estimators.trees import DecisionTreeRegressor
from dtutils.formulas.impurity import variance
from dtutils.formulas.rankings import best_threshold, rank_features, threshold_gains
from dtutils.formulas.splits import variance_reduction
from dtutils.tables.arrays import Floats

SAME_GROUPS = "No training row equals a midpoint, so these make the same two groups."


def _case(*columns: list[float], note: str = "") -> Case:
    return Case(*(np.array(column, dtype=float) for column in columns), note=note)


LEAF = NumberExercise(
    id="05/leaf_by_hand",
    title="A leaf by hand",
    task="""
        A leaf holds three pets, which weigh 6, 8 and 13 pounds. What does the leaf predict, and
        what is its variance? Answer `[prediction, variance]`, to two decimals.
    """,
    answer=[9.0, variance([6, 8, 13])],
    hints=[
        "The prediction is the mean. The variance is the mean squared error of that prediction.",
        "Subtract the mean from each weight, square the three results, and take their mean.",
    ],
    working=r"""
        The mean is $(6 + 8 + 13) / 3 = 9$. The errors are $-3$, $-1$ and $4$, so

        $$\mathrm{Var} = \frac{9 + 1 + 16}{3} = 8.67.$$
    """,
    mistakes=[
        Mistake([9, 13], "You divided by $n - 1 = 2$. A tree's variance divides by $n = 3$."),
        Mistake([9, 26], "That is the sum of the squared errors. Divide it by the number of rows."),
        Mistake([9, 2.944], "That is the standard deviation. Leave out the square root."),
        Mistake([8, 8.667], "8 is the median. Under squared error, the best guess is the mean."),
    ],
)

SPLIT = NumberExercise(
    id="05/split_by_hand",
    title="A split by hand",
    task="""
        A node of 10 rows has a variance of 24. A question sends 8 rows left, where the variance
        is 5, and 2 rows right, where it is 30. What is the variance reduction?
    """,
    answer=24 - (0.8 * 5 + 0.2 * 30),
    hints=[
        "First find the variance that is left after the split. The larger child counts more.",
        "The weights are 8/10 and 2/10. Subtract the weighted variance from 24.",
    ],
    working=r"""
        The weighted variance is $0.8 \times 5 + 0.2 \times 30 = 10$, so the reduction is
        $24 - 10 = 14$. One child is worse than its parent, and the split still helps.
    """,
    mistakes=[
        Mistake(10, "That is the variance that is left. Subtract it from the parent's."),
        Mistake(6.5, "You gave each child half the weight. Use their shares of the rows."),
        Mistake(-11, "You added the two variances. Multiply each by its share of the rows first."),
        Mistake(-1, "The weights are swapped. The variance of 5 belongs to the child of 8 rows."),
    ],
)


def _split_case(x: list[Any], y: list[float], note: str = "") -> Case:
    return Case(np.array(x), np.array(y, dtype=float), note=note)


def _random_split(rng: np.random.Generator) -> Case:
    n = int(rng.integers(4, 12))
    x = random_labels(rng, n) if rng.random() < 0.7 else random_numbers(rng, n)
    return Case(x, random_numbers(rng, n))


VARIANCE_REDUCTION = CodeExercise(
    id="05/variance_reduction",
    title="Variance reduction in code",
    task="""
        Write `my_variance_reduction(x, y)`. Both are NumPy arrays, one entry for each row. `x` is
        a feature, and each of its distinct values makes one child. `y` holds the targets.

        Return the variance of `y` minus the weighted variance of the children. `y.var()` is the
        variance we want: it divides by $n$.
    """,
    answer=solutions.my_variance_reduction,
    reference=variance_reduction,
    cases=[
        _split_case(["a", "a", "b", "b"], [1, 3, 7, 13]),
        _split_case(["a", "b", "a", "a", "b"], [1, 10, 2, 6, 12], "children of different sizes"),
        _split_case([True, True, True, False], [2, 4, 9, 20], "a child with one row"),
        _split_case(["a", "a", "a"], [1, 2, 6], "x has one value, so nothing is split"),
        _split_case([0, 1, 2, 0, 1, 2, 2], [1, 5, 8, 2, 4, 9, 13], "three children"),
        _split_case(["a", "b", "a"], [4, 4, 4], "all targets are equal"),
    ],
    random_case=_random_split,
    forbidden=[rank_features],
    hints=[
        "This is your information gain from lesson 2, with variance in place of entropy.",
        "Loop over `np.unique(x)`. The targets in one child are `y[x == value]`.",
        "Add up `len(child) / len(y) * child.var()`, and subtract the total from `y.var()`.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.plain_average,
            "Your children count equally. Weight each one by its share of the rows.",
        ),
        Mistake(
            wrong_answers.plain_sum,
            "You added the children's variances. Multiply each by its share of the rows first.",
        ),
        Mistake(
            wrong_answers.what_is_left,
            "That is the variance that is left. Subtract it from the parent's.",
        ),
        Mistake(
            wrong_answers.sample_variance,
            "You divided by $n - 1$, as pandas does by default. Use NumPy's `y.var()`.",
        ),
        Mistake(
            wrong_answers.standard_deviation,
            "You used the standard deviation. Use `var`, not `std`.",
        ),
    ],
)


def _is_clear_cut(x: Floats, y: Floats, depth: int) -> bool:
    """Whether one threshold is clearly the best, in every node down to this depth."""
    if depth == 0 or len(set(x)) == 1:
        return True
    scores = {t: solutions.reduction(x <= t, y) for t in solutions.candidates(x)}
    best = max(scores, key=lambda t: scores[t])
    rivals = [0, *(score for t, score in scores.items() if t != best)]
    sides = (x <= best, x > best)
    return scores[best] > max(rivals) + 1e-6 and all(
        _is_clear_cut(x[side], y[side], depth - 1) for side in sides
    )


def _random_stump(rng: np.random.Generator) -> Case | None:
    n = int(rng.integers(4, 10))
    x, y = random_numbers(rng, n), random_numbers(rng, n)
    return Case(x, y) if len(set(x)) > 1 and _is_clear_cut(x, y, 1) else None


STUMP = CodeExercise(
    id="05/stump",
    title="Fit a stump",
    task="""
        Write `my_stump(x, y)`. Both are NumPy arrays of numbers, one entry for each row. `x` has
        at least two different values; it may repeat values and is not sorted.

        Try each threshold `t` in `candidates(x)`. Rows with `x <= t` go left. Keep the `t` with
        the largest variance reduction, even if that is 0, and return three numbers:
        `(t, mean of y on the left, mean of y on the right)`. If thresholds tie, any will do.
    """,
    answer=solutions.my_stump,
    cases=[
        _case([1, 2], [10, 20], note="two rows"),
        _case([1, 2, 3, 4], [5, 7, 20, 22]),
        _case([4, 1, 8, 2], [9, 1, 10, 2], note="x is not sorted"),
        _case([1, 1, 2, 2, 3], [0, 1, 8, 5, 7], note="x repeats values"),
        _case([1, 2, 3, 4, 5, 6], [0, 4, 2, 6, 5, 8], note="no clear jump"),
        _case([-3, -1, 0, 2, 5], [-1, -2, -1, -2, 9], note="the best cut is the last"),
        _case([7, 2, 9, 4, 1, 6, 3, 8], [6, 4, 10, 1, 0, 7, 2, 4]),
        # One threshold each, so that no case has a tie.
        _case([1, 3, 3], [5, 5, 5], note="all targets are equal, so the best reduction is 0"),
        _case([1, 1, 2, 2], [0, 4, 4, 0], note="the only threshold has a reduction of 0"),
        _case([1, 2, 3], [0.0001, 0.0002, 0.0009], note="tiny targets: do not round the scores"),
        _case([1, 2, 3], [1e6, 2e6, 9e6], note="huge targets"),
    ],
    random_case=_random_stump,
    equivalent=dict.fromkeys(
        ["x <= t -> x < t", "x <= t -> x >= t", "x <= best -> x < best", "x > best -> x >= best"],
        SAME_GROUPS,
    ),
    forbidden=[best_threshold, threshold_gains, rank_features],
    hints=[
        """You wrote both parts before. `candidates` is `dt.course.yours_or_ours("04/candidates")`,
        and `reduction` is your `my_variance_reduction`.""",
        """A threshold makes a column of True and False, so `reduction(x <= t, y)` scores it.
        `[reduction(x <= t, y) for t in thresholds]` scores them all.""",
        "The targets on the left are `y[x <= best]`. Take their mean, and that of the others.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.unweighted_stump,
            """Your two variances count equally, which favours cutting off one row.
            Multiply each variance by its side's share of the rows.""",
        ),
        Mistake(
            wrong_answers.worst_stump,
            "You kept the worst cut. Look for the largest reduction, which is the smallest error.",
        ),
        Mistake(
            wrong_answers.threshold_on_a_value,
            "The two sides are right, but the threshold should be halfway between two values.",
        ),
        Mistake(
            wrong_answers.means_of_x, "Those are the means of `x`. A leaf predicts the mean of `y`."
        ),
        Mistake(
            wrong_answers.unsorted,
            "You took midpoints of neighbouring rows. Sort the values first, with `np.unique(x)`.",
        ),
        Mistake(
            wrong_answers.keeps_repeats,
            "Two equal values have no midpoint between them. `np.unique(x)` drops the repeats.",
        ),
        Mistake(
            wrong_answers.needs_a_gain(None),
            """You return `None` just when no threshold reduces the variance. A stump is needed
            then too. If you keep a best score so far, start it below 0.""",
        ),
        Mistake(
            wrong_answers.needs_a_gain(TypeError),
            """Your function fails just when no threshold reduces the variance. Is the best
            threshold still `None` then? If you keep a best score so far, start it below 0.""",
        ),
        Mistake(
            wrong_answers.needs_a_gain(UnboundLocalError),
            """When no threshold reduces the variance, one of your variables is never set. If you
            keep a best score so far, start it below 0.""",
        ),
    ],
    takeaway="In lesson 7 you will build a booster out of this function.",
)


def _tree_prediction(x: Floats, y: Floats, x_new: float, depth: int) -> float:
    if depth == 0:
        return y.mean()
    return DecisionTreeRegressor(max_depth=depth).fit(x[:, None], y).predict([[x_new]])[0]


def _random_staircase(rng: np.random.Generator) -> Case | None:
    n, depth = int(rng.integers(4, 10)), int(rng.integers(1, 4))
    x, y, x_new = random_numbers(rng, n), random_numbers(rng, n), int(rng.integers(-6, 16)) / 2
    return Case(x, y, x_new, depth) if _is_clear_cut(x, y, depth) else None


_X, _Y = np.arange(1.0, 7.0), np.array([1.0, 2.0, 6.0, 20.0, 26.0, 28.0])

STAIRCASE = CodeExercise(
    id="05/staircase",
    title="From a stump to a tree",
    task="""
        Write `my_staircase(x, y, x_new, depth)`. It returns what a regression tree of at most
        that depth, fitted to the arrays `x` and `y`, predicts for the single number `x_new`.

        - If `depth` is 0, or all values of `x` are equal, this node is a leaf.
        - Otherwise get a threshold from `stump(x, y)`. Keep the rows on the same side as `x_new`
          (equal to the threshold means left), and ask again with one level less.
    """,
    answer=solutions.my_staircase,
    reference=_tree_prediction,
    cases=[
        Case(_X, _Y, 2.0, 0, note="depth 0: the root is a leaf"),
        Case(_X, _Y, 2.0, 1),
        Case(_X, _Y, 5.0, 1),
        Case(_X, _Y, 1.2, 2),
        Case(_X, _Y, 90.0, 2, note="x_new is far beyond the data"),
        Case(_X, _Y, 3.5, 1, note="x_new is exactly the threshold"),
        Case(_X, _Y, 4.1, 9, note="more depth than the rows can use"),
        Case(np.array([2.0, 1, 2]), np.array([5.0, 0, 8]), 2.0, 3, note="two rows share an x"),
        Case(_X, np.full(6, 3.0), 2.0, 2, note="all targets are equal"),
    ],
    random_case=_random_staircase,
    equivalent=dict.fromkeys(
        ["x <= threshold -> x < threshold", "x > threshold -> x >= threshold"], SAME_GROUPS
    ),
    hints=[
        "Start with the leaf: `if depth == 0 or len(np.unique(x)) == 1`, return the mean of `y`.",
        "If `x_new <= threshold`, the rows to keep are `x <= threshold`. If not, `x > threshold`.",
        "Return `my_staircase(x[keep], y[keep], x_new, depth - 1)`.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.one_split_only,
            "You stop after one split. Call `my_staircase` on the child.",
        ),
        Mistake(
            wrong_answers.never_counts_down,
            "Your tree grows too deep. Pass `depth - 1` to the child.",
        ),
        Mistake(
            wrong_answers.threshold_goes_right,
            "A value equal to the threshold goes left: use `<=`.",
        ),
        Mistake(
            wrong_answers.splits_a_single_value,
            """Your function fails just when it reaches a node whose values of `x` are all equal.
            Return the mean there: `stump` needs two different values.""",
        ),
    ],
)


def _random_errors(rng: np.random.Generator) -> Case:
    n = int(rng.integers(1, 8))
    return Case(random_numbers(rng, n), random_numbers(rng, n))


RMSE = CodeExercise(
    id="05/rmse",
    title="Measure the error",
    task="""
        Write `my_rmse(actual, predicted)`. Both are NumPy arrays of the same length. Return the
        root mean squared error.
    """,
    answer=solutions.my_rmse,
    cases=[
        _case([10, 20], [11, 13]),
        _case([5, 5, 5], [8, 8, 8], note="every prediction is 3 too high"),
        _case([1, 2, 3], [1, 2, 3], note="perfect predictions"),
        _case([0, 0, 0, 0], [2, -2, 6, -6], note="errors in both directions"),
    ],
    random_case=_random_errors,
    hints=[
        "Read the name from right to left: error, squared, mean, root.",
        "The squared errors are `(actual - predicted) ** 2`. Then use `np.mean` and `np.sqrt`.",
    ],
    mistakes=[
        Mistake(wrong_answers.no_root, "That is the mean squared error. Take its square root."),
        Mistake(
            wrong_answers.absolute_error,
            "That is the mean absolute error. Take the root after the mean.",
        ),
        Mistake(wrong_answers.no_mean, "You summed the squared errors. Take their mean."),
        Mistake(
            lambda actual, predicted: np.sum((actual - predicted) ** 2),
            "That is the sum of the squared errors. Take their mean, and then its square root.",
        ),
        Mistake(
            lambda actual, predicted: wrong_answers.no_mean(actual, predicted) / len(actual),
            "You divide by the number of rows after the square root. Divide first.",
        ),
        Mistake(
            lambda actual, predicted: abs(np.mean(actual - predicted)),
            "Errors of opposite signs cancel in your mean. Square each error before you average.",
        ),
        Mistake(
            wrong_answers.spread_of_errors,
            "`np.std` subtracts the mean error first, so it hides a model that is always too high.",
        ),
    ],
)

BEYOND = ChoiceExercise(
    id="05/beyond_the_data",
    title="Beyond the data",
    task="""
        A regression tree with no limit on depth is fitted to the rows $x = 1, 2, \\dots, 10$,
        with $y = 2x$ exactly. What does it predict at $x = 100$?
    """,
    options=[
        Option("200", "A straight line would say so. A leaf holds one number, and has no slope."),
        Option(
            "20",
            "$x = 100$ answers every question as $x = 10$ does, so it lands in that row's leaf.",
            correct=True,
        ),
        Option("11", "That is the mean of all rows, which a tree of depth 0 would predict."),
        Option(
            "Nothing: it raises an error",
            "Every number is on one side of each threshold. The tree answers, with no warning.",
        ),
    ],
    hints=[
        "Every threshold lies between two training values. Which way does 100 go each time?",
        "With no limit on depth, each leaf holds one row. Which row is in the rightmost leaf?",
    ],
)

EXERCISES = [LEAF, SPLIT, VARIANCE_REDUCTION, STUMP, STAIRCASE, RMSE, BEYOND]
