"""The exercises of lesson 11."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson11 import cases, solutions, wrong_answers
from dtutils.course.lesson11.cases import CURVED, LARGEST, PRODUCT, SUM, game

FRACTIONS = """An array of integers cuts 2.5 down to 2 when you store it. Make your copy with
    `X.astype(float)`."""
MEAN_ROW = """You predict for the mean row. Predict for every row, and then take the mean of the
    predictions."""

PATH = NumberExercise(
    id="11/path_by_hand",
    title="Credit along a path",
    task="""
        Flat 6 has a garden and a view, but no lift. Follow it through the tree above. What credit
        does its path give each feature? Answer `[garden, view, lift]`.
    """,
    answer=[160 - 134, 180 - 160, 156 - 180],
    hints=[
        "Write down the means of the four nodes on its path, starting with the root's.",
        "A feature's credit is the mean after its question minus the mean before. Keep the sign.",
    ],
    working="""
        The means are 134, 160, 180 and 156. So the garden gets $160 - 134 = 26$, the view gets
        $180 - 160 = 20$, and the missing lift gets $156 - 180 = -24$.
    """,
    mistakes=[
        Mistake([26, 20, 24], "Without a lift the mean falls, so the last credit is negative."),
        Mistake([26, 20, 0], "Learning that there is no lift changes the mean too."),
        Mistake(
            [160, 180, 156], "Those are the means. A credit is the change from one to the next."
        ),
        Mistake([26, 46, 22], "Subtract the mean of the node just above, not that of the root."),
    ],
)

_X = np.array([[1.0, 2.0], [3.0, 6.0]])
_WIDE = np.array([[4, 0, 1], [1, 5, 2], [2, 2, 9]])

WORTH = CodeExercise(
    id="11/worth",
    title="The worth of what you know",
    task="""
        Write `my_worth(predict, X, row, known)`. `X` is a 2-D NumPy array, and `predict(X)` gives
        an array with one prediction for each of its rows. `row` is the row to explain, and `known`
        is a list of column numbers, which may be empty.

        In a copy of `X`, give every row the values that `row` has in the known columns. Return the
        mean prediction. `X` may hold integers while `row` holds fractions.
    """,
    answer=solutions.my_worth,
    cases=[
        Case(SUM, _X, np.array([10.0, 20.0]), [0]),
        Case(SUM, _X, np.array([10.0, 20.0]), [], note="nothing is known"),
        Case(SUM, _X, np.array([10.0, 20.0]), [0, 1], note="everything is known"),
        Case(CURVED, _X, np.array([2.0, 1.0]), [0], note="the model is not a straight line"),
        Case(PRODUCT, _WIDE, np.array([3, 1, 2]), [2, 0], note="known is not sorted"),
        Case(SUM, _WIDE, np.array([0, 2.5, 0]), [1], note="X holds integers"),
    ],
    random_case=cases.random_worth,
    hints=[
        "`X.astype(float)` makes a copy that can hold fractions.",
        "`mixed[:, column] = row[column]` fills one whole column. Do that for each known column.",
    ],
    mistakes=[
        Mistake(wrong_answers.worth_of_mean_row, MEAN_ROW),
        Mistake(
            wrong_answers.worth_of_the_others,
            "You take the unknown columns from `row`. Take the known ones from it.",
        ),
        Mistake(wrong_answers.worth_without_fractions, FRACTIONS),
    ],
)

SHAPLEY_BY_HAND = NumberExercise(
    id="11/shapley_by_hand",
    title="Shapley values by hand",
    task="""
        Use the eight worths above to find the other two Shapley values of flat 7.
        Answer `[view, lift]`.
    """,
    answer=[22, 14],
    hints=[
        "The view can come after nothing, after the garden, after the lift, or after both.",
        "Those four cases happen in 2, 1, 1 and 2 of the six orders. Do the same for the lift.",
    ],
    working=r"""
        The view adds $148 - 134 = 14$ when it is first, 20 after the garden, 20 after the lift,
        and $204 - 172 = 32$ when it is last. The lift adds 6, 12, 12 and 24. So

        $$\phi_{\text{view}} = \frac{2 \times 14 + 20 + 20 + 2 \times 32}{6} = 22, \qquad
        \phi_{\text{lift}} = \frac{2 \times 6 + 12 + 12 + 2 \times 24}{6} = 14 .$$

        As a check, $134 + 34 + 22 + 14 = 204$.
    """,
    mistakes=[
        Mistake([21.5, 13.5], "You averaged four cases equally. First and last each count twice."),
        Mistake(
            [14, 6], "That is what each adds when it comes first. Average over all six orders."
        ),
        Mistake(
            [32, 24], "That is what each adds when it comes last. Average over all six orders."
        ),
        Mistake([20, 24], "Those are the path's credits, from one order. Average over all six."),
    ],
)

SHAPLEY = CodeExercise(
    id="11/shapley",
    title="Shapley values by brute force",
    task="""
        Write `my_shapley(worth, d)`. The features are numbered from 0 to `d - 1`. `worth(known)`
        takes a list of them, in any order, and returns a number.

        Go through every order of the features, and note what each adds to the worth of those before
        it. Return a list or an array of the `d` averages.
    """,
    answer=solutions.my_shapley,
    cases=[
        game(1, [10, 13], "one feature"),
        game(2, [0, 1, 2, 3], "each feature always adds the same"),
        game(2, [0, 0, 0, 5], "neither is worth anything alone"),
        game(2, [5, 2, 5, 2], "feature 0 lowers the worth, and feature 1 does nothing"),
        game(3, [134, 160, 148, 140, 180, 172, 160, 204], "flat 7"),
        game(2, [0.25, 0.251, 0.5, 0.7003], "do not round"),
    ],
    random_case=cases.random_game,
    hints=[
        "`permutations(range(d))` gives every order. Each order starts with nothing known.",
        "A feature adds `worth(known + [feature]) - worth(known)`. After that, it is known too.",
        "Divide the totals by the number of orders.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.one_order, "You use only the order 0, 1, 2, … Average over them all."
        ),
        Mistake(
            wrong_answers.always_first,
            "Every feature comes first in your code. Add each one to `known` after its turn.",
        ),
        Mistake(wrong_answers.sum_over_orders, "Those are sums. Divide by the number of orders."),
        Mistake(wrong_answers.divided_by_d, "You divide by $d$, but there are $d!$ orders."),
        Mistake(
            wrong_answers.sets_count_equally,
            "Your sets count equally. Weight each by the number of orders in which it comes up.",
        ),
    ],
)

LOG_ODDS = NumberExercise(
    id="11/log_odds",
    title="From Shapley values to a probability",
    task="""
        A booster for two classes has a base value of $-1.2$. One row's three Shapley values are
        $+1.5$, $-0.4$ and $+0.9$. What probability does the booster give that row? Answer to two
        decimals.
    """,
    answer=1 / (1 + np.exp(-0.8)),
    hints=[
        "The base value and the Shapley values add up to the score $F$, which is the log-odds.",
        "The probability is $1 / (1 + e^{-F})$.",
    ],
    working="""
        The score is $-1.2 + 1.5 - 0.4 + 0.9 = 0.8$, so the probability is
        $1 / (1 + e^{-0.8}) = 0.69$.
    """,
    mistakes=[
        Mistake(0.8, "That is the score. Turn it into a probability with the sigmoid."),
        Mistake(0.881, "You left out the base value."),
        Mistake(0.310, "That is the other class's probability. Check the sign in the exponent."),
    ],
)

IMPORTANCE = CodeExercise(
    id="11/importance",
    title="From rows to a ranking",
    task="""
        Write `my_importance(values)`. `values` is a 2-D NumPy array of Shapley values, with a row
        for each person and a column for each feature. Return one number for each feature: how far
        it moves a prediction on average, whether up or down.
    """,
    answer=solutions.my_importance,
    cases=[
        Case(np.array([[1.0, 2.0], [3.0, 8.0]])),
        Case(np.array([[2.0, 0.5], [-2.0, 0.5]]), note="feature 0 pushes both ways"),
        Case(np.array([[-1.0, 0.0, 4.0]]), note="one row"),
        Case(np.array([[0, 1], [0, -1], [9, 1]]), note="feature 0 matters to one row only"),
    ],
    random_case=lambda rng: Case(cases.random_table(rng)),
    hints=["`np.abs` drops the signs.", "`.mean(axis=0)` averages down each column."],
    mistakes=[
        Mistake(
            lambda values: values.mean(axis=0),
            "Pushes up and pushes down cancel in your mean. Drop the signs first.",
        ),
        Mistake(
            lambda values: np.abs(values.mean(axis=0)),
            "You drop the signs after the mean, when they have already cancelled. Drop them first.",
        ),
        Mistake(
            lambda values: np.abs(values).mean(axis=1),
            "That is one number for each row. Average down the columns, with `axis=0`.",
        ),
        Mistake(
            lambda values: np.abs(values).sum(axis=0),
            "Those are sums. Divide by the number of rows.",
        ),
    ],
)

DEPENDENCE = CodeExercise(
    id="11/dependence",
    title="Partial dependence",
    task="""
        Write `my_dependence(predict, X, column, values)`. `predict` and `X` are as in `my_worth`,
        and `column` is a column's number.

        For each of the `values`, in the order given, put it into that column of every row, and take
        the mean prediction. Return the list of these means, and leave `X` as it was.
    """,
    answer=solutions.my_dependence,
    cases=[
        Case(SUM, _X, 0, [0]),
        Case(SUM, _X, 1, [0, 10]),
        Case(CURVED, _X, 0, [1, 2], note="the model is not a straight line"),
        Case(LARGEST, _WIDE, 2, [7, 0, 7], note="the values are not sorted, and one repeats"),
        Case(SUM, _WIDE, 1, [0.5, 2.5], note="X holds integers"),
    ],
    random_case=cases.random_dependence,
    hints=[
        "Work on `changed = X.astype(float)`, which is a copy.",
        "For each value, set `changed[:, column] = value`, and keep `predict(changed).mean()`.",
    ],
    mistakes=[
        Mistake(wrong_answers.dependence_of_mean_row, MEAN_ROW),
        Mistake(wrong_answers.dependence_without_fractions, FRACTIONS),
        Mistake(wrong_answers.dependence_summed, "Those are sums. Divide by the number of rows."),
    ],
)

ZERO = ChoiceExercise(
    id="11/never_asked",
    title="A column that gets no credit",
    task="""
        No tree of a bank's booster asks about `sex`, so its Shapley value is 0 for every customer.
        What follows?
    """,
    options=[
        Option(
            "Men and women get the same predictions on average",
            "Other columns can carry the same information, as `relationship` does in Adult.",
        ),
        Option(
            "The column tells us nothing about the label",
            "A useful column can go unused when another one holds the same information.",
        ),
        Option(
            "Changing that column alone never changes a prediction",
            "No question reads it. That is a fact about this model, and it is all that follows.",
            correct=True,
        ),
        Option(
            "No other model of these rows would use the column",
            "Two equally accurate models can rely on different columns.",
        ),
    ],
    hints=[
        "Our booster hardly uses `education_num`. Was that column useless?",
        "Which statement is only about what this one model computes?",
    ],
)

CAUSE = ChoiceExercise(
    id="11/cause",
    title="Should the shop stop calling?",
    task="""
        A shop's model predicts accurately which customers will leave. For customers whom the help
        desk has called, `was_called` has a large Shapley value towards leaving. How can the shop
        best learn whether its calls drive customers away?
    """,
    options=[
        Option(
            "It knows already, from the Shapley values",
            "The desk may call those who are already unhappy. Then a call only marks the risk.",
        ),
        Option(
            "Draw the partial dependence on `was_called`",
            "That changes the column in a table. It asks the same model, and calls nobody.",
        ),
        Option(
            "Collect more rows in the same way, and fit a better model",
            "More rows measure the same association more exactly. They do not make it a cause.",
        ),
        Option(
            "Choose by lottery whom to call, and compare the two groups",
            "A lottery cuts the link between a call and everything else about the customer.",
            correct=True,
        ),
    ],
    hints=[
        "How does the help desk decide whom to call?",
        "Which of the three experiments on the pupils needed no knowledge of their level, and "
        "still found the truth?",
    ],
)

EXERCISES = [PATH, WORTH, SHAPLEY_BY_HAND, SHAPLEY, LOG_ODDS, IMPORTANCE, DEPENDENCE, ZERO, CAUSE]
