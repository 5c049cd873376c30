"""The exercises of lesson 1, each after the wrong answers that it recognises."""

import math
from itertools import product

import numpy as np

from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
)
from dtutils.course.lesson01 import solutions
from dtutils.formulas.impurity import binary_entropy, entropy, gini
from dtutils.tables.arrays import ColumnLike, Floats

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


def _root_only(pet: dict[str, str]) -> str:
    return "cat" if pet["ear_shape"] == "pointy" else "dog"


def _questions_swapped(pet: dict[str, str]) -> str:
    other_ears = "floppy" if pet["ear_shape"] == "pointy" else "pointy"
    return solutions.my_walk(pet | {"ear_shape": other_ears})


def _changes_branch(pet: dict[str, str]) -> str:
    pointy_and_round = pet["ear_shape"] == "pointy" and pet["face_shape"] == "round"
    return "cat" if pointy_and_round or pet["whiskers"] == "present" else "dog"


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
        Case({"ear_shape": ears, "face_shape": face, "whiskers": whiskers})
        for ears, face, whiskers in product(
            ("pointy", "floppy"), ("round", "not round"), ("present", "absent")
        )
    ],
    hints=[
        "Each question becomes an `if`, and each leaf becomes a `return`.",
        'Start with the root: `if pet["ear_shape"] == "pointy":`.',
        "Inside that `if`, ask about the face. Inside its `else`, ask about the whiskers.",
    ],
    mistakes=[
        Mistake(_root_only, "You stop after the root. Each branch leads to a second question."),
        Mistake(
            _questions_swapped,
            "The two sides are swapped. Pointy ears lead to the face, floppy ears to the whiskers.",
        ),
        Mistake(
            _changes_branch,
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


def _unguarded(p: float) -> float:
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def _unguarded_math(p: float) -> float:
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


def _guards_zero_only(p: float) -> float:
    return 0.0 if p == 0 else _unguarded(p)


def _one_term(p: float) -> float:
    return 0.0 if p == 0 else -p * np.log2(p)


def _in_base_e(p: float) -> float:
    return binary_entropy(p) * np.log(2)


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
    ],
    hints=[
        "`np.log2` is the logarithm in base 2. For which values of `p` would it be given a 0?",
        "Deal with those two values first: `if p == 0 or p == 1: return 0.0`.",
    ],
    mistakes=[
        Mistake(
            _unguarded,
            r"""NumPy computes $0 \times -\infty$ here, which is NaN. The term $0 \log_2 0$ counts
            as 0, so test for a share of zero before you take its logarithm.""",
        ),
        Mistake(
            _unguarded_math,
            "`math.log2(0)` is an error. Test for a share of zero before you take its logarithm.",
        ),
        Mistake(_guards_zero_only, "`p = 0` is safe, but at `p = 1` the other share is zero."),
        Mistake(_one_term, "That is the cats' term alone. Add the dogs' term, with share `1 - p`."),
        Mistake(_in_base_e, "You took the natural logarithm. For bits, use `np.log2`."),
    ],
)


def _shares(labels: ColumnLike) -> Floats:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _natural_logarithm(labels: ColumnLike) -> float:
    return -np.sum(_shares(labels) * np.log(_shares(labels)))


def _base_ten(labels: ColumnLike) -> float:
    return -np.sum(_shares(labels) * np.log10(_shares(labels)))


def _counts_for_shares(labels: ColumnLike) -> float:
    counts = np.unique(labels, return_counts=True)[1]
    return -float(np.sum(counts * np.log2(counts)))


def _terms_not_added(labels: ColumnLike) -> Floats:
    return -_shares(labels) * np.log2(_shares(labels))


def _no_minus(labels: ColumnLike) -> float:
    return np.sum(_shares(labels) * np.log2(_shares(labels)))


def _nan_at_zero(labels: ColumnLike) -> float:
    return _unguarded(_shares(labels)[0])


def _lists_only(labels: ColumnLike) -> float:
    shares = np.array([labels.count(label) for label in set(labels)]) / len(labels)
    return -np.sum(shares * np.log2(shares))


def _arrays_only(labels: ColumnLike) -> float:
    shares = np.array([np.mean(labels == label) for label in set(labels)])
    return -np.sum(shares * np.log2(shares))


def _two_classes_only(labels: ColumnLike) -> float:
    return entropy([label == labels[0] for label in labels])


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
    ],
    hints=[
        "There are three steps: count each class, turn the counts into shares, add up the terms.",
        "`np.unique(labels, return_counts=True)` gives the classes that occur and their counts.",
        "With `shares = counts / counts.sum()`, the terms are `-shares * np.log2(shares)`.",
    ],
    mistakes=[
        Mistake(_natural_logarithm, "You took the natural logarithm. For bits, use `np.log2`."),
        Mistake(_base_ten, "You took the logarithm in base 10. For bits, use `np.log2`."),
        Mistake(_counts_for_shares, "You used the counts. Divide them by their total first."),
        Mistake(_terms_not_added, "These are the classes' terms. Add them up with `np.sum`."),
        Mistake(_no_minus, "The sign is wrong. Logarithms of shares are negative: add the minus."),
        Mistake(
            _nan_at_zero,
            r"""A share of zero gives NaN, because $\log_2 0$ is $-\infty$. The term
            $0 \log_2 0$ counts as 0, so leave out the classes that do not occur.""",
        ),
        Mistake(_two_classes_only, "This handles two classes only. Add one term for each class."),
        Mistake(
            _lists_only,
            """This works for a list, but a NumPy array has no list methods such as `.count`.
            Start with `labels = list(labels)`, or count with `np.unique`.""",
        ),
        Mistake(
            _arrays_only,
            """A share came out as 0. On a list, `labels == "cat"` is one `False`, not an answer
            for each row. Start with `labels = np.array(labels)`, or count with `np.unique`.""",
        ),
    ],
    takeaway="Keep this function: lesson 2 builds on it.",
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


def _chance_of_agreeing(labels: ColumnLike) -> float:
    return np.sum(_shares(labels) ** 2)


def _squares_the_sum(labels: ColumnLike) -> float:
    return 1 - np.sum(_shares(labels)) ** 2


def _squares_the_counts(labels: ColumnLike) -> float:
    return 1 - np.sum((_shares(labels) * len(labels)) ** 2)


def _gini_of_two_classes(labels: ColumnLike) -> float:
    p = _shares(labels)[0]
    return 2 * p * (1 - p)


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
    ],
    hints=[
        "Find the shares exactly as you did for the entropy. Only the last line changes.",
        "`shares**2` squares every share. Add the squares up, and take the sum away from 1.",
    ],
    mistakes=[
        Mistake(_chance_of_agreeing, "That is the chance that two draws agree. Take it from 1."),
        Mistake(_squares_the_sum, "The shares add up to 1. Square each one before you add them."),
        Mistake(_squares_the_counts, "You squared the counts. Divide them by their total first."),
        Mistake(_gini_of_two_classes, "$2p(1 - p)$ is for two classes only. Add up all squares."),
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
