"""Which names a notebook's cells set and read, told from their code."""

import ast
import builtins
import symtable
from collections import defaultdict
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager

MAY_RECUR = {"answer", "ax", "fig", "title", "_"}
ALWAYS_THERE = {*dir(builtins), "display", "get_ipython"}
OWN_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

as_python = TransformerManager().transform_cell  # spells out magics such as %time


def bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, OWN_SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from bound_by(child)


def sets(source: str) -> set[str]:
    """The names that a cell leaves for other cells."""
    return set(bound_by(ast.parse(as_python(source))))


def needs(source: str) -> set[str]:
    """The names that a cell, or a function in it, takes from other cells."""
    top = symtable.symtable(as_python(source), "cell", "exec")
    read, scopes = set(), [top]
    for scope in scopes:
        symbols = scope.get_symbols()
        read |= {each.get_name() for each in symbols if each.is_referenced() and each.is_global()}
        scopes += scope.get_children()
    return read - {each.get_name() for each in top.get_symbols() if each.is_local()}


def used_too_early(sources: list[str]) -> list[str]:
    """The names that some cell needs and no cell above it sets."""
    known, early = set(ALWAYS_THERE), set()
    for source in sources:
        early |= needs(source) - known
        known |= sets(source)
    return sorted(early)


def reused(sources: list[str]) -> list[str]:
    """The names that stand for different things in different cells.

    Those of MAY_RECUR and a loop's own may, provided that every cell that reads one also sets it.
    """
    meanings: dict[str, dict[int, str]] = defaultdict(dict)
    lasting = set()
    for number, source in enumerate(sources):
        lasting |= needs(source)
        for statement in ast.parse(as_python(source)).body:
            for name in bound_by(statement):
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                origin = f"{getattr(statement, 'module', '')} {name}"
                meanings[name][number] = origin if is_import else ast.unparse(statement)
                if name not in MAY_RECUR and not isinstance(statement, ast.For):
                    lasting.add(name)
    return sorted(name for name in lasting if len(set(meanings[name].values())) > 1)
