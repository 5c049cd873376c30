"""Write docs/api.md from each public module's `__all__`, the signatures and the docstrings."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
PUBLIC_MODULES = [
    "dtutils",
    "dtutils.datasets",
    "dtutils.course",
    "dtutils.inspection",
]
# Each heading takes the names that are defined in these parts of the package.
TOPICS = {
    "Formulas": ["formulas"],
    "Models": ["estimators", "tree", "ensemble"],
    "Tables and files": ["tables", "files"],
    "Pictures": ["plots"],
    "Bundled data": ["datasets"],
    "The course": ["course", "language"],
    "Explanations": ["inspection"],
}
OPENING = """\
# API reference

<!-- Written by `python -m tools.api_reference`. Edit the docstrings, not this page. -->

With those for writing [exercises](authoring.md) and [widgets](development.md#writing-a-widget),
these names are the whole public API. `dt` is `import dtutils as dt`. The estimators and encoders
also have scikit-learn's `get_params` and `set_params`. The examples assume:

```python
import pandas as pd

from dtutils import *
from dtutils.course import *
from dtutils.datasets import *
from dtutils.inspection import *
```"""
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
CODE_SPAN = re.compile(r"(``.+?``|`.+?`)")
WIDTH = 100


def public_names() -> dict[str, Any]:
    """Every public function and class, under the shortest name that reaches it."""
    found: dict[str, Any] = {}
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            if not inspect.ismodule(value) and value not in found.values():
                found[f"dt{module.__name__.removeprefix('dtutils')}.{name}"] = value
    return found


def topic_of(value: Any) -> str:
    part = value.__module__.split(".")[1]
    for topic, parts in TOPICS.items():
        if part in parts:
            return topic
    raise ValueError(f"{value.__name__} is in dtutils.{part}, which TOPICS does not list.")


def prose(text: str) -> str:
    """Text on one line, with whatever Markdown would take for markup escaped."""
    pieces = CODE_SPAN.split(" ".join(text.split()))
    pieces[::2] = [re.sub(r"([<$])", r"\\\1", piece) for piece in pieces[::2]]
    return "".join(pieces)


def arguments(function: Any) -> list[str]:
    """The parameters with their defaults, but without `self` or annotations."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return re.split(r", (?=\*|\w+(?:=|,|$))", str(inspect.Signature(parameters))[1:-1])


def signature(name: str, function: Any) -> str:
    """A call, folded between its arguments to fit the page."""
    first, *others = arguments(function)
    lines = [f"{name}({first}"]
    for argument in others:
        if len(lines[-1]) + len(argument) + 3 > WIDTH:
            lines[-1] += ","
            lines.append(f"    {argument}")
        else:
            lines[-1] += f", {argument}"
    return "\n".join(lines) + ")"


def fields(section: str) -> Iterator[str]:
    """A numpydoc list of `name : type` and indented descriptions, then any closing remarks."""
    listed, *remarks = re.split(r"\n\n(?=\S)", section.strip())
    items = []
    for field in re.split(r"\n(?=\S)", listed):
        heading, _, description = field.partition("\n")
        name, _, kind = heading.partition(" : ")
        label = f"`{name}` ({prose(kind)})" if kind else f"`{name}`"
        items.append(f"- {label}: {prose(description)}" if description else f"- {label}")
    yield "\n".join(items)
    yield from map(prose, remarks)


def methods(cls: type) -> Iterator[str]:
    """A line for each public method and property that the package itself defines."""
    for name, member in inspect.getmembers_static(cls):
        function = member.fget if isinstance(member, property) else member
        is_ours = inspect.isfunction(function) and function.__module__.startswith("dtutils.")
        if is_ours and not name.startswith("_"):
            call = name if isinstance(member, property) else signature(name, function)
            yield f"- `{call}`: {prose(SECTION.split(docstring(function))[0])}"


def docstring(value: Any) -> str:
    if not value.__doc__:
        raise ValueError(f"{value.__qualname__} is public, so it needs a docstring.")
    return inspect.cleandoc(value.__doc__)


def entry(name: str, value: Any) -> Iterator[str]:
    """The paragraphs about one name."""
    yield f"### `{value.__name__}`"
    if not (inspect.isclass(value) and issubclass(value, Warning)):
        yield f"```text\n{signature(name, value)}\n```"
    summary, *rest = SECTION.split(docstring(value))
    yield from map(prose, summary.strip().split("\n\n"))
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    examples = sections.pop("Examples", None)
    for title, section in sections.items():
        yield f"**{title}**"
        yield from fields(section)
    if inspect.isclass(value) and (lines := list(methods(value))):
        yield "**Methods and properties**"
        yield "\n".join(lines)
    if examples:
        yield f"```pycon\n{examples.strip()}\n```"


def render() -> str:
    names = public_names()
    index, body = ["| Topic | Names |", "|---|---|"], []
    for topic in TOPICS:
        members = {name: value for name, value in names.items() if topic_of(value) == topic}
        links = [f"[`{value.__name__}`](#{value.__name__.lower()})" for value in members.values()]
        index.append(f"| {topic} | {', '.join(links)} |")
        body.append(f"## {topic}")
        for name, value in members.items():
            body.extend(entry(name, value))
    return "\n\n".join([OPENING, "\n".join(index), *body]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
