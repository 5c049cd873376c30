"""The exercises of lesson 2. The faulty functions that they recognise are in `wrong_answers`."""

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson02 import solutions, wrong_answers
from dtutils.course.lesson02.cases import (
    pair,
    random_children,
    random_split,
    random_table,
    table,
    words,
)
from dtutils.formulas.impurity import entropy, gini
from dtutils.formulas.rankings import rank_features
from dtutils.formulas.splits import gain_ratio, information_gain, weighted_entropy

WEIGHTED_ENTROPY = CodeExercise(
    id="02/weighted_entropy",
    title="Weighted entropy in code",
    task="""
        Write `my_weighted_entropy(left, right)`. It takes two NumPy arrays, the labels in the left
        child and the labels in the right child, and returns their weighted entropy. Neither
        array is empty. Call `entropy(labels)` for the entropy of one child.
    """,
    answer=solutions.my_weighted_entropy,
    cases=[
        pair("cat dog", "dog", "children of different sizes"),
        pair("cat", "dog", "two pure children"),
        pair("cat dog", "dog cat"),
        pair("cat cat dog", "cat dog dog dog dog"),
        pair("cat dog fox fox", "cat dog", "three classes"),
        Case(np.array([1]), np.array([0, 1, 0]), note="labels that are numbers"),
    ],
    random_case=random_children,
    forbidden=[weighted_entropy, information_gain],
    hints=[
        "The parent has `len(left) + len(right)` rows. What share of them goes to each side?",
        "Multiply `entropy(left)` by the left share and `entropy(right)` by the right one. Add.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.plain_average,
            "That is the plain average. Weight each child by its share.",
        ),
        Mistake(
            wrong_answers.plain_sum,
            "You added the entropies as they are. Multiply each by its weight.",
        ),
        Mistake(
            wrong_answers.counts_as_weights,
            "Your weights are counts. Divide by the total number of rows.",
        ),
        Mistake(
            wrong_answers.weights_swapped,
            "The weights are swapped. Each child takes its own share.",
        ),
        Mistake(
            wrong_answers.arrays_added,
            "`left + right` does not join NumPy arrays. Count with `len(left) + len(right)`.",
        ),
    ],
)

_SIDES = ["left"] * 6 + ["right"] * 2
_ANIMALS = ["cat"] * 4 + ["dog"] * 4

GAIN_BY_HAND = NumberExercise(
    id="02/gain_by_hand",
    title="Information gain by hand",
    task="""
        A node holds 4 cats and 4 dogs. A question sends 4 cats and 2 dogs to the left, and the
        other 2 dogs to the right. Give the weighted entropy and the information gain, in that
        order, to two decimals.
    """,
    answer=[weighted_entropy(_SIDES, _ANIMALS), information_gain(_SIDES, _ANIMALS)],
    hints=[
        "Find three entropies: the parent's and each child's. Two of them need no calculator.",
        "The left child has 6 of the 8 rows, and its shares are $4/6$ and $2/6$.",
    ],
    working=r"""
        The parent is an even mix, so its entropy is 1. The right child is pure, so its entropy
        is 0. The left child has $H(4/6) = 0.9183$.

        The weighted entropy is $\frac{6}{8} \times 0.9183 + \frac{2}{8} \times 0 = 0.689$, and
        the gain is $1 - 0.689 = 0.311$ bits.
    """,
    mistakes=[
        Mistake([0.459, 0.541], "That is the plain average. The weights are $6/8$ and $2/8$."),
        Mistake([0.918, 0.082], "You left out the weights. The left child has 6 of the 8 rows."),
        Mistake([0.311, 0.689], "The right numbers, in the wrong order: the gain comes second."),
        Mistake([0.689, -0.311], "The gain is the entropy before minus the entropy after."),
    ],
)


GAIN = CodeExercise(
    id="02/information_gain",
    title="Information gain in code",
    task="""
        Write `my_gain(x, y)`. It takes two NumPy arrays of the same length: `x` holds one
        feature's value for each row, and `y` holds the labels. Make one child for each distinct
        value in `x`, however many there are, and return the information gain in bits.
        Call `entropy(labels)` for each entropy.
    """,
    answer=solutions.my_gain,
    reference=information_gain,
    cases=[
        pair("pointy floppy", "cat dog", "a perfect split"),
        pair("pointy pointy floppy", "cat dog dog", "children of different sizes"),
        pair("pointy pointy pointy", "cat dog dog", "a feature with only one value"),
        pair("pointy floppy", "cat cat", "a parent that is already pure"),
        pair("pointy pointy floppy floppy oval", "cat dog dog dog cat", "three children"),
        Case(np.array([True, False, True, True]), np.array([1, 0, 0, 1]), note="True and False"),
        Case(np.array([5, 0, 2, 0, 5, 5]), words("cat dog fox cat cat fox"), note="three classes"),
        pair("curly uncurly curly", "cat dog dog", "values that contain each other"),
    ],
    random_case=random_split,
    hints=[
        "`np.unique(x)` gives the distinct values. Each one makes a child: which rows go to it?",
        "`child = y[x == value]` holds one child's labels. Its weight is `len(child) / len(y)`.",
        "Add up weight times entropy over the children, and take the sum away from `entropy(y)`.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.unweighted,
            "Your children are unweighted: each counts the same. Weight each by its share of rows.",
        ),
        Mistake(
            wrong_answers.children_added,
            "Each child's entropy counts in full. Its weight must be `len(child) / len(y)`.",
        ),
        Mistake(weighted_entropy, "That is the weighted entropy. Take it away from `entropy(y)`."),
        Mistake(
            wrong_answers.after_minus_before, "The sign is wrong. The gain is before minus after."
        ),
        Mistake(
            wrong_answers.natural_logarithm,
            "You took the natural logarithm. For bits, use `np.log2`.",
        ),
        Mistake(
            wrong_answers.two_children_only,
            "You make only two children. Make one for each value of `x`.",
        ),
        Mistake(
            wrong_answers.parent_taken_as_one,
            "The parent's entropy is not always 1. Use `entropy(y)`.",
        ),
        Mistake(
            wrong_answers.parent_from_x,
            "The parent's entropy is that of the labels `y`, not of `x`.",
        ),
    ],
    takeaway="Lesson 3 grows a whole tree with this function.",
)


ROOT = CodeExercise(
    id="02/root",
    title="Choose the root",
    task="""
        Write `my_root(columns, y)`. `columns` is a dictionary from each feature's name to a NumPy
        array of its values, and `y` is the array of labels. Return the **name** of the feature
        with the highest information gain. Call `gain(x, y)`. The check has no ties.
    """,
    answer=solutions.my_root,
    cases=[
        table("cat dog", "", ears="up down", face="round round"),
        table("cat dog dog", "the best comes last", ears="up up down", face="round long long"),
        table("cat cat dog", "only one feature", tail="long short long"),
        table(
            "cat cat cat dog dog dog",
            "no feature is perfect",
            tail="long short short long long short",
            coat="grey grey black black white white",
            ears="up up up up down down",
        ),
        table("cat dog", "only one feature, and it gains nothing", tail="long long"),
    ],
    random_case=random_table,
    forbidden=[rank_features],
    equivalent={
        "-1.0 -> -2.0": "Any start below 0 loses to the first feature.",
        "score > best_score -> score >= best_score": "The task promises that there are no ties.",
    },
    hints=[
        "The loop gives each feature's `name` and its values `x`. Its score is `gain(x, y)`.",
        "A feature becomes the best so far if `score > best_score`. At the end, return its name.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.lowest_gain, "That feature has the lowest gain. A higher gain is better."
        ),
        Mistake(
            wrong_answers.none_at_zero,
            "When the gain is 0, you choose no feature. Start your best score at -1, not at 0.",
        ),
        Mistake(
            wrong_answers.last_feature,
            """You always return the last feature. Keep the best score as well as the best name,
            and return the best name, not the loop's own variable.""",
        ),
        Mistake(
            wrong_answers.gain_for_name, "That is the best gain. Return the name of its feature."
        ),
        Mistake(
            wrong_answers.position_for_name, "That is the feature's position. Return its name."
        ),
        Mistake(
            wrong_answers.last_in_the_alphabet,
            """You seem to compare the names, not their gains. `max` of a dictionary gives the
            last key in alphabetical order, unless you pass `key=`.""",
        ),
    ],
)

GAIN_FACTS = ChoiceExercise(
    id="02/gain_facts",
    title="What is always true?",
    task="Which statements hold for every split of every table?",
    options=[
        Option(
            "Every child has a lower entropy than its parent.",
            """The green melons are an even mix, 3 and 3, so they are a little more mixed than all
            17 melons. The promise is only about the weighted average.""",
        ),
        Option(
            "The gain is never negative.",
            "On average, knowing an answer cannot make the label harder to guess.",
            correct=True,
        ),
        Option(
            "The gain is never more than 1 bit.",
            r"With three equal classes, a perfect split gains $\log_2 3$ bits, which is more.",
        ),
        Option(
            "The gain is never more than the parent's entropy.",
            "At best every child is pure. Then nothing remains, and the gain is all there was.",
            correct=True,
        ),
    ],
    hints=[
        "Look back at the entropy of each child in the working for `color`.",
        "What is the lowest weighted entropy possible? How high can a parent's entropy be?",
    ],
)

_WITH_WHISKERS, _WITHOUT = ["cat"] * 3 + ["dog"], ["cat"] * 2 + ["dog"] * 4
_GINI_INDEX = 0.4 * gini(_WITH_WHISKERS) + 0.6 * gini(_WITHOUT)

GINI_BY_HAND = NumberExercise(
    id="02/gini_by_hand",
    title="A CART split by hand",
    task="""
        The ten pets are 5 cats and 5 dogs. Those with whiskers are 3 cats and 1 dog, and those
        without are 2 cats and 4 dogs. Give the Gini index of this split, and how far the Gini
        impurity falls, in that order, to two decimals.
    """,
    answer=[_GINI_INDEX, gini(_WITH_WHISKERS + _WITHOUT) - _GINI_INDEX],
    hints=[
        "Find three Gini impurities. That of the pets with whiskers is $1 - (3/4)^2 - (1/4)^2$.",
        "The children hold 4 and 6 of the 10 rows, so their weights are 0.4 and 0.6.",
    ],
    working=r"""
        The parent has $1 - 0.5^2 - 0.5^2 = 0.5$. The children have
        $1 - (3/4)^2 - (1/4)^2 = 0.375$ and $1 - (2/6)^2 - (4/6)^2 = 0.4444$.

        The Gini index is $0.4 \times 0.375 + 0.6 \times 0.4444 = 0.417$, and the impurity falls
        by $0.5 - 0.417 = 0.083$.
    """,
    mistakes=[
        Mistake([0.875, 0.125], "Those are the numbers for entropy. Use the Gini impurity."),
        Mistake(
            [0.410, 0.090],
            """The plain average gives that, but the weights are $4/10$ and $6/10$. If you did use
            them, round the last digit, and do not cut it off.""",
        ),
        Mistake([0.417, 0.583], "The parent's Gini impurity is not 1. Find it from its shares."),
        Mistake([0.083, 0.417], "The right numbers, in the wrong order: the fall comes second."),
    ],
)

_FOUR_WAYS = [0, 0, 1, 1, 2, 2, 3, 3]

RATIO_BY_HAND = NumberExercise(
    id="02/ratio_by_hand",
    title="Gain ratio by hand",
    task="""
        A node holds 4 cats and 4 dogs. A feature with four values splits them into four pure
        children of 2 rows each. Give the gain, the intrinsic value and the gain ratio, in that
        order. You need no calculator.
    """,
    answer=[
        information_gain(_FOUR_WAYS, _ANIMALS),
        entropy(_FOUR_WAYS),
        gain_ratio(_FOUR_WAYS, _ANIMALS),
    ],
    hints=[
        "All the children are pure, so the gain is the whole of the parent's entropy.",
        "The intrinsic value is the entropy of the four shares $2/8$, $2/8$, $2/8$ and $2/8$.",
    ],
    working=r"""
        The parent has 1 bit and the children have none, so the gain is $1$. Four equal children
        give $\mathrm{IV} = \log_2 4 = 2$. The gain ratio is $1/2 = 0.5$.

        A feature that made just two pure children would have the same gain, and a ratio of 1.
    """,
    mistakes=[
        Mistake([1, 1, 1], "You divided by the labels' entropy. IV uses the children's sizes."),
        Mistake([1, 4, 0.25], "IV is not the number of children, but the entropy of their shares."),
        Mistake([1, 2, 2], "The ratio is upside down. Divide the gain by the intrinsic value."),
    ],
)


GAIN_RATIO = CodeExercise(
    id="02/gain_ratio",
    title="Gain ratio in code",
    task="""
        Write `my_gain_ratio(x, y)`, for the same two arrays as `my_gain`. You can call
        `gain(x, y)` and `entropy(labels)`. If `x` has only one value, return 0.
    """,
    answer=solutions.my_gain_ratio,
    reference=gain_ratio,
    cases=[
        pair("a b c d", "cat cat dog dog", "a different value in every row"),
        pair("pointy pointy pointy floppy", "cat cat dog dog", "children of different sizes"),
        pair("pointy floppy", "cat dog", "a perfect split in two"),
        pair("pointy pointy", "cat dog", "a feature with only one value"),
        pair("pointy pointy floppy floppy oval", "cat dog dog dog cat", "three children"),
        pair("pointy floppy floppy", "cat cat cat", "a parent that is already pure"),
    ],
    random_case=random_split,
    hints=[
        "The formula for IV looks just like the formula for entropy. The entropy of what?",
        "IV is `entropy(x)`. It is 0 when `x` has one value, so test for that before you divide.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.over_label_entropy,
            """You divided by the entropy of the labels. That is the same for every feature, so
            it changes no ranking. Divide by the entropy of the feature, `entropy(x)`.""",
        ),
        Mistake(
            wrong_answers.over_number_of_values,
            "Divide by the entropy of `x`, not its number of values.",
        ),
        Mistake(information_gain, "That is the gain. Divide it by the intrinsic value."),
        Mistake(
            wrong_answers.upside_down,
            "The ratio is upside down. Divide the gain by the intrinsic value.",
        ),
        Mistake(
            wrong_answers.zero_over_zero,
            "With one value, IV is 0. Return 0 before you divide by it.",
        ),
        Mistake(
            wrong_answers.nan_for_one_value,
            "With one value this is 0 / 0, which is NaN. Return 0 there.",
        ),
    ],
)

PHONE_NUMBERS = ChoiceExercise(
    id="02/phone_numbers",
    title="A column that looks too good",
    task="""
        A bank wants to predict who will repay a loan. Each row is a different customer. Of all
        the columns, `phone_number` has by far the highest information gain. What should it do?
    """,
    options=[
        Option(
            "Put it at the root, since it removes all the entropy.",
            "It does so only on the training rows. A new customer's number matches no branch.",
        ),
        Option(
            "Keep it, and use the gain ratio, which can never choose such a column.",
            "The gain ratio makes that less likely, but it chose `id` on the ten training melons.",
        ),
        Option(
            "Collect more customers, until the gain of the column falls.",
            "Every new customer brings a new number. Each child still has one row, and is pure.",
        ),
        Option(
            "Remove the column before growing the tree.",
            "It names the rows and does not describe them, so it cannot help with a new customer.",
            correct=True,
        ),
    ],
    hints=[
        "How many rows does each child of this split hold?",
        "Which branch would a new customer take?",
    ],
)

EXERCISES = [
    WEIGHTED_ENTROPY,
    GAIN_BY_HAND,
    GAIN,
    ROOT,
    GAIN_FACTS,
    GINI_BY_HAND,
    RATIO_BY_HAND,
    GAIN_RATIO,
    PHONE_NUMBERS,
]
