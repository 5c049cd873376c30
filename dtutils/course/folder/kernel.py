"""An IPython extension for the student's kernels. It explains a beginner's slips."""

import ast
import re
import unicodedata
from pathlib import Path
from typing import Any

from dtutils.course.checking.cards import ORANGE, Card
from dtutils.course.folder.carrying import names_bound
from dtutils.course.folder.editions import cells_of
from dtutils.course.folder.location import current_folder, language_of, open_notebook
from dtutils.language import current_language, later, speaking, tr

BARE_LETTER = re.compile(r"^answer *= *([A-Ha-h]) *(?:#.*)?$", re.MULTILINE)
FULL_WIDTH = re.compile("invalid character '[“”‘’，。：；（）【】！＝]")


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((NameError,), _on_name_error)
    shell.events.register("post_run_cell", _after_cell)


def _on_name_error(shell: Any, kind: type, error: NameError, trace: Any, tb_offset: Any) -> None:
    name, cell = error.name or "", shell.history_manager.input_hist_raw[-1]
    if name in BARE_LETTER.findall(unicodedata.normalize("NFKC", cell)):
        advice = later(
            'Write `"{name}"`, with the quotes, and run the cell again. '
            "Without them, Python looks for a variable called `{name}`."
        )
        _advise(later("A letter needs quotes"), advice, name=name)
    elif _is_set_above(name, open_notebook(), shell.get_parent()["metadata"].get("cellId")):
        advice = later(
            "`{name}` has no value yet. A cell further up gives it one, but that cell has not "
            "run to its end since Python was started, even if its old results still show.\n\n"
            "Click this cell and choose **Run ▸ Run All Above Selected Cell**. "
            "Then run this cell again."
        )
        _advise(later("Run the cells above first"), advice, name=name)
    else:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _is_set_above(name: str, notebook: Path | None, running: str | None) -> bool:
    if notebook is None or not notebook.is_file():
        return False
    for cell in cells_of(notebook.read_bytes()) or []:
        if cell["id"] == running:
            break
        try:
            if cell["type"] == "code" and name in names_bound(ast.parse(cell["text"])):
                return True
        except SyntaxError:  # a magic, or an answer half written
            continue
    return False


def _after_cell(result: Any) -> None:
    error = result.error_before_exec
    if isinstance(error, SyntaxError) and FULL_WIDTH.match(error.msg):
        advice = later(
            "This line has a full-width or curly mark, which Python cannot read. Switch your "
            "keyboard to English, and type the quotes, commas, colons and brackets again."
        )
        _advise("", advice)


def _advise(heading: str, advice: str, **values: str) -> None:
    # The language of the menus that the advice names. The cell that sets one may not have run.
    with speaking(language_of(current_folder(), current_language())):
        Card(tr(heading), tr(advice, **values), colour=ORANGE).show()
