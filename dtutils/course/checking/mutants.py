"""Test an exercise's cases: make each small change to its solution, and see that the check fails.

A mutant that passes is a wrong answer that a student could pass with, unless it is equivalent:
no input that the task allows can tell it from the solution.
"""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from typing import Any

from dtutils.course.checking.code_exercise import CodeExercise
from dtutils.course.checking.syntax import Function, rebuilt, replaced, syntax_of

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
# Functions and methods that are easily taken for each other.
CONFUSED = {
    "min": ["max"],
    "max": ["min"],
    "argmin": ["argmax"],
    "argmax": ["argmin"],
    "sum": ["mean", "max"],
    "mean": ["sum", "median"],
    "var": ["std"],
    "std": ["var"],
    "any": ["all"],
    "all": ["any"],
    "log": ["log2"],
    "log2": ["log"],
    "zeros": ["ones"],
    "unique": ["sort"],
    "sorted": ["list"],
    "set": ["list"],
}
# These change only what holds a value, and a check looks at contents.
CONVERSIONS = {
    *("float", "int", "str", "bool", "list", "tuple"),
    *("tolist", "item", "to_numpy", "array", "asarray"),
}


def mutants(exercise: CodeExercise) -> dict[str, Function]:
    """Each mutant of the solution and its helpers, by a description of the change."""
    trees = [syntax_of(function) for function in [*exercise.helpers, exercise.answer]]
    definitions = [tree for tree in trees if tree is not None]
    found, seen = {}, Counter[str]()
    for tree in definitions if trees[-1] else []:
        for node, parent in _parts(tree):
            for new in _changes(node):
                name = _describe(node, new, parent)
                seen[name] += 1
                changed = replaced(tree, {node: new})
                together = [changed if other is tree else other for other in definitions]
                number = f" ({seen[name]})" if seen[name] > 1 else ""
                found[name + number] = rebuilt(exercise.answer, *together)
    return found


def mutation_faults(exercise: CodeExercise) -> list[str]:
    """The mutants that pass without being listed as equivalent, and entries that are wrong."""
    passing = [name for name, mutant in mutants(exercise).items() if exercise.accepts(mutant)]
    listed = [name for name, reason in exercise.equivalent.items() if reason.strip()]
    return [
        *(f"This mutant passes: {name}" for name in passing if name not in listed),
        *(f"No such mutant passes, so unlist it: {name}" for name in listed if name not in passing),
    ]


def _parts(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node that runs, with its parent, in the order of the text."""
    for child in node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        decimals = isinstance(node, ast.Call) and _called(node) == "round" and node.args[1:]
        skipped = [getattr(node, "annotation", None), *(decimals or [])]
        if child not in skipped and getattr(child, "arg", "") != "strict":
            yield child, node
            yield from _parts(child)


def _changes(node: ast.AST) -> Iterator[Any]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_with(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    match node:
        case ast.Compare(ops=[operator]):
            yield from (_with(node, ops=[other()]) for other in OPERATORS[type(operator)])
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            for dropped in values:
                rest = [value for value in values if value is not dropped]
                yield _with(node, values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.AugAssign(target=target, value=value):
            yield ast.copy_location(ast.Assign([target], value), node)
        case ast.If() | ast.IfExp():
            yield from (_with(node, test=ast.Constant(always)) for always in (True, False))
        case ast.For(body=body) | ast.While(body=body):
            yield _with(node, body=[*body, ast.Break()])  # as a `return` inside the loop does
        case ast.Expr(value=ast.Call()) | ast.Continue() | ast.Break():
            yield ast.Pass()
        case ast.Call():
            yield from _changed_calls(node)


def _changed_calls(call: ast.Call) -> Iterator[ast.expr]:
    function, name = call.func, _called(call)
    if name in CONVERSIONS:
        return
    for other in CONFUSED.get(name, []):
        key = "attr" if isinstance(function, ast.Attribute) else "id"
        yield _with(call, func=_with(function, **{key: other}))
    for keyword in call.keywords:
        if keyword.arg != "strict":
            yield _with(call, keywords=[other for other in call.keywords if other is not keyword])
    if len(call.args) == 1 or (call.args and name == "round"):
        yield call.args[0]
    elif not call.args and isinstance(function, ast.Attribute):
        yield function.value
    if name == "zeros" and call.args and _called(call.args[0]) == "len":
        like = _with(function, attr="zeros_like")  # whole numbers, if the argument's are
        yield _with(call, func=like, args=getattr(call.args[0], "args", []))


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _describe(old: ast.AST, new: ast.AST, parent: ast.AST) -> str:
    if isinstance(old, ast.For | ast.While):
        return f"{_head(old)} -> one turn only"
    if isinstance(old, ast.Constant):  # alone, it would be hard to find
        old, new = parent, copy.deepcopy(parent, {id(old): new})
    return f"{_head(old)} -> {_head(new)}"


def _head(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0].removesuffix(":")
