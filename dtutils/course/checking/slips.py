"""The slips that anyone makes in any exercise, each as the small repair that undoes it.

A slip is named only if the student's own code passes once that repair is made. So it is found
however they wrote the rest, and never put to someone who did not make it.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

from dtutils.course.checking.syntax import Function, blocks, line_of, rebuilt, replaced, syntax_of
from dtutils.language import tr

MAX_REPAIRS = 60

Loop = ast.For | ast.While
# The line of the slip, what to say about it, and the nodes to replace.
Repair = tuple[int, str, dict[ast.AST, Any]]


def find_slip(function: Function, passes: Callable[[Function], bool]) -> tuple[str, str] | None:
    """What to tell the student, and the line, if one repair makes their function pass."""
    tree = syntax_of(function)
    if tree is None:
        return None
    repairs = [repair for kind in KINDS for repair in kind(tree)]
    for number, message, changes in repairs[:MAX_REPAIRS]:
        try:
            mended = rebuilt(function, replaced(tree, changes))
        except Exception:  # a `nonlocal`, say, which means nothing outside its own function
            continue
        if passes(mended):
            return message, line_of(function, number)
    return None


def _loops(tree: ast.AST) -> list[Loop]:
    return [node for node in ast.walk(tree) if isinstance(node, Loop)]


def _overwritten_total(tree: ast.AST) -> Iterator[Repair]:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    stored = [node.id for node in names if isinstance(node.ctx, ast.Store)]
    for node in dict.fromkeys(part for loop in _loops(tree) for part in ast.walk(loop)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
            name = ast.unparse(node.targets[0])
            for sign in "+-":
                message = tr(
                    "Each turn of your loop replaces `{name}`, so only the last turn "
                    "counts. Write `{sign}=` in place of `=`.",
                    name=name,
                    sign=sign,
                )
                mended = ast.parse(f"{name} = {name} {sign} ({ast.unparse(node.value)})").body[0]
                yield node.lineno, message, {node: mended}
                if stored.count(name) == 1:
                    loop = next(loop for loop in _loops(tree) if node in ast.walk(loop))
                    started = [
                        *ast.parse(f"{name} = 0").body,
                        copy.deepcopy(loop, {id(node): mended}),
                    ]
                    message += f" Set `{name} = 0` before the loop."
                    yield node.lineno, message, {loop: started}


def _early_return(tree: ast.AST) -> Iterator[Repair]:
    message = tr(
        "Your `return` is inside the loop, so the function ends before the loop has "
        "finished. Move it to the left, until it lines up with the start of the loop."
    )
    for loop in _loops(tree):
        for node in ast.walk(loop):
            if isinstance(node, ast.Return) and node.end_lineno == loop.end_lineno:
                without = copy.deepcopy(loop, {id(node): ast.Pass()})
                yield node.lineno, message, {loop: [without, node]}


def _rows_for_values(tree: ast.AST) -> Iterator[Repair]:
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.comprehension):
            rows = ast.unparse(node.iter)
            message = tr(
                "Your loop takes every entry of `{rows}`, so a value that occurs three "
                "times is counted three times. Take each distinct value once: "
                "`np.unique({rows})`.",
                rows=rows,
            )
            yield node.iter.lineno, message, {node.iter: _expression(f"dict.fromkeys({rows})")}


def _shared_rows(tree: ast.AST) -> Iterator[Repair]:
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            for listed, times in [(node.left, node.right), (node.right, node.left)]:
                if isinstance(listed, ast.List) and len(listed.elts) == 1:
                    row = ast.unparse(listed.elts[0])
                    mended = f"[{row} for _ in range({ast.unparse(times)})]"
                    message = tr(
                        "`{code}` holds one and the same row many times, so a change to "
                        "one row shows in all. Make each row separately: `{mended}`.",
                        code=ast.unparse(node),
                        mended=mended,
                    )
                    if isinstance(listed.elts[0], ast.Call):  # which may give a mere number
                        message = tr(
                            "`{code}` runs `{call}` once, and holds that one result in every "
                            "place. Run it for each: `{mended}`.",
                            code=ast.unparse(node),
                            call=row,
                            mended=mended,
                        )
                    yield node.lineno, message, {node: _expression(mended)}


def _never_reset(tree: ast.AST) -> Iterator[Repair]:
    for _, block in blocks(tree):
        for place, node in enumerate(block):
            loop = next((later for later in block[place:] if isinstance(later, Loop)), None)
            if loop and isinstance(node, ast.Assign) and _is_fresh(node.value):
                message = tr(
                    "`{name}` is set only once, before the loop, so each turn starts with "
                    "what the last one left in it. Move this line into the loop.",
                    name=ast.unparse(node.targets[0]),
                )
                yield node.lineno, message, {loop.body[0]: [node, loop.body[0]]}


def _is_fresh(value: ast.expr) -> bool:
    return isinstance(value, ast.List | ast.Dict | ast.Constant | ast.BinOp | ast.Call)


def _hidden_function(tree: ast.AST) -> Iterator[Repair]:
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    for node in names:
        uses = [other for other in names if other.id == node.id]
        if isinstance(node.ctx, ast.Store) and any(use in called for use in uses):
            message = tr(
                "Your variable `{name}` hides the function of the same name. Give the "
                "variable another name.",
                name=node.id,
            )
            renamed: dict[ast.AST, Any] = {
                use: ast.Name(f"{use.id}_", use.ctx) for use in uses if use not in called
            }
            yield node.lineno, message, renamed


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


KINDS = (
    _early_return,
    _overwritten_total,
    _shared_rows,
    _rows_for_values,
    _never_reset,
    _hidden_function,
)
