"""The exercises of lesson 10."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson10 import cases, solutions
from dtutils.course.lesson10 import wrong_answers as wrong

BIAS_VARIANCE = CodeExercise(
    id="10/bias_variance",
    title="Measure bias and variance",
    task="""
        Write `my_bias_variance(predictions, truth)`. Both are NumPy arrays. `predictions` has one
        row for each refitted model, and one column for each point. `truth` has the true value at
        each point.

        Work out the squared bias and the variance at each point, as we did for the pet. Return
        their means over the points, as `(bias_squared, variance)`.
    """,
    answer=solutions.my_bias_variance,
    cases=[
        Case(np.array([[7], [9], [9], [11]]), np.array([10]), note="the pet from the lesson"),
        Case(np.array([[3, 5], [3, 5]]), np.array([1, 7]), note="the models agree, and are wrong"),
        Case(np.array([[0, 1], [1, 4], [2, 10]]), np.array([1, 5]), note="right on average"),
    ],
    random_case=cases.random_predictions,
    hints=[
        "`predictions.mean(axis=0)` is the average prediction at each point.",
        "The bias compares that average with `truth`. The variance compares it with `predictions`.",
        "For each of the two: subtract, square, and then take `np.mean` of everything.",
    ],
    mistakes=[
        Mistake(
            wrong.with_bias(lambda said, truth: np.mean((said - truth) ** 2)),
            "Your first number is the whole error. Average the models first, and then compare.",
        ),
        Mistake(
            wrong.with_bias(lambda said, truth: np.mean(said - truth) ** 2),
            """You averaged over the points before squaring, so too high at one point cancels too
            low at another. Square each point's bias first.""",
        ),
        Mistake(
            wrong.with_bias(lambda said, truth: np.mean(said - truth)),
            "Your first number is not squared. Square the bias at each point, and then average.",
        ),
        Mistake(
            wrong.with_variance(np.var),
            """Your variance mixes all the points together. Measure each prediction from the
            average at its own point: `axis=0`.""",
        ),
        Mistake(
            wrong.with_variance(lambda said: said.var(axis=1).mean()),
            "Your variance runs along one model's points. It should run down the models: `axis=0`.",
        ),
        Mistake(
            wrong.with_variance(lambda said: said.var(axis=0, ddof=1).mean()),
            "Divide by the number of models, and not by one less, so that the two parts add up.",
        ),
    ],
)

AVERAGING = NumberExercise(
    id="10/averaging",
    title="How far can averaging go?",
    task=r"""
        Each tree of a forest has variance $\sigma^2 = 4$, and any two have correlation
        $\rho = 0.25$. What is the variance of the average of 10 trees? What does it approach as
        trees are added without end? Answer `[with 10 trees, the limit]`.
    """,
    answer=[1.3, 1.0],
    hints=[
        r"The shared part is $\rho\,\sigma^2$. The number of trees does not change it.",
        "Only the rest of the variance is divided by the number of trees.",
    ],
    working=r"""
        The shared part is $0.25 \times 4 = 1$. The rest is $0.75 \times 4 = 3$.

        Ten trees give $1 + 3/10 = 1.3$. With more trees the second term vanishes, and $1$ remains.
    """,
    mistakes=[
        Mistake([0.4, 0], "That holds for independent trees. These share a part of their error."),
        Mistake([1.4, 1], r"Divide only the part that is not shared: $(1 - \rho)\,\sigma^2$."),
        Mistake([5.2, 4], r"4 is $\sigma^2$ already. Do not square it again."),
    ],
)

FOLDS = CodeExercise(
    id="10/folds",
    title="Deal k folds",
    task="""
        Write `my_folds(rows, k)`. `rows` is a list of different row numbers, already shuffled.
        Deal them like cards onto `k` piles: the first to pile 0, the second to pile 1, and so on,
        starting again after the last pile.

        Return a list of `k` pairs `(training, held_out)`. In pair `i`, `held_out` is the list of
        the rows in pile `i`, and `training` is the list of all the others. Both keep the order
        that they have in `rows`.
    """,
    answer=solutions.my_folds,
    cases=[
        Case([0, 1, 2, 3], 2),
        Case([4, 0, 3, 1, 5, 2], 3, note="the six rows from the lesson"),
        Case([3, 0, 4, 1, 2], 2, note="the rows do not divide evenly"),
        Case([7, 2, 5], 3, note="as many folds as rows"),
    ],
    random_case=cases.random_rows,
    hints=[
        "`rows[1::3]` starts at position 1, and takes every third item.",
        "The others are `[row for row in rows if row not in held_out]`.",
    ],
    mistakes=[
        Mistake(
            lambda rows, k: [pair[::-1] for pair in solutions.my_folds(rows, k)],
            "Each of your pairs is the wrong way round. The training rows come first.",
        ),
        Mistake(
            lambda rows, k: [(rows, rows[fold::k]) for fold in range(k)],
            "Your training rows include the held-out rows, so the model would have seen its exam.",
        ),
        Mistake(
            lambda rows, k: [rows[fold::k] for fold in range(k)],
            "Those are the piles. Return a pair for each: the other rows, and then the pile.",
        ),
        Mistake(
            wrong.cuts_into_blocks,
            "You cut the list into blocks. That makes fair folds too, but this task deals in turn.",
        ),
        Mistake(
            wrong.drops_the_remainder,
            "The last rows are never held out. Deal them too: some piles may get one row more.",
        ),
        Mistake(
            wrong.deals_by_number,
            "You choose the pile by the row's number, which undoes the shuffle. Use its position.",
        ),
    ],
)

REPORT = ChoiceExercise(
    id="10/report",
    title="Which score do you report?",
    task="""
        You try 500 settings on a table of 200 rows. The best has a cross-validated accuracy of
        0.86, and the mean of all 500 is 0.78. Refitted, the best scores 0.97 on its training rows,
        and 0.81 on 2,000 test rows that you had not opened before. What accuracy should your
        report promise for new rows?
    """,
    options=[
        Option(
            "0.86, since cross-validation scores only held-out rows.",
            "They were held out from each fit, but they chose the winner. Its luck is in the 0.86.",
        ),
        Option(
            "0.78, since the mean has no luck in it.",
            "That describes a setting picked at random. Some settings really are better.",
        ),
        Option(
            "0.81, since those rows took no part in any choice.",
            "They neither trained the model nor chose it, so they stand for new rows.",
            correct=True,
        ),
        Option(
            "None yet. Try the other 499 on the test rows, and report the best.",
            "Then the test rows would choose the winner, and their score would be optimistic too.",
        ),
    ],
    hints=[
        "For each number, ask which rows it was measured on.",
        "Did those rows help to fit the model, or to choose it?",
    ],
)

PRECISION_RECALL = CodeExercise(
    id="10/precision_recall",
    title="Precision and recall",
    task="""
        Write `my_precision_recall(y, scores, threshold)`. `y` is an array of 0s and 1s, with at
        least one 1, and `scores` has a score for each row. A row is flagged if its score is
        **at least** `threshold`.

        Return `(precision, recall)`. If no row is flagged, let the precision be 0.
    """,
    answer=solutions.my_precision_recall,
    cases=[
        Case(np.array([1, 0, 0]), np.array([0.9, 0.7, 0.2]), 0.5),
        Case(np.array([1, 0, 1, 1]), np.array([0.2, 0.1, 0.8, 0.4]), 0.3),
        Case(np.array([0, 1]), np.array([0.2, 0.5]), 0.5, note="a score equal to the threshold"),
        Case(np.array([0, 1]), np.array([0.2, 0.4]), 0.9, note="no row is flagged"),
        Case(np.array([0, 1, 1]), np.array([3, -1, 2]), 0, note="scores that are whole numbers"),
    ],
    random_case=cases.random_threshold,
    hints=[
        "`flagged & (y == 1)` is True for the true positives, and `np.sum` counts them.",
        "Divide that count by the number of flagged rows, and then by the number of positive rows.",
        "`flagged.any()` tells you whether it is safe to divide.",
    ],
    mistakes=[
        Mistake(
            lambda *given: solutions.my_precision_recall(*given)[::-1],
            "The two are swapped. Precision divides by the flagged rows, recall by the positives.",
        ),
        Mistake(wrong.strictly_above, "A score equal to the threshold is flagged too: use `>=`."),
        Mistake(
            wrong.nan_when_nothing_is_flagged,
            "With no flagged row, your precision is 0 divided by 0. Return 0 for it in that case.",
        ),
        Mistake(
            wrong.found_among_all_rows,
            "Your recall divides by all the rows. Divide by the rows whose label is 1.",
        ),
        Mistake(
            lambda y, scores, threshold: solutions.my_precision_recall(y, scores, 0.5),
            "You always flag from 0.5. Use the `threshold` that you are given.",
        ),
    ],
)

AUC = CodeExercise(
    id="10/auc",
    title="The AUC, by counting pairs",
    task="""
        Write `my_auc(y, scores)`. Both are arrays, and `y` holds both 0s and 1s. Compare every
        positive row with every negative row. Count 1 if the positive has the higher score, and a
        half if they tie. Return the count divided by the number of pairs.
    """,
    answer=solutions.my_auc,
    cases=[
        Case(np.array([0, 1]), np.array([0.2, 0.3]), note="a perfect ranking"),
        Case(np.array([1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.6, 0.3, 0.1])),
        Case(np.array([0, 1, 0]), np.array([0.4, 0.4, 0.4]), note="every score is the same"),
    ],
    random_case=cases.random_ranking,
    hints=[
        "For one positive's `score`, `np.sum(score > negatives)` counts its wins.",
        "Add half of `np.sum(score == negatives)`. There are positives × negatives pairs.",
    ],
    mistakes=[
        Mistake(wrong.auc_with_ties_worth(0), "You count a tie as a loss. It is half a win."),
        Mistake(wrong.auc_with_ties_worth(1), "You count a tie as a whole win. It is half of one."),
        Mistake(
            lambda y, scores: 1 - solutions.my_auc(y, scores),
            "You count the pairs that the negative row wins. Count those that the positive wins.",
        ),
        Mistake(
            lambda y, scores: solutions.my_auc(y, scores) * y.sum() * (1 - y).sum() / len(y),
            "You divide by the number of rows. Divide by the number of pairs.",
        ),
    ],
)

THRESHOLD = NumberExercise(
    id="10/threshold",
    title="A threshold from two costs",
    task="""
        A factory's model gives each part a probability of being faulty. Throwing away a good part
        costs 30 yuan. Shipping a faulty part costs 120 yuan. Right decisions cost nothing. From
        what probability should a part be thrown away?
    """,
    answer=0.2,
    hints=[
        "The faulty parts are the positives. Which cost belongs to a false alarm?",
        "Find the $p$ at which $120\\,p$ equals $30\\,(1 - p)$.",
    ],
    working=r"""
        Shipping a part costs $120\,p$ on average, and throwing it away costs $30\,(1 - p)$. They
        are equal at $p = 30 / (30 + 120) = 0.2$.
    """,
    mistakes=[
        Mistake(0.25, "That is 30 / 120. Divide by the sum of the two costs."),
        Mistake(0.8, "The costs are swapped. A miss is the dear error, so flag more parts."),
        Mistake(0.5, "That is right only when the two errors cost the same."),
    ],
)

TUNE = CodeExercise(
    id="10/tune",
    title="Tune a tree for a rare class",
    task="""
        Write `my_tune(X, y, sizes, folds)`. `X` is a DataFrame, `y` is a Series of 0s and 1s, and
        `folds` is a list of `(training, held_out)` positions, as `my_folds` returns.

        For each size and each fold, fit `dt.DecisionTreeClassifier(min_samples_leaf=size)` on the
        training rows, and measure its average precision on the held-out rows. Return
        `(size, mean)`: the size with the highest mean over the folds, and that mean. Of tied
        sizes, take the first in `sizes`.

        You may use scikit-learn here. The check includes real rows of Adult.
    """,
    answer=solutions.my_tune,
    cases=cases.searches,
    random_case=cases.random_search,
    n_random=2,
    allowed=["sklearn", "dtutils.estimators", "dtutils.tree"],
    hints=[
        "The folds hold positions, so take rows with `X.iloc[training]` and `y.iloc[training]`.",
        "`tree.predict_proba(X.iloc[held_out])[:, 1]` gives the scores of the held-out rows.",
        "`average_precision_score(labels, scores)` judges them. `np.argmax(means)` finds the best.",
    ],
    mistakes=[
        Mistake(
            wrong.tunes("fits on all rows"),
            "Your tree is fitted on all the rows, held-out ones included. Use `training`.",
        ),
        Mistake(
            wrong.tunes("scores the training rows"),
            "You score the rows that the tree was fitted on. Score the held-out rows.",
        ),
        Mistake(
            wrong.tunes("accuracy"),
            "That is the accuracy, which hardly notices a rare class. Use average precision.",
        ),
        Mistake(
            wrong.tunes("labels"),
            "You pass predicted labels. Average precision needs scores: use `predict_proba`.",
        ),
        Mistake(
            wrong.tunes("first column"),
            "Column 0 of `predict_proba` belongs to class 0. The rare class is in column 1.",
        ),
        Mistake(wrong.tunes("lowest"), "You take the lowest mean. For this score, high is good."),
        Mistake(wrong.tunes("position"), "That is the best size's position. Return the size."),
    ],
)

EXERCISES = [BIAS_VARIANCE, AVERAGING, FOLDS, REPORT, PRECISION_RECALL, AUC, THRESHOLD, TUNE]
