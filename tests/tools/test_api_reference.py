import re

import pytest

import dtutils as dt
from tools.api_reference import PAGE, entry, render


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == render(), "Run: python -m tools.api_reference"


def test_every_public_name_has_one_entry():
    public = {*dt.__all__, *dt.datasets.__all__, *dt.course.__all__, *dt.inspection.__all__}
    headings = re.findall(r"^### `(\w+)`$", render(), re.MULTILINE)
    assert sorted(headings) == sorted(public - {"authoring", "course", "datasets"})


@pytest.mark.parametrize(
    ("attribute", "value"), [("__doc__", "Reworded."), ("__kwdefaults__", {"sample_weight": 1})]
)
def test_a_changed_docstring_or_default_changes_the_page(monkeypatch, attribute, value):
    before = render()
    monkeypatch.setattr(dt.gini, attribute, value)
    assert render() != before


def test_a_public_method_without_a_docstring_is_named(monkeypatch):
    monkeypatch.setattr(dt.DecisionTreeClassifier.get_depth, "__doc__", None)
    with pytest.raises(ValueError, match="get_depth is public"):
        render()


def test_a_docstring_becomes_markdown():
    def cut(x: list, *, sides: tuple = ("a", "b")) -> bool:
        """Whether x <t, that
        is `x <t`.

        Parameters
        ----------
        x : column
            Numbers,
            or text.
        sides

        Nothing else.

        Examples
        --------
        >>> cut([1])
        True
        """

    assert list(entry("dt.cut", cut)) == [
        "### `cut`",
        "```text\ndt.cut(x, *, sides=('a', 'b'))\n```",
        r"Whether x \<t, that is `x <t`.",
        "**Parameters**",
        "- `x` (column): Numbers, or text.\n- `sides`",
        "Nothing else.",
        "```pycon\n>>> cut([1])\nTrue\n```",
    ]
