"""JupyterLab, set up for a student's folder."""

import json
import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ipykernel.kernelspec import get_kernel_dict
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp

from dtutils.course.folder.location import OWN_FILES, START_PAGE, language_of
from dtutils.course.folder.records import write_whole
from dtutils.language import later, speaking, tr

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_NOTE = later(
    "*A widget lives only while Python runs. To bring this one back, click this cell, choose "
    "**Run ▸ Run All Above Selected Cell**, and then run this cell.*"
)
# Defaults only: what the student chooses in JupyterLab's settings comes first.
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"defaultViewers": {"markdown": "Markdown Preview"}},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
}
# English is named too, since JupyterLab's own default follows the system's locale.
LOCALES = {"en": "en", "zh": "zh_CN"}


def open_in_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    """Serve the folder until the student shuts JupyterLab down."""
    own = folder / OWN_FILES / "jupyter"
    language = language_of(folder)
    settings = SETTINGS | {
        "@jupyterlab/translation-extension:plugin": {"locale": LOCALES[language]}
    }
    kernel = get_kernel_dict(extra_arguments=["--ext", f"{__package__}.kernel"])
    write_whole(own / "kernels/python3/kernel.json", json.dumps(kernel).encode())
    write_whole(own / "labconfig/default_setting_overrides.json", json.dumps(settings).encode())
    _search_first("JUPYTER_PATH", own)
    _search_first("JUPYTER_CONFIG_PATH", own)
    _search_first("PATH", sysconfig.get_path("scripts"))  # for `!dtutils hand-in` in a cell
    # Each folder remembers its own open tabs.
    os.environ["JUPYTERLAB_WORKSPACES_DIR"] = str(own / "workspaces")
    defaults = {
        "ServerApp": {"root_dir": str(folder), "contents_manager_class": f"{__name__}.Contents"},
        "LabApp": {"default_url": f"/lab/tree/{START_PAGE}"},
    }
    write_whole(own / "jupyter_server_config.json", json.dumps(defaults).encode())
    with speaking(language):
        LabApp.launch_instance([str(folder), *options])


def _search_first(variable: str, place: Path | str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [str(place), os.environ.get(variable)]))


class Contents(AsyncLargeFileManager):
    """Saves and opens notebooks with a note for each widget, which its kernel will not outlive."""

    async def get(self, *arguments: Any, **options: Any) -> Any:
        return _without_widgets(await super().get(*arguments, **options))

    async def save(self, model: Any, path: str = "") -> Any:
        return await super().save(_without_widgets(model), path)


def _without_widgets(model: dict[str, Any]) -> dict[str, Any]:
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        for cell in model["content"].get("cells", []):
            for output in cell.get("outputs", []):
                if WIDGET_VIEW in output.get("data", {}):
                    output["data"] = {"text/markdown": tr(WIDGET_NOTE)}
    return model
