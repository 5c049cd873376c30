"""The exercises of lesson 1. The faulty functions that they recognise are in `wrong_answers`."""

from itertools import product

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
    random_labels,
)
from dtutils.course.lesson01 import solutions, wrong_answers
from dtutils.formulas.impurity import binary_entropy, entropy, gini

PET_FEATURES = {
    "ear_shape": ("pointy", "floppy"),
    "face_shape": ("round", "not round"),
    "whiskers": ("present", "absent"),
}


def _random_pet(rng: np.random.Generator) -> Case:
    names = rng.permutation(list(PET_FEATURES)).tolist()
    pet = {name: str(rng.choice(PET_FEATURES[name])) for name in names}
    return Case(pet, note="the keys of a dictionary may come in any order")


def _random_node(rng: np.random.Generator) -> np.ndarray:
    n_rows, n_classes = int(rng.integers(2, 16)), int(rng.integers(2, 5))
    if rng.random() < 0.6:
        return random_labels(rng, n_rows, n_classes)
    return rng.integers(-2, 9, n_rows)


def _as_list_or_array(rng: np.random.Generator) -> Case:
    labels = _random_node(rng)
    return Case(labels if rng.random() < 0.5 else labels.tolist())


NODE_KINDS = ChoiceExercise(
    id="01/node_kinds",
    title="Name the node",
    task="One branch comes into a node, and no branch goes out of it. What kind of node is it?",
    options=[
        Option("The root", "No branch comes into the root: every walk starts there."),
        Option(
            "A decision node",
            """A branch coming in is not enough, because a leaf has one too. A decision node also
            has children, one for each answer to its question.""",
        ),
        Option(
            "A leaf",
            "With no branch going out, the walk ends here and the node gives its prediction.",
            correct=True,
        ),
    ],
    hints=[
        "Find a node like this in the picture of the tree.",
        "Can a row that reaches this node go any further?",
    ],
)


WALK = CodeExercise(
    id="01/walk",
    title="Walk the tree",
    task="""
        Write the tree in the picture as Python, with `if` and `else`. `my_walk(pet)` takes a
        dictionary such as

        `{"ear_shape": "floppy", "face_shape": "not round", "whiskers": "absent"}`

        and returns the text `"cat"` or `"dog"`. The other three values that it may meet are
        `"pointy"`, `"round"` and `"present"`.
    """,
    answer=solutions.my_walk,
    cases=[
        Case(dict(zip(PET_FEATURES, values, strict=True)))
        for values in product(*PET_FEATURES.values())
    ],
    random_case=_random_pet,
    n_random=8,
    hints=[
        "Each question becomes an `if`, and each leaf becomes a `return`.",
        "Pointy ears lead to a question about the face, and floppy ears to the whiskers.",
        'For pointy ears, write `if pet["face_shape"] == "round":` and return `"cat"` under it.',
    ],
    mistakes=[
        Mistake(
            wrong_answers.root_only,
            "You stop after the root. Each branch leads to a second question.",
        ),
        Mistake(
            wrong_answers.questions_swapped,
            "The two sides are swapped. Pointy ears lead to the face, floppy ears to the whiskers.",
        ),
        Mistake(
            wrong_answers.changes_branch,
            """A pet with pointy ears has reached your question about whiskers. A row never goes
            back to try another branch: ask about whiskers only when the ears are floppy.""",
        ),
    ],
    takeaway="A tree is nothing more than questions inside questions.",
)

BY_HAND = NumberExercise(
    id="01/entropy_by_hand",
    title="Entropy by hand",
    task="""A node holds 6 cats and 2 dogs. What is its entropy in bits, to two decimals?""",
    answer=entropy(["cat"] * 6 + ["dog"] * 2),
    hints=[
        "Turn the two counts into shares that add up to 1.",
        r"""Put $p = 6/8$ into $-p \log_2 p - (1 - p) \log_2 (1 - p)$.
        On a calculator, $\log_2 p = \ln p / \ln 2$.""",
    ],
    working=r"""
        The shares are $6/8 = 0.75$ and $2/8 = 0.25$, so

        $$\mathrm{Ent}(D) = -0.75 \log_2 0.75 - 0.25 \log_2 0.25 = 0.311 + 0.5 = 0.811.$$
    """,
    mistakes=[
        Mistake(0.562, "That is the natural logarithm's answer. Bits need base 2."),
        Mistake(0.244, "That is base 10, a calculator's `log` key. Bits need base 2."),
        Mistake(2.415, "You added the two surprises. Multiply each by its class's share first."),
        Mistake(-0.811, "The sign is wrong. The formula's minus makes entropy positive."),
        Mistake(0.311, "That is the cats' term alone. Add the dogs' term."),
    ],
)


BINARY_ENTROPY = CodeExercise(
    id="01/binary_entropy",
    title="Two classes, safe at zero",
    task=r"""
        Write `my_binary_entropy(p)`. It takes one number from 0 to 1, the share of cats, and
        returns

        $$H(p) = -p \log_2 p - (1 - p) \log_2 (1 - p).$$

        It must give 0 for a pure node, that is, for `p = 0` and for `p = 1`.
    """,
    answer=solutions.my_binary_entropy,
    reference=binary_entropy,
    cases=[
        Case(0.5),
        Case(0.25),
        Case(0.0, note="no cats"),
        Case(1.0, note="only cats"),
        Case(0.9),
        Case(0.001, note="very few cats"),
        Case(0.999, note="very few dogs"),
        Case(0, note="no cats, as a whole number"),
        Case(1, note="only cats, as a whole number"),
    ],
    random_case=lambda rng: Case(round(rng.uniform(0.01, 0.99), 2)),
    hints=[
        "`np.log2` is the logarithm in base 2. For which values of `p` would it be given a 0?",
        "The node is pure if `p == 0 or p == 1`. For any other `p`, return the formula.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.unguarded,
            r"""NumPy computes $0 \times -\infty$ here, which is NaN. The term $0 \log_2 0$ counts
            as 0, so test for a share of zero before you take its logarithm.""",
        ),
        Mistake(
            wrong_answers.unguarded_math,
            "`math.log2(0)` is an error. Test for a share of zero before you take its logarithm.",
        ),
        Mistake(
            wrong_answers.guards_zero_only,
            "`p = 0` is safe, but at `p = 1` the other share is zero.",
        ),
        Mistake(
            wrong_answers.always_pure,
            """Your function returns 0 for every `p`. If you wrote `p == 0 or 1`, that is always
            true. Write both tests in full: `p == 0 or p == 1`.""",
        ),
        Mistake(
            wrong_answers.negative,
            "The sign is wrong. Each of the two terms begins with a minus.",
        ),
        Mistake(
            wrong_answers.in_base_ten,
            "You took the logarithm in base 10. For bits, use `np.log2`.",
        ),
        Mistake(
            wrong_answers.one_term,
            "That is the cats' term alone. Add the dogs' term, with share `1 - p`.",
        ),
        Mistake(
            wrong_answers.in_base_e, "You took the natural logarithm. For bits, use `np.log2`."
        ),
    ],
)


ENTROPY = CodeExercise(
    id="01/entropy",
    title="Entropy in code",
    task=r"""
        Write `my_entropy(labels)`. It takes a list or a NumPy array of one or more labels, such
        as `["cat", "dog", "cat"]`, and returns their entropy in bits:

        $$\mathrm{Ent}(D) = -\sum_k p_k \log_2 p_k,$$

        where $p_k$ is the share of class $k$. There may be any number of classes, or only one.
    """,
    answer=solutions.my_entropy,
    reference=entropy,
    cases=[
        Case(["cat", "dog"]),
        Case(["cat", "cat", "cat"], note="a pure node"),
        Case(["cat", "cat", "cat", "dog"]),
        Case(["cat", "dog", "fox"], note="three classes"),
        Case([1], note="a single row"),
        Case([0, 1, 1, 0, 1, 1, 1], note="labels that are numbers"),
        Case(np.array([3, 0, 3, 7, 3, 0, 5, 3]), note="a NumPy array with four classes"),
        Case(["wildcat", "cat", "cat", "catfish"], note="names that contain each other"),
        Case(np.array([True, False, True]), note="True and False"),
    ],
    random_case=_as_list_or_array,
    hints=[
        "There are three steps: count each class, turn the counts into shares, add up the terms.",
        "`counts` is an array with one count for each class. Divide it by the number of rows.",
        "With `shares = counts / counts.sum()`, the terms are `-shares * np.log2(shares)`.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.natural_logarithm,
            "You took the natural logarithm. For bits, use `np.log2`.",
        ),
        Mistake(
            wrong_answers.base_ten, "You took the logarithm in base 10. For bits, use `np.log2`."
        ),
        Mistake(
            wrong_answers.counts_for_shares,
            "You used the counts. Divide them by their total first.",
        ),
        Mistake(
            wrong_answers.entropy_over_the_classes,
            "You divide the counts by the number of classes. Divide by the number of rows.",
        ),
        Mistake(
            wrong_answers.terms_not_added,
            "These are the classes' terms. Add them up with `np.sum`.",
        ),
        Mistake(
            wrong_answers.no_minus,
            "The sign is wrong. Logarithms of shares are negative: add the minus.",
        ),
        Mistake(
            wrong_answers.nan_at_zero,
            r"""A share of zero gives NaN, because $\log_2 0$ is $-\infty$. The term
            $0 \log_2 0$ counts as 0, so leave out the classes that do not occur.""",
        ),
        Mistake(
            wrong_answers.two_classes_only,
            "This handles two classes only. Add one term for each class.",
        ),
        Mistake(
            wrong_answers.lists_only,
            """This works for a list, but a NumPy array has no list methods such as `.count`.
            Start with `labels = list(labels)`, or count with `np.unique`.""",
        ),
        Mistake(
            wrong_answers.arrays_only,
            """A share came out as 0. On a list, `labels == "cat"` is one `False`, not an answer
            for each row. Start with `labels = np.array(labels)`, or count with `np.unique`.""",
        ),
    ],
    takeaway="Lesson 2 builds on this function.",
)

MOST_MIXED = ChoiceExercise(
    id="01/most_mixed",
    title="The most mixed node",
    task="Which node has the highest entropy?",
    options=[
        Option(
            "50 cats and 50 dogs", "That is 1 bit: the most for two classes, but not for three."
        ),
        Option(
            "900 cats and 100 dogs", "Entropy depends on the shares, not on the number of rows."
        ),
        Option(
            "1 cat, 1 dog and 1 fox",
            r"Three equal shares give $\log_2 3$ bits, which two classes can never reach.",
            correct=True,
        ),
        Option("98 cats, 1 dog and 1 fox", "It has three classes, but is very nearly pure."),
    ],
    hints=[
        "In which node is the label of a row drawn at random hardest to guess?",
        r"$K$ classes with equal shares have an entropy of $\log_2 K$.",
    ],
)


GINI = CodeExercise(
    id="01/gini",
    title="Gini impurity in code",
    task=r"""
        Write `my_gini(labels)`. It takes a list of one or more labels, of any number of classes,
        and returns

        $$\mathrm{Gini}(D) = 1 - \sum_k p_k^2.$$
    """,
    answer=solutions.my_gini,
    reference=gini,
    cases=[
        Case(["cat", "cat", "cat", "dog"]),
        Case(["cat", "cat"], note="a pure node"),
        Case(["cat", "dog"]),
        Case(["cat", "dog", "fox"], note="three classes"),
        Case([3, 0, 3, 7, 3, 0, 5, 3], note="labels that are numbers"),
        Case(["dog"], note="a single row"),
        Case(["wildcat", "cat", "cat", "catfish"], note="names that contain each other"),
    ],
    random_case=lambda rng: Case(_random_node(rng).tolist()),
    hints=[
        "Find the shares exactly as you did for the entropy. Only the last line changes.",
        "`shares**2` squares every share. Add the squares up, and take the sum away from 1.",
    ],
    mistakes=[
        Mistake(
            wrong_answers.chance_of_agreeing,
            "That is the chance that two draws agree. Take it from 1.",
        ),
        Mistake(
            wrong_answers.squares_the_sum,
            "The shares add up to 1. Square each one before you add them.",
        ),
        Mistake(
            wrong_answers.squares_the_counts,
            "You squared the counts. Divide them by their total first.",
        ),
        Mistake(
            wrong_answers.gini_over_the_classes,
            "You divide the counts by the number of classes. Divide by the number of rows.",
        ),
        Mistake(
            wrong_answers.gini_of_two_classes,
            "$2p(1 - p)$ is for two classes only. Add up all squares.",
        ),
    ],
)

SMALL_NODES = ChoiceExercise(
    id="01/small_nodes",
    title="Which leaf do you trust?",
    task="""
        Leaf A holds 2 training rows, both cats. Leaf B holds 200 training rows: 190 cats and
        10 dogs. Both predict "cat". Which statement is right?
    """,
    options=[
        Option(
            "A has the lower entropy, so it is sure to do better on new pets.",
            """Its entropy is lower, but two pets drawn from an even mix are both cats one time
            in four. Two rows prove very little.""",
        ),
        Option(
            "B has the lower entropy, because it has more rows.",
            "Entropy sees only the shares. A is pure, so its entropy is 0, and B's is above 0.",
        ),
        Option(
            "A has the lower entropy, but B's prediction rests on better evidence.",
            "Entropy says how mixed the rows are. It does not say how many rows there are.",
            correct=True,
        ),
        Option(
            "They have the same entropy, because they predict the same class.",
            "The prediction needs only the largest share, but entropy depends on all the shares.",
        ),
    ],
    hints=[
        "First decide which leaf has the lower entropy. You need no calculator.",
        "Toss a coin twice. How often do you get two heads by luck alone?",
    ],
)

EXERCISES = [NODE_KINDS, WALK, BY_HAND, BINARY_ENTROPY, ENTROPY, MOST_MIXED, GINI, SMALL_NODES]
