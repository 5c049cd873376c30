"""The benchmarks run, and their tables say what was measured."""

from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from benchmarks import comparison
from benchmarks.measure import Result
from benchmarks.plan import Plan


def test_a_row_gives_speeds_as_multiples_and_marks_the_losses():
    ours, theirs = Result(2, 0.0123, 0.001, 0.9), Result(1, 0.246, 0.001, 0.85)
    assert comparison.row("Pets", ours, [theirs, None]) == (
        "| Pets | 2.0 | **0.50** / – | 12 | 20 / – | 1.0 | 1.0 / – | 0.900 | 0.850 / – |"
    )


def test_each_library_is_scored_on_the_held_out_rows():
    plan = Plan(is_quick=True, kinds=["tree"], table_names=["digits"], most_rows=200)
    *_, row = comparison.speed(plan)
    X, X_test, y, y_test = plan.table("digits")
    ours, theirs = (
        kind(criterion="entropy", random_state=0).fit(X, y).score(X_test, y_test)
        for kind in (dt.DecisionTreeClassifier, DecisionTreeClassifier)
    )
    assert row.startswith("| Digits, 200 × 64, 10 classes |")
    assert row.endswith(f"| {ours:.3f} | {theirs:.3f} |")
    assert ours != theirs
