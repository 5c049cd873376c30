"""The exercises of lesson 4."""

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
from dtutils.course.lesson04 import solutions, subsets, wrong_answers
from dtutils.datasets import load_pets, load_watermelon
from dtutils.formulas.rankings import best_threshold, rank_features, threshold_gains
from dtutils.formulas.splits import information_gain
from dtutils.tables.encoders import MultiHotEncoder, OneHotEncoder

EARS = ["pointy", "oval", "floppy"]


def _some_names(rng: np.random.Generator) -> list[str]:
    return list(dict.fromkeys(random_labels(rng, 4, k=6).tolist()))


ONE_HOT = CodeExercise(
    id="04/one_hot",
    title="One-hot encoding",
    task="""
        Write `my_one_hot(x, categories)`. Both are lists of text, and `categories` holds the
        categories seen in training. Return a table (a list of lists, or an array) with one row
        for each value of `x` and one column for each category, in the order given.

        A cell is 1 if the row's value is that category, and 0 if not. A value that is not in
        `categories` gets a row of zeros.
    """,
    answer=solutions.my_one_hot,
    cases=[
        Case(["pointy", "oval", "pointy"], ["pointy", "oval"]),
        Case(["floppy", "pointy", "oval", "oval"], EARS),
        Case(["oval"], EARS, note="one new row still needs all three columns"),
        Case(["folded", "floppy"], EARS, note="a category that training never saw"),
        Case(["not round", "round"], ["round", "not round"], note="one name inside another"),
    ],
    random_case=lambda rng: Case(
        random_labels(rng, rng.integers(2, 6), k=6).tolist(), _some_names(rng)
    ),
    forbidden=[OneHotEncoder, MultiHotEncoder],
    hints=[
        "Build one row first: compare one value with each category in turn.",
        "`[int(value == category) for category in categories]` is one row. Repeat for each value.",
    ],
    mistakes=[
        Mistake(
            lambda x, categories: np.transpose(solutions.my_one_hot(x, categories)),
            "Your table lies on its side. Each value is a row, and each category a column.",
        ),
        Mistake(
            lambda x, _: solutions.my_one_hot(x, sorted(set(x))),
            """You made the columns from `x` itself, as `pd.get_dummies` does. New rows would then
            get different columns from the training rows. Use `categories`, in its order.""",
        ),
        Mistake(
            lambda x, categories: [categories.index(value) for value in x],
            "These are codes 0, 1, 2 in one column. Each category needs a column of its own.",
        ),
        Mistake(
            wrong_answers.by_position,
            "An unseen value has no position in `categories`. Give it a row of zeros.",
        ),
        Mistake(
            lambda x, categories: [[category in value for category in categories] for value in x],
            '`category in value` finds `"round"` inside `"not round"`. Compare them with `==`.',
        ),
        Mistake(
            lambda x, categories: [[value in category for category in categories] for value in x],
            '`value in category` finds `"round"` inside `"not round"`. Compare them with `==`.',
        ),
    ],
)

SPORTS = ["basketball", "football", "table tennis"]


def _random_cells(rng: np.random.Generator) -> Case:
    commas = rng.choice([",", ", ", " , "], rng.integers(1, 4)).tolist()
    cells = [comma.join(random_labels(rng, rng.integers(1, 4), k=6)) for comma in commas]
    return Case(cells, _some_names(rng))


MULTI_HOT = CodeExercise(
    id="04/multi_hot",
    title="Multi-hot encoding",
    task="""
        Write `my_multi_hot(cells, items)`. Each cell is text such as `"basketball, football"`:
        items with commas between them, and perhaps spaces around them. Return a table with one
        row for each cell and one column for each of `items`, in the order given.

        Put 1 where the cell lists that item, and 0 elsewhere. Ignore anything not in `items`.
    """,
    answer=solutions.my_multi_hot,
    cases=[
        Case(["basketball", "football"], SPORTS),
        Case(["basketball, football"], SPORTS, note="two hobbies at once"),
        Case(["table tennis,basketball", "", "chess"], SPORTS, note="no space; none; unseen"),
        Case(["table tennis"], ["tennis", "table tennis"], note="one name inside another"),
        Case(["football, football"], SPORTS, note="an item listed twice is still a 1"),
    ],
    random_case=_random_cells,
    forbidden=[OneHotEncoder, MultiHotEncoder],
    hints=[
        'First turn a cell into a list. `cell.split(",")` cuts it at the commas.',
        '`part.strip()` takes the spaces off `" football"`. Then test `item in listed`.',
    ],
    mistakes=[
        Mistake(
            solutions.my_one_hot,
            "You compare the whole cell with each item. That is one-hot. Split the cell first.",
        ),
        Mistake(
            lambda cells, items: [[item in cell.split(",") for item in items] for cell in cells],
            'The space stays after splitting, and `" football"` is not `"football"`. Use `strip`.',
        ),
        Mistake(
            lambda cells, items: [[item in cell.split(", ") for item in items] for cell in cells],
            'A comma is not always followed by a space. Split at `","`, then `strip` each part.',
        ),
        Mistake(
            lambda cells, items: [[item in cell for item in items] for cell in cells],
            '`in` on text finds `"tennis"` inside `"table tennis"`. Split the cell into a list.',
        ),
        Mistake(
            lambda cells, items: solutions.my_multi_hot([c.replace(" ", "") for c in cells], items),
            'You remove the space inside `"table tennis"` too. `strip` takes only the outer ones.',
        ),
    ],
)

COUNT_SPLITS = NumberExercise(
    id="04/count_splits",
    title="How many splits?",
    task="""
        A column has 6 categories, and there are two classes. In how many ways can the categories
        be divided into two groups, neither of them empty? How many of these splits must you try
        once the categories are sorted by class share? Answer `[all, after sorting]`.
    """,
    answer=[31, 5],
    hints=[
        "Each category goes left or right. Swapping left and right gives the same split.",
        "Six categories in a line have how many gaps between them?",
    ],
    working="""
        There are $2^6 = 64$ ways to send each category left or right. Two leave a side empty,
        and the other 62 come in mirror pairs: **31** splits. A line of 6 has **5** gaps.
    """,
    mistakes=[
        Mistake([62, 5], "You counted each split twice. Swapping the sides changes nothing."),
        Mistake([32, 5], "One of those 32 puts every category on the same side."),
        Mistake([31, 6], "A cut after the last category leaves one side empty."),
    ],
)


def _arrays(*columns: Any, note: str = "") -> Case:
    return Case(*(np.array(column) for column in columns), note=note)


def _counted(**counts: tuple[int, int]) -> tuple[list[str], list[int]]:
    """A column and its labels, from each category's rows of class 0 and of class 1."""
    x = [name for name, rows in counts.items() for _ in range(sum(rows))]
    return x, [label for zeros, ones in counts.values() for label in [0] * zeros + [1] * ones]


def _random_categories(rng: np.random.Generator) -> Case | None:
    x = random_labels(rng, rng.integers(5, 16), k=5)
    return Case(x, rng.integers(2, size=len(x))) if len(set(x)) > 1 else None


BEST_SUBSET = CodeExercise(
    id="04/best_subset",
    title="The best subset",
    task="""
        Write `my_best_subset(x, y)`. Both are NumPy arrays: `x` holds two or more different
        categories, and `y` holds 0s and 1s. Sort the categories by their share of 1s, and try
        each cut. Return a list of the categories on one side of the best cut.
        Either side will do.

        `gain(np.isin(x, group), y)` is the gain of the list `group` against the rest.
    """,
    answer=solutions.my_best_subset,
    judge=subsets.judge,
    equivalent=dict.fromkeys(
        ["np.unique(x) -> np.sort(x)", "np.unique(x) -> x"],
        "A dict keeps each category once, and the order of equal shares does not matter.",
    ),
    random_case=_random_categories,
    n_random=12,
    cases=[
        _arrays(["oval", "pointy"], [0, 1]),
        _arrays(["a", "a", "b", "b"], [0, 1, 0, 1], note="the only split has a gain of 0"),
        _arrays(["a", "b", "c"], [1, 0, 1], note="the odd one out is in the middle"),
        _arrays(["a", "b", "c", "d"], [1, 0, 1, 0], note="two against two"),
        _arrays(*_counted(a=(0, 1), b=(1, 1), c=(2, 6)), note="one large category"),
        _arrays(
            *_counted(a=(6, 2), b=(0, 1), c=(4, 0), d=(0, 3)), note="categories of unequal size"
        ),
        _arrays(
            *_counted(a=(3, 1), b=(2, 2), c=(0, 4), d=(1, 3), e=(3, 2)), note="five categories"
        ),
    ],
    hints=[
        "A category's share of 1s is the mean of `y` over its rows: `y[x == category].mean()`.",
        "With a dict `share_of`, `sorted(share_of, key=share_of.get)` puts them in line.",
        "The groups to try are `order[:1]`, `order[:2]`, and so on, but not the whole list.",
    ],
    mistakes=[
        Mistake(
            subsets.by_name,
            "You cut the categories in the order of their names. Sort them by their share of 1s.",
            sign=subsets.shows_by_name,
        ),
        Mistake(
            subsets.one_against_the_rest,
            "You try one category against the rest. A group may hold several categories.",
            sign=subsets.shows_one_against_the_rest,
        ),
        Mistake(
            subsets.by_count,
            "You sorted by the number of 1s. Divide by the category's size.",
            sign=subsets.shows_by_count,
        ),
    ],
)


CANDIDATES = CodeExercise(
    id="04/candidates",
    title="Candidate thresholds",
    task="""
        Write `my_candidates(x)`. `x` is a NumPy array of numbers, in any order, perhaps with
        repeats. Return an array of the midpoints between neighbouring **distinct** values, from
        low to high. If all the values are equal, it is empty. Leave `x` itself as it is.
    """,
    answer=solutions.my_candidates,
    cases=[
        _arrays([1, 2, 4]),
        _arrays([8.0, 1.0, 3.0], note="not sorted"),
        _arrays([1, 1, 3, 3, 7], note="repeated values"),
        _arrays([5, 5], note="only one distinct value"),
        _arrays([0.5, -2.0, 0.5, 0.0], note="negative numbers"),
        _arrays([0.0002, 0.0001, 0.0004], note="very small gaps"),
    ],
    random_case=lambda rng: Case(random_numbers(rng, rng.integers(2, 10))),
    forbidden=[threshold_gains],
    hints=[
        "`np.unique(x)` sorts the values and removes the repeats.",
        "`values[:-1]` holds the lower neighbour of each gap, and `values[1:]` the upper one.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.between, "Sort first. Neighbours in the list are not neighbours in value."
        ),
        Mistake(
            lambda x: wrong_answers.between(sorted(x)),
            "No threshold can separate two equal values. Remove the repeats first.",
        ),
        Mistake(
            lambda x: np.unique(x)[:-1],
            "These are the values themselves. Go halfway from each one to the next.",
        ),
        Mistake(
            lambda x: np.diff(np.unique(x)) / 2,
            "That is half of each gap. A midpoint is `(low + high) / 2`.",
        ),
        Mistake(
            lambda x: np.floor(solutions.candidates(x)),
            "Your midpoints are rounded down to whole numbers. Divide with `/`, not `//`.",
        ),
    ],
)


def _threshold_cases() -> list[Case]:
    (pets, is_cat), (melons, good) = load_pets(), load_watermelon("3.0")
    return [
        _arrays([1, 2, 4, 8], ["cat", "cat", "dog", "dog"]),
        _arrays([9, 1, 5, 3], ["dog", "cat", "cat", "cat"], note="not sorted"),
        _arrays([1, 2, 3], ["cat", "dog", "cat"], note="two thresholds tie"),
        _arrays([1, 1, 2, 2], [0, 1, 0, 1], note="the only threshold has a gain of 0"),
        _arrays([1, 2, 3, 4, 5, 6, 7], [0, 1, 0, 0, 1, 1, 1], note="the gain has two peaks"),
        _arrays(range(1, 8), list("abacacb"), note="two gains tie once they are rounded"),
        _arrays(pets["weight"].tolist(), is_cat.tolist(), note="the pets' weights"),
        _arrays(melons["density"].tolist(), good.tolist(), note="the melons' densities"),
    ]


def _random_column(rng: np.random.Generator) -> Case | None:
    x = random_numbers(rng, rng.integers(4, 12))
    return Case(x, random_labels(rng, len(x))) if len(set(x)) > 1 else None


BEST_THRESHOLD = CodeExercise(
    id="04/best_threshold",
    title="The threshold sweep",
    task="""
        Write `my_best_threshold(x, y)`. Both are NumPy arrays: `x` holds two or more distinct
        numbers, and `y` the labels. Try the question `x <= t` for each `t` in `candidates(x)`.
        Return the pair `(threshold, gain)` with the highest information gain.

        If gains tie, even at 0, return the lowest threshold. As in lesson 3, round each gain to
        9 decimals before you compare.
    """,
    answer=solutions.my_best_threshold,
    reference=best_threshold,
    cases=_threshold_cases,
    random_case=_random_column,
    n_random=12,
    forbidden=[threshold_gains, rank_features],
    equivalent=dict.fromkeys(
        ["x <= t -> x < t", "x <= t -> x >= t"],
        "No row equals a midpoint, so these make the same two groups.",
    ),
    hints=[
        "One threshold turns `x` into a column with two values, True and False: `x <= t`.",
        "Score that column with `gain(column, y)`. Do not call your own variable `gain` too.",
        "Replace the best so far only if the new score is higher: an equal one comes too late.",
    ],
    mistakes=[
        Mistake(
            lambda x, y: best_threshold(x, y)[::-1],
            "The two numbers are right, but swapped. Return `(threshold, gain)`.",
        ),
        Mistake(
            lambda x, y: wrong_answers.sweep(x, y, np.unique(x)[:-1]),
            "Your threshold sits on a training value. Use the midpoints from `candidates(x)`.",
        ),
        Mistake(
            lambda x, y: wrong_answers.sweep(x, y, solutions.candidates(x), min),
            "You chose the lowest gain. A higher gain is better.",
        ),
        Mistake(
            lambda x, y: wrong_answers.sweep(np.sort(x), y, solutions.candidates(x)),
            "You sorted `x` but not `y`, so the rows lost their labels. Neither needs sorting.",
        ),
        Mistake(
            lambda x, y: wrong_answers.sweep(x, y, solutions.candidates(x)[::-1]),
            "Of tied thresholds you return the highest. Compare with `>`, not `>=`.",
        ),
        Mistake(
            wrong_answers.first_peak,
            "You stop at the first peak. A later one may be higher, so go on to the end.",
        ),
    ],
)

CHANGE_OF_UNITS = ChoiceExercise(
    id="04/change_of_units",
    title="What changes a split?",
    task="""
        You replace the pets' `weight` column and search for the best threshold again. Which
        **one** of these replacements can change which training rows go together?
    """,
    options=[
        Option(
            "Kilograms in place of pounds",
            "The order stays the same. Only the number in the question changes.",
        ),
        Option(
            "The weight minus its mean, divided by its standard deviation",
            "Standardising keeps the order, so a tree has no need of it.",
        ),
        Option(
            "The logarithm of the weight",
            "The gaps change size, but the order stays, so the same groups are tried.",
        ),
        Option(
            "The weight rounded to the nearest 5 pounds",
            "Rounding makes different values equal, and no threshold can separate those.",
            correct=True,
        ),
    ],
    hints=[
        "The gain depends only on which rows fall on each side.",
        "After which replacement can two pets with different weights no longer be told apart?",
    ],
)

GAIN_WITH_BLANKS = NumberExercise(
    id="04/gain_with_blanks",
    title="Gain with blanks",
    task="""
        A node has 10 melons: 7 good and 3 bad. `touch` is blank for 4 of them, all good. Of the
        other six, the 3 hard ones are all good and the 3 soft ones are all bad.

        What is the gain of `touch` by C4.5's rule, in bits, to two decimals?
    """,
    answer=information_gain(["hard"] * 3 + ["soft"] * 3 + [None] * 4, [1] * 3 + [0] * 3 + [1] * 4),
    hints=[
        "Put the four blank rows aside. What is the gain on the six that remain?",
        r"Multiply that gain by $\rho$, the share of the rows that are known.",
    ],
    working=r"""
        The six known rows are 3 good and 3 bad: 1 bit. Both children are pure, so the gain on
        them is 1. They are $\rho = 6/10$ of the node, so the gain is $0.6 \times 1 = 0.6$.
    """,
    mistakes=[
        Mistake(1.0, r"That is the gain on the known rows. Multiply it by their share, $\rho$."),
        Mistake(0.4, r"You multiplied by the share of blanks. $\rho$ is the share that is known."),
        Mistake(0.529, "You started from the entropy of all ten. Use the six known rows only."),
        Mistake(0.881, 'You treated "blank" as a third category. C4.5 puts those rows aside.'),
    ],
)

EXERCISES = [
    ONE_HOT,
    MULTI_HOT,
    COUNT_SPLITS,
    BEST_SUBSET,
    CANDIDATES,
    BEST_THRESHOLD,
    CHANGE_OF_UNITS,
    GAIN_WITH_BLANKS,
]
