"""Tell a stub, or a function with gaps left in it, from a finished answer."""

import ast
import builtins
import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

from dtutils.course.checking.syntax import blocks, line_of, syntax_of


def is_empty(function: Any) -> bool:
    """Whether a function does nothing at all."""
    return inspect.isfunction(function) and all(map(_does_nothing, dis.get_instructions(function)))


def _does_nothing(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "RETURN_CONST"):
        return step.argval is None or step.argval is ...
    return step.opname in ("RESUME", "NOP", "RETURN_VALUE")


def gaps(function: Any) -> list[str]:
    """The lines that have a `...` where code should be.

    A `...` left above or below finished code is no gap, nor is the one in `x[..., 0]`.
    """
    tree = syntax_of(function)
    if tree is None:
        return []
    alone = [block[0] for _, block in blocks(tree) if len(block) == 1]
    parts = [statement.value for statement in alone if isinstance(statement, ast.Expr)]
    indices = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    for node in ast.walk(tree):
        if not isinstance(node, ast.Expr) and not (isinstance(node, ast.Tuple) and node in indices):
            parts += [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    numbers = {p.lineno for p in parts if isinstance(p, ast.Constant) and p.value is ...}
    return [line_of(function, number) for number in sorted(numbers)]


def unknown_names(function: Any) -> list[tuple[str, str]]:
    """Each name that has no value, with its line. A gap may stop the function before it."""
    known = function.__globals__.keys() | vars(builtins).keys()
    found = {
        step.argval: line_of(function, step.positions.lineno)
        for step in _steps(function.__code__)
        if step.opname == "LOAD_GLOBAL" and step.argval not in known
        if step.positions and step.positions.lineno
    }
    return list(found.items())


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)
