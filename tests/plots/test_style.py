"""Every picture shows users' text as typed, in any script, and leaves rcParams alone."""

import io
import logging
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import findfont, fontManager
from matplotlib.text import Text

import dtutils as dt
from dtutils import plots
from dtutils.plots import fonts, style
from dtutils.plots.text import text_width, wrap

BAD_MATH = r"$\x$纹理"  # drawing raises an error if this is read as mathtext
X = pd.DataFrame({BAD_MATH: np.arange(20.0), "色泽": ["$5-$10", BAD_MATH] * 10})
ONE = X[[BAD_MATH]]
CLASSES = pd.Series(["_是"] * 10 + [BAD_MATH] * 10, name=BAD_MATH)
NUMBERS = pd.Series(np.arange(20.0) ** 2, name=BAD_MATH)


def tree():
    return dt.DecisionTreeClassifier().fit(X, CLASSES)


def booster():
    return dt.GradientBoostingRegressor(n_estimators=3).fit(ONE, NUMBERS, eval_set=[(ONE, NUMBERS)])


def forest():
    model = dt.RandomForestClassifier(n_estimators=9, oob_score=True, random_state=0)
    return model.fit(X, CLASSES)


CALLS = {
    "plot_boosting_loss": lambda: ((booster(),), {"names": [BAD_MATH]}),
    "plot_boosting_rounds": lambda: ((booster(), ONE, NUMBERS), {}),
    "plot_errors": lambda: ((tree(), X, CLASSES), {}),
    "plot_importances": lambda: ((tree(),), {}),
    "plot_impurity": lambda: ((), {}),
    "plot_oob_error": lambda: ((forest(),), {}),
    "plot_partial_dependence": lambda: ((tree(), X, "色泽"), {}),
    "plot_partition": lambda: ((dt.DecisionTreeRegressor().fit(X, NUMBERS), X, NUMBERS), {}),
    "plot_partition_and_tree": lambda: ((tree(), X, CLASSES), {}),
    "plot_pruning_curve": lambda: ((tree(), X, CLASSES), {"cv": 2}),
    "plot_regression_steps": lambda: ((booster(), ONE, NUMBERS), {}),
    "plot_shap": lambda: ((tree(), X.iloc[1]), {}),
    "plot_split": lambda: ((X["色泽"], CLASSES), {}),
    "plot_threshold_gains": lambda: ((X[BAD_MATH], CLASSES), {}),
    "plot_tree": lambda: ((tree(),), {"X": X, "y": CLASSES, "row": X.iloc[0]}),
    "plot_validation_curve": lambda: (
        (tree(), X, CLASSES),
        {"param_name": "tie_class", "param_range": ["_是", BAD_MATH], "cv": 2},
    ),
}


@pytest.mark.filterwarnings("error")  # a missing glyph is a warning
@pytest.mark.parametrize("name", plots.__all__)
def test_text_stays_text_when_saved_later(name, caplog):
    arguments, options = CALLS[name]()
    before = dict(mpl.rcParams)
    fig, ax = plt.subplots(1, 2 if name == "plot_partition_and_tree" else 1)
    with caplog.at_level(logging.WARNING):
        drawn = getattr(dt, name)(*arguments, **options, ax=ax, title=BAD_MATH)
        fig.savefig(io.BytesIO(), dpi=60)
    assert np.ravel(drawn).tolist() == np.ravel(ax).tolist()
    assert np.ravel(drawn)[0].get_title() == BAD_MATH
    assert plt.get_fignums() == [fig.number]
    assert dict(mpl.rcParams) == before
    assert caplog.messages == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_vector_files_take_chinese_too(kind):
    file = io.BytesIO()
    dt.plot_tree(tree()).figure.savefig(file, format=kind)
    assert b"NotoSansCJK" in file.getvalue()


def test_the_users_font_settings_do_not_change_a_tree():
    def pixels():
        canvas = dt.plot_tree(tree()).figure.canvas
        canvas.draw()
        return np.array(canvas.buffer_rgba())

    with mpl.rc_context({"font.family": "serif", "font.size": 20, "figure.dpi": 50}):
        changed = pixels()
    assert np.array_equal(changed, pixels())


def test_latin_text_is_matplotlibs_own_dejavu():
    for text in dt.plot_split(X["色泽"], CLASSES).figure.findobj(Text):
        if text.get_text():
            font = Path(findfont(text.get_fontproperties()))
            assert font.name.startswith("DejaVuSans")
            assert font.is_relative_to(Path(mpl.get_data_path()).resolve())


def test_the_courses_font_comes_first_and_the_systems_next(monkeypatch):
    system = replace(fontManager.ttflist[0], name="SimHei")
    monkeypatch.setattr(fontManager, "ttflist", [system])
    assert "noto_cjk_sans_otc" in fonts.find_chinese_font().fname
    monkeypatch.setitem(sys.modules, "noto_cjk_sans_otc", None)
    assert fonts.find_chinese_font() is system
    monkeypatch.setattr(fontManager, "ttflist", [])
    assert fonts.find_chinese_font() is None


def test_with_no_chinese_font_one_warning_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(fonts, "families", lambda: (fonts.LATIN,))
    fonts.warn_of_no_chinese_font.cache_clear()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dt.plot_impurity().figure.canvas.draw()
        assert caught == []
        dt.plot_tree(tree()).figure.canvas.draw()
    assert len(caught) == 1
    assert "pip install noto-cjk-sans-otc" in str(caught[0].message)


@pytest.mark.parametrize("seed", range(10))
def test_wrapping_fits_and_loses_nothing_without_saying_so(seed):
    rng = np.random.default_rng(seed)
    text = "".join(rng.choice(list("Wil_ -纹理$"), rng.integers(1, 60)))
    wrapped = wrap(text, 70, 9, lines=3)
    assert text_width(wrapped, 9) <= 70 + 1e-6 and wrapped.count("\n") < 3
    assert "…" in wrapped or "".join(wrapped.split()) == "".join(text.split())


def test_figures_are_opaque_so_that_they_read_on_a_dark_page():
    with mpl.rc_context({"figure.facecolor": "none"}):
        for ax in (None, plt.subplots()[1]):
            canvas = dt.plot_tree(tree(), ax=ax).figure.canvas
            canvas.draw()
            pixels = np.array(canvas.buffer_rgba())
            assert pixels[..., 3].min() == pixels[0, 0].min() == 255


def test_thirty_classes_have_thirty_colours():
    assert len({style.class_color(k) for k in range(30)} - {style.ACCENT}) == 30


def test_an_array_of_axes_is_refused_with_the_mend():
    with pytest.raises(TypeError, match=r"axes\[0\]"):
        dt.plot_impurity(ax=plt.subplots(1, 2)[1])
