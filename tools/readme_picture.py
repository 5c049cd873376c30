"""Copy the README's picture out of the lesson that draws it, where nbval keeps it true."""

import base64
from pathlib import Path

import nbformat

from tools.notebooks import FOLDER
from tools.refresh import figures

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "penguins.png"
LESSON, CELL_ID = FOLDER / "01_entropy.ipynb", "penguin-tree"


def lessons_picture() -> bytes:
    cells = {cell.id: cell for cell in nbformat.read(LESSON, as_version=4).cells}
    (figure,) = figures(cells[CELL_ID].outputs)
    return base64.b64decode(figure["image/png"])


if __name__ == "__main__":
    PICTURE.write_bytes(lessons_picture())
