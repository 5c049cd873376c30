"""Lesson 7's solutions against XGBoost and the textbook, and what its text says of the widget."""

import numpy as np
import pytest
from xgboost import XGBClassifier, XGBRegressor

from dtutils import course, datasets
from dtutils.course.lesson07 import solutions, widget

STUMPS = {"max_depth": 1, "tree_method": "exact", "min_child_weight": 0, "n_jobs": 1}


def log_loss(y, scores):
    return np.logaddexp(0, np.where(y == 1, -scores, scores))


def test_six_rounds_give_li_hangs_booster():
    X, y = datasets.load_boosting_example()
    x = X["x"].to_numpy(float)
    stumps = solutions.my_boost(x, y.to_numpy(), 6, 1.0)
    assert [threshold for threshold, _, _ in stumps] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    printed = [5.63, 5.63, 5.82, 6.56, 6.83, 6.83, 8.95, 8.95, 8.95, 8.95]
    # The book rounds after every round.
    assert solutions.my_add_up(stumps, x) == pytest.approx(printed, abs=0.011)


@pytest.mark.parametrize("seed", range(3))
def test_the_residual_booster_is_xgboosts(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 20, 60).astype(float), rng.normal(size=60)
    theirs = XGBRegressor(n_estimators=8, learning_rate=0.4, base_score=0, reg_lambda=0, **STUMPS)
    expected = theirs.fit(x[:, None], y).predict(x[:, None])
    ours = solutions.my_add_up(solutions.my_boost(x, y, 8, 0.4), x)
    assert ours == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("reg_lambda", [0, 1, 10])
def test_the_second_order_booster_is_xgboosts(reg_lambda):
    rng = np.random.default_rng(reg_lambda)
    x = rng.integers(0, 20, 200).astype(float)
    y = (np.sin(x / 3) + rng.normal(size=200) > 0).astype(int)
    stumps = []
    for _ in range(10):
        g, h = solutions.my_derivatives(y, solutions.my_add_up(stumps, x))
        threshold, left, right = solutions.my_xgboost_stump(x, g, h, reg_lambda)
        stumps.append((threshold, 0.3 * left, 0.3 * right))

    theirs = XGBClassifier(n_estimators=10, base_score=0.5, reg_lambda=reg_lambda, **STUMPS)
    expected = theirs.fit(x[:, None], y).predict(x[:, None], output_margin=True)
    assert solutions.my_add_up(stumps, x) == pytest.approx(expected, abs=1e-5)


def test_the_derivatives_are_the_slopes_of_the_log_loss():
    y, scores, step = np.array([0, 1, 1, 0]), np.array([-2.0, -0.5, 3.0, 1.0]), 1e-4
    below, here, above = (log_loss(y, scores + k * step) for k in (-1, 0, 1))
    g, h = solutions.my_derivatives(y, scores)
    assert g == pytest.approx((above - below) / (2 * step), abs=1e-6)
    assert h == pytest.approx((above - 2 * here + below) / step**2, abs=1e-6)


def test_the_gain_is_twice_the_fall_of_the_best_parabolas():
    rng = np.random.default_rng(0)
    g, h, left = rng.normal(size=9), rng.random(9), np.arange(9) < 4
    steps = np.linspace(-5, 5, 100_001)

    def lowest(rows):
        parabola = g[rows].sum() * steps + (h[rows].sum() + 2) * steps**2 / 2
        best = solutions.my_leaf_weight(g[rows], h[rows], 2)
        assert best == pytest.approx(steps[parabola.argmin()], abs=1e-4)
        return parabola.min()

    fall = lowest(left | ~left) - lowest(left) - lowest(~left)
    assert solutions.my_split_gain(g, h, left, 2) == pytest.approx(2 * fall, abs=1e-6)


def test_the_stumps_cases_tie_exactly_or_not_at_all():
    tied = 0
    for case in course.exercise("07/xgboost_stump").all_cases():
        x, g, h, reg_lambda = case.arguments
        gains = [solutions.my_split_gain(g, h, x <= t, reg_lambda) for t in np.unique(x)[:-1]]
        assert np.isclose(gains, max(gains)).sum() == gains.count(max(gains))
        tied += gains.count(max(gains)) > 1
    assert tied == 1


def sums_into_the_type_of_x(stumps, x):
    total = np.zeros_like(x)
    for threshold, left, right in stumps:
        total[x <= threshold] = total[x <= threshold] + left
        total[x > threshold] = total[x > threshold] + right
    return total


def keeps_only_the_last(stumps, x):
    total = 0
    for threshold, left, right in stumps:
        total = np.where(x <= threshold, left, right)
    return total


def returns_inside_the_loop(x, y, rounds, learning_rate):
    residual, stumps = y, []
    for _ in range(rounds):
        threshold, left, right = solutions.stump(x, residual)
        stumps.append((threshold, learning_rate * left, learning_rate * right))
        residual = residual - learning_rate * np.where(x <= threshold, left, right)
        return stumps


def subtracts_from_y_itself(x, y, rounds, learning_rate):
    residual, stumps = np.asarray(y, dtype=float), []
    for _ in range(rounds):
        threshold, left, right = solutions.stump(x, residual)
        stumps.append((threshold, learning_rate * left, learning_rate * right))
        residual -= learning_rate * np.where(x <= threshold, left, right)
    return stumps


def running_sums(start=-np.inf, fallback=False, between_equals=False):
    """The stump as XGBoost's paper finds it: one pass over the sorted rows."""

    def search(x, g, h, reg_lambda):
        order = np.argsort(x, kind="stable")
        x, G, H = x[order], np.cumsum(g[order]), np.cumsum(h[order])
        best, place = start, 0 if fallback else None
        for i in range(len(x) - 1):
            gain = G[i] ** 2 / (H[i] + reg_lambda) - G[-1] ** 2 / (H[-1] + reg_lambda)
            gain = round(gain + (G[-1] - G[i]) ** 2 / (H[-1] - H[i] + reg_lambda), 9)
            if gain > best and (between_equals or x[i] < x[i + 1]):
                best, place = gain, i
        right = -(G[-1] - G[place]) / (H[-1] - H[place] + reg_lambda)
        return (x[place] + x[place + 1]) / 2, -G[place] / (H[place] + reg_lambda), right

    return search


def test_a_stump_from_running_sums_passes():
    assert course.exercise("07/xgboost_stump").verdict(running_sums()).passed


@pytest.mark.parametrize(
    ("id", "answer", "said"),
    [
        ("07/add_up", sums_into_the_type_of_x, "loses"),
        ("07/add_up", keeps_only_the_last, "Only the last stump"),
        ("07/boost", returns_inside_the_loop, "inside the loop"),
        ("07/boost", subtracts_from_y_itself, "changes `y`"),
        ("07/xgboost_stump", running_sums(start=0), "every gain is negative"),
        ("07/xgboost_stump", running_sums(start=0, fallback=True), "every gain is negative"),
        ("07/xgboost_stump", running_sums(between_equals=True), "between two equal values"),
    ],
)
def test_wrong_answers_fail_with_their_cause(id, answer, said):
    result = course.exercise(id).verdict(answer)
    assert result.status == "failed"
    assert said in result.message


def test_no_round_of_the_boosters_cases_has_a_tie():
    for case in course.exercise("07/boost").all_cases():
        x, y, rounds, _ = case.arguments
        stumps = solutions.my_boost(*case.arguments)
        for done in range(rounds):
            rest = y - solutions.my_add_up(stumps[:done], x)
            sides = [(rest[x <= value], rest[x > value]) for value in np.unique(x)[:-1]]
            errors = [sum(len(side) * side.var() for side in pair) for pair in sides]
            assert np.isclose(errors, min(errors)).sum() == 1


def test_in_the_still_picture_validation_is_best_at_round_12():
    _, training, validation = widget.history(0.3, 0)
    assert (np.diff(training) < 0).all()
    assert validation.argmin() + 1 == 12
    assert validation[-1] > validation.min() + 0.05


def test_smaller_steps_put_the_best_round_later():
    best = [widget.history(rate, 1)[2].argmin() for rate in (1.0, 0.3, 0.1)]
    assert best[0] < best[1] < best[2]


def test_lambda_flattens_the_spikes():
    curves = [widget.history(1.0, reg_lambda)[0][-1] for reg_lambda in (0, 10, 100)]
    climbs = [np.abs(np.diff(curve)).sum() for curve in curves]
    assert climbs[0] > climbs[1] > climbs[2]
