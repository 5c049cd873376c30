"""A pytest plugin that makes ``pytest --nbval`` strict, and goes on to use the kernel as a student.

nbval runs each cell and catches its errors. By itself it ignores figures, passes a cell that was
saved unexecuted and obeys markers that switch it off, so the outputs are judged here instead.
"""

from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path

import pytest
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell, IPyNbFile

from tools.kernel import CELL_TIMEOUT_SECONDS, prepare_environment
from tools.outputs import differences, is_exempt, run_problems

SOLVED = pytest.StashKey[NotebookNode]()
LATEST_OUTPUTS = pytest.StashKey[dict[int, list[NotebookNode]]]()
FILES_BEFORE = pytest.StashKey[set[Path]]()
DATA = Path(__file__).resolve().parents[1] / "dtutils" / "datasets" / "data"


class SolvedCell(IPyNbCell):
    """An exercise with its solution filled in, or a cell that depends on one."""


class RepeatedCell(IPyNbCell):
    """A cell run again after the whole notebook."""


def pytest_configure(config: pytest.Config) -> None:
    if config.option.nbval_lax:
        raise pytest.UsageError("Notebooks are only validated strictly here: use --nbval.")
    if config.option.nbval:
        config.option.nbval_current_env = True
        config.option.nbval_cell_timeout = min(
            config.option.nbval_cell_timeout, CELL_TIMEOUT_SECONDS
        )
        prepare_environment()


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        collector.stash[LATEST_OUTPUTS] = {}
        collector.stash[FILES_BEFORE] = files_near(collector)
        report.result.extend(further_runs(collector))
    return report


def further_runs(file: IPyNbFile) -> Iterator[IPyNbCell]:
    from tools import solving  # imports the course, which a run without notebooks does not need

    file.stash[SOLVED] = solving.solved(file.nb)
    cells = solving.code_cells(file.stash[SOLVED])
    runs = [(SolvedCell, "solved", n) for n in solving.depend_on_answers(cells)]
    # From the bottom up: from the top, each name would get its first meaning back in good time.
    runs += [(RepeatedCell, "again", n) for n in reversed(range(len(cells)))]
    for kind, word, n in runs:
        name = f"Cell {n} {word}"
        yield kind.from_parent(
            file, name=name, cell_num=n, cell=cells[n], options=defaultdict(bool)
        )


def files_near(file: IPyNbFile) -> set[Path]:
    return {path for path in [*file.path.parent.iterdir(), *DATA.iterdir()] if path.is_file()}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    if not isinstance(item, IPyNbCell):
        return (yield)

    item.options.update(skip=False, check=False, check_exception=False)
    # nbval keeps no history, and without one a final ";" does not silence a cell as in JupyterLab.
    kernel = item.parent.kernel
    kernel.execute_cell_input = partial(kernel.kc.execute, store_history=True, stop_on_error=False)
    yield

    latest = item.parent.stash[LATEST_OUTPUTS]
    earlier = latest.get(item.cell_num, item.cell.outputs)
    latest[item.cell_num] = item.test_outputs
    judge = first_run_problems if type(item) is IPyNbCell else later_run_problems
    if problems := run_problems(item.cell, item.test_outputs) or judge(item, earlier):
        item.raise_cell_error("\n".join(problems))


def first_run_problems(item: IPyNbCell, stored: list[NotebookNode]) -> list[str]:
    mend = f"python -m tools.refresh {item.path}"
    if item.cell.execution_count is None and item.cell.source.strip():
        return [f"The cell was saved unexecuted. Run: {mend}"]
    if not is_exempt(item.cell) and (changes := differences(stored, item.test_outputs)):
        return ["The outputs differ.", *changes, f"If that is meant, run: {mend}"]
    return []


def later_run_problems(item: IPyNbCell, earlier: list[NotebookNode]) -> list[str]:
    from tools.solving import unsolved_signs

    file = item.parent
    problems = unsolved_signs(file.stash[SOLVED], item.cell, item.test_outputs)
    if isinstance(item, SolvedCell):
        return problems
    if not is_exempt(item.cell) and (changes := differences(earlier, item.test_outputs)):
        cause = "Is a name reused, or changed in place, or a generator shared between cells?"
        problems += [f"Run again after the whole notebook, the cell differs. {cause}", *changes]
    if item.cell_num == 0 and (left := files_near(file) - file.stash[FILES_BEFORE]):
        problems.append(f"A notebook left files behind: {sorted(map(str, left))}")
    return problems
