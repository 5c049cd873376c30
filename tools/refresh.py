"""Run notebooks from top to bottom and store their outputs, changing only what really changed."""

import argparse
import copy
import hashlib
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from tools.kernel import CELL_TIMEOUT_SECONDS, kernel_manager, prepare_environment
from tools.notebooks import EVERY_EDITION
from tools.outputs import WIDGET_VIEW, is_exempt, run_problems, tidy, value_difference

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# A widget dies with its kernel; stored as a widget, it would open as an error message.
WIDGET_PLACEHOLDER = "Run the notebook to use the interactive widget here."
CHINESE_PLACEHOLDER = "运行笔记本，这里就会出现交互图。"
# Cell metadata that records how one person last ran or viewed the cell.
VOLATILE_METADATA = ("collapsed", "execution", "ExecuteTime", "scrolled", "trusted")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class RefreshError(Exception):
    """A notebook did not run cleanly, so it was left as it was."""


def refresh(path: Path) -> bool:
    """Re-execute one notebook in place, and return whether the file changed."""
    notebook = nbformat.read(path, as_version=4)
    run = execute(notebook, path.parent)
    for cell, ran in zip(notebook.cells, run.cells, strict=True):
        for key in VOLATILE_METADATA:
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            store_outputs(cell, ran, widget_placeholder(notebook))
    notebook.metadata = nbformat.from_dict(METADATA)

    content = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if content == path.read_bytes():
        return False
    # Written aside first, so that an interruption cannot cost a lesson.
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(content)
    draft.replace(path)
    return True


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run a copy of the notebook in a new kernel."""
    run = copy.deepcopy(notebook)
    for cell in run.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    prepare_environment()
    client = NotebookClient(
        run,
        km=kernel_manager(),
        timeout=CELL_TIMEOUT_SECONDS,
        extra_arguments=[f"--IPKernelApp.exec_files={Path(__file__).with_name('alt_text.py')}"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        # A cell's stderr arrives as an output; this is only the kernel's own log.
        client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise RefreshError(TERMINAL_COLOUR.sub("", str(error))) from error

    problems = [
        f"{cell.source}\n--> {problem}"
        for cell in run.cells
        if cell.cell_type == "code"
        for problem in run_problems(cell, cell.outputs)
    ]
    if problems:
        raise RefreshError("\n\n".join(problems))
    return run


def widget_placeholder(notebook: NotebookNode) -> str:
    is_chinese = any('dt.set_language("zh")' in cell.source for cell in notebook.cells)
    return CHINESE_PLACEHOLDER if is_chinese else WIDGET_PLACEHOLDER


def store_outputs(cell: NotebookNode, ran: NotebookNode, placeholder: str) -> None:
    """Give a cell its new outputs, but keep those that differ only by chance."""
    stored, outputs = tidy(cell.outputs), tidy(ran.outputs)
    if is_exempt(cell):
        # Its outputs always differ, so they are renewed only when its code changes.
        code_hash = hashlib.sha256(cell.source.encode("utf-8")).hexdigest()[:12]
        is_clean = not any(
            old.output_type == "error" or old.get("name") == "stderr" for old in stored
        )
        if stored and is_clean and cell.metadata.get("code_hash") == code_hash:
            outputs = stored
        cell.metadata["code_hash"] = code_hash
    else:
        cell.metadata.pop("code_hash", None)
        for old, new in zip(figures(stored), figures(outputs), strict=False):
            if not value_difference("image/png", old["image/png"], new["image/png"]):
                new["image/png"] = old["image/png"]

    for output in outputs:
        if WIDGET_VIEW in output.get("data", {}):
            output.data = {"text/plain": placeholder}
        if output.output_type == "execute_result":
            output.execution_count = ran.execution_count
    cell.outputs, cell.execution_count = outputs, ran.execution_count


def figures(outputs: list[NotebookNode]) -> list[NotebookNode]:
    return [output.data for output in outputs if "image/png" in output.get("data", {})]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.refresh", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all in notebooks/")
    paths = parser.parse_args(arguments).notebooks or EVERY_EDITION
    if missing := [str(path) for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")

    status = 0
    for path in paths:
        try:
            print(f"{path.name}: {'updated' if refresh(path) else 'unchanged'}", flush=True)
        except (RefreshError, nbformat.reader.NotJSONError) as error:
            print(f"{path.name}: failed, and was left as it was\n\n{error}\n", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
