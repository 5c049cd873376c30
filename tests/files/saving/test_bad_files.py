import contextlib
import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.files.saving import files, models
from dtutils.tree import routing

DATA = Path(__file__).parent / "data"
NAMES = ["tree", "forest", "booster"]
ODD_VALUES = [
    *(None, True, "", "inf", "-inf", "x", [], [[]], [0], {}, {"tuple": [1]}, {"function": "f"}),
    *(-2, -1, 0, 1, 2, 3, 5, 100, 2**31 - 1, 2**31, 2**64, 10**400, 0.5, -0.5, 1e308, 5e-324),
]


def fixture(name):
    (path,) = DATA.glob(f"format_?_{name}.json")
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        path = tmp_path / "model.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return dt.load(path)

    return write_and_load


@pytest.mark.parametrize("name", NAMES)
def test_a_truncated_file(load, name):
    data = (DATA / f"format_1_{name}.json").read_bytes().rstrip()
    for length in [*range(0, len(data), 211), len(data) - 1]:
        with pytest.raises(ValueError, match="incomplete"):
            load(data[:length])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"format": "dtutils-model", "version": 3}, "Upgrade dtutils"),
        ({"format": "dtutils-model", "version": True}, "version is missing or invalid"),
        ({"format": "dtutils-model", "version": 1}, "estimator is missing"),
        ({"learner": {}}, "not written by dtutils.save"),
        ([1], "not written by dtutils.save"),
        (b'{"a": NaN}', "JSON has no NaN"),
        (b"[" * 100_000, "nests more than 32"),
        (b'["]]]\\"", ' * 100, "nests more than 32"),
        (b"a,b\n1,2", "not JSON"),
        (b"\xff\xfe\x00", "not JSON"),
        (pickle.dumps([1]), "pickle"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_files_that_are_no_models(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


def test_a_file_over_the_limit(load, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="over the limit"):
        load(fixture("tree"))


def test_a_small_file_cannot_ask_for_any_amount_of_memory(load, monkeypatch):
    monkeypatch.setattr(models, "MAX_SHARES", 10)
    with pytest.raises(ValueError, match="limit is 10 shares"):
        load(fixture("tree"))


@pytest.mark.parametrize(
    ("name", "place", "value", "message"),
    [
        ("tree", ["estimator"], "os.system", "estimator must be one of"),
        ("tree", ["parameters", "engine"], "fast", "engine must be"),
        ("tree", ["parameters", "novelty"], 1, "novelty is unknown"),
        ("tree", ["parameters", "tie_class"], "maybe", "tie_class"),
        ("tree", ["classes", "dtype"], "int8", "do not fit"),
        ("tree", ["classes", "labels", 0], "是", "repeat"),
        ("tree", ["trees", 0, "first_child", 0], 0, "after its parent"),
        ("tree", ["trees", 0, "first_child", 0], 2, "one parent"),
        ("tree", ["trees", 0, "first_child", 0], 10**6, "must lie between"),
        ("tree", ["trees", 0, "feature", 0], 6, "must lie between -1 and 5"),
        ("tree", ["trees", 0, "categories", 2], 3, "code its column lacks"),
        ("tree", ["trees", 0, "categories", 0], 2, "ascend"),
        ("tree", ["trees", 0, "blank_branch", 0], 0, "mixes binary and multiway"),
        ("tree", ["trees", 0, "weight", 1], 99, "sum of the children"),
        ("tree", ["trees", 0, "value", 0], 0.9, "add up to 1"),
        ("forest", ["trees", 1, "value"], [1.0], r"trees\[1\]\.value must have"),
        ("forest", ["trees", 0, "n_children", 0], 3, "n_children"),
        ("forest", ["forest", "seeds"], [], "seeds must have"),
        ("booster", ["boosting", "initial_scores"], [0.0], "must have 3 entries"),
        ("booster", ["boosting", "best_iteration"], 0, "does not agree"),
        ("booster", ["trees"], [], "trees is empty"),
        ("pipeline", ["adaboost", "weights", 0], -1, "must not be negative"),
        ("pipeline", ["trees", 1, "value_at", 0], 10**6, "must lie between"),
        ("pipeline", ["trees", 0, "class_rows", 0], -1, "class_rows must lie between"),
        ("pipeline", ["pipeline", "columns", 2, "parts", 0], "__class__", "parts must be among"),
        ("pipeline", ["pipeline", "columns", 1, "name"], "other", "do not give the columns"),
        ("pipeline", ["pipeline", "parameters", "decimal"], "x", "decimal mark"),
    ],
)
def test_the_faulty_field_is_named(load, name, place, value, message):
    document = holder = fixture(name)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    with pytest.raises(ValueError, match=message):
        load(document)


def mutate(document, rng, part=None):
    holder = part or (rng.choice(document["trees"]) if rng.random() < 0.6 else document)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        inner = holder[key]
        if not isinstance(inner, dict | list) or not inner or rng.random() < 0.1:
            break
        holder = inner
    action = rng.random()
    if action < 0.1:
        del holder[key]
    elif action < 0.4 and isinstance(holder, list):
        holder[key] = copy.deepcopy(rng.choice(holder))
    elif action < 0.6 and type(inner) is int:
        holder[key] += rng.choice([-1, 1])
    else:
        holder[key] = rng.choice(ODD_VALUES)


def assert_every_descent_stays_inside(tree):
    """A plain walk, sharing no code with the loader's checks."""
    seen, waiting = set(), [0]
    while waiting:
        node = waiting.pop()
        assert 0 <= node < len(tree.feature)
        assert node not in seen
        seen.add(node)
        if tree.feature[node] != -1:
            assert 0 <= tree.feature[node] < len(tree.columns)
            start, count = int(tree.category_start[node]), int(tree.n_categories[node])
            assert 0 <= start <= start + count <= len(tree.categories)
            assert -1 <= tree.blank_branch[node] < 2 <= tree.n_children[node]
            waiting.extend(tree.children(node))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # 1e308 overflows in sums
@pytest.mark.parametrize("name", NAMES)
def test_a_mutated_file_is_refused_or_works(load, name):
    rng, original, n_loaded = random.Random(0), fixture(name), 0
    record = json.loads((DATA / "format_1_predictions.json").read_text(encoding="utf-8"))[name]
    X = dt.load(DATA / f"format_1_{name}.json").schema_.encode(pd.DataFrame(record["rows"]))
    for _ in range(400):
        document = copy.deepcopy(original)
        mutate(document, rng)
        try:
            model = load(document)
        except ValueError as error:
            assert str(error).startswith("Cannot load model.json")
            continue
        n_loaded += 1
        rows = X[:, : model.n_features_in_]
        for tree in model._trees():
            assert_every_descent_stays_inside(tree)
            assert len(routing.last_nodes(tree, rows)) == len(rows)
        readable = model.set_params(engine="readable")._values(rows)
        np.testing.assert_allclose(model.set_params(engine="compiled")._values(rows), readable)
        assert dt.export_text(model)
    assert 20 < n_loaded < 380


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::dtutils.DataWarning")
def test_a_mutated_pipeline_is_refused_or_reads_new_rows(load):
    rng, original, n_loaded = random.Random(0), fixture("pipeline"), 0
    rows = pd.DataFrame(fixture("expected")["rows"])
    for _ in range(300):
        document = copy.deepcopy(original)
        # Half the time in the cleaner's part, which is a small share of the whole.
        mutate(document, rng, document["pipeline"] if rng.random() < 0.5 else None)
        with contextlib.suppress(ValueError):
            assert len(load(document).predict(rows)) == len(rows)
            n_loaded += 1
    assert 20 < n_loaded < 280
