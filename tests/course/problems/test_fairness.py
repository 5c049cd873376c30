"""Each kind over hundreds of seeds: fair, and with the answer that other code gets from its table.

The oracles read the printed table. They share no code with the problems.
"""

import json
from collections import Counter
from itertools import pairwise, product
from math import exp, log, log2

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtutils as dt
from dtutils.course.problems.kinds import draw

SEEDS = range(200)
LEAD = 0.03 - 1e-9


def problems(kind):
    """Each problem with its columns as lists, and its target apart."""
    tables = set()
    for seed in SEEDS:
        problem = draw(kind, seed)
        X = problem.table.to_dict("list")
        tables.add(str(X))
        yield problem, X, X.pop(list(X)[-1])
    assert len(tables) == len(SEEDS), "two seeds give one table"


def bits(labels, decimals=15):
    shares = [round(count / len(labels), decimals) for count in Counter(labels).values()]
    return round(sum(p * round(-log2(p), decimals) for p in shares), decimals)


def gini(labels):
    return np.mean([a != b for a, b in product(labels, repeat=2)])


def groups(x, y):
    return [[b for a, b in zip(x, y, strict=True) if a == value] for value in dict.fromkeys(x)]


def gain(x, y, decimals=15):
    """Mutual information: another route to it than before minus after."""
    return bits(x, decimals) + bits(y, decimals) - bits(list(zip(x, y, strict=True)), decimals)


def winner(scores):
    first, second = sorted(scores, key=scores.get, reverse=True)[:2]
    assert scores[first] - scores[second] >= LEAD
    return first


def n_mixed(x, y):
    return sum(len(set(group)) > 1 for group in groups(x, y))


def test_entropy():
    for problem, X, y in problems("entropy"):
        (x,) = X.values()
        assert problem.correct_answer == pytest.approx([bits(y), bits(x)])
        assert problem.verdict([bits(y, 3), bits(x, 3)]).passed
        assert (len(set(y)), len(set(x))) == (2, 3) and 11 <= len(y) <= 15
        assert 0.1 < bits(y) < 0.98 and bits(x) < log2(3) - 0.02


@pytest.mark.parametrize("kind", ["root", "root_gain_ratio", "root_gini"])
def test_root(kind):
    def score(x, y, decimals=15):
        if kind == "root_gini":
            return -sum(len(group) * gini(group) for group in groups(x, y)) / len(y)
        return gain(x, y, decimals) / (bits(x, decimals) if kind == "root_gain_ratio" else 1)

    places = Counter()
    for problem, X, y in problems(kind):
        scores = {name: score(x, y) for name, x in X.items()}
        best = winner(scores)
        assert problem.correct_answer == [best, pytest.approx(abs(scores[best]))]
        assert max(X, key=lambda name: score(X[name], y, 3)) == best
        assert scores[best] - sorted(scores.values())[-2] < 0.151
        assert [name for name, x in X.items() if n_mixed(x, y) < len(set(x))] != [best]
        assert 5 <= sum(n_mixed(x, y) for x in X.values()) <= 7
        places[list(X).index(best)] += 1
    assert min(places[place] for place in range(3)) > len(SEEDS) / 5


def test_id3():
    def grow(X, y, values, asked):
        if len(set(y)) == 1:
            return y[0]
        best = winner({name: gain(x, y) for name, x in X.items()})
        assert set(X[best]) == values[best], "a branch is empty"
        asked.append(best)
        below = {}
        for value in values[best]:
            own = [i for i, each in enumerate(X[best]) if each == value]
            rest = {name: [x[i] for i in own] for name, x in X.items() if name != best}
            below[value] = grow(rest, [y[i] for i in own], values, asked)
        return {best: below}

    places = Counter()
    for problem, X, y in problems("id3"):
        asked = []
        assert problem.correct_answer == grow(X, y, {k: set(x) for k, x in X.items()}, asked)
        assert len(asked) == 3
        assert [name for name, x in X.items() if n_mixed(x, y) < len(set(x))] != asked[:1]
        places[list(X).index(asked[0])] += 1
    assert min(places[place] for place in range(3)) > len(SEEDS) / 5


def test_threshold():
    for problem, X, y in problems("threshold"):
        (x,) = X.values()
        cuts = [(a + b) / 2 for a, b in pairwise(sorted(x))]
        gains = {cut: gain([value <= cut for value in x], y) for cut in cuts}
        best = winner(gains)
        assert problem.correct_answer == pytest.approx([best, gains[best]])
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(np.c_[x], y)
        assert stump.tree_.threshold[0] == best
        in_order = [label for _, label in sorted(zip(x, y, strict=True))]
        assert len(set(x)) == len(x) and sum(a != b for a, b in pairwise(in_order)) in (4, 5)
        right = {
            cut: sum(max(Counter(side).values()) for side in groups([v <= cut for v in x], y))
            for cut in cuts
        }
        assert sum(n >= right[best] for n in right.values()) > 1


def test_blanks():
    for problem, X, y in problems("blanks"):
        (x,) = X.values()
        known = [i for i, value in enumerate(x) if isinstance(value, str)]
        values, labels = [x[i] for i in known], [y[i] for i in known]
        label = problem.question.parts[1].label
        (branch,) = (value for value in set(values) if f"“{value}”" in label)
        assert int(label.split()[4]) - 1 not in known
        expected = [len(known) / len(x) * gain(values, labels), values.count(branch) / len(known)]
        assert problem.correct_answer == pytest.approx(expected)
        assert 2 <= len(x) - len(known) <= 4 and n_mixed(values, labels) == 2


def test_regression():
    for problem, X, y in problems("regression"):
        coded = np.array([np.unique(x, return_inverse=True)[1] for x in X.values()]).T
        stump = DecisionTreeRegressor(max_depth=1).fit(coded, y)
        sizes, impurity = stump.tree_.n_node_samples, stump.tree_.impurity
        reduction = impurity[0] - sizes[1:] @ impurity[1:] / sizes[0]
        row = int(problem.question.parts[2].label.split()[-1]) - 1
        name, *numbers = problem.correct_answer
        assert name == list(X)[stump.tree_.feature[0]]
        assert numbers == pytest.approx([reduction, stump.predict(coded)[row]])
        between = [np.var([np.mean(g) for g in groups(x, y) for _ in g]) for x in X.values()]
        assert min(between) + 0.49 < max(between) < 1.51 * min(between)
        assert sorted(sizes) == [3, 5, 8]


def test_pruning():
    """The oracle reads the printed tree, and scores the whole of it after each trial cut."""
    for problem, X, y in problems("pruning"):
        top, *lines = problem.question.task[1].plain.splitlines()
        labels, path = {(): top[3:-1]}, ()
        for line in lines:
            indent, text = line.split("─ ")
            column, _, value, *_, label = text.replace(":", "").split()
            path = (*path[: len(indent) // 3], (column, value))
            labels[path] = label.strip("[]")

        def n_right(tree, X=X, y=y):
            reached = ([p for p in tree if all(X[c][i] == v for c, v in p)] for i in range(len(y)))
            return sum(tree[max(paths, key=len)] == y[i] for i, paths in enumerate(reached))

        def inner(tree):
            return {path[:-1] for path in tree if path}

        tree = labels
        assert len(inner(tree)) == 4
        for node in sorted(inner(labels), key=len, reverse=True):
            cut = {p: label for p, label in tree.items() if p == node or p[: len(node)] != node}
            assert n_right(cut) != n_right(tree), "a tie"
            tree = max(cut, tree, key=n_right)
        assert 1 < len(tree) < len(labels)
        n_leaves = len(tree) - len(inner(tree))
        assert problem.correct_answer == [n_right(labels), n_leaves, n_right(tree)]


def test_out_of_bag():
    for problem, X, y in problems("out_of_bag"):
        lines = [line.replace(",", "").split() for line in lines_of(problem.question.task[1])[1:]]
        bags = {f"tree {letter}": list(map(int, rows)) for letter, *rows in lines}
        assert all(len(bag) == len(y) for bag in bags.values())
        assert all(X[tree][row - 1] == y[row - 1] for tree in bags for row in bags[tree])
        votes = [Counter(X[t][i] for t in bags if i + 1 not in bags[t]) for i in range(len(y))]
        assert all(each["yes"] != each["no"] for each in votes if each)
        right = [max(each, key=each.get) == y[i] for i, each in enumerate(votes) if each]
        assert problem.correct_answer == pytest.approx([len(right), np.mean(right)])
        assert 0.5 < np.mean(right) < 1 and 15 <= sum(each.total() for each in votes) <= 19


def lines_of(text):
    return text.plain.splitlines()


def test_adaboost():
    for problem, X, y in problems("adaboost"):
        x, weights = map(np.array, X.values())
        truth = np.where(np.array(y) == "yes", 1, -1)
        cuts = [float(line.split()[-1]) for line in lines_of(problem.question.task[1])]
        says = {cut: np.where(x > cut, 1, -1) for cut in cuts}
        best = winner({cut: -weights[says[cut] != truth].sum() for cut in cuts})
        e = weights[says[best] != truth].sum()
        alpha = log((1 - e) / e) / 2
        new = weights * np.exp(-alpha * truth * says[best])
        row = int(problem.question.parts[2].label.split()[-1]) - 1
        assert problem.correct_answer == pytest.approx([e, alpha, new[row] / new.sum()])
        by_hand = round(weights[row] * round(exp(round(alpha, 3)), 3), 3) / round(new.sum(), 3)
        assert problem.verdict([e, round(alpha, 3), by_hand]).passed
        counts = {cut: (says[cut] != truth).sum() for cut in cuts}
        assert sum(count <= counts[best] for count in counts.values()) > 1
        assert weights.sum() == pytest.approx(1)


def test_xgboost():
    xgboost = pytest.importorskip("xgboost")
    for problem, X, y in problems("xgboost"):
        x, p = map(np.array, X.values())
        is_second = [f"“{value}”" in problem.question.parts[1].label for value in x]
        penalty = float(problem.question.task[0].split("λ = ")[1][0])
        data = xgboost.DMatrix(
            np.c_[is_second], np.array(y) == "yes", base_margin=np.log(p / (1 - p)), nthread=1
        )
        settings = {"objective": "binary:logistic", "eta": 1, "min_child_weight": 0, "nthread": 1}
        (dump,) = xgboost.train({**settings, "lambda": penalty}, data, 1).get_dump(
            with_stats=True, dump_format="json"
        )
        root = json.loads(dump)
        expected = [*(child["leaf"] for child in root["children"]), root["gain"]]
        assert problem.correct_answer == pytest.approx(expected, abs=1e-5)
        assert min(map(abs, expected)) > 0.05 and n_mixed(x, y) == 2


@pytest.mark.parametrize("seed", range(5))
def test_the_library_agrees(seed):
    problem = draw("id3", seed)
    X, y = problem.table.iloc[:, :-1], problem.table.iloc[:, -1]
    tree = dt.DecisionTreeClassifier(branching="multiway").fit(X, y)
    assert problem.verdict(tree.to_dict()).passed

    problem = draw("adaboost", seed)
    x, weights, y = (column for _, column in problem.table.items())
    model = dt.AdaBoostClassifier(n_estimators=1).fit(x.to_frame(), y, sample_weight=weights)
    round_one = [model.estimator_errors_[0], model.estimator_weights_[0]]
    assert problem.correct_answer[:2] == pytest.approx(round_one)
