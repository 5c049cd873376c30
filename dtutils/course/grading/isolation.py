"""Run a check in the student's kernel, but among names of its own.

A check sees the student's answers. It cannot replace their helper `gini` by importing ours, and
their variable `sum` does not replace Python's.
"""

import ast
import builtins
import contextlib
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from dtutils.language import speaking

_names: dict[str, Any] = {"__name__": "__main__"}  # kept from one check to the next


def run_check(source: str, language: str, folder: str) -> Any:
    """In the teacher's language and the notebook's folder, whichever the student has chosen.

    Gives the value of the last line alone: nbgrader takes any value for the marks, even one that
    was shown before an error.
    """
    shell = InteractiveShell.instance()
    _names.update({name: it for name, it in shell.user_ns.items() if name not in vars(builtins)})
    code = shell.transform_cell(source)
    file, cell = shell.compile.cache(code), ast.parse(code)
    last: ast.expr = ast.parse("None", mode="eval").body
    if cell.body and isinstance(ending := cell.body[-1], ast.Expr):
        cell.body, last = cell.body[:-1], ending.value
    with speaking(language), contextlib.chdir(folder):
        exec(compile(cell, file, "exec"), _names)
        return eval(compile(ast.Expression(last), file, "eval"), _names)
