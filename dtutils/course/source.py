"""Show the package's real source in a lesson."""

import ast
import inspect
import io
import textwrap
import tokenize
from typing import Any, NamedTuple

from dtutils.course.checking.cards import Card, said, tidy

Definition = ast.FunctionDef | ast.ClassDef | ast.Module


def show_source(*objects: Any) -> Card:
    """Show the source of functions, methods or classes, highlighted and without docstrings.

    Parameters
    ----------
    *objects
        What to show, in this order. The text is read from the files that Python runs.

    Returns
    -------
    Card
        Drawn at once in a notebook; `str()` of it is the source.

    Examples
    --------
    >>> import dtutils as dt
    >>> str(dt.course.show_source(dt.entropy)).startswith("def entropy(")
    True
    """
    source = "\n\n\n".join(without_docstrings(source_of(obj)) for obj in objects)
    return Card("", verbatim=with_remarks_translated(source), language="python", colour=None).show()


def source_of(obj: Any) -> str:
    """The text that defines `obj`, also behind a property or numba's wrapper."""
    obj = obj.fget if isinstance(obj, property) else getattr(obj, "py_func", obj)
    return textwrap.dedent(inspect.getsource(obj)).strip()


def without_docstrings(source: str) -> str:
    # Lines are cut from the text, since `ast.unparse` drops comments and varies by version.
    lines = source.split("\n")
    dropped: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, Definition) and ast.get_docstring(node) and len(node.body) > 1:
            start, end = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            dropped.update(range(start, end if lines[end].strip() else end + 1))
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped)


class Remark(NamedTuple):
    """The text of a comment or a docstring, and where in the source it starts."""

    start: int
    text: str


def remarks_in(source: str) -> list[Remark]:
    starts, remarks = [0], []
    for line in source.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        start = starts[token.start[0] - 1] + token.start[1] if token.string else 0
        if token.type == tokenize.COMMENT:
            remarks.append(Remark(start + 2, token.string[2:]))
        elif token.type == tokenize.STRING and token.string.startswith('"""'):
            remarks.append(Remark(start + 3, token.string[3:-3]))
    return remarks


def with_remarks_translated(source: str) -> str:
    for start, text in reversed(remarks_in(source)):
        if (translated := said(text)) != tidy(text):
            indent = " " * (start - source.rfind("\n", 0, start) - len('\n"""'))
            first, *rest = translated.split("\n")
            lines = [first, *(line and indent + line for line in rest)]
            closing = text[len(text.rstrip()) :]
            source = source[:start] + "\n".join(lines) + closing + source[start + len(text) :]
    return source


def without_annotations(source: str) -> str:
    """A function as a student would type it, so that it runs without the types' imports."""
    text = source.encode("utf-8")  # the syntax tree counts columns in bytes
    starts = [0]
    for line in text.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)

    def start(node: Any) -> int:
        return starts[node.lineno - 1] + node.col_offset

    def end(node: Any) -> int:
        return starts[node.end_lineno - 1] + node.end_col_offset

    edits: list[tuple[int, int, str]] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.AnnAssign) and node.value is not None:
            edits.append((end(node.target), end(node.annotation), ""))
        elif isinstance(node, ast.FunctionDef) and node.returns is not None:
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            header = f"def {node.name}({ast.unparse(node.args)})"
            edits.append((start(node), end(node.returns), header))
    for first, after, replacement in sorted(edits, reverse=True):
        text = text[:first] + replacement.encode("utf-8") + text[after:]
    return text.decode("utf-8")
