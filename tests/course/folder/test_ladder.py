"""A function that passed is there the next day, in another notebook, with all that it needs."""

import pytest

CHECK = 'dt.course.exercise("01/entropy").check(my_entropy)'
SHARES = "np.unique(labels, return_counts=True)[1] / len(labels)"
ANSWERS = {
    "helpers, imports and constants": [
        "import os.path, math as m\nfrom collections import Counter as Tally",
        "BASE = 1\nBASE += 1\nLOG_2 = np.log(BASE)\nunused = open",
        "def 惊讶(p, scale=LOG_2):\n    return -m.log(p) / scale",
        "def my_entropy(labels):\n"
        "    return sum(n / len(labels) * 惊讶(n / len(labels)) for n in Tally(labels).values())",
    ],
    "a lambda and a star import": [
        "from math import *\nterm = lambda p: -p * log2(p)",
        f"my_entropy = lambda labels: sum(map(term, {SHARES}))",
    ],
    "a decorator, a class and recursion": [
        "from functools import cache\nclass Bits:\n    of = staticmethod(np.log2)",
        "@cache\ndef total(p):\n    return total(p[1:]) - p[0] * Bits.of(p[0]) if p else 0.0",
        f"def my_entropy(labels):\n    return total(tuple({SHARES}))",
    ],
    "a counter": [
        "calls = 0",
        f"def my_entropy(labels):\n    global calls\n    calls += 1\n"
        f"    p = {SHARES}\n    return -p @ np.log2(p)",
    ],
    "another name": [
        f"def h(labels):\n    p = {SHARES}\n    return -p @ np.log2(p)",
        "my_entropy = h\n%config Completer.greedy = False",
    ],
}
GAIN = """\
entropy = dt.course.yours_or_ours("01/entropy")
def my_gain(x, y):
    x, y = np.asarray(x), np.asarray(y)
    return entropy(y) - sum(np.mean(x == v) * entropy(y[x == v]) for v in set(x))
assert dt.course.exercise("02/information_gain").check(my_gain).passed"""


def entropy_that_says(word):
    body = f"print({word!r}); p = {SHARES}; return -p @ np.log2(p)"
    return f"def my_entropy(labels):\n    {body}\n{CHECK}"


@pytest.mark.parametrize("cells", ANSWERS.values(), ids=ANSWERS)
def test_a_passed_function_is_carried(new_kernel, folder, cells):
    assert "cannot" not in new_kernel()(*cells, CHECK)
    run = new_kernel(folder / "further" / "09.ipynb")
    said = run("np = None\nprint(dt.course.yours_or_ours('01/entropy')(list('abcd')))")
    assert "Building on your own `my_entropy`" in said
    assert said.endswith("2.0\n")


def test_a_correction_reaches_the_functions_built_on_it(new_kernel):
    use = "dt.course.yours_or_ours('02/information_gain')(list('ab'), list('ab'));"
    new_kernel()(GAIN)  # on the course's entropy
    new_kernel()(entropy_that_says("first"))
    assert "first" in new_kernel()(use)
    new_kernel()(entropy_that_says("second"), f"def my_entropy(labels): return 0\n{CHECK}")
    said = new_kernel()(use)
    assert "second" in said
    assert "first" not in said


def test_two_functions_built_on_each_other_still_end(new_kernel):
    new_kernel()(entropy_that_says("first"), GAIN)
    circle = "gain = dt.course.yours_or_ours('02/information_gain')\n"
    assert "Correct" in new_kernel()(f"{circle}def my_entropy(y): return gain(y, y)\n{CHECK}")
    said = new_kernel()("print(dt.course.yours_or_ours('01/entropy')(['a', 'b']))")
    assert "course's version stands in" in said
    assert said.endswith("1.0\n")


def test_a_released_notebooks_paste_cell_finds_the_saved_function(new_kernel):
    paste = "def my_entropy(labels): ...\ndt.course.yours_or_ours('01/entropy', my_entropy)([1]);"
    assert "course's version stands in" in new_kernel()(paste)
    new_kernel()(entropy_that_says("mine"))
    assert "mine" in new_kernel()(paste)


def test_what_cannot_be_carried_is_named_and_the_last_good_version_stays(new_kernel):
    new_kernel()(entropy_that_says("mine"))
    answer = f"def my_entropy(labels): p = {SHARES}; return -p @ helper(p)"
    said = new_kernel()("for helper in [np.log2]: pass", answer, CHECK)
    assert "Correct" in said
    assert "variable `helper`" in said
    assert "mine" in new_kernel()("dt.course.yours_or_ours('01/entropy')(['a']);")


def test_a_saved_function_that_no_longer_works_gives_way(new_kernel, folder):
    new_kernel()(entropy_that_says("mine"))
    path = folder / ".dtutils" / "progress.json"
    path.write_bytes(path.read_bytes().replace(b"import numpy", b"import uninstalled"))
    said = new_kernel()("print(dt.course.yours_or_ours('01/entropy')(['a', 'b']))")
    assert "course's version stands in" in said
    assert "uninstalled" in said
    assert said.endswith("1.0\n")


USE = "print(dt.course.yours_or_ours('01/entropy')(list('abcd')))"


def test_an_import_that_failed_is_not_carried(new_kernel):
    run = new_kernel()
    with pytest.raises(ModuleNotFoundError):
        run("import Numpy as np")
    assert "cannot" not in run(entropy_that_says("mine"))
    assert "Building on your own" in new_kernel()(USE)


@pytest.mark.parametrize(
    ("before", "base", "after"),
    [
        ("class A: base = 10\nA.base = 2", "A.base", ""),
        ("def two(): return 2\ngood = two", "good()", "def two(): return 10"),
    ],
)
def test_a_version_that_would_change_on_the_way_leaves_the_last_one(
    new_kernel, before, base, after
):
    new_kernel()(entropy_that_says("first"))
    answer = (
        f"def my_entropy(labels):\n    p = {SHARES}\n    return -p @ np.log(p) / np.log({base})"
    )
    assert "cannot build on this version" in new_kernel()(before, answer, after, CHECK)
    assert new_kernel()(USE).endswith("first\n2.0\n")


def test_a_helper_that_no_longer_passes_is_named(new_kernel, folder):
    new_kernel()(entropy_that_says("first"), GAIN)
    path = folder / ".dtutils" / "progress.json"
    path.write_text(path.read_text("utf-8").replace("log2", "log10"), "utf-8")
    said = new_kernel()("dt.course.yours_or_ours('02/information_gain');")
    assert "saved `my_entropy` does not pass" in said and "your own `my_gain`" in said


def test_a_check_in_a_folder_that_has_moved_says_that_it_is_not_saved(new_kernel, folder):
    run = new_kernel()
    folder.rename(folder.with_name("elsewhere"))
    assert "folder has moved" in run(entropy_that_says("mine"))
