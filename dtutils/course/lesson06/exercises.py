"""The exercises of lesson 6."""

from collections import Counter

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
    random_labels,
    repeated,
)
from dtutils.course.lesson06 import draws, random_trees, solutions, wrong_answers
from dtutils.course.lesson06.draws import N_DRAWS


def _random_votes(rng: np.random.Generator) -> Case:
    n = int(rng.integers(2, 10))
    votes = random_labels(rng, n, k=4) if rng.random() < 0.7 else rng.choice([-1, 2, 10], n)
    return Case(votes.tolist())


VOTE = CodeExercise(
    id="06/vote",
    title="Count the votes",
    task="""
        Write `my_vote(votes)`. It takes a list with one label from each tree, and returns the
        most common label. If several labels tie, return the first of them in sorted order.
    """,
    answer=solutions.my_vote,
    cases=[
        Case(["cat", "dog", "cat"]),
        Case(["cat", "dog", "dog"]),
        Case(["fox"], note="a single tree"),
        Case(["fox", "cat", "fox", "dog", "owl"], note="the winner has less than half the votes"),
        Case(["dog", "cat", "cat", "dog"], note="a tie"),
        Case([7, 2, 7, 7, 2], note="labels that are numbers"),
        Case([10, 9], note="a tie between numbers"),
    ],
    random_case=_random_votes,
    hints=[
        "`np.unique(votes, return_counts=True)` gives the sorted labels and their counts.",
        "`counts.argmax()` is the position of the first largest count. Return the label there.",
    ],
    mistakes=[
        Mistake(max, "`max(votes)` is the last label in sorted order. Compare the labels' counts."),
        Mistake(
            lambda votes: max(Counter(votes).values()),
            "That is the number of votes for the winner. Return its label.",
        ),
        Mistake(
            lambda votes: np.unique(votes, return_counts=True)[1].argmax(),
            "That is the winner's position among the labels. Return the label at that position.",
        ),
        Mistake(
            lambda votes: Counter(votes).most_common(1)[0][0],
            "In a tie you return the label that was voted first. Sort the labels, then choose.",
        ),
    ],
)

TWO_WAYS = NumberExercise(
    id="06/two_ways_to_vote",
    title="Two ways to vote",
    task="""
        Five trees give a pet these probabilities of being a cat: 0.6, 0.6, 0.7, 0.1 and 0.0.
        What share of the hard votes goes to "cat", and what is the averaged probability of "cat"?
        Answer `[share, probability]`, both between 0 and 1.
    """,
    answer=[3 / 5, 2 / 5],
    hints=[
        'In a hard vote, a tree says "cat" if its probability is above 0.5.',
        "For the second number, take the mean of all five probabilities.",
    ],
    working=r"""
        Three of the five probabilities are above 0.5, so the hard vote is $3/5 = 0.6$: a cat.

        The mean is $(0.6 + 0.6 + 0.7 + 0.1 + 0.0) / 5 = 0.4$: a dog. The two trees that are
        sure outweigh the three that are not.
    """,
    mistakes=[
        Mistake([3, 0.4], "Three trees vote for the cat. Divide by five to get their share."),
        Mistake([0.4, 0.6], "The two are swapped. The share of the hard votes comes first."),
        Mistake([0.6, 0.633], "Average all five trees, not only those that vote for the cat."),
    ],
)

BOOTSTRAP = CodeExercise(
    id="06/bootstrap",
    title="Draw a bag",
    task=f"""
        Write `my_bootstrap(n, rng)`. Return a list or array of `n` row numbers, each between 0 and
        `n - 1`, drawn **with** replacement.

        `rng` is a NumPy random generator, such as `np.random.default_rng(0)`. Use it for all your
        random numbers. The check calls your function {N_DRAWS} times and looks at all the bags.
    """,
    answer=solutions.my_bootstrap,
    probe=repeated(N_DRAWS),
    judge=draws.judge_bags,
    cases=[Case(5), Case(1, note="a single row"), Case(2), Case(3)],
    random_case=lambda rng: Case(int(rng.integers(6, 30))),
    n_random=2,
    hints=[
        "You need `n` whole numbers, each chosen without looking at the others.",
        "`rng.integers(low, high, size=...)` draws from `low` up to, but not including, `high`.",
    ],
    mistakes=[
        Mistake(
            lambda n, rng: rng.permutation(n),
            """Every bag holds each row exactly once, as in a draw without replacement. Then
            every tree would be the same. Let a row be drawn again.""",
            sign=lambda bags, n: all(sorted(bag) == list(range(n)) for bag in bags),
        ),
        Mistake(
            lambda n, rng: np.random.default_rng(1).integers(n, size=n),
            "Every call gives the same bag. Draw with the `rng` that you are given, and no other.",
            sign=lambda bags, n: draws.never_change(bags),
        ),
        Mistake(
            lambda n, rng: rng.integers(0, n - 1, size=n),
            "The last row is never drawn. `rng.integers` already leaves out its upper end.",
            sign=lambda bags, n: set(draws.drawn(bags)) == set(range(n - 1)),
        ),
        Mistake(
            lambda n, rng: rng.integers(0, n + 1, size=n),
            "You draw the number `n` too, but the last row is `n - 1`.",
            sign=lambda bags, n: set(draws.drawn(bags)) == set(range(n + 1)),
        ),
        Mistake(
            lambda n, rng: np.round(rng.random(n) * (n - 1)).astype(int),
            """The first and the last row come up half as often as the others. Rounding a random
            fraction does that: only one side rounds to each end. Use `rng.integers`.""",
            sign=draws.has_rare_ends,
        ),
        Mistake(
            lambda n, rng: np.unique(rng.integers(n, size=n)),
            "You removed the repeats. Keep them: a bag has `n` entries.",
            sign=lambda bags, n: (
                len(set(map(len, bags))) > 1 and not any(map(draws.has_repeats, bags))
            ),
        ),
        Mistake(
            lambda n, rng: rng.randint(0, n, size=n),
            "A generator has no method `randint`. Its method for whole numbers is `rng.integers`.",
        ),
    ],
)

LEFT_OUT = NumberExercise(
    id="06/left_out",
    title="The chance of being left out",
    task="""
        A table has 4 rows, and you draw a bag of 4 with replacement. What is the probability that
        the first row is **not** in the bag? Give two decimals.
    """,
    answer=(3 / 4) ** 4,
    hints=[
        "What is the chance that one draw misses the first row?",
        "All four draws must miss it. They are independent, so multiply their chances.",
    ],
    working=r"""
        One draw misses the row with probability $3/4$. All four miss it with probability
        $(3/4)^4 = 81/256 = 0.316$.
    """,
    mistakes=[
        Mistake(0.75, "That is the chance that one draw misses it. There are four draws."),
        Mistake(0.684, "That is the chance that the row is in the bag."),
        Mistake(0.368, "$1/e$ is the limit for a large table. Work it out for 4 rows."),
        Mistake(0, "That holds without replacement. Here a row can be drawn twice."),
    ],
)


def _random_names(rng: np.random.Generator) -> Case:
    names = list(dict.fromkeys(random_labels(rng, 6, k=8).tolist()))
    return Case(names, int(rng.integers(1, 5)))


DRAW_FEATURES = CodeExercise(
    id="06/draw_features",
    title="Draw the features",
    task=f"""
        Write `my_draw_features(names, m, rng)`. `names` is a list of column names. Return a list
        of `m` **different** names, chosen at random with `rng`. If there are fewer than `m`
        names, return all of them. The order does not matter. Leave `names` itself as it is.

        The check calls your function {N_DRAWS} times and looks at all the draws.
    """,
    answer=solutions.my_draw_features,
    probe=draws.draw_many,
    judge=draws.judge_draws,
    cases=[
        Case(["ears", "face", "tail"], 2),
        Case(["ears", "face", "tail"], 1),
        Case(["ears", "face"], 3, note="fewer names than m"),
        Case(["ears", "face", "tail", "paws"], 2),
        Case(list("abcdefghi"), 3),
    ],
    random_case=_random_names,
    n_random=3,
    hints=[
        "`rng.choice(names, size=...)` draws from a list. By default it draws with replacement.",
        "Pass `replace=False` and `size=min(m, len(names))`. `.tolist()` makes the result a list.",
    ],
    mistakes=[
        Mistake(
            lambda names, m, rng: rng.choice(names, min(m, len(names))),
            """A name came up twice in one draw. Rows are drawn with replacement, but features
            without: pass `replace=False`.""",
            sign=lambda got, names, m: m == 1 or any(map(draws.has_repeats, got)),
        ),
        Mistake(
            lambda names, m, rng: names[:m],
            "Every call gives the same names. Choose them with the `rng` you are given.",
            sign=lambda got, names, m: m >= len(names) or draws.never_change(got),
        ),
        Mistake(
            lambda names, m, rng: rng.choice(names, m, replace=False),
            "You cannot draw more names than there are. Draw `min(m, len(names))`.",
            sign=lambda got, names, m: draws.judge_draws(got, names, m) is None,
        ),
    ],
)

RANDOM_TREE = CodeExercise(
    id="06/random_tree",
    title="Make your tree random",
    task="""
        `my_random_tree(X, y, values, m, rng)` is `my_build` from lesson 3, with one change: each
        node draws `m` of its useful columns, and asks the best question among **those**.

        Fill in the two gaps. Use
        `draw_features(names, m, rng)` and `best_feature(X, y)`. The second takes a table, and
        returns the name of its best column.
    """,
    answer=solutions.my_random_tree,
    probe=random_trees.grow_many,
    judge=random_trees.judge,
    cases=[
        Case({"ears": ["p", "p"]}, ["yes", "no"], 1, note="no column is useful"),
        Case({name: ["p", "q"] for name in "abcd"}, ["no", "yes"], 1, note="any column will do"),
        *(Case(random_trees.TABLE, random_trees.LABELS, m) for m in (3, 2, 1)),
    ],
    random_case=random_trees.random_table,
    n_random=6,
    hints=[
        "The names to draw from are `list(X.columns)`.",
        "If `drawn` is the list of drawn names, give `best_feature` the table `X[drawn]`.",
        "A child needs all the columns: `my_random_tree(X[rows], y[rows], values, m, rng)`.",
    ],
    mistakes=[
        Mistake(
            random_trees.draws_once,
            """Some trees stop before they fit their rows. Do the children get only the drawn
            columns? Pass all the columns down, so that each child can draw again.""",
            sign=random_trees.shows_draws_once,
        ),
        Mistake(
            random_trees.never_draws,
            "Your trees always ask the best question of all. Give `best_feature` only `X[drawn]`.",
            sign=random_trees.shows_never_draws,
        ),
        Mistake(
            random_trees.ignores_the_gain,
            "Your question is random. Only the draw should be: then take the best drawn column.",
            sign=random_trees.shows_ignores_the_gain,
        ),
        Mistake(
            random_trees.random_root_only,
            "Only your root is random. Build the children with `my_random_tree`, and the same `m`.",
            sign=random_trees.shows_random_root_only,
        ),
    ],
)


def _random_forest(rng: np.random.Generator) -> Case | None:
    n, trees = int(rng.integers(3, 6)), int(rng.integers(2, 6))
    labels = np.array(["a", "ab"] if rng.random() < 0.5 else [0, 1, 2])  # short, to fit a card
    predictions = rng.choice(labels, (trees, n)).tolist()
    bags = rng.integers(n, size=(trees, n)).tolist()
    if all(len(set(bag)) == n for bag in bags):
        return None
    return Case(predictions, bags, rng.choice(labels, n).tolist())


OUT_OF_BAG = CodeExercise(
    id="06/out_of_bag",
    title="The out-of-bag score",
    task="""
        Write `my_oob_accuracy(predictions, bags, y)`. All three are lists.

        - `predictions[t][i]` is what tree `t` predicts for training row `i`.
        - `bags[t]` is the list of row numbers that tree `t` was trained on.
        - `y[i]` is the true label of row `i`.

        For each row, `vote` among the trees that did not see it. Return the share of rows that
        come out right. Leave out any row that is in every bag.
    """,
    answer=solutions.my_oob_accuracy,
    cases=[
        Case([list("aa"), list("bb")], [[0, 0], [1, 1]], list("ab"), note="each tree saw one row"),
        Case(
            [list("aba"), list("bbb"), list("abb"), list("aaa")],
            [[0, 1, 1], [1, 1, 1], [1, 2, 2], [0, 0, 0]],
            list("abb"),
        ),
        Case(
            [list("abbb"), list("aaba"), list("abab")],
            [[0, 0, 1, 1], [0, 2, 2, 0], [0, 1, 3, 3]],
            list("abbb"),
            note="row 0 is in every bag",
        ),
        Case(
            [list("aaa"), list("bbb")],
            [[1, 1, 2], [0, 0, 0]],
            list("abb"),
            note="one tree judges row 0, and the other judges rows 1 and 2",
        ),
        Case([[1, 0, 1]], [[0, 0, 1]], [1, 0, 1], note="one tree, and one row out of its bag"),
    ],
    random_case=_random_forest,
    hints=[
        "Loop over the rows, not the trees. For each row, first collect a list of votes.",
        "Row `i` gets `[predictions[t][i] for t in range(len(bags)) if i not in bags[t]]`.",
        "Skip a row whose list is empty. Divide by the number of rows that you did not skip.",
    ],
    mistakes=[
        Mistake(
            lambda *given: np.mean(wrong_answers.verdicts(*given, in_bag={True, False})),
            "All your trees vote, so this is the training accuracy. Ask only those out of the bag.",
        ),
        Mistake(
            lambda *given: np.mean(wrong_answers.verdicts(*given, in_bag={True})),
            "You asked the trees that saw the row. Ask the others: `i not in bags[t]`.",
        ),
        Mistake(
            wrong_answers.tree_by_tree,
            "You scored each tree alone and averaged. Vote first, for each row; then score.",
        ),
        Mistake(
            lambda *given: sum(wrong_answers.verdicts(*given, in_bag={False})) / len(given[2]),
            "A row with no votes counts as wrong in your score. Divide by the rows that got votes.",
        ),
        Mistake(
            wrong_answers.votes_on_nothing,
            """Your function fails just when a row is in every bag. Such a row has no votes: skip
            it before you call `vote`.""",
        ),
    ],
)

IMPORTANCE = ChoiceExercise(
    id="06/importance",
    title="Read two importances",
    task="""
        A forest predicts which customers will leave. The column `account_number` has the highest
        impurity importance. Its permutation importance on held-out rows is zero. What is the best
        explanation?
    """,
    options=[
        Option(
            "The account number makes customers leave.",
            "Neither importance measures causes, and this column does not even help to predict.",
        ),
        Option(
            "The trees never ask about it.",
            "Then its impurity importance would be zero: it adds up the gains of real splits.",
        ),
        Option(
            "The trees use it to memorise training rows, which does not help on new rows.",
            "A column with many values offers many thresholds, and some of them fit the noise.",
            correct=True,
        ),
        Option(
            "The forest needs more trees.",
            "Every new tree would favour the column in the same way. Averaging keeps a bias.",
        ),
    ],
    hints=[
        "Which rows is each of the two importances measured on?",
        "Remember the ID column of lesson 2.",
    ],
)

EXERCISES = [
    VOTE,
    TWO_WAYS,
    BOOTSTRAP,
    LEFT_OUT,
    DRAW_FEATURES,
    RANDOM_TREE,
    OUT_OF_BAG,
    IMPORTANCE,
]
