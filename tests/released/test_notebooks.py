"""A student's copy of the released notebooks still runs. Its wording and look may change.

`c9b06f3/notebooks.json` holds their code cells, as released.
"""

import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tools.kernel import CELL_TIMEOUT_SECONDS, kernel_manager, prepare_environment

NOTEBOOKS = json.loads((Path(__file__).parent / "c9b06f3/notebooks.json").read_text("utf-8"))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_cell_runs(name, tmp_path):
    prepare_environment()
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, NOTEBOOKS[name])))
    client = NotebookClient(notebook, km=kernel_manager(), timeout=CELL_TIMEOUT_SECONDS)
    client.execute(cwd=tmp_path, cleanup_kc=True)
    assert [cell.execution_count for cell in notebook.cells] == [*range(1, len(notebook.cells) + 1)]
