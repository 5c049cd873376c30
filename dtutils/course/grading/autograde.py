"""Run nbgrader on one submission: python -P autograde.py FOLDER LANGUAGE

This is a program of its own, so that `supervising` can end it. The folder is an nbgrader course
with one student. Importing `dtutils` would only add seconds to every submission.
"""

# ruff: noqa: E402

import json
import sys
from pathlib import Path
from typing import Any

# jsonschema does without this module, which spends a second on grammars that nbgrader never uses.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode, v4
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution
from traitlets.config import Config

CHECK = '__import__("importlib").import_module("dtutils.course.grading.isolation").run_check{!r}'


class ThisPython(AsyncKernelManager):
    """A kernel in this very Python, even if the teacher has registered another as 'python3'."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)


class Supervised(Execute):
    """Notes the number of each cell as it starts, and fails the cells that had to be stopped."""

    folder: Path
    language: str

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_manager_class=ThisPython, timeout=None, **settings)
        self.stopped = json.loads((self.folder / "stopped.json").read_text(encoding="utf-8"))

    def preprocess(self, *arguments: Any, **settings: Any) -> Any:
        done = super().preprocess(*arguments, **settings)
        (self.folder / "running.txt").write_bytes(b"")  # no cell is to blame for what follows
        return done

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if reason := self.stopped.get(str(index)):
            cell.outputs = [v4.new_output("error", ename="Stopped", evalue=reason, traceback=[])]
            return cell, resources
        with (self.folder / "running.txt").open("a", encoding="utf-8") as file:
            print(index, file=file)
        if not is_grade(cell) or is_solution(cell):
            return super().preprocess_cell(cell, resources, index)
        source, here = cell.source, str(Path(resources["metadata"]["path"]).absolute())
        cell.source = CHECK.format((source, self.language, here))
        done = super().preprocess_cell(cell, resources, index)
        cell.source = source
        return done

    def on_cell_executed(self, **details: Any) -> None:
        super().on_cell_executed(**details)
        payload = details["execute_reply"]["content"].get("payload", [])
        if any(item.get("source") == "ask_exit" for item in payload):
            raise RuntimeError("The cell calls exit().")  # or the next cell would get the blame


def autograde(folder: Path, language: str) -> None:
    Supervised.folder, Supervised.language = folder, language
    config = Config()
    # nbgrader takes anything on stderr for a failure, even a warning beside a right answer.
    config.IgnorePattern.enabled, config.IgnorePattern.pattern = True, "(?s)."
    converter = Autograde(CourseDirectory(root=str(folder), assignment_id="*"), config=config)
    converter.force, converter.permissions = True, 644
    steps = converter.autograde_preprocessors
    converter.autograde_preprocessors = [Supervised if step is Execute else step for step in steps]
    converter.start()


if __name__ == "__main__":
    autograde(Path(sys.argv[1]), sys.argv[2])
