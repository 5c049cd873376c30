"""Keep one submission within its time and memory.

nbgrader can only interrupt a cell, which a bare `except` ignores, and it gives up on a notebook
whose kernel dies. Here such a cell is noted, and the notebook is run again without it.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from dtutils.language import current_language, sentences, tr

MAX_STOPPED = 5  # cells of one notebook
START_SECONDS = 300
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Limits:
    """Seconds for a cell, and gigabytes for a notebook. `cancelled` ends every run at once."""

    seconds: float = 60
    gigabytes: float = 2
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.gigabytes > 0):
            raise ValueError(tr("The limits on time and memory must be above 0."))


def supervise(folder: Path, limits: Limits) -> dict[int, str]:
    """Autograde the course in `folder`. Returns the cells that were stopped, and why."""
    stopped: dict[int, str] = {}
    while len(stopped) <= MAX_STOPPED:
        (folder / "stopped.json").write_text(json.dumps(stopped), encoding="utf-8")
        (folder / "running.txt").write_bytes(b"")
        reason = _run_once(folder, limits)
        if reason is None:
            return stopped
        cell = _running_cell(folder)
        if cell is None:
            log = (folder / "log.txt").read_text(encoding="utf-8", errors="replace").strip()
            errors = [line for line in log.splitlines() if "Error" in line][:1]
            raise ValueError(sentences(tr("nbgrader could not run the notebook."), reason, *errors))
        stopped[cell] = reason
    raise ValueError(
        tr("More than {n} cells had to be stopped. The last: {why}", n=MAX_STOPPED, why=reason)
    )


def _running_cell(folder: Path) -> int | None:
    started = (folder / "running.txt").read_text(encoding="utf-8").split()
    return int(started[-1]) if started else None


def _run_once(folder: Path, limits: Limits) -> str | None:
    """Why the run ended early, or None if it did not."""
    program = Path(__file__).with_name("autograde.py")
    command = [sys.executable, "-P", str(program), str(folder), current_language()]
    settings = {
        "PYTHONHASHSEED": "0",  # so that a set has the same order every time
        "PYTHONUTF8": "1",
        "JPY_SESSION_NAME": "",  # or a student's self-checks could reach the teacher's own progress
        "IPYTHONDIR": str(folder / "ipython"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(folder)),  # a killed kernel leaves files
    }
    with (folder / "log.txt").open("wb") as log:
        process = psutil.Popen(
            command, env=os.environ | settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    family = {process}
    cell, since = None, time.monotonic()
    try:
        while process.poll() is None:
            if limits.cancelled.wait(POLL_SECONDS):
                raise KeyboardInterrupt
            with contextlib.suppress(psutil.Error):  # any of them may have just ended
                family.update(process.children(recursive=True))
            if sum(map(_memory, family)) > limits.gigabytes * 2**30:
                return tr("It took more than {n:g} GB of memory.", n=limits.gigabytes)
            if (now_running := _running_cell(folder)) != cell:
                cell, since = now_running, time.monotonic()
            allowed = START_SECONDS if cell is None else limits.seconds
            if time.monotonic() - since > allowed:
                return tr("It ran for more than {n:g} seconds.", n=allowed)
        return tr("It made Python exit or crash.") if process.returncode else None
    finally:
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait()


def _memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
