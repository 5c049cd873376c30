"""Where the notebooks are."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
EVERY_EDITION = sorted(
    (path for path in FOLDER.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts),
    key=lambda path: path.name,
)
NOTEBOOKS = [path for path in EVERY_EDITION if FOLDER / "zh" not in path.parents]
LESSONS = [path for path in NOTEBOOKS if path.name[:2].isdigit()]
