"""Carry a function from one notebook to another, as source code with all that it needs.

Source, unlike a pickle, can be read by the student and by any later version of Python.
"""

import ast
import inspect
import linecache
import symtable
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from dtutils.language import tr

Function = Callable[..., Any]
Test = Callable[[Function], bool]

LONGEST = 100_000  # characters; more than that is data, not a function
_RUNGS: list[tuple[str, Function]] = []  # functions known to answer an exercise, latest last


def note_rung(id: str, function: Function) -> None:
    """Whatever calls this function is to call the latest answer to `id`, once carried."""
    _RUNGS.append((id, function))


def pack(id: str, function: Function, passes: Test) -> dict[str, Any]:
    """The `name` and `source` of the answer to `id`, and the exercises whose answers it `uses`."""
    from IPython.utils.capture import capture_output  # needs the `course` extra

    shell = sys.modules["IPython"].get_ipython()
    packer = _Packer(function, id, shell.user_ns, shell.history_manager.input_hist_parsed)
    # IPython's own names for recent outputs begin with an underscore.
    names = [name for name, value in shell.user_ns.items() if value is function and name[0] != "_"]
    if not names:
        raise ValueError(tr("The function has no name. Write it with `def`, and check that."))
    packer.add(names[0])
    source = "\n\n".join(packer.statements) + "\n"
    if len(source) > LONGEST:
        raise ValueError(
            tr("The function uses a large variable of the notebook. Use its parameters.")
        )
    packed = {"name": names[0], "source": source, "uses": packer.uses}
    # The source is pieced together from cells, which may have run in any order.
    with capture_output():
        still_passes = passes(unpack(id, packed, dict(_RUNGS).__getitem__))
    if not still_passes:
        raise ValueError(
            tr(
                "The function depends on something that was changed after it was defined. "
                "Make that value inside the function, and check it again."
            )
        )
    return packed


def unpack(id: str, packed: Mapping[str, Any], answer_to: Callable[[str], Function]) -> Function:
    """Define a packed function again, in a namespace of its own."""
    namespace: dict[str, Any] = {name: answer_to(rung) for name, rung in packed["uses"].items()}
    namespace["__name__"] = "__main__"
    source, filename = packed["source"], f"<your answer to {id}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    exec(compile(source, filename, "exec"), namespace)
    return namespace[packed["name"]]


class _Packer:
    """Collects the statements that define a name, each after those that it needs."""

    def __init__(self, function: Function, id: str, names: dict[str, Any], cells: list[str]):
        self.names, self.cells = names, cells
        self.rungs = [
            (rung, other) for rung, other in _RUNGS if rung != id and other is not function
        ]
        self.statements: list[str] = []
        self.uses: dict[str, str] = {}
        self.seen: set[str] = set()

    def add(self, name: str) -> None:
        if name in self.seen or name not in self.names:  # the latter is a builtin
            return
        self.seen.add(name)
        value = self.names[name]
        if rungs := [rung for rung, function in self.rungs if function is value]:
            self.uses[name] = rungs[-1]
            return
        statement = _literal(name, value) or self._definition(name, value) or self._as_run(name)
        for needed in _global_names(statement):
            self.add(needed)
        if statement not in self.statements:  # `a, b = ...` defines two
            self.statements.append(statement)

    def _definition(self, name: str, value: Any) -> str | None:
        """The `def` of a function that the notebook defines under this very name."""
        is_own = inspect.isfunction(value) and value.__globals__ is self.names
        if not is_own or value.__qualname__ != name:
            return None
        try:
            return textwrap.dedent(inspect.getsource(value)).strip()
        except OSError:
            return None

    def _as_run(self, name: str) -> str:
        """The last statement run in this kernel that gave the name a value."""
        for cell in reversed(self.cells):
            if name not in cell and "*" not in cell:
                continue
            try:
                statements = ast.parse(cell).body
            except (SyntaxError, ValueError):
                continue
            for statement in reversed(statements):
                if line := _import_of(name, statement):
                    return line
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                if is_import or name not in names_bound(statement):
                    continue
                text = ast.unparse(statement)
                if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    return text
                is_plain = isinstance(statement, ast.Assign | ast.AnnAssign)
                if is_plain and name not in _global_names(text):
                    return text
                raise _cannot_carry(name)
        raise _cannot_carry(name)


def _cannot_carry(name: str) -> ValueError:
    return ValueError(
        tr(
            "The function uses the notebook's variable `{name}`, which cannot be carried along. "
            "Make that value inside the function, and check it again.",
            name=name,
        )
    )


def _literal(name: str, value: Any) -> str | None:
    """An assignment of a value that can simply be written down."""
    if type(value) not in (bool, int, float, str, tuple, list, dict, set, type(None)):
        return None
    try:
        ast.literal_eval(text := repr(value))
    except (ValueError, SyntaxError, RecursionError):
        return None
    return f"{name} = {text}"


def _import_of(name: str, statement: ast.stmt) -> str | None:
    """The part of an import statement that gives this name."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        module = getattr(statement, "module", None)
        for alias in statement.names:
            if alias.name == "*" and hasattr(sys.modules.get(module or ""), name):
                return f"from {module} import {name}"
            if _imported_as(alias) == name and (module or alias.name) in sys.modules:  # no typo
                line = f"import {ast.unparse(alias)}"
                return f"from {module} {line}" if module else line
    return None


def _imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def names_bound(node: ast.AST) -> Iterator[str]:
    """The names to which this code gives a value, outside its functions and comprehensions."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield _imported_as(node)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from names_bound(child)


def _global_names(source: str) -> list[str]:
    tables, names = [symtable.symtable(source, "<cell>", "exec")], set()
    while tables:
        table = tables.pop()
        tables += table.get_children()
        used = [s for s in table.get_symbols() if s.is_referenced() or s.is_declared_global()]
        names |= {s.get_name() for s in used if s.is_global()}  # `n += 1` counts as no reference
    return sorted(names)
