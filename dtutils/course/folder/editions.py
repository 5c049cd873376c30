"""Turn a file of the course into the student's copy of it, and tell whether a copy was edited."""

import hashlib
import json
import posixpath
import re
from collections.abc import Collection
from typing import Any

from dtutils.course.folder.location import START_PAGE, edition_of
from dtutils.language import later, speaking, tr

LINK = re.compile(r"(?P<text>\[[^\[\]]*\])\((?P<file>[\w./-]+\.\w+)(?P<anchor>#[^)\s]*)?\)")
TASK = re.compile(r"""course\.exercise\(\s*["']([^"']+)["']""")
HOW_TO_RESUME = later(
    "> [Start page]({page}) · Run each cell with **Shift+Enter**. **Coming back after a break?** "
    "Python has forgotten what you ran, even where the results still show. Click the cell where "
    "you stopped, and choose **Run ▸ Run All Above Selected Cell**."
)


def place_of(name: str) -> str:
    """Where a file of the course goes: the notebooks lie at the top of the student's folder."""
    return name.removeprefix("notebooks/")


def students_copy(name: str, content: bytes, course: Collection[str]) -> bytes:
    if name.endswith(".md"):
        return _relinked(content.decode(), name, course).encode()
    if not name.endswith(".ipynb"):
        return content
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            cell["source"] = _relinked(source, name, course).splitlines(keepends=True)
        elif cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)  # so that it does not look already run
            if re.search(r"^answer = ", source, re.MULTILINE):
                # Nothing builds on such a cell, so a slip in it need not stop Run All.
                cell["metadata"].setdefault("tags", []).append("raises-exception")
    with speaking(edition_of(place_of(name))):
        note = tr(HOW_TO_RESUME, page=_path_between(place_of(name), START_PAGE))
    cell = {"cell_type": "markdown", "id": "how-to-resume", "metadata": {}, "source": [note]}
    notebook["cells"].insert(0, cell)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _relinked(markdown: str, name: str, course: Collection[str]) -> str:
    """Links lead to the same files in the student's folder. Any other becomes its text."""

    def relink(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link["file"]))
        if target in course:
            path = _path_between(place_of(name), place_of(target))
            return f"{link['text']}({path}{link['anchor'] or ''})"
        # Without "../" it may be code, such as `models[k](table.values)`.
        return link["text"][1:-1] if link["file"].startswith("../") else link[0]

    return LINK.sub(relink, markdown)


def _path_between(page: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))


def cells_of(content: bytes) -> list[dict[str, Any]] | None:
    """A notebook's cells that hold any text, or None if this is not a readable notebook."""
    try:
        cells = [
            {
                "type": cell["cell_type"],
                "id": cell.get("id", ""),
                "text": "".join(cell["source"]).strip(),
                "is_answer": "exercise" in cell["metadata"].get("tags", []),
            }
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return [cell for cell in cells if cell["text"]]  # Shift+Enter at the end adds an empty one


def fingerprint(content: bytes) -> str:
    """The same for two files that say the same. Running or saving a notebook leaves it alone."""
    if (cells := cells_of(content)) is not None:
        content = json.dumps([[cell["type"], cell["text"]] for cell in cells]).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def is_filled_in_copy(content: bytes, original: bytes) -> bool:
    """Whether a notebook holds every cell of the original, apart from those for answers."""
    theirs, ours = cells_of(content), cells_of(original)
    if theirs is None or ours is None:
        return False
    return {cell["text"] for cell in ours if not cell["is_answer"]} <= {c["text"] for c in theirs}


def outline(content: bytes) -> dict[str, Any]:
    """A notebook's title, and the id of the cell that sets each of its exercises."""
    cells = cells_of(content) or []
    title = cells[0]["text"].partition("\n")[0].lstrip("# ") if cells else ""
    code = [cell for cell in cells if cell["type"] == "code"]
    return {
        "title": title,
        "exercises": {i: c["id"] for c in code for i in TASK.findall(c["text"])},
    }
