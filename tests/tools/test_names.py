import pytest

from tools.names import needs, reused, sets, used_too_early


def test_what_a_cell_sets_and_needs():
    cell = """\
import a.b, c as d
def f(x):
    y = [k for k in rows]
    return x + y + offset
%time 1
u, v = f(w), [k for k in d]"""
    assert sets(cell) == {"a", "d", "f", "u", "v"}
    assert needs(cell) == {"rows", "offset", "w", "get_ipython"}


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["tree = grow()", "tree = Estimator()"], ["tree"]),
        (["def g(): ...", "g, h = 1, 2"], ["g"]),
        (["x = 1", "for x in 'ab': pass"], ["x"]),
        (["ax = plot()", "ax.grid()", "ax = other()"], ["ax"]),
        (["for n in 'a': pass", "print(n)", "for n in 'b': pass"], ["n"]),
        (["from a import f", "from b import f"], ["f"]),
        (["ax = plot()\nax.grid()", "ax = other()"], []),
        (["for n in 'a':\n    m = n", "for n in 'b':\n    m = n"], []),
        (["from a import f", "from a import f, g", "f()"], []),
        (["x = 1", "def f():\n    x = 2", "[x for x in 'ab']"], []),
    ],
)
def test_a_reused_name_is_found(cells, names):
    assert reused(cells) == names


def test_a_name_from_further_down_is_found():
    assert used_too_early(["a = len('')", "def f():\n    return a + b", "b = 1"]) == ["b"]
