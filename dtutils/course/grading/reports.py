"""The table of marks, and a page of feedback for each student."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from nbconvert.filters.markdown_mistune import MarkdownWithMath
from nbformat import NotebookNode
from openpyxl.utils import get_column_letter

from dtutils.course.folder.hand_in import _Renderer
from dtutils.course.grading.assignment import Marked
from dtutils.course.grading.source import Question, grade_id, is_answer, is_check
from dtutils.course.grading.submissions import ADDED
from dtutils.files.spreadsheet import Formula, spreadsheet
from dtutils.language import current_language, sentences, tr, tr_as

MAX_SHOWN = 5000  # characters of one cell or error
PAGE = """<!DOCTYPE html>
<html lang="{language}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
  :root {{ color-scheme: light dark }}
  body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }}
  h2 {{ font-size: 1.15em; margin: 0 }}
  section {{ border-left: 4px solid #8c8c8c; padding: 0.2em 0 0.2em 1em; margin: 2em 0 }}
  .right {{ border-color: #009e73 }} .wrong {{ border-color: #d55e00 }}
  img {{ max-width: 100% }}
  pre {{ background: #8882; padding: 0.6em; white-space: pre-wrap; overflow-wrap: anywhere }}
</style></head>
<body><h1>{title}</h1>
{body}
</body></html>
"""


def write_marks(path: Path, questions: list[Question], results: list[Marked]) -> None:
    automatic = [question for question in questions if not question.written]
    written = [question for question in questions if question.written]
    header = [
        tr_as("a student's", "Name"),
        *(tr("{title} ({full:g})", title=q.title, full=q.points) for q in automatic),
    ]
    if written:
        header.append(tr("Checks ({full:g})", full=sum(q.points for q in automatic)))
        header += [tr("{title} ({full:g}), by hand", title=q.title, full=q.points) for q in written]
    header += [tr("Total ({full:g})", full=sum(q.points for q in questions)), tr("Notes")]
    rows: list[Sequence[object]] = [header]
    for line, marked in enumerate(results, 2):
        row: list[object] = [marked.name, *(marked.scores[q.id] for q in automatic), marked.total]
        if written:
            row += [marked.scores[q.id] for q in written]
            row.append(_sum_once_filled(line, len(row) - len(written), len(row)))
        rows.append([*row, sentences(*marked.notes) or None])
    path.write_bytes(spreadsheet(tr("Marks"), rows))


def _sum_once_filled(line: int, first: int, last: int) -> Formula:
    """Blank until the teacher has marked each written answer, so that none counts as 0 unread."""
    cells = f"{get_column_letter(first)}{line}:{get_column_letter(last)}{line}"
    return Formula(f'=IF(COUNT({cells})={last - first + 1},SUM({cells}),"")')


def feedback_page(assignment: str, questions: list[Question], marked: Marked) -> str:
    """nbgrader's own page would print the hidden tests, and with them the solutions."""
    full = sum(question.points for question in questions if not question.written)
    total = tr("Marks from the checks: {score:g} of {full:g}.", score=marked.total, full=full)
    parts = [f"<p><b>{total}</b></p>"]
    parts += [f"<p>{escape(note)}</p>" for note in marked.notes]
    by_id = {question.id: question for question in questions}
    cells = marked.notebook.cells if marked.notebook else []
    places = [place for place, cell in enumerate(cells) if grade_id(cell) in by_id]
    start = 0
    for place in places:
        question = by_id[str(grade_id(cells[place]))]
        end = len(cells) if place == places[-1] else place + 1
        parts.append(_section(question, marked.scores[question.id], cells[start:end]))
        start = end
    title = tr("{assignment}: {name}", assignment=assignment, name=marked.name)
    language = {"zh": "zh-Hans"}.get(current_language(), "en")
    return PAGE.format(language=language, title=escape(title), body="\n".join(parts))


def _section(question: Question, score: float | None, cells: list[NotebookNode]) -> str:
    """`cells` are all those since the question before, and after the last one the rest."""
    parts = []
    for cell in cells:
        if is_check(cell):
            parts.append(_verdict(cell))
        elif (
            is_answer(cell) or _errors(cell) or (cell.id.startswith(ADDED) and cell.source.strip())
        ):
            parts += [_block(cell.source), *_pictures(cell)]
            for error in _errors(cell):
                parts += ["<p>", tr("This cell ended with an error."), "</p>", _block(error)]
    title, full = question.title, question.points
    if score is None:
        kind = ""
        heading = tr("{title}: your teacher marks this, out of {full:g}", title=title, full=full)
    else:
        kind = "right" if score == full else "wrong"
        heading = tr("{title}: {score:g} of {full:g}", title=title, score=score, full=full)
    return f'<section class="{kind}"><h2>{escape(heading)}</h2>\n{"".join(parts)}</section>'


def _verdict(check: NotebookNode) -> str:
    """The cards that `mark` showed, and any other error, without its traceback."""
    parts = []
    for output in check.outputs:
        if card := output.get("data", {}).get("text/markdown"):
            inside = re.sub(r"\A<div .*>\n|\n</div>\Z", "", card)
            parts.append(MarkdownWithMath(renderer=_Renderer(escape=True)).render(inside))
    for error in _errors(check):
        parts += ["<p>", tr("The check ended with this error."), "</p>", _block(error)]
    return "".join(parts)


def _pictures(cell: NotebookNode) -> list[str]:
    return [
        f'<img alt="{escape(name)}" src="data:{escape(kind)};base64,{escape(data)}">'
        for name, versions in cell.get("attachments", {}).items()
        for kind, data in versions.items()
    ]


def _errors(cell: NotebookNode) -> list[str]:
    return [
        f"{output.ename}: {output.evalue}".removesuffix(": ").removeprefix("Stopped: ")
        for output in cell.get("outputs", [])
        if output.output_type == "error" and output.ename != "NoMarks"
    ]


def _block(text: str) -> str:
    return f"<pre>{escape(text[:MAX_SHOWN])}{'…' * (len(text) > MAX_SHOWN)}</pre>"
