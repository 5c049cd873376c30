"""The course's notebooks and docs, in an installed wheel or in a checkout."""

import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from dtutils.language import tr

COURSE = Path(__file__).resolve().parents[1]


def source_folder() -> Path:
    """The folder that holds `notebooks` and `docs`."""
    in_wheel = COURSE / "material"
    return in_wheel if in_wheel.is_dir() else COURSE.parents[1]


@dataclass
class Material:
    """Files by their path from the source folder, such as "notebooks/01_entropy.ipynb"."""

    course: dict[str, bytes]
    work: dict[str, bytes] = field(default_factory=dict)  # done in a checkout's notebooks/


def read_material(source: Path) -> Material:
    """In a git checkout, what is committed is the course, and any change to it is work."""
    docs = _files(source, "docs")
    notebooks = _files(source, "notebooks")
    if not ((source / ".git").exists() and shutil.which("git")):
        return Material(notebooks | docs)
    committed = _listed(source, "ls-tree", "-r", "--name-only", "HEAD")
    changed = _listed(source, "diff", "--name-only", "--no-renames", "HEAD")
    added = _listed(source, "ls-files", "--others", "--exclude-standard")
    course = {
        name: _git(source, "show", f"HEAD:{name}") if name in changed else notebooks[name]
        for name in committed
        if name in changed or name in notebooks
    }
    work = {name: notebooks[name] for name in notebooks if name in changed or name in added}
    return Material(course | docs, work)


def _files(source: Path, part: str) -> dict[str, bytes]:
    names = (path.relative_to(source) for path in sorted((source / part).rglob("*")))
    return {
        name.as_posix(): (source / name).read_bytes()
        for name in names
        if (source / name).is_file() and not any(step.startswith(".") for step in name.parts)
    }


def _listed(source: Path, command: str, *options: str) -> list[str]:
    return _git(source, command, "-z", *options, "--", "notebooks").decode().split("\0")[:-1]


def _git(source: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=source, capture_output=True)
    if done.returncode != 0:
        complaint = done.stderr.decode(errors="replace").strip()
        raise OSError(
            tr(
                "git could not tell your work in {source} from the course: {complaint}",
                source=source,
                complaint=complaint,
            )
        )
    return done.stdout
