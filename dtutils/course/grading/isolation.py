"""Run a check in the student's kernel, but among names of its own.

A check sees the student's answers. It cannot replace their helper `gini` by importing ours, and
their variable `sum` does not replace Python's.
"""

import builtins
import contextlib
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from dtutils.language import speaking

_names: dict[str, Any] = {"__name__": "__main__"}  # shared by a notebook's checks
_students_before: dict[str, Any] = {}


def run_check(source: str, language: str, folder: str) -> None:
    """In the teacher's language and the notebook's folder, whichever the student has chosen."""
    shell = InteractiveShell.instance()
    for name, value in list(shell.user_ns.items()):
        is_new = name not in _students_before or _students_before[name] is not value
        if is_new and name not in vars(builtins):
            _names[name] = _students_before[name] = value
    code = shell.transform_cell(source)
    with speaking(language), contextlib.chdir(folder):
        exec(compile(code, shell.compile.cache(code), "exec"), _names)
