"""`show_work` against the formulas, the textbooks, and its own printed arithmetic."""

import html
import math
import re

import mistune
import numpy as np
import pandas as pd
import pytest

import dtutils as dt

FORMULAS = {
    "entropy": dt.information_gain,
    "gain_ratio": dt.gain_ratio,
    "squared_error": dt.variance_reduction,
}


def random_split(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 40)
    x = pd.Series(rng.choice(list("abcdefghijkl")[: rng.integers(1, 13)], n))
    x[1:] = x[1:].mask(rng.random(n - 1) < rng.choice([0, 0.3]))
    return x, rng.integers(-2, rng.integers(0, 8), n)


@pytest.mark.parametrize("criterion", FORMULAS)
def test_the_numbers_are_those_of_the_formulas(criterion):
    for x, y in map(random_split, range(40)):
        work = dt.show_work(x, y, criterion=criterion)
        assert work.score == pytest.approx(FORMULAS[criterion](x, y), abs=1e-12)


def evaluate(arithmetic):
    python = arithmetic.translate(str.maketrans("−×·[]", "-**()"))
    return eval(python.replace("²", "**2").replace("log₂", "log2"), {"log2": math.log2})


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("criterion", "ddof"),
    [("gini", 0), ("gain_ratio", 0), ("error", 0), ("squared_error", 0), ("squared_error", 1)],
)
def test_every_printed_sum_adds_up_to_its_last_digit(criterion, ddof, weighted):
    checked = 0
    for x, y in map(random_split, range(30)):
        weights = 1 + np.random.default_rng(0).random(len(y)) if weighted else None
        work = dt.show_work(x, y, criterion=criterion, ddof=ddof, sample_weight=weights)
        for line in str(work).splitlines():
            if line.count(" = ") == 2 and "…" not in line:
                _, arithmetic, result = line.split(" = ")
                half = 0.51 * 10.0 ** -len(result.partition(".")[2] or "000")
                assert evaluate(arithmetic) == pytest.approx(float(result), abs=half), line
                checked += 1
    assert checked > 100


def test_zhous_colour_with_and_without_blanks():
    X, y = dt.datasets.load_watermelon("2.0", language="zh")
    text = str(dt.show_work(X["色泽"], y))
    assert all(f"= {number}" in text for number in ("0.998", "0.918", "0.722", "0.108"))
    X, y = dt.datasets.load_watermelon("2.0a", language="zh")
    text = str(dt.show_work(X["色泽"], y))
    assert "C4.5" in text
    assert text.endswith("14/17 × (0.985 − 0.679) = 0.252")


def test_ngs_variance_and_threshold():
    X, y = dt.datasets.load_pets(target="weight")
    text = str(dt.show_work(X["ear_shape"], y, criterion="squared_error", ddof=1))
    assert "5/10 × 1.47 + 5/10 × 21.87" in text
    assert text.endswith("= 8.84")
    X, y = dt.datasets.load_pets()
    work = dt.show_work(X["weight"], y, threshold=9)
    assert work.gain == dt.show_work(X["weight"] <= 9, y).gain == pytest.approx(0.61, abs=1e-3)
    assert "weight <= 9" in str(work)


def test_a_mask_is_a_question_and_its_yes_comes_first():
    X, y = dt.datasets.load_watermelon("2.0", language="zh")
    text = str(dt.show_work(X["纹理"] == "稍糊", y))
    assert text.startswith("Splitting on a yes-or-no question about 纹理") and "纹理 =" not in text
    assert re.search(r"D₁ +the answer is yes +5 ", text)
    text = str(dt.show_work([False, None, False], list("abb")))
    assert re.search(r"D₁ +the answer is no +2 ", text)


@pytest.mark.parametrize("criterion", [*FORMULAS, "gini", "error"])
def test_a_whole_weight_is_that_many_copies_of_the_row(criterion):
    for seed in range(10):
        x, y = random_split(seed)
        weights = np.r_[1, np.random.default_rng(seed).integers(4, size=len(y) - 1)]
        weighted = dt.show_work(x, y, criterion=criterion, sample_weight=weights)
        copied = dt.show_work(x.repeat(weights), y.repeat(weights), criterion=criterion)
        for name in ("before", "after", "score"):
            assert getattr(weighted, name) == pytest.approx(getattr(copied, name), abs=1e-12)


def test_lis_second_round_of_adaboost():
    X, y = dt.datasets.load_adaboost_example()
    weights = np.where(X["x"].between(6, 8), 1 / 6, 1 / 14)
    work = dt.show_work(X["x"], y, threshold=8.5, criterion="error", sample_weight=weights)
    assert work.after == pytest.approx(0.2143, abs=5e-5)
    assert re.search(r"x <= 8.5 +9 +0.929 +0.214 +0.714", str(work))


def test_columns_line_up_in_a_terminal():
    lines = str(dt.show_work(["e\u0301", "纹理"], ["a", "b"])).splitlines()
    assert lines[4:6] == ["  D₁   x = e\u0301      1     1  0", "  D₂   x = 纹理   1     0  1"]


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e9), (1e7, 0)])
def test_any_unit_keeps_its_digits(scale, shift):
    y = shift + scale * np.array([0, 1, 4, 7])
    work = dt.show_work(list("aabb"), y, criterion="squared_error")
    assert float(str(work).split()[-1]) == pytest.approx(6.25 * scale**2, rel=1e-3)
    assert evaluate(str(work).split("Var(D) = ")[1].split(" = ")[0]) == pytest.approx(
        7.5 * scale**2
    )


def test_users_text_stays_text():
    awkward = ["$5-$10", "<b>", "a|b", "*x*_y_", "`\\frac{", "年龄<30", "men's"]
    markdown = dt.show_work(pd.Series(awkward, name="[n](u)"), awkward)._repr_markdown_()
    page = mistune.create_markdown(escape=False, plugins=["table"])(markdown)
    quoted = {html.unescape(text) for text in re.findall("<code>(.*?)</code>", page)}
    assert quoted == {"[n](u)", *awkward, *(f"[n](u) = {value}" for value in awkward)}
    page = dt.show_work(pd.Series(awkward, name="[n](u)"), awkward).to_html()
    assert {html.unescape(text) for text in re.findall("<code>([^<]*)</code>", page)} == quoted
    assert all(formula.isascii() for formula in markdown.split("$")[1::2])


def test_many_categories_and_classes_stay_short():
    work = dt.show_work(np.arange(5000), np.arange(5000) % 50, criterion="gain_ratio")
    assert len(str(work)) < 2500
    assert "4,995 more branches" in str(work)
    assert work.score == pytest.approx(math.log2(50) / math.log2(5000))


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, 2], [0, 1], {"criterion": "entorpy"}, "criterion must be"),
        ([1, 2], [0, 1, 1], {}, "lengths differ"),
        (["a", "b"], [0, 1], {"threshold": 1}, "must hold numbers"),
        ([1, 2], [0, 1], {"threshold": (1.5, 1.0)}, r"pass \.threshold"),
        ([None, None], [0, 1], {}, "blank in every row"),
        ([1, 2, 3], [0.5, 1.2, 3.4], {}, "squared_error"),
        ([1, 2], [0, 1], {"ddof": 1}, "variance"),
    ],
)
def test_bad_input_names_the_mend(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        dt.show_work(x, y, **options)
