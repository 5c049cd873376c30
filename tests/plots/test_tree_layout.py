"""Nothing in a tree's picture overlaps or is clipped, going by what matplotlib draws."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from dtutils.plots.tree.layout import tidy_positions

LONG = "how satisfied were you with the speed of delivery in the week before "
CHINESE = "过去十二个月内平均每月在线上购物平台的消费金额"


def fitted(X, y, **options):
    return dt.DecisionTreeClassifier(**options).fit(X, y), X, y


def parity(bits, name="bit "):
    """A full binary tree with 2**bits leaves."""
    rows = (np.arange(2**bits)[:, None] >> np.arange(bits)) & 1
    X = pd.DataFrame(rows, columns=[f"{name}{k}" for k in range(bits)])
    return fitted(X, rows.sum(axis=1) % 2)


def fan(branches):
    X = pd.DataFrame({"city": [f"city {k}" for k in range(branches)] * 2})
    return fitted(X, [k % 3 for k in range(branches)] * 2, branching="multiway")


def category_sets():
    codes = np.random.default_rng(0).integers(60, size=600)
    X = pd.DataFrame({"job": [f"{LONG if k % 7 == 0 else 'job '}{k}" for k in codes]})
    return fitted(X, [f"{CHINESE}{k % 3}" for k in codes])


def regression():
    X, y = dt.datasets.load_penguins()
    X = X[X["body_mass_g"].notna()].assign(species=y)
    y = X.pop("body_mass_g")
    return dt.DecisionTreeRegressor(max_depth=3).fit(X, y), X, y


TREES = {
    "leaf": lambda: fitted(pd.DataFrame({"x": [1, 2]}), ["a", "a"]),
    "stump": lambda: parity(1),
    "32 leaves": lambda: parity(5),
    "long names": lambda: parity(4, LONG),
    "Chinese names": lambda: parity(3, CHINESE),
    "chain": lambda: fitted(pd.DataFrame({"x": range(32)}), [0, 1] * 16),
    "watermelons": lambda: fitted(
        *dt.datasets.load_watermelon("2.0a", language="zh"), branching="multiway"
    ),
    "32 branches": lambda: fan(32),
    "1,000 branches": lambda: fan(1000),
    "category sets": category_sets,
    "25 classes": lambda: fitted(pd.DataFrame({"x": range(75)}), np.arange(75) // 3),
    "regression": regression,
}


def nodes(ax):
    return [patch for patch in ax.patches if (patch.get_gid() or "").startswith("node")]


def faults(ax):
    """Every overlap and clipping, in pixels as drawn."""
    ax.figure.canvas.draw()
    artists = [*ax.texts, *nodes(ax)]
    names = [text.get_text() for text in ax.texts] + [node.get_gid() for node in nodes(ax)]
    corners = np.array([artist.get_window_extent().get_points() for artist in artists])
    low, high, is_text = corners[:, 0], corners[:, 1], np.arange(len(artists)) < len(ax.texts)

    meet = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low) > 0.1).all(axis=2)
    within = ((low[:, None] >= low) & (high[:, None] <= high)).all(axis=2)
    found = [
        f"{names[i]!r} {'overlaps' if is_text[i] == is_text[j] else 'crosses'} {names[j]!r}"
        for i, j in np.argwhere(np.triu(meet, 1))
        if is_text[i] == is_text[j] or not within[i, j]
    ]
    outside = ((low < ax.bbox.min) | (high > ax.bbox.max)).any(axis=1)
    found += [f"{names[i]!r} is clipped" for i in outside.nonzero()[0]]
    title = ax.title.get_window_extent()
    if ax.get_title() and ax.figure.bbox.count_contains(title.corners()) < 4:
        found.append("the title is clipped")
    return found


@pytest.mark.parametrize("name", TREES)
def test_on_its_own_figure(name):
    model, _, _ = TREES[name]()
    ax = dt.plot_tree(model)
    assert faults(ax) == []
    assert min(text.get_fontsize() for text in ax.texts) >= 6.5
    if model.get_n_leaves() <= 32:
        assert len(nodes(ax)) == model.tree_.n_nodes


@pytest.mark.parametrize("name", ["leaf", "watermelons", "category sets", "regression"])
@pytest.mark.parametrize("direction", ["down", "right"])
def test_with_every_option(name, direction):
    model, X, y = TREES[name]()
    ax = dt.plot_tree(model, X=X, y=y, row=X.iloc[0], stop_reasons=True, direction=direction)
    assert faults(ax) == []


@pytest.mark.parametrize("name", ["stump", "32 leaves", "watermelons", "32 branches"])
@pytest.mark.parametrize("size", [(2, 2), (6.4, 4.8), (14, 3)])
def test_on_the_users_axes(name, size):
    _, ax = plt.subplots(figsize=size)
    assert dt.plot_tree(TREES[name]()[0], ax=ax, title="") is ax
    assert faults(ax) == []


def test_32_leaves_are_whole_on_large_axes_and_cut_openly_on_small_ones():
    model = parity(5)[0]
    assert len(nodes(dt.plot_tree(model, ax=plt.subplots(figsize=(12, 8))[1]))) == 63
    ax = dt.plot_tree(model, ax=plt.subplots(figsize=(3, 2))[1])
    assert len(nodes(ax)) < 63
    assert any("to fit these axes" in text.get_text() for text in ax.texts)


def test_32_leaves_are_legible_in_a_notebooks_column():
    ax = dt.plot_tree(parity(5)[0])
    pixels_per_point = min(900 / ax.figure.bbox.width, 1) * ax.figure.dpi / 72
    assert min(text.get_fontsize() for text in ax.texts) * pixels_per_point >= 8


def test_a_textbooks_tree_fits_a_small_screen():
    X, y = dt.datasets.load_pets()
    for model in (TREES["regression"]()[0], dt.DecisionTreeClassifier().fit(X, y)):
        width, height = dt.plot_tree(model).figure.bbox.size
        assert height * min(900 / width, 1) <= 540


def test_text_follows_the_figure_when_it_is_resized():
    ax = dt.plot_tree(TREES["watermelons"]()[0], title="")
    ax.figure.set_size_inches(0.4 * ax.figure.get_size_inches())
    assert faults(ax) == []
    ax.figure.set_dpi(250)
    assert faults(ax) == []


def test_the_check_can_fail():
    ax = dt.plot_tree(parity(2)[0])
    ax.figure.canvas.draw()
    for text in ax.texts:
        text.set_fontsize(40)
    found = " ".join(faults(ax))
    assert "overlaps" in found and "crosses" in found and "clipped" in found


@pytest.mark.parametrize("seed", range(20))
def test_random_trees_are_tidy(seed):
    rng = np.random.default_rng(seed)
    children, levels = [[]], [[0]]
    while levels[-1] and len(children) < 80:
        below = []
        for node in levels[-1]:
            for _ in range(rng.choice([0, 2, 2, 3, 5]) if node else 2):
                children[node].append(len(children))
                below.append(len(children))
                children.append([])
        levels.append(below)
    breadths = rng.uniform(5, 100, len(children))
    centres = np.array(tidy_positions(children, breadths, gap=4))
    lefts, rights = centres - breadths / 2, centres + breadths / 2

    assert lefts.min() == pytest.approx(0, abs=1e-9)
    for level in levels:
        assert (lefts[level[1:]] - rights[level[:-1]] >= 4 - 1e-9).all()
    for node, below in enumerate(children):
        if below:
            assert centres[node] == pytest.approx(centres[[below[0], below[-1]]].mean())
