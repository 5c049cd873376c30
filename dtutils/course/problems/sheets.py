"""Problems on paper: the sheets and their key, as pages that need no script and no network."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources
from pathlib import Path
from typing import Any

from dtutils.course.problems.exercise import Problem, written_table
from dtutils.course.problems.kinds import draw
from dtutils.course.problems.question import Part, shown
from dtutils.inspection.writing import Account, bullets
from dtutils.language import current_language, sentences, tr, tr_count


@dataclass(frozen=True)
class Version:
    label: str
    is_named: bool
    problems: list[Problem]


def versions(kinds: Sequence[str], seed: int, readers: Sequence[str] | int) -> list[Version]:
    """A version for each name, or so many. One more student changes nobody else's problems."""
    is_named = not isinstance(readers, int)
    made = []
    for reader in map(str, range(1, readers + 1)) if isinstance(readers, int) else readers:
        problems = [draw(kind, _seed(f"{seed}/{n}/{reader}")) for n, kind in enumerate(kinds)]
        label = reader if is_named else tr("Version {number}", number=reader)
        made.append(Version(label, is_named, problems))
    return made


def _seed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:5])


def sheets_page(made: Sequence[Version], title: str) -> str:
    """It holds no seed, since `dt.course.problem` would give away a seed's answers."""
    sections = []
    for version in made:
        blocks = [_tag("h1", title)]
        blocks.append(
            _tag("p", tr("Name: {name}", name=version.label))
            if version.is_named
            else _tag("p", tr("Your name:"), "blank")
        )
        blocks.append(_tag("p", tr("Show your working, and round answers to three decimals.")))
        for number, problem in enumerate(version.problems, 1):
            parts = problem.question.parts
            is_tree = isinstance(parts[0].value, dict)
            blanks = "".join(_tag("p", part.label, "blank") for part in parts)
            asked = _tag("p", tr("Draw the tree.")) if is_tree else blanks
            blocks.append(_question(problem, number, version, asked, "tall" * is_tree))
        sections.append(_section("version", blocks))
    return _page(title, "sheets", sections)


def key_page(made: Sequence[Version], title: str, seed: int) -> str:
    """All the answers in one table, to mark from, and then each version's working."""
    title = tr("Key: {title}", title=title)
    again = tr("The same command with --seed {seed} makes these sheets again.", seed=seed)
    sections = [_section("summary", [_tag("h1", title), _tag("p", again), _answers(made)])]
    for version in made:
        blocks = []
        for number, problem in enumerate(version.problems, 1):
            marking = "".join(map(_marking, problem.question.parts))
            blocks.append(_question(problem, number, version, _tag("p", problem.call)))
            blocks += [Account(problem.question.working()).to_html(), marking]
        sections.append(_section("version", blocks))
    return _page(title, "key", sections)


def _question(problem: Problem, number: int, version: Version, last: str, style: str = "") -> str:
    # Every problem bears its version, so that a loose page can be put back.
    heading = f"<h2>{number}. {escape(problem.title)} {_tag('small', version.label)}</h2>"
    task = [problem.story().setting, *problem.question.task]
    prose = _tag("p", sentences(*(text for text in task if isinstance(text, str))))
    rest = Account([text for text in task if not isinstance(text, str)]).to_html()
    beside = f'<div class="beside">{written_table(problem.table).html}<div>{rest}{last}</div></div>'
    return f'<div class="question {style}">{heading}{prose}{beside}</div>'


def _answers(made: Sequence[Version]) -> str:
    groups = []
    for version in made:
        rows = [
            _tag("td", f"{number}. {problem.title}")
            + _tag("td", ";\N{EM SPACE}".join(_written(p.value) for p in problem.question.parts))
            for number, problem in enumerate(version.problems, 1)
        ]
        rows[0] = f'<th rowspan="{len(rows)}">{escape(version.label)}</th>{rows[0]}'
        groups.append(f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody>")
    return f"<table>{''.join(groups)}</table>"


def _marking(part: Part) -> str:
    """The answer, and the wrong ones that show which slip a student made."""
    answer = _written(part.value)
    if isinstance(part.value, float):
        answer += f" ± {shown(part.tolerance)}"
    slips = [f"{_written(wrong)} — {message}" for wrong, message in part.slips]
    line = _tag("b", tr("{question}: {answer}", question=part.label, answer=answer))
    return f'<div class="marking">{line}{bullets(slips).html if slips else ""}</div>'


def _written(value: Any) -> str:
    if isinstance(value, dict):
        ((column, branches),) = value.items()
        below = ", ".join(f"{branch} → {_written(node)}" for branch, node in branches.items())
        return f"{column} ({below})"
    return value if isinstance(value, str) else shown(value)


def _tag(name: str, text: str, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(text)}</{name}>"


def _section(style: str, blocks: Sequence[str]) -> str:
    return "\n".join([f'<section class="{style}">', *blocks, "</section>"])


def _page(title: str, style: str, sections: Sequence[str]) -> str:
    css = (resources.files(__package__) / "sheets.css").read_text(encoding="utf-8")
    language = {"zh": "zh-Hans"}.get(current_language(), "en")
    head = f'<meta charset="utf-8">{_tag("title", title)}<style>{css}</style>'
    opening = f'<!doctype html>\n<html lang="{language}"><head>{head}</head><body class="{style}">'
    return "\n".join([opening, *sections, "</body></html>\n"])


def write_pages(
    folder: Path, kinds: Sequence[str], seed: int, readers: Sequence[str] | int, title: str | None
) -> str:
    """Write both pages, and say where they are."""
    made, title = versions(kinds, seed, readers), title or tr("Decision trees: problems")
    pages = {"sheets.html": sheets_page(made, title), "key.html": key_page(made, title, seed)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, page in pages.items():
        (folder / name).write_text(page, encoding="utf-8")
    sheets, key = (folder.absolute() / name for name in pages)
    lines = [
        tr_count(
            "{n} sheet to print: {path}", "{n} sheets to print: {path}", len(made), path=sheets
        ),
        tr("The key, for you alone: {path}", path=key),
        tr("The same command with --seed {seed} makes these sheets again.", seed=seed),
    ]
    return "\n".join(lines)
