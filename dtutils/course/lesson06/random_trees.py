"""How the random-tree exercise is judged: grow many trees, and see what they ask."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from dtutils.course.authoring import Case, fits_chances, random_labels
from dtutils.course.lesson03.solutions import gain, my_best_feature, my_build
from dtutils.course.lesson06.solutions import my_draw_features, my_random_tree
from dtutils.language import later, tr

Columns = dict[str, list[Any]]

# At the root, `good` has the highest gain and `poor` has none.
TABLE = {"good": list("ppqq"), "fair": list("pppq"), "poor": list("pqpq")}
LABELS = ["no", "no", "yes", "yes"]

# For each m, how a tree can begin. The best of two is never `poor`; a draw of one can be anything.
OPENINGS = {
    3: ["good"],
    2: ["fair, then good", "good"],
    1: ["fair, then good", "fair, then poor", "good", "poor, then fair", "poor, then good"],
}
ROOT_CHANCES = {3: {"good": 1}, 2: {"good": 2, "fair": 1}, 1: {"good": 1, "fair": 1, "poor": 1}}
# Enough trees that a right answer misses an opening less than once in a thousand seeds.
N_TREES = {3: 3, 2: 20, 1: 48}

NO_TREE = later(
    "Return a label, or `{feature: {value: subtree}}` with one branch for each value in "
    "`values[feature]`."
)
STOPS_EARLY = later(
    "One of your trees has a leaf where the labels differ and a useful column is left."
)
GOES_ON = later(
    "One of your trees asks a question where all labels agree, or about a useless column."
)
WRONG_LEAF = later(
    "One of your trees has a leaf that is not the majority label of its rows or, if it "
    "has no rows, of its parent's."
)
POOR_QUESTION = later(
    "One of your trees asks about a column that cannot be the best of `m` drawn ones."
)


def random_table(rng: np.random.Generator) -> Case:
    n = int(rng.integers(5, 9))
    X = {name: random_labels(rng, n).tolist() for name in ("tail", "tail size", "size")}
    X["legs"] = rng.choice([2, 4], n).tolist()
    y = random_labels(rng, n) if rng.random() < 0.5 else rng.integers(2, size=n)
    return Case(X, y.tolist(), int(rng.integers(1, 6)))


def values_of(X: Columns) -> Columns:
    """Each column's values. The first column also has one that no row has."""
    values = {name: sorted(set(column)) for name, column in X.items()}
    next(iter(values.values())).append("r")
    return values


def grow_many(learner: Callable[..., Any], X: Columns, y: list[Any], m: int) -> Any:
    rng, index = np.random.default_rng(0), np.arange(len(y))[::-1] // 2  # as in a bag: repeats
    table, labels, values = pd.DataFrame(X, index), pd.Series(y, index), values_of(X)
    count = N_TREES[m] if X == TABLE else 1 if len(y) > 2 else 8
    trees = [learner(table, labels, values, m, rng) for _ in range(count)]
    return None if trees[0] is None else trees


def broken_rules(trees: list[Any], X: Columns, y: list[Any], m: int) -> list[str]:
    """The rules of growth that the trees break, whatever was drawn."""
    columns, values = {name: np.array(column) for name, column in X.items()}, values_of(X)

    def check(node: Any, rows: Any, parents_majority: Any) -> Iterator[str]:
        labels = np.array(y)[rows].tolist()
        majority = max(sorted(labels), key=labels.count, default=parents_majority)
        is_mixed = len(set(labels)) > 1
        useful = [name for name in X if is_mixed and len(set(columns[name][rows])) > 1]
        if not isinstance(node, dict):
            if node not in y:
                yield NO_TREE
            elif useful or node != majority:
                yield STOPS_EARLY if useful else WRONG_LEAF
            return
        name, branches = next(iter(node.items()), ("", {}))
        is_question = len(node) == 1 and name in X and isinstance(branches, dict)
        if not is_question or set(branches) != set(values[name]):
            yield NO_TREE
        elif name not in useful:
            yield GOES_ON
        else:
            gains = {other: gain(columns[other][rows], np.array(labels)) for other in useful}
            if sum(other < gains[name] + 1e-9 for other in gains.values()) < min(m, len(useful)):
                yield POOR_QUESTION
            for value, child in branches.items():
                yield from check(child, rows & (columns[name] == value), majority)

    distinct = {repr(tree): tree for tree in trees}.values()
    return [rule for tree in distinct for rule in check(tree, np.full(len(y), True), None)]


def openings(trees: list[Any]) -> list[str]:
    """Each root's question, with each question asked just below it."""
    found = set()
    for tree in trees:
        ((root, branches),) = tree.items()
        below = [next(iter(child)) for child in branches.values() if isinstance(child, dict)]
        found |= {f"{root}, then {second}" for second in below} or {str(root)}
    return sorted(found)


def judge(trees: list[Any], X: Columns, y: list[Any], m: int) -> str | None:
    if broken := broken_rules(trees, X, y, m):
        return tr(broken[0])
    if X != TABLE:
        return None
    if openings(trees) != OPENINGS[m]:
        ways, yours = ("; ".join(f"`{way}`" for way in w) for w in (OPENINGS[m], openings(trees)))
        return tr(
            "The check grew {n} trees. They should begin in just these ways: {ways}. "
            "Yours begin in these: {yours}.",
            n=len(trees),
            ways=ways,
            yours=yours,
        )
    if not fits_chances([next(iter(tree)) for tree in trees], ROOT_CHANCES[m]):
        return tr(
            "Your roots ask about one column too often. Draw every column with the same chance."
        )
    return None


# Another table shows a mistake only by luck, so there every sign counts as seen.


def shows_draws_once(trees: list[Any], X: Columns, y: list[Any], m: int) -> bool:
    return X != TABLE or set(broken_rules(trees, X, y, m)) == {STOPS_EARLY}


def shows_never_draws(trees: list[Any], X: Columns, y: list[Any], m: int) -> bool:
    return X != TABLE or (not broken_rules(trees, X, y, m) and openings(trees) == ["good"])


def shows_ignores_the_gain(trees: list[Any], X: Columns, y: list[Any], m: int) -> bool:
    return X != TABLE or (
        set(broken_rules(trees, X, y, m)) == {POOR_QUESTION} and len(openings(trees)) > 1
    )


def shows_random_root_only(trees: list[Any], X: Columns, y: list[Any], m: int) -> bool:
    begins = ["fair, then good", "good", "poor, then good"]
    return X != TABLE or (not broken_rules(trees, X, y, m) and openings(trees) == begins)


def never_draws(X: pd.DataFrame, y: pd.Series, values: Any, m: int, rng: Any) -> Any:
    return my_build(X, y, values)


def ignores_the_gain(X: pd.DataFrame, y: pd.Series, values: Any, m: int, rng: Any) -> Any:
    return my_random_tree(X, y, values, 1, rng)


def draws_once(X: pd.DataFrame, y: pd.Series, values: Any, m: int, rng: Any) -> Any:
    return my_build(X[my_draw_features(list(X.columns), m, rng)], y, values)


def random_root_only(X: pd.DataFrame, y: pd.Series, values: Any, m: int, rng: Any) -> Any:
    name = my_best_feature(X[my_draw_features(list(X.columns), m, rng)], y)
    children = {value: X[name] == value for value in values[name]}
    return {
        name: {
            value: my_build(X[rows], y[rows], values) if rows.any() else y.mode()[0]
            for value, rows in children.items()
        }
    }
