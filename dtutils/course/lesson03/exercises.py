"""The exercises of lesson 3. The faulty learners that they recognise are in `wrong_answers`."""

from dtutils.course.authoring import (
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson03 import cases, solutions, wrong_answers
from dtutils.course.lesson03.wrong_answers import build_that
from dtutils.formulas.impurity import entropy
from dtutils.formulas.rankings import rank_features

ONE_IN_FIVE = entropy(["yes", "no", "no", "no", "no"])


NEXT_QUESTION = NumberExercise(
    id="03/next_question",
    title="The next question",
    task="""
        Five melons have a slightly blurry texture. Four of them are hard to the touch, and all
        four are bad. The fifth is soft, and it is good.

        What is the information gain of `touch` **in this node**, in bits, to two decimals?
    """,
    answer=ONE_IN_FIVE,
    hints=[
        "Forget the other twelve melons. This node has 1 good melon and 4 bad ones.",
        "Take this node's entropy, then subtract the weighted entropy of its two children.",
    ],
    working=r"""
        The node's entropy is
        $-\frac15 \log_2 \frac15 - \frac45 \log_2 \frac45 = 0.464 + 0.258 = 0.722$.
        Both children are pure, so their weighted entropy is 0. The gain is $0.722 - 0 = 0.722$.
    """,
    mistakes=[
        Mistake(0.998, "You started from the entropy of all 17 melons. Use this node's five."),
        Mistake(0.0, "That is the entropy left in the children. The gain is how far it fell."),
        Mistake(0.500, "That is the natural logarithm's answer. Bits need base 2."),
        Mistake(0.212, "You weighted by 5/17. A node's gain ignores the rows outside that node."),
    ],
    takeaway="`touch` was the worst question at the root. Here it is a perfect one.",
)


BEST_FEATURE = CodeExercise(
    id="03/best_feature",
    title="Choose the question",
    task="""
        Write `my_best_feature(X, y)`. `X` is a DataFrame, with its column names in `X.columns`, and
        `y` is a Series of labels. Return the **name** of the column with the highest information
        gain. If several columns tie, even at a gain of 0, return the first of them.

        `gain(X[name].to_numpy(), y.to_numpy())` is the gain of one column. Round it to 9 decimals
        before you compare, so that a tiny rounding error cannot break a tie.
    """,
    answer=solutions.my_best_feature,
    cases=cases.to_choose_from,
    random_case=cases.random_choice,
    n_random=10,
    forbidden=[rank_features],
    equivalent={"-1.0 -> -2.0": "Any start below 0 loses to the first column."},
    hints=[
        "This is lesson 2's `my_root` for a DataFrame. `round(number, 9)` keeps 9 decimals.",
        "The score is `round(gain(X[name].to_numpy(), y.to_numpy()), 9)`.",
        "Replace the best name only when a score is strictly higher, so that the first one stays.",
    ],
    mistakes=[
        Mistake(wrong_answers.lowest_gain, "You chose the lowest gain. A higher gain is better."),
        Mistake(wrong_answers.gain_itself, "That is the best gain. Return its column's name."),
        Mistake(wrong_answers.position, "That is the column's position. Return its name."),
        Mistake(
            wrong_answers.last_of_tied,
            "You return the last of the tied columns. Compare with `>`, not `>=`.",
        ),
        Mistake(
            wrong_answers.unrounded,
            """These gains are equal on paper, but rounding errors make them differ in the last
            digit. Compare `round(score, 9)`, so that the first column wins the tie.""",
        ),
        Mistake(
            wrong_answers.rounded_too_much,
            "These gains are close, but they are not equal. Keep 9 decimals when you round.",
        ),
        Mistake(
            wrong_answers.none_at_zero,
            "When every gain is 0, you choose no column. Start your best gain at -1, not at 0.",
        ),
        Mistake(
            wrong_answers.tie_by_name,
            "Of `(gain, name)` pairs that tie, `max` compares the names. Compare the gains alone.",
        ),
    ],
)


BUILD = CodeExercise(
    id="03/build",
    title="The recursion",
    task="""
        Finish `my_build(X, y, values)`. `X` is a DataFrame, `y` is a Series, and `values[name]`
        lists every value of the column `name` in the whole training table.

        - If the node is pure, or no useful column is left, return the majority label.
        - Otherwise return `{feature: {value: subtree, ...}}` for the best feature, with one
          branch for **each** value in `values[feature]`.
        - A branch with rows is built in the same way, from those rows alone. An empty branch
          is a leaf with this node's majority label.

        Call `best_feature(X, y)` to choose the feature. Of tied labels, the majority is the first
        in alphabetical order, as `y.mode()[0]` gives it.
    """,
    answer=solutions.my_build,
    cases=cases.to_build,
    random_case=cases.random_build,
    n_random=8,
    hints=[
        "The node is pure if `y.nunique() == 1`. No column is left if `len(X.columns) == 0`.",
        "`rows = X[feature] == value` marks a branch's rows. It is empty if `not rows.any()`.",
        """Trust the function that you are writing: `my_build(X[rows], y[rows], values)` returns
        the whole subtree of that branch. Store it in `branches[value]`.""",
    ],
    mistakes=[
        Mistake(
            build_that("splits pure nodes"),
            "You split a node that is already pure. With one class left, return that label.",
        ),
        Mistake(
            build_that("needs both base cases"),
            "You stop only when both base cases hold. Either is enough: join them with `or`.",
        ),
        Mistake(
            build_that("never recurs"),
            "Every child of your root is a leaf. Call `my_build` on each branch's rows.",
        ),
        Mistake(
            build_that("omits the feature"),
            "The branches are right, but the question is missing. Return `{feature: branches}`.",
        ),
        Mistake(
            build_that("needs a question"),
            """No useful column is left, yet you look for the best one. A mixed node whose rows
            all look the same must be a leaf too.""",
        ),
        Mistake(
            build_that("skips empty branches"),
            """A branch is missing. Loop over `values[feature]`, not only over the values in this
            node, and give an empty branch this node's majority label.""",
        ),
        Mistake(
            build_that("enters empty branches"),
            """You call `my_build` on no rows, and no rows have no majority. Test `rows.any()`
            first, and give an empty branch this node's majority label.""",
        ),
    ],
    takeaway="You have written ID3.",
)

PREDICT = CodeExercise(
    id="03/predict",
    title="The prediction",
    task="""
        Write `my_predict(tree, row)`. `tree` is what `my_build` returns: a label, or
        `{feature: {value: subtree}}`. `row` is a dict such as `{"touch": "hard", "color": "dark"}`.
        Return the label in the leaf that the row reaches.

        A label may be text or a number. You may assume that every answer has a branch.
    """,
    answer=solutions.my_predict,
    cases=cases.to_predict,
    random_case=cases.random_walk,
    hints=[
        "`isinstance(tree, dict)` tells a decision node from a leaf. A leaf is the answer.",
        "A decision node has one key, its feature: `feature = next(iter(tree))`.",
        "The row's branch is `tree[feature][row[feature]]`. Return what `my_predict` says for it.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.one_step,
            "You stop after one question and return a subtree. Keep going until you reach a leaf.",
        ),
        Mistake(
            wrong_answers.root_must_ask,
            "A tree can be a single leaf. Test for a leaf before you look for a question.",
        ),
        Mistake(
            wrong_answers.text_leaves_only,
            "A label need not be text. Test whether the node is a `dict`, not a `str`.",
        ),
    ],
)


LIMITED_BUILD = CodeExercise(
    id="03/limited_build",
    title="Teach your learner to stop",
    task="""
        Finish `my_limited_build`. It is `my_build` with three more stopping rules.
        A node also becomes a leaf, with its majority label, when

        - `max_depth` is 0. Here `max_depth` counts the questions that may **still** be asked;
        - the best gain is **at most** `min_gain`;
        - it has **fewer than** `min_rows` rows (`dtutils` calls this `min_samples_split`).

        The recursive call must pass the limits on to the child.
    """,
    answer=solutions.my_limited_build,
    cases=cases.to_limit,
    random_case=cases.random_limits,
    n_random=8,
    equivalent=dict.fromkeys(
        [
            "X.nunique() > 1 -> X.nunique() >= 1",
            "X.nunique() > 1 -> X.nunique() > 0",
            "y.nunique() == 1 or len(X.columns) == 0 -> len(X.columns) == 0",
            "y.nunique() == 1 -> y.nunique() == 0",
        ],
        "A pure node or a column with one value gains 0, and `min_gain` is never below that.",
    ),
    hints=[
        "The node has `len(y)` rows. Either rule is enough to stop it, so join the two with `or`.",
        "The best gain is `gain(X[feature].to_numpy(), y.to_numpy())`.",
        "Each child gets `max_depth - 1`, and the same `min_gain` and `min_rows`.",
    ],
    mistakes=[
        Mistake(
            build_that("needs every rule"),
            "You stop only when all the rules hold. Any one is enough: join them with `or`.",
        ),
        Mistake(
            build_that("needs depth and size"),
            "You stop only when both the depth and the size say so. One is enough: use `or`.",
        ),
        Mistake(
            build_that("forgets the limits"),
            "Only your root obeys the limits. Build each child with `my_limited_build` too.",
        ),
        Mistake(
            build_that("stops at min_rows"),
            "A node with exactly `min_rows` rows may still split. Use `<`, not `<=`.",
        ),
        Mistake(
            build_that("one level too deep"),
            "Your tree is one level too deep. When `max_depth` is 0, ask nothing more.",
        ),
        Mistake(
            build_that("splits at min_gain"),
            "A gain equal to `min_gain` is not enough for a split. Use `<=`, not `<`.",
        ),
        Mistake(
            build_that("keeps max_depth"),
            "The depth never runs out. Pass `max_depth - 1` to each child.",
        ),
    ],
)

PRUNE_BY_HAND = NumberExercise(
    id="03/prune_by_hand",
    title="Keep it or cut it?",
    task="""
        In the unpruned tree, the node `navel = hollow` asks about `color`: green and dark melons
        are called good, and light ones bad. Its **training** melons are 3 good and 1 bad.
        Three **validation** melons reach it:

        | melon | color | really good? |
        |---|---|---|
        | 4 | green | yes |
        | 5 | light | yes |
        | 13 | green | no |

        How many of these three are predicted correctly if the question stays? How many if the
        node becomes a leaf? Answer `[with the question, as a leaf]`.
    """,
    answer=[1, 2],
    hints=[
        "With the question, send each melon down its color's branch and compare with the truth.",
        "As a leaf, the node gives all three the majority label of its training melons.",
    ],
    working="""
        With the question, the predictions are yes, no, yes. Only melon 4 is right: **1**.

        As a leaf the node says yes, because 3 of its 4 training melons are good. Melons 4 and 5
        are right: **2**. The leaf does strictly better, so post-pruning cuts the question.
    """,
    mistakes=[
        Mistake([2, 1], "You counted the errors, or swapped the two. Count correct predictions."),
        Mistake([4, 3], "Those are the training melons. Pruning counts the validation melons."),
        Mistake([2, 2], "Look again at melon 13: it is green, so the question calls it good."),
    ],
)

PRICE = NumberExercise(
    id="03/price_of_a_leaf",
    title="The price of a leaf",
    task=r"""
        In the full tree, the node `texture = slightly blurry` holds 5 of the 17 melons, and its
        entropy is 0.722. Its subtree has 2 leaves, and both are pure.

        At what price $\alpha$ does this subtree cost the same as one leaf? Give two decimals.
        Work it out: you will not find it on the path above, and we will see why.
    """,
    answer=5 / 17 * ONE_IN_FIVE,
    hints=[
        r"As a leaf, the node adds its share of the rows times its entropy to $R$.",
        r"Solve $\frac{5}{17} \times 0.722 + 1\alpha = 0 + 2\alpha$.",
    ],
    working=r"""
        One leaf costs $\frac{5}{17} \times 0.722 + \alpha = 0.212 + \alpha$. The subtree costs
        $0 + 2\alpha$. They are equal at $\alpha = 0.212 / (2 - 1) = 0.212$.
    """,
    mistakes=[
        Mistake(0.722, "Weight the node's entropy by its share of all the rows, 5/17."),
        Mistake(0.106, "Cutting leaves one leaf behind, so it saves 2 − 1 leaves, not 2."),
        Mistake(0.198, "The path's 0.198 is the root's price. This node's own is a little higher."),
    ],
    takeaway="That is about four times the 0.054 of the weakest link: this question earns more.",
)

XOR = ChoiceExercise(
    id="03/xor",
    title="Which tree learns the lamp?",
    task="""
        The four rows above are both the training rows and the validation rows. Which **one** of
        these methods gives a tree that gets all four right?
    """,
    options=[
        Option(
            "Stop when the best gain is 0 (`min_gain=0`)",
            "Both gains at the root are 0, so the root stays a leaf.",
        ),
        Option(
            "Pre-pruning",
            "The first question alone does not raise the accuracy, so it is refused.",
        ),
        Option(
            "Grow the full tree, then post-prune it",
            "The full tree is perfect. Every cut would lower the accuracy, so none is made.",
            correct=True,
        ),
        Option(
            "Limit the depth to 1",
            "After one question, each child still has one lamp on and one off.",
        ),
    ],
    hints=[
        "How many rows does the tree get right with no question? With one? With two?",
        "Which method judges the first question only after it has seen the second?",
    ],
)

EXERCISES = [NEXT_QUESTION, BEST_FEATURE, BUILD, PREDICT, LIMITED_BUILD, PRUNE_BY_HAND, PRICE, XOR]
