"""Read a function's syntax tree, and make a function from an altered copy of it."""

import ast
import contextlib
import copy
import inspect
import linecache
from collections.abc import Callable, Iterator
from typing import Any

from dtutils.language import tr

Function = Callable[..., Any]


def syntax_of(function: Any) -> ast.FunctionDef | None:
    """The `def` of a function, with its file's line numbers; None if there is none to read."""
    if not inspect.isfunction(function) or function.__code__.co_name == "<lambda>":
        return None
    try:
        lines, first = inspect.getsourcelines(function.__code__)
        # An indented `def` goes under an `if`: dedenting would also change its long strings.
        indented = lines[0][0].isspace()
        module = ast.parse("if True:\n" * indented + "".join(lines))
    except (OSError, SyntaxError):
        return None
    ast.increment_lineno(module, first - 1 - indented)
    return next((node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)), None)


def line_of(function: Function, number: int) -> str:
    """One line of a function, as a card shows it."""
    code = linecache.getline(function.__code__.co_filename, number).strip()
    return tr("line {number}, in {name}: {code}", number=number, name=function.__name__, code=code)


def replaced(tree: ast.FunctionDef, changes: dict[ast.AST, Any]) -> ast.FunctionDef:
    """A copy of `tree` with other nodes in some places. A statement may give way to a list."""
    changed = copy.deepcopy(tree, {id(old): copy.deepcopy(new) for old, new in changes.items()})
    for _, block in list(blocks(changed)):
        flat = [each for item in block for each in (item if isinstance(item, list) else [item])]
        block[:] = flat or [ast.Pass()]
    return ast.fix_missing_locations(changed)


def blocks(tree: ast.AST) -> Iterator[tuple[ast.AST, list[Any]]]:
    """Each list of statements, with the node that it belongs to."""
    for node in ast.walk(tree):
        for name in ("body", "orelse"):
            block = getattr(node, name, None)
            if isinstance(block, list) and block:
                yield node, block


def rebuilt(function: Function, *definitions: ast.FunctionDef) -> Function:
    """Run `definitions` among a copy of the names that `function` sees, and give its new self."""
    names = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # a variable that has no value yet
            names[name] = cell.cell_contents
    exec(compile(ast.Module(list(definitions), []), "<altered>", "exec"), names)
    return names[function.__code__.co_name]
