"""Where a student's folder is, and what is where inside it."""

import os
import sys
from pathlib import Path

OWN_FILES = ".dtutils"  # the subfolder that makes a folder a student's
START_PAGE = "START.md"
FOLDER_VARIABLE = "DTUTILS_FOLDER"  # set for the kernels that `dtutils lab` starts


def folder_around(path: Path) -> Path | None:
    """The student's folder that `path` is or lies in."""
    return next((place for place in (path, *path.parents) if (place / OWN_FILES).is_dir()), None)


def open_notebook() -> Path | None:
    """The notebook for which a Jupyter server started this kernel."""
    name = os.environ.get("JPY_SESSION_NAME")
    return Path(name).absolute() if name else None


def current_folder() -> Path | None:
    """The folder in which a student is working. A script has none, and nor has nbval's kernel."""
    if "IPython" not in sys.modules or sys.modules["IPython"].get_ipython() is None:
        return None
    if name := os.environ.get(FOLDER_VARIABLE):
        return Path(name)
    notebook = open_notebook()
    return notebook and folder_around(notebook)
