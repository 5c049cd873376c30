import os
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from dtutils.course.folder import carrying, results


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "我的 course" / ".dtutils").mkdir(parents=True)
    return tmp_path / "我的 course"


@pytest.fixture
def new_kernel(folder, monkeypatch, tmp_path):
    """Start afresh, as on another day. Gives a function that runs cells and returns their text."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("IPYTHONDIR", os.fspath(tmp_path / "ipython"))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def run(*cells):
        with capture_output() as shown:
            for cell in cells:
                shell.run_cell(cell, store_history=True).raise_error()
        return "\n".join([*(output.data["text/plain"] for output in shown.outputs), shown.stdout])

    def start(notebook=folder / "01_entropy.ipynb"):
        monkeypatch.setenv("JPY_SESSION_NAME", os.fspath(notebook))
        for name in ("LATEST", "PASSED", "UNSAVED"):
            monkeypatch.setattr(results, name, {})
        monkeypatch.setattr(carrying, "_RUNGS", [])
        shell.reset()
        run("import numpy as np\nimport dtutils as dt")
        return run

    yield start
    shell.cleanup()
    InteractiveShell.clear_instance()
