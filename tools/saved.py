"""What can be told about a saved notebook without running it."""

import ast
import re

from nbformat import NotebookNode

from tools.outputs import escape_markers, is_exempt, tags
from tools.refresh import METADATA, widget_placeholder

MOST_EXEMPT_CELLS = 3
TIMING_MAGIC = re.compile(r"^[^#\n]*%time(it)?\b", re.MULTILINE)
TIMING_WORDS = {"time", "timed", "timeit", "times", "timing", "timings", "seconds", "perf"}


def saved_problems(notebook: NotebookNode) -> list[str]:
    """Signs that a notebook was not saved by one clean refresh, or exempts more than it may."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    problems = []
    if [cell.execution_count for cell in cells] != list(range(1, len(cells) + 1)):
        problems.append("It was not saved from one run of every cell, top to bottom.")
    if notebook.metadata != METADATA:
        problems.append("Its metadata holds more or less than `make refresh` leaves.")
    if sum(map(is_exempt, cells)) > MOST_EXEMPT_CELLS:
        problems.append(f"It has more than {MOST_EXEMPT_CELLS} cells tagged 'widget' or 'timing'.")
    for cell in cells:
        found = cell_problems(cell, widget_placeholder(notebook))
        problems += [f"{problem} In:\n{cell.source}" for problem in found]
    return problems


def cell_problems(cell: NotebookNode, placeholder: str) -> list[str]:
    problems = [f"{marker} is not allowed." for marker in escape_markers(cell)]
    if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
        problems.append("An error or a warning is stored.")
    if "widget" in tags(cell):
        if "course.widget(" not in cell.source:
            problems.append("A 'widget' cell should call dt.course.widget.")
        if [out.get("data") for out in cell.outputs] != [{"text/plain": placeholder}]:
            problems.append("A 'widget' cell should store its placeholder and nothing else.")
    if "timing" in tags(cell) and not mentions_a_clock(cell.source):
        problems.append("A 'timing' cell should time something.")
    return problems


def mentions_a_clock(source: str) -> bool:
    """Whether the code itself, not a comment, uses a name like `perf_counter` or `fit_time`."""
    if TIMING_MAGIC.search(source):
        return True
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name):
            names.append(node.id)
        elif isinstance(node, ast.Attribute):
            names.append(node.attr)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            names.append(str(node.slice.value))
    return any(TIMING_WORDS & set(re.split(r"[^a-z]", name.lower())) for name in names)
