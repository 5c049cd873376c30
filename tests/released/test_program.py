"""A program, a saved model and a pickle from a released version give what they gave then."""

import json
import pickle
from pathlib import Path

import joblib
import pytest
from sklearn.base import clone

import dtutils as dt
from tests.released import program

RELEASE = Path(__file__).parent / "c9b06f3"
RESULTS = json.loads((RELEASE / "results.json").read_text())


def assert_same(got, expected, where="the result"):
    if isinstance(expected, dict):
        assert list(got) == list(expected), where
        for key in expected:
            assert_same(got[key], expected[key], f"{where}[{key!r}]")
    elif isinstance(expected, list):
        for i, (one, other) in enumerate(zip(got, expected, strict=True)):
            assert_same(one, other, f"{where}[{i}]")
    elif isinstance(expected, float):
        assert got == pytest.approx(expected, rel=1e-9, abs=1e-12), where
    else:
        assert got == expected, where


def assert_behaves_as_released(name, model):
    assert_same(program.plain(program.behaviour(name, model)), RESULTS[name])


@pytest.mark.parametrize("part", program.PARTS)
def test_public_names_and_arguments(part):
    assert_same(program.plain(part()), RESULTS[part.__name__])


@pytest.mark.parametrize("name", program.MODELS)
def test_fitting_gives_the_same_model(name):
    assert_behaves_as_released(name, program.fitted(name))


@pytest.mark.parametrize("name", [name for name in program.MODELS if name != "own_criterion"])
@pytest.mark.parametrize(("suffix", "load"), [("json", dt.load), ("joblib", joblib.load)])
def test_stored_models_open_whole(name, suffix, load, tmp_path):
    model = load(RELEASE / f"{name}.{suffix}")
    assert_behaves_as_released(name, model)
    assert clone(model).get_params() == program.MODELS[name][0]().get_params()

    X, _ = program.table(program.MODELS[name][1])
    assert str(dt.explain(model, X.iloc[0]))
    assert dt.export_text(model)
    assert repr(model).startswith(type(model).__name__)
    assert_behaves_as_released(name, pickle.loads(pickle.dumps(model)))
    dt.save(model, tmp_path / "again.json")
    assert_behaves_as_released(name, dt.load(tmp_path / "again.json"))


def test_a_pickle_that_names_one_of_our_functions():
    model = joblib.load(RELEASE / "own_criterion.joblib")
    assert model.criterion is dt.gini
    assert_behaves_as_released("own_criterion", model)


def test_pickled_encoders():
    tables = [X for _, X in program.fitted_encoders()]
    pairs = list(zip(joblib.load(RELEASE / "encoders.joblib"), tables, strict=True))
    assert_same(program.plain(program.encoders(pairs)), RESULTS["encoders"])
