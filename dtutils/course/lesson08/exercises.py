"""The exercises of lesson 8."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson08 import cases, solutions
from dtutils.course.lesson08 import wrong_answers as wrong

COUNT_WEIGHTS = NumberExercise(
    id="08/count_weights",
    title="The size of a network",
    task="""A network has 64 inputs, one hidden layer of 20 units, and 10 outputs. How many
        numbers does it learn? Count all the weights and all the biases.""",
    answer=64 * 20 + 20 + 20 * 10 + 10,
    tolerance=0.4,
    hints=[
        "Each unit has one weight for each of its inputs, and one bias.",
        "A hidden unit has 64 inputs. An output unit has 20: the hidden units' answers.",
    ],
    working=r"""The hidden layer has $20 \times (64 + 1) = 1300$ numbers, and the output layer
        has $10 \times (20 + 1) = 210$. Together that is 1510.""",
    mistakes=[
        Mistake(1480, "Those are the weights alone. Each of the 30 units also has a bias."),
        Mistake(1300, "That is the hidden layer alone. The output layer learns too."),
        Mistake(12800, "Add the layers' sizes. Each layer connects only to the one before it."),
    ],
)


def _tables(train: list[list[int]], test: list[list[int]], note: str = "") -> Case:
    return Case(np.array(train, dtype=float), np.array(test, dtype=float), note=note)


SCALE = CodeExercise(
    id="08/scale",
    title="Scale without a leak",
    task="""
        Write `my_scale(train, test)`. Both are 2-D NumPy arrays with the same columns. From
        each column, subtract its mean, then divide by its standard deviation (`np.std`).
        Measure both on the **training rows only**. Where the deviation is 0, divide by 1.

        Return the pair `(scaled_train, scaled_test)`.
    """,
    answer=solutions.my_scale,
    random_case=cases.random_tables,
    cases=[
        _tables([[0], [4]], [[6], [10]]),
        _tables([[1, 100], [3, 500]], [[2, 700], [5, 100]], "two columns in different units"),
        _tables([[1, 7], [5, 7]], [[3, 9], [4, 7]], "a column that is constant in training"),
        _tables([[0, 2], [1, 4], [8, 9]], [[3, 3]], "a single test row"),
        Case(np.array([[4], [1], [2]]), np.array([[3]]), note="whole numbers"),
        Case(np.array([[0.001], [0.003]]), np.array([[0.004]]), note="a small deviation, not 0"),
    ],
    hints=[
        "`train.mean(axis=0)` and `train.std(axis=0)` give one number for each column.",
        "Use those same numbers on both tables: `(test - mean) / deviation`.",
        "`np.where(deviation == 0, 1, deviation)` replaces the zeros.",
    ],
    mistakes=[
        Mistake(
            wrong.each_by_itself,
            """You scaled the test rows by their own mean and deviation. Then one value means
            different things in training and in testing. Use the training numbers for both.""",
        ),
        Mistake(
            wrong.each_by_itself_unguarded,
            "Scale the test rows by the training numbers too, and guard against a deviation of 0.",
        ),
        Mistake(wrong.by_all_rows, "The test rows leaked into the mean. Measure `train` alone."),
        Mistake(wrong.one_mean, "You took one mean for the whole table. Add `axis=0`."),
        Mistake(wrong.divides_by_zero, "A constant column has a deviation of 0. Divide it by 1."),
    ],
)


FAIR_SCORE = CodeExercise(
    id="08/fair_score",
    title="A comparison with no leak",
    task="""
        Write `my_fair_score(models, X, y, parts)`. `models` is a list of unfitted models, each
        with `fit(X, y)` and `score(X, y)`. `X` and `y` are NumPy arrays. `parts` holds three
        arrays of row numbers: `(train, validation, test)`.

        1. Scale all three parts by the training rows. `scale` is your `my_scale`. It takes two
           tables, so call it twice.
        2. Fit every model on the training rows.
        3. Choose the model with the best validation score; on a tie, the first.
        4. Return that model's test score. Do not fit it again.
    """,
    answer=solutions.my_fair_score,
    cases=cases.contests,
    random_case=cases.random_contest,
    allowed=["sklearn"],
    hints=[
        "Call `scale` twice: with `X[train], X[validation]`, and with `X[train], X[test]`.",
        "Collect the validation scores in a list. `np.argmax` gives the place of the first best.",
        "The scaled test rows should be scored only once, in the `return` line.",
    ],
    mistakes=[
        Mistake(
            wrong.contest(chooser=2),
            """You chose the model by its test score. The best of several test scores is partly
            luck, so it is too high. Choose on the validation rows.""",
        ),
        Mistake(
            wrong.contest(chooser=0),
            "You chose by the training score, which rewards overfitting. Use the validation rows.",
        ),
        Mistake(
            wrong.contest(reported=1),
            "That is the winner's validation score. Those rows chose it, so report the test score.",
        ),
        Mistake(
            wrong.contest(measured="all"),
            "You scaled by all the rows, so the test rows leaked in. Scale by `X[train]` alone.",
        ),
        Mistake(
            wrong.contest(measured="scaled train"),
            """Your test rows are not scaled. Does the second call of `scale` get training rows
            that are scaled already? Give it the original `X[train]`.""",
        ),
        Mistake(wrong.contest(measured="none"), "The models got unscaled rows. Use `scale` first."),
        Mistake(
            wrong.contest(last_tie=True),
            "When two models tie on the validation rows, you keep the later one. Keep the first.",
        ),
    ],
    takeaway="Training rows fit, validation rows choose, and test rows only report.",
)


def _folds(first: list[float], second: list[float], note: str = "") -> Case:
    return Case(np.array(first), np.array(second), note=note)


PAIRED = CodeExercise(
    id="08/paired_difference",
    title="Compare fold by fold",
    task="""
        Write `my_paired_difference(first, second)`. These are NumPy arrays of two models' scores
        on the same folds; higher is better. Return a pair: the mean of `first` minus `second`,
        and the number of folds in which `first` is strictly better.
    """,
    answer=solutions.my_paired_difference,
    random_case=cases.random_scores,
    cases=[
        _folds([0.9, 0.7], [0.8, 0.6]),
        _folds([0.6, 0.9, 0.5], [0.8, 0.8, 0.7], "the second model is better on average"),
        _folds([0.8, 0.7, 0.9], [0.8, 0.6, 0.9], "two ties"),
        _folds([0.5], [0.75], "one fold"),
    ],
    hints=[
        "Start with `differences = first - second`, one number for each fold.",
        "`(differences > 0).sum()` counts the wins.",
    ],
    mistakes=[
        Mistake(
            lambda first, second: (np.abs(first - second).mean(), (first > second).sum()),
            "Keep the signs. A lost fold must pull the mean down.",
        ),
        Mistake(
            lambda first, second: ((first - second).mean(), (first >= second).sum()),
            "A tie is not a win. Use `>`.",
        ),
        Mistake(
            lambda first, second: ((second - first).mean(), (first > second).sum()),
            "The sign is wrong. Subtract `second` from `first`.",
        ),
        Mistake(
            lambda first, second: ((first - second).sum(), (first > second).sum()),
            "That is the sum of the differences. Take their mean.",
        ),
    ],
)


FEW_LABELS = CodeExercise(
    id="08/few_labels",
    title="Keep only a few labels",
    task="""
        Write `my_few_labels(y, k, rng)`. `y` is a NumPy array of labels, and `rng` is a NumPy
        random generator. Draw `k` different rows of **each** class at random. Return
        `(few, rest)`: the row numbers that you drew, and all the other row numbers, in any order.

        The check calls your function many times and looks at all the draws.
    """,
    answer=solutions.my_few_labels,
    probe=cases.many_draws,
    judge=cases.judge_few_labels,
    random_case=cases.random_classes,
    n_random=3,
    cases=[
        Case(np.array([0, 1, 0, 1]), 1),
        Case(np.array([0, 0, 0, 0, 1, 1]), 2, note="a rare class"),
        Case(np.array([1, 1, 1]), 1, note="only one class"),
        Case(np.array([5, 7, 9] * 4), 3, note="classes 5, 7 and 9"),
    ],
    hints=[
        "`np.flatnonzero(y == label)` gives one class's row numbers.",
        "`rng.choice(rows, k, replace=False)` draws `k` different rows.",
        "`np.setdiff1d(np.arange(len(y)), few)` gives the rows that are left.",
    ],
    mistakes=[
        Mistake(
            wrong.with_replacement,
            "You drew with replacement, so a row came twice. Pass `replace=False`.",
            sign=cases.shows_replacement,
        ),
        Mistake(
            wrong.tests_on_everything,
            "`rest` still holds the training rows. Testing on them is a leak.",
            sign=cases.shows_all_rows_left,
        ),
        Mistake(
            wrong.masks,
            "You return True or False for each row. `np.flatnonzero` turns that into row numbers.",
            sign=cases.shows_masks,
        ),
    ],
)

CONTROL = ChoiceExercise(
    id="08/control",
    title="Did transfer help?",
    task="""A friend takes a pretrained network, trains its last layer on 50 labelled photos, and
        gets a test accuracy of 0.85. "So transfer works!" What must you see before you agree?""",
    options=[
        Option(
            "The accuracy on the 50 training photos",
            "Almost any network can learn 50 photos by heart. That says nothing about transfer.",
        ),
        Option(
            "The same network with random weights, its last layer trained on the same 50 photos",
            "Only the pretraining differs, so any gap in the test score is due to it.",
            correct=True,
        ),
        Option(
            "The accuracy of guessing",
            "Our controls beat guessing easily, and they had no transfer at all.",
        ),
        Option(
            "The same network with random weights, its last layer trained on 5,000 photos",
            "That changes two things at once: the pretraining and the number of labels.",
        ),
    ],
    hints=[
        "What would have happened without transfer?",
        "A good control differs from the experiment in exactly one thing.",
    ],
)

CHOOSE = ChoiceExercise(
    id="08/choose",
    title="Choose a model",
    task="For which job is a neural network most clearly the first thing to try?",
    options=[
        Option(
            "Predict late payments from 50,000 rows of ages, jobs and incomes, with blanks",
            "This is a table. Start with boosted trees, and a linear baseline.",
        ),
        Option(
            "Give nurses a rule that they can check on paper",
            "A small tree is such a rule. Thousands of weights are not.",
        ),
        Option(
            "Recognise five leaf diseases from 200 labelled photos",
            "Pictures with few labels call for a network pretrained on many other photos.",
            correct=True,
        ),
        Option(
            "Predict a fault from 500 rows of 300 sensors, most of them irrelevant",
            "Trees pass over useless columns. Our small network was hurt by them.",
        ),
    ],
    hints=[
        "In which job does a single column mean almost nothing by itself?",
        "Which job could borrow what a model has learnt from other data?",
    ],
)

EXERCISES = [COUNT_WEIGHTS, SCALE, FAIR_SCORE, PAIRED, FEW_LABELS, CONTROL, CHOOSE]
