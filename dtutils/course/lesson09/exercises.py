"""The exercises of lesson 9."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson09 import cases, solutions
from dtutils.course.lesson09 import wrong_answers as wrong

ALPHA = NumberExercise(
    id="09/alpha",
    title="A stump's say",
    task="""Five rows have the weights 0.05, 0.1, 0.15, 0.3 and 0.4. A stump gets the first and
        the third wrong. Find its weighted error and its α, and answer with `[error, alpha]`.""",
    answer=[0.2, np.log(2)],
    hints=[
        "Add up the weights of the wrong rows. Do not count the rows.",
        r"$\alpha = \frac12 \ln \frac{1 - e}{e}$, and `np.log` is the natural logarithm.",
    ],
    working=r"""$e = 0.05 + 0.15 = 0.2$, so
        $\alpha = \frac12 \ln \frac{0.8}{0.2} = \frac12 \ln 4 = 0.693$.""",
    mistakes=[
        Mistake([0.4, np.log(1.5) / 2], "You counted the wrong rows. Add up their weights."),
        Mistake([0.2, np.log(4)], "Your α lacks the factor ½."),
        Mistake([0.2, 1], "You used log₂, as for entropy. α takes the natural logarithm."),
        Mistake([0.2, np.log10(2)], "You used log₁₀. α takes the natural logarithm, ln."),
        Mistake([0.2, -np.log(2)], "The fraction is upside down. The error goes below the line."),
    ],
)

_BY_ONE = "Dividing by +1 or -1 is multiplying by it."
_QUARTERS, _Y = np.full(4, 0.25), np.array([1, 1, -1, -1])

REWEIGHT = CodeExercise(
    id="09/reweight",
    title="The weight update",
    task=r"""Write `my_reweight(weights, y, predicted, alpha)`. The first three are NumPy arrays,
        and `y` and `predicted` hold +1 and −1. Multiply the weight of each wrong row by
        $\exp(\alpha)$, and that of each right row by $\exp(-\alpha)$. Return a new array of these
        weights, scaled to add up to 1.""",
    answer=solutions.my_reweight,
    random_case=cases.reweight,
    cases=[
        Case(np.full(2, 0.5), np.array([1, 1]), np.array([1, -1]), 0.5, note="one wrong row"),
        Case(_QUARTERS, _Y, np.array([1, 1, 1, -1]), 0.5, note="both classes"),
        Case(np.array([0.1, 0.2, 0.3, 0.4]), _Y, _Y[[0, 2, 1, 3]], 1.0, note="unequal weights"),
    ],
    equivalent={
        "-alpha * y -> -alpha / y": _BY_ONE,
        "-alpha * y * predicted -> -alpha * y / predicted": _BY_ONE,
    },
    hints=[
        "`y * predicted` is +1 for a right row, and −1 for a wrong one.",
        "So `np.exp(-alpha * y * predicted)` holds every row's factor.",
        "Last, divide the changed weights by their own sum.",
    ],
    mistakes=[
        Mistake(
            lambda w, y, p, a: w * np.exp(-a * y * p),
            "Your weights do not add up to 1. Divide them by their sum, after the change.",
        ),
        Mistake(
            lambda w, y, p, a: solutions.my_reweight(w, y, p, -a),
            "The sign is wrong: your right rows grow. It is the wrong rows that must grow.",
        ),
        Mistake(
            lambda w, y, p, a: solutions.my_reweight(w, y, p, a / 2),
            """The wrong rows gain too little. They grow by exp(α), and the right rows must also
            shrink by exp(−α). `alpha` already has its ½.""",
        ),
        Mistake(
            lambda w, y, p, a: solutions.my_reweight(np.ones(len(w)), y, p, a),
            "You dropped the old weights. Multiply each row's factor by its old weight.",
        ),
    ],
)

_BETWEEN = {
    "x <= threshold -> x < threshold": "A threshold lies between two values, so no row equals it."
}

WEIGHTED_STUMP = CodeExercise(
    id="09/weighted_stump",
    title="A stump for weighted rows",
    task="""
        Write `my_weighted_stump(x, y, weights)` for 1-D NumPy arrays. The stump
        `(threshold, left)` predicts `left`, which is +1 or −1, where `x <= threshold`. Elsewhere
        it predicts `-left`.

        Try each threshold in `candidates(x)` with both values of `left`, and return the stump
        with the lowest weighted error. Round each error to 9 decimals, so that equal errors
        really tie. A tie goes to the smallest threshold.
    """,
    answer=solutions.my_weighted_stump,
    random_case=cases.weighted_stump,
    cases=[
        Case(np.array([1.0, 2]), np.array([1, -1]), np.full(2, 0.5), note="+1 on the left"),
        Case(np.array([1.0, 2]), np.array([-1, 1]), np.full(2, 0.5), note="−1 on the left"),
        Case(np.arange(3), np.array([1, -1, 1]), np.array([0.2, 0.3, 0.5]), note="a heavy row"),
        Case(np.arange(3), np.array([1, -1, 1]), np.array([0.25, 0.5, 0.25]), note="equal errors"),
        Case(np.arange(3), np.array([-1, 1, -1]), np.array([0.25, 0.5, 0.25]), note="equal errors"),
        Case(
            np.arange(4),
            np.array([1, -1, 1, 1]),
            np.array([0.3, 0.4, 0.1, 0.2]),
            note="a tie that needs rounding: 0.1 + 0.2 against 0.3",
        ),
    ],
    equivalent=_BETWEEN,
    hints=[
        "The stump's predictions are `np.where(x <= threshold, left, -left)`.",
        "`weights[predicted != y]` holds the weights of the wrong rows.",
        "`np.argmin(errors)` is the place of the first lowest error.",
    ],
    mistakes=[
        Mistake(wrong.stump_search("counts"), "You counted the wrong rows. Add up their weights."),
        Mistake(wrong.stump_search("one side"), "You only tried `left = 1`. Try −1 too."),
        Mistake(
            wrong.stump_search("highest"),
            "That is the worst stump. Add up the rows with `predicted != y`, and take the lowest.",
        ),
        Mistake(
            wrong.stump_search("values"),
            "Your threshold is one of the values of `x`. Put it halfway to the next one.",
        ),
        Mistake(
            wrong.stump_search("last tie"),
            "Of two equal errors you kept the later one. Keep the smallest threshold.",
        ),
        Mistake(
            wrong.stump_search("sides first"),
            "A tie goes to the smallest threshold. Put the loop over the thresholds outside.",
        ),
        Mistake(
            wrong.stump_search("unrounded"),
            "In floating point, 0.1 + 0.2 is more than 0.3. Use `round(error, 9)`.",
        ),
    ],
)

_X5, _Y5 = np.arange(5.0), np.array([1, 1, -1, -1, 1])

ADABOOST = CodeExercise(
    id="09/adaboost",
    title="Your own AdaBoost",
    task="""
        Write `my_adaboost(x, y, rounds)`. Start with equal weights that add up to 1. In each round:

        1. fit `weighted_stump`;
        2. find its weighted error, and its α;
        3. update the weights with `reweight`.

        Return a list with one `(threshold, left, alpha)` for each round. In the checks, every
        error is above 0 and below 0.5.
    """,
    answer=solutions.my_adaboost,
    random_case=cases.adaboost,
    cases=[
        Case(_X5, _Y5, 1, note="one round"),
        Case(_X5, _Y5, 2, note="two rounds"),
        Case(_X5, _Y5, 4),
    ],
    equivalent=_BETWEEN,
    hints=[
        "The first weights are `np.ones(len(y)) / len(y)`.",
        "The error is `weights[predicted != y].sum()`, with the weights of this round.",
        "Keep what `reweight(weights, y, predicted, alpha)` returns, under the name `weights`.",
    ],
    mistakes=[
        Mistake(wrong.booster("no half"), "Your α lacks the factor ½."),
        Mistake(wrong.booster("bits"), "You used log₂. α takes the natural logarithm, `np.log`."),
        Mistake(
            wrong.booster("upside down"),
            "Your α is negative. Take the wrong rows' weight, and put it below the line.",
        ),
        Mistake(
            wrong.booster("counts"),
            "Your error is the share of wrong rows. After round 1, it must use their weights.",
        ),
        Mistake(
            wrong.booster("never reweights"),
            "The weights never change, so every round is the same. Keep what `reweight` returns.",
        ),
        Mistake(
            wrong.booster("forgets"),
            "Each update starts from equal weights. Start from the weights of this round.",
        ),
    ],
)

_VOTERS = [(2.5, 1, 0.5), (1.5, -1, 0.25), (3.5, 1, 1.5)]

SCORE = CodeExercise(
    id="09/score",
    title="The weighted vote",
    task="""Write `my_score(voters, x)`. `voters` is a list of `(threshold, left, alpha)`, as
        `my_adaboost` returns, and `x` is a 1-D NumPy array. Return the score $f(x)$ of each value,
        not its sign. A value equal to a threshold goes left.""",
    answer=solutions.my_score,
    random_case=cases.score,
    cases=[
        Case(_VOTERS[:1], np.array([1.0, 3.0]), note="one stump"),
        Case(_VOTERS, np.array([1.0, 2.0, 4.0])),
        Case(_VOTERS, np.array([1.5, 2.5]), note="values on the thresholds"),
        Case(_VOTERS, np.array([3, 1, 2]), note="an array of whole numbers"),
    ],
    equivalent={
        "alpha * np.where(x <= threshold, left, -left) -> "
        "alpha / np.where(x <= threshold, left, -left)": _BY_ONE
    },
    hints=[
        "Start from `np.zeros(len(x))`, and loop over the stumps.",
        "Each stump adds `alpha` times its prediction, which is `left` or `-left`.",
    ],
    mistakes=[
        Mistake(
            lambda voters, x: np.sign(solutions.my_score(voters, x)),
            "That is the predicted class. Return the score, before taking its sign.",
        ),
        Mistake(
            lambda voters, x: solutions.my_score([(t, left, 1) for t, left, _ in voters], x),
            "Your votes are equal, as in a forest. Multiply each by its `alpha`.",
        ),
        Mistake(
            lambda voters, x: sum(a * np.where(x <= t, 1, -1) for t, _, a in voters),
            "You never used `left`. Some stumps predict −1 on their left.",
        ),
        Mistake(
            lambda voters, x: sum(a * np.where(x < t, left, -left) for t, left, a in voters),
            "A value equal to the threshold goes left. Use `<=`.",
        ),
    ],
)

PERFECT_TREE = ChoiceExercise(
    id="09/perfect_tree",
    title="A learner that is too strong",
    task="""Exercise 8.3 of Zhou's book asks for AdaBoost on these melons with unpruned trees in
        place of stumps. You allow 11 rounds. What do you get?""",
    options=[
        Option(
            "Eleven different trees, which beat eleven stumps",
            "A second tree would differ only if the weights changed. Which rows would gain weight?",
        ),
        Option(
            "One tree",
            "It gets every melon right, so its error is 0, and there is nothing left to correct.",
            correct=True,
        ),
        Option(
            "No model, since an unpruned tree is no better than chance",
            "The error is measured on the training rows, where an unpruned tree does very well.",
        ),
        Option(
            "Eleven trees, each grown on a random part of the melons",
            "That is bagging. AdaBoost draws nothing at random: it only changes the weights.",
        ),
    ],
    hints=[
        "No two melons have the same density. How many does an unpruned tree get wrong?",
        "Look at the two rules that end the fit early.",
    ],
)

BOUND = NumberExercise(
    id="09/bound",
    title="The loss after two rounds",
    task="""AdaBoost's first stump has the weighted error 0.1, and its second has 0.2. What is the
        mean exponential loss of the training rows after these two rounds?""",
    answer=0.6 * 0.8,
    hints=[
        "Before round 1 every score is 0, so the loss is 1.",
        r"Each round multiplies the loss by $Z = 2\sqrt{e\,(1 - e)}$.",
    ],
    working=r"""$Z_1 = 2\sqrt{0.1 \times 0.9} = 0.6$ and $Z_2 = 2\sqrt{0.2 \times 0.8} = 0.8$.
        The loss is $1 \times 0.6 \times 0.8 = 0.48$.""",
    mistakes=[
        Mistake(1.4, "You added the two factors. Each round multiplies the loss."),
        Mistake(0.8, "That is the second round's factor. Multiply it by the first round's."),
        Mistake(0.12, "Each $Z$ has a factor 2 before the square root."),
        Mistake(0.02, "You multiplied the errors. Turn each into its $Z$ first."),
    ],
)

EXPONENTIAL = CodeExercise(
    id="09/exponential",
    title="A third line for lesson 7's table",
    task=r"""Write `my_exponential(y, scores)` for NumPy arrays, where `y` holds +1 and −1. Return
        the arrays `(g, h)`: the slope of each row's loss $\exp(-y f)$ when its score $f$ changes,
        and the slope of that slope.""",
    answer=solutions.my_exponential,
    random_case=cases.exponential,
    cases=[
        Case(np.array([1, -1]), np.zeros(2), note="before the first round"),
        Case(np.array([1, 1, -1]), np.array([2.0, -1.0, 0.5])),
    ],
    hints=[
        r"The slope of $\exp(c f)$ is $c \exp(c f)$. Here $c = -y$.",
        "For $h$, use that rule again. What is $y^2$?",
    ],
    mistakes=[
        Mistake(
            lambda y, f: (y * np.exp(-y * f), np.exp(-y * f)),
            "Your `g` points downhill. The gradient points uphill: its factor is `-y`.",
        ),
        Mistake(
            lambda y, f: (-np.exp(-y * f), np.exp(-y * f)),
            "Your `g` is right only for `y = 1`. The factor that comes down is `-y`.",
        ),
        Mistake(
            lambda y, f: (-y * np.exp(-y * f), -np.exp(-y * f)),
            "Your `h` has the wrong sign: `(-y) * (-y)` is +1.",
        ),
    ],
)

NOISE = ChoiceExercise(
    id="09/noise",
    title="The heaviest rows",
    task="""After 200 rounds on a table of loans, a few rows hold a large share of the weight. The
        validation accuracy has been falling since round 30. What should you do?""",
    options=[
        Option(
            "Go on until those rows are right too",
            "If their labels are wrong, getting them right teaches the model something false.",
        ),
        Option(
            "Use deeper trees, which can fit those rows",
            "They would fit them sooner. But the model already fits the training rows too closely.",
        ),
        Option(
            "Flip their labels, since a heavy row is a mislabelled row",
            "Rows with right labels can grow heavy too, as the picture of the weights shows.",
        ),
        Option(
            "Keep about 30 rounds, and check those rows against the original records",
            "Early stopping limits the harm, and the weights tell you which labels to check first.",
            correct=True,
        ),
    ],
    hints=[
        "A row is heavy when the vote keeps getting it wrong. What could the reasons be?",
        "In the picture of the weights, is every large marker a flipped row?",
    ],
)

EXERCISES = [
    ALPHA,
    REWEIGHT,
    WEIGHTED_STUMP,
    ADABOOST,
    SCORE,
    PERFECT_TREE,
    BOUND,
    EXPONENTIAL,
    NOISE,
]
