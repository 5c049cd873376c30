"""The exercises of lesson 7."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson07 import random_cases, solutions
from dtutils.course.lesson07 import wrong_answers as wrong
from dtutils.ensemble.losses import sigmoid
from dtutils.tables.arrays import Floats

RESIDUAL = NumberExercise(
    id="07/residual",
    title="One round by hand",
    task="""A row has the target 10, and the model so far predicts 6. The next stump sends this
        row to a leaf whose mean residual is 3. The learning rate is 0.5. What is the row's
        residual after this round?""",
    answer=10 - (6 + 0.5 * 3),
    hints=[
        "First find the new prediction: the old one, plus the learning rate times the leaf.",
        "The residual is the target minus the new prediction.",
    ],
    working=r"""The new prediction is $6 + 0.5 \times 3 = 7.5$.
        The residual is $10 - 7.5 = 2.5$.""",
    mistakes=[
        Mistake(1, "You added the whole leaf. Multiply it by the learning rate first."),
        Mistake(7.5, "That is the new prediction. Subtract it from the target."),
        Mistake(-2.5, "The sign is wrong. A residual is the target minus the prediction."),
        Mistake(8.5, "The stump is added to the old prediction of 6. It does not replace it."),
    ],
)


_BETWEEN = "A threshold lies between two values of x, so no row equals it."
_X, _Y = np.array([1.0, 2, 3, 4, 5]), np.array([1.0, 2.3, 7.1, 8.2, 12.9])

BOOST = CodeExercise(
    id="07/boost",
    title="Your own booster",
    task="""
        Write `my_boost(x, y, rounds, learning_rate)` for 1-D NumPy arrays `x` and `y`. Start
        from a prediction of 0 for every row. In each round:

        1. fit `stump` to the residuals;
        2. multiply its two leaves by `learning_rate`;
        3. add it to the prediction.

        Return a list with one `(threshold, left, right)` for each round, where `left` and
        `right` are the leaves **after** step 2.
    """,
    answer=solutions.my_boost,
    random_case=random_cases.boost,
    equivalent={
        "np.zeros(len(y)) -> np.zeros_like(y)": "Each round makes a new array, of floats.",
        "x <= threshold -> x < threshold": _BETWEEN,
    },
    cases=[
        Case(_X[:2], np.array([2.0, 6.0]), 1, 1.0, note="one round"),
        Case(_X[:3], _Y[:3], 2, 1.0, note="two rounds"),
        Case(_X[:2], np.array([2.0, 6.0]), 2, 0.5, note="a learning rate below 1"),
        Case(_X, _Y, 4, 0.5),
        Case(np.array([4.0, 1, 3, 1]), np.array([-3.0, 5, 0.7, 4]), 3, 0.3, note="unsorted rows"),
        Case(np.array([3, 1, 2]), np.array([9, 1, 2]), 3, 0.5, note="whole numbers"),
    ],
    hints=[
        "The residual is `y - prediction`. Each round fits `stump` to it.",
        "The left step is `learning_rate * left`, and the right step is found in the same way.",
        "Add `np.where(x <= threshold, left_step, right_step)` to `prediction`.",
    ],
    mistakes=[
        Mistake(
            wrong.booster("target"), "Every stump was fitted to `y`. Fit it to `y - prediction`."
        ),
        Mistake(wrong.booster("sign"), "The residual is `y - prediction`, not `prediction - y`."),
        Mistake(
            wrong.booster("no rate"), "You never used `learning_rate`. Multiply both leaves by it."
        ),
        Mistake(
            wrong.booster("stored whole"),
            "Your prediction is right, but the list must hold the leaves after shrinking.",
        ),
        Mistake(
            wrong.booster("forgets"),
            "Each stump replaced the prediction. Add it to what the earlier ones predict.",
        ),
        Mistake(
            wrong.booster("mean"), "Libraries start from the mean, but this task starts from 0."
        ),
        Mistake(
            wrong.booster("threshold shrinks"),
            "Shrink only the two leaves. The threshold is a place on the x axis, so it stays.",
        ),
    ],
)

_STUMPS = [(2.5, 1.0, 4.0), (1.5, -0.5, 0.25), (3.5, 0.125, -1.0)]

ADD_UP = CodeExercise(
    id="07/add_up",
    title="Predict with your booster",
    task="""Write `my_add_up(stumps, x)`. `stumps` is a list of one or more
        `(threshold, left, right)`, as `my_boost` returns, and `x` is a 1-D NumPy array. Return
        the prediction for each value in `x`. A value equal to a threshold goes left.""",
    answer=solutions.my_add_up,
    random_case=random_cases.add_up,
    cases=[
        Case(_STUMPS[:1], np.array([1.0, 3.0]), note="one stump"),
        Case(_STUMPS[:2], np.array([1.0, 2.0, 3.0])),
        Case(_STUMPS[:2], np.array([1.5, 2.5]), note="values on the thresholds"),
        Case(_STUMPS, np.array([-50.0, 3.0, 50.0]), note="values far from the thresholds"),
        Case(_STUMPS, np.array([3, 1, 2]), note="an array of whole numbers"),
    ],
    hints=[
        "Start from `np.zeros(len(x))`, and loop over the stumps.",
        "Each stump adds `np.where(x <= threshold, left, right)`.",
    ],
    mistakes=[
        Mistake(
            lambda stumps, x: solutions.my_add_up(stumps, x) / len(stumps),
            "You took the mean, as a forest does. A booster's trees are corrections: add them.",
        ),
        Mistake(
            lambda stumps, x: solutions.my_add_up(stumps[-1:], x),
            "Only the last stump counts in your answer. Add them all, with `+=`.",
        ),
        Mistake(
            lambda stumps, x: sum(np.where(x < t, left, right) for t, left, right in stumps),
            "A value equal to the threshold goes left. Use `<=`.",
        ),
        Mistake(
            wrong.add_to_integers,
            """Your total has the same type as `x`. Here `x` holds whole numbers, and NumPy refuses
            to add fractions to such an array. Start from `np.zeros(len(x))`.""",
        ),
        Mistake(
            wrong.add_to_integers_one_by_one,
            """Your total has the same type as `x`. Here `x` holds whole numbers, so each sum loses
            its fraction. Start from `np.zeros(len(x))`.""",
        ),
    ],
)

DERIVATIVES = CodeExercise(
    id="07/derivatives",
    title="The derivatives of the log loss",
    task="""Write `my_derivatives(y, scores)`. `y` is a NumPy array of 0s and 1s, and `scores`
        holds each row's score $F$. Return the pair of arrays `(g, h)` for the log loss.""",
    answer=solutions.my_derivatives,
    random_case=random_cases.derivatives,
    cases=[
        Case(np.array([1, 0]), np.array([0.0, 0.0]), note="no idea yet"),
        Case(np.array([1, 0]), np.array([2.0, 2.0]), note="one row right and one wrong"),
        Case(np.array([0, 1, 1]), np.array([-8.0, -0.5, 1.5])),
    ],
    hints=[
        "First turn the scores into probabilities: `p = 1 / (1 + np.exp(-scores))`.",
        "Read $g$ and $h$ from the last line of the table above.",
    ],
    mistakes=[
        Mistake(
            lambda y, F: (y - sigmoid(F), sigmoid(F) * sigmoid(-F)),
            "`y - p` is the residual. The gradient points the other way: `p - y`.",
        ),
        Mistake(
            lambda y, F: (F - y, F * (1 - F)),
            "A score is not a probability. Put it through the sigmoid first.",
        ),
        Mistake(
            lambda y, F: (sigmoid(F) - y, np.ones(len(y))),
            "The Hessian is 1 only for the squared error. Here it is `p * (1 - p)`.",
        ),
        Mistake(
            lambda y, F: (sigmoid(-F) - y, sigmoid(F) * sigmoid(-F)),
            "The sigmoid has a minus sign in it: `np.exp(-scores)`.",
        ),
    ],
)


def _rows(g: list[float], h: list[float]) -> tuple[Floats, Floats]:
    return np.array(g, dtype=float), np.array(h, dtype=float)


LEAF_WEIGHT = CodeExercise(
    id="07/leaf_weight",
    title="The leaf weight",
    task=r"""Write `my_leaf_weight(g, h, reg_lambda)`. `g` and `h` are NumPy arrays, with one
        number for each row in the leaf, and `reg_lambda` is $\lambda$. Return $w^*$, with no
        learning rate.""",
    answer=solutions.my_leaf_weight,
    random_case=random_cases.leaf_weight,
    cases=[
        Case(*_rows([-2, -4], [1, 1]), 0, note="squared error, with no penalty"),
        Case(*_rows([-2, -4], [1, 1]), 1),
        Case(*_rows([0.5, -0.5], [0.25, 0.25]), 1, note="rows that cancel"),
        Case(*_rows([0.9, 0.2, -0.4], [0.09, 0.16, 0.24]), 2, note="log loss"),
    ],
    hints=["$G$ is `g.sum()` and $H$ is `h.sum()`.", r"Return $-G / (H + \lambda)$."],
    mistakes=[
        Mistake(
            lambda g, h, lam: g.sum() / (h.sum() + lam),
            "The sign is wrong. The gradient points uphill, so step against it.",
        ),
        Mistake(
            lambda g, h, lam: -g / (h + lam),
            "That is one step for each row. A leaf takes a single step: add up `g` and `h` first.",
        ),
        Mistake(lambda g, h, lam: -g.sum() / h.sum(), r"You left out $\lambda$. Add it to $H$."),
        Mistake(
            lambda g, h, lam: -g.sum() / (h + lam).sum(),
            r"Add $\lambda$ once for the leaf, not once for each row.",
        ),
        Mistake(
            lambda g, h, lam: -g.sum() / (len(g) + lam),
            "$H$ equals the number of rows only for the squared error. Use `h.sum()`.",
        ),
    ],
)

GAIN_BY_HAND = NumberExercise(
    id="07/gain_by_hand",
    title="A gain by hand",
    task=r"""A split gives $G_L = -4$ and $H_L = 3$ on the left, and $G_R = 1$ and $H_R = 1$ on the
        right. With $\lambda = 1$, what gain does the XGBoost library report? Give two decimals.""",
    answer=16 / 4 + 1 / 2 - 9 / 5,
    hints=[
        "The parent has $G = G_L + G_R$ and $H = H_L + H_R$.",
        r"Work out $G^2 / (H + \lambda)$ three times: left, plus right, minus the parent.",
    ],
    working=r"""
        The parent has $G = -3$ and $H = 4$, so

        $$\frac{(-4)^2}{3 + 1} + \frac{1^2}{1 + 1} - \frac{(-3)^2}{4 + 1} = 4 + 0.5 - 1.8 = 2.7.$$
    """,
    mistakes=[
        Mistake(1.35, "That is the paper's gain. The library leaves out the ½."),
        Mistake(4.5, "That is the two children alone. Subtract the parent."),
        Mistake(4.083, r"You left out $\lambda$. Add it to each of the three $H$."),
        Mistake(3.0, r"The parent is one leaf, so it gets $\lambda$ once: $4 + 1$."),
    ],
)


SPLIT_GAIN = CodeExercise(
    id="07/split_gain",
    title="The gain in code",
    task="""Write `my_split_gain(g, h, left, reg_lambda)`. `g` and `h` are NumPy arrays for the
        rows of a node. `left` is an array of booleans, True for the rows that go left. Return
        the gain as the library computes it.""",
    answer=solutions.my_split_gain,
    random_case=random_cases.split_gain,
    cases=[
        Case(*_rows([-3, 1], [1, 1]), np.array([True, False]), 0, note="no penalty"),
        Case(*_rows([-3, -1, 2], [1, 1, 1]), np.array([True, True, False]), 1),
        Case(*_rows([2, 2], [1, 1]), np.array([True, False]), 1, note="the gain can be negative"),
        Case(*_rows([0.9, -0.2, 0.4], [0.09, 0.16, 0.24]), np.array([True, False, True]), 2),
    ],
    hints=[
        "`g[left]` holds the left child's gradients, and `g[~left]` the right child's.",
        "Write a small helper for `g.sum() ** 2 / (h.sum() + reg_lambda)`. Call it three times.",
    ],
    mistakes=[
        Mistake(
            lambda *split: solutions.my_split_gain(*split) / 2,
            "You kept the paper's ½. The library drops it.",
        ),
        Mistake(
            wrong.no_parent,
            "Subtract the parent's term: a gain is an improvement on not splitting.",
        ),
        Mistake(wrong.squares_first, "Add the gradients first and then square: `g.sum() ** 2`."),
        Mistake(
            lambda g, h, left, _: solutions.my_split_gain(g, h, left, 0),
            "You left out `reg_lambda`. It belongs in all three denominators.",
        ),
    ],
)


XGBOOST_STUMP = CodeExercise(
    id="07/xgboost_stump",
    title="A stump, the XGBoost way",
    task="""
        Write `my_xgboost_stump(x, g, h, reg_lambda)`. `x`, `g` and `h` are NumPy arrays with one
        number for each row, and `x` has at least two different values.

        1. As thresholds, try lesson 4's `candidates(x)`: the midpoints between neighbouring
           different values of `x`. Rows with `x <= threshold` go left.
        2. Keep the threshold with the highest `split_gain`, even if that gain is negative. If
           several share the highest gain, keep the smallest of them.
        3. Give each side its `leaf_weight`, with no learning rate.

        Return `(threshold, left, right)`.
    """,
    answer=solutions.my_xgboost_stump,
    random_case=random_cases.xgboost_stump,
    equivalent={
        "x <= threshold -> x < threshold": _BETWEEN,
        "x <= best -> x < best": _BETWEEN,
        "x <= threshold -> x >= threshold": "The sides swap, and the gain treats them alike.",
    },
    cases=[
        Case(_X[:2], *_rows([-2, 4], [1, 1]), 1, note="only one threshold"),
        Case(_X[:3], *_rows([-0.5, -0.5, 0.5], [0.25] * 3), 1, note="two cats and a dog"),
        Case(_X, *_rows([-5, -1, -2, 2, 1], [1] * 5), 5, note="λ changes the best threshold"),
        Case(_X[:3], *_rows([1, -2, 1], [1] * 3), 1, note="a tie: the smaller threshold wins"),
        Case(_X[:3], *_rows([2, 2, 1], [1] * 3), 1, note="every gain is negative"),
        Case(
            np.array([1, 1, 2]),
            *_rows([-5, 5, 4], [1] * 3),
            1,
            note="no threshold can part two equal values",
        ),
        Case(
            np.array([7.0, 1, 4, 1, 2]),
            *_rows([0.9, -0.2, 0.4, 0.1, -0.7], [0.09, 0.16, 0.24, 0.09, 0.21]),
            0.5,
            note="unsorted rows, and a repeated value",
        ),
    ],
    hints=[
        "A threshold's gain is `split_gain(g, h, x <= threshold, reg_lambda)`.",
        """`np.argmax(gains)` is the place of the first highest gain. If your notebook has no
        `candidates`, run `candidates = dt.course.yours_or_ours("04/candidates")`.""",
        "With `left = x <= best`, the left leaf is `leaf_weight(g[left], h[left], reg_lambda)`.",
    ],
    mistakes=[
        Mistake(
            wrong.stump_search("lowest"),
            "You kept the lowest gain. An error should be low, but a gain should be high.",
        ),
        Mistake(
            wrong.stump_search("values"),
            "Your threshold is one of the values of `x`. Put it halfway to the next one.",
        ),
        Mistake(
            wrong.stump_search("means"),
            "Your leaves are mean residuals. Use `leaf_weight`, which knows about $H$ and λ.",
        ),
        Mistake(
            wrong.stump_search("no penalty"),
            "λ also helps to choose the threshold. Pass `reg_lambda` to `split_gain`.",
        ),
        Mistake(
            wrong.stump_search("last tie"),
            "Of two equal gains you kept the later one. Keep the smallest threshold.",
        ),
        Mistake(
            wrong.stump_search("repeats"),
            """You took midpoints between equal values too, so a threshold fell on a value of `x`.
            `candidates(x)` uses each value once.""",
        ),
        Mistake(
            wrong.stump_search("starts at 0"),
            """Your search finds nothing when every gain is negative. If you start the best gain
            at 0, start it at `-np.inf` instead.""",
        ),
        Mistake(
            wrong.stump_search("first, unless above 0"),
            """You keep the first threshold when no gain is above 0. If you start the best gain
            at 0, start it at `-np.inf` instead.""",
        ),
        Mistake(
            wrong.cut_between_rows,
            """You cut the sorted rows between two equal values of `x`. No threshold can do that.
            Try only the places where `x` changes.""",
        ),
    ],
)

OVERFITTING = ChoiceExercise(
    id="07/overfitting",
    title="A booster that overfits",
    task="""After 500 rounds your booster's training loss is still falling, but its validation
        loss has been rising since round 40. What should you do?""",
    options=[
        Option(
            "Add more rounds, so that the trees' errors average out",
            "That works for a forest. A booster's later trees fit the training noise ever closer.",
        ),
        Option(
            "Keep the number of rounds that gives the lowest test loss",
            "Then the test rows have made a choice, and their score is no longer honest.",
        ),
        Option(
            "Stop early on the validation loss, and try a smaller learning rate",
            "Early stopping keeps the best round, and smaller steps often reach a lower loss.",
            correct=True,
        ),
        Option(
            "Set `reg_lambda=0`, so that the leaves can correct more",
            "Larger steps in small leaves follow the noise even faster.",
        ),
    ],
    hints=[
        "What are the trees after round 40 learning?",
        "Which rows may be used to make choices?",
    ],
)

EXERCISES = [
    RESIDUAL,
    BOOST,
    ADD_UP,
    DERIVATIVES,
    LEAF_WEIGHT,
    GAIN_BY_HAND,
    SPLIT_GAIN,
    XGBOOST_STUMP,
    OVERFITTING,
]
