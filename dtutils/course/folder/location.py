"""Where a student's folder is, and what is where inside it."""

import os
import sys
from pathlib import Path

from dtutils.language import LANGUAGES

OWN_FILES = ".dtutils"  # the subfolder that makes a folder a student's
START_PAGE = "START.md"
CHOSEN_LANGUAGE = f"{OWN_FILES}/language.txt"


def folder_around(path: Path) -> Path | None:
    """The student's folder that `path` is or lies in."""
    return next((place for place in (path, *path.parents) if (place / OWN_FILES).is_dir()), None)


def language_of(folder: Path | None, otherwise: str = "en") -> str:
    """The language in which the student last opened their folder."""
    if folder is None or not (folder / CHOSEN_LANGUAGE).is_file():
        return otherwise
    chosen = (folder / CHOSEN_LANGUAGE).read_bytes().decode(errors="replace").strip()
    return chosen if chosen in LANGUAGES else otherwise


def edition_of(place: str) -> str:
    """English notebooks lie at the top of the folder, and Chinese ones under `zh/`."""
    top = place.partition("/")[0]
    return top if top in LANGUAGES else "en"


def open_notebook() -> Path | None:
    """The notebook that a person has open on this kernel. A script or nbval has none."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return None
    # What Jupyter's server and VS Code tell the kernels that they start.
    name = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return Path(name) if name else None


def current_folder() -> Path | None:
    """The student's folder in which the open notebook lies."""
    notebook = open_notebook()
    return notebook and folder_around(notebook)
