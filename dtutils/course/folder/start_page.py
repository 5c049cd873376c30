"""The page that a student sees first. Every check writes it again, so it needs no kernel."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dtutils.course.folder.location import OWN_FILES, START_PAGE, edition_of, language_of
from dtutils.course.folder.records import NewerFormat, unused_name, write_whole
from dtutils.course.folder.state import deliveries, saved_progress
from dtutils.language import current_language, later, sentences, speaking, tr

RESUME = later(
    "Python forgets everything when JupyterLab stops. To go on, click the cell where you stopped, "
    "and choose **Run ▸ Run All Above Selected Cell**."
)
OTHER_EDITION = later(
    "That was in the other language's edition. What you typed stays in that notebook, and your "
    "progress and your functions count in both."
)
REFRESH = later("*To see the checks made since you opened this page, close it and open it again.*")
FOOTER = later("[How to study with this course]({guide}) explains upgrades and handing in.")
# Each is for a reader of the other language, so neither is translated.
SWITCH = {
    "en": "中文版：关闭 JupyterLab，再运行 `dtutils lab --language zh`。",
    "zh": "In English: shut JupyterLab down, and run `dtutils lab --language en`.",
}
GUIDE = {"en": "docs/studying.md", "zh": "docs/zh/studying.md"}
SEAL = b"\n<!-- Written by dtutils: "


def write_start_page(folder: Path, news: Sequence[str] = ()) -> None:
    told = list(news)
    # The lock on the deliveries also guards the page.
    with speaking(language_of(folder)), deliveries(folder, told.append) as known:
        try:
            with saved_progress(folder, told.append) as progress:
                results = progress["results"]
        except NewerFormat:
            results = {}
            told.append(
                tr(
                    "`{file}` was written by a newer version of dtutils. "
                    "Upgrade dtutils to see your progress and to add to it.",
                    file=OWN_FILES + "/progress.json",
                )
            )
        text = _Page(folder, known, results).text(told).encode()
        path = folder / START_PAGE
        if path.exists() and (old := path.read_bytes()) != _sealed(old.rpartition(SEAL)[0]):
            path.rename(unused_name(path, "_yours_{}"))  # the student has written in it
        write_whole(path, _sealed(text))


def _sealed(text: bytes) -> bytes:
    return text + SEAL + hashlib.sha256(text).hexdigest()[:16].encode() + b" -->\n"


class _Page:
    def __init__(self, folder: Path, known: dict[str, Any], results: dict[str, Any]) -> None:
        self.folder, self.delivered, self.results = folder, known["delivered"], results
        self.language = current_language()
        self.notebooks = dict(sorted(known["notebooks"].items()))
        self.cells = {
            i: c for book in self.notebooks.values() for i, c in book["exercises"].items()
        }

    def text(self, news: Sequence[str]) -> str:
        parts = ["# " + tr("Decision trees: your course"), self._where_to_go()]
        if news:
            parts += ["## " + tr("What has changed"), "\n".join(f"- {line}" for line in news)]
        head = tr("| Notebook | Exercises passed | Next exercise |") + "\n|:--|:--|:--|\n"
        parts += ["## " + tr("Your progress"), tr(REFRESH)]
        parts.append(head + "\n".join(map(self._row, self.notebooks)))
        if others := [id for id in self.results if id not in self.cells]:
            passed = sum(map(self._has_passed, others))
            parts.append(
                tr(
                    "Other exercises and practice problems: {passed} of {total} passed.",
                    passed=passed,
                    total=len(others),
                )
            )
        return (
            "\n\n".join([*parts, tr(FOOTER, guide=GUIDE[self.language]), SWITCH[self.language]])
            + "\n"
        )

    def _where_to_go(self) -> str:
        if not self.results:
            first = [_link(book["title"], place) for place, book in self.notebooks.items()][:1]
            return "".join(tr("**Begin with {link}.**", link=link) for link in first)
        id, result = list(self.results.items())[-1]
        when, place = result["time"][:16].replace("T", " "), result["notebook"]
        stopped = tr("**You stopped at exercise {id}** ({when}).", id=_plain(id), when=when)
        if (self.folder / place).is_file():
            link = _link(place, place, self.cells.get(id))
            stopped = tr(
                "**You stopped in {link}, at exercise {id}** ({when}).",
                link=link,
                id=_plain(id),
                when=when,
            )
            if id in self.cells and edition_of(place) != self.language:
                stopped = sentences(stopped, tr(OTHER_EDITION))
        return f"{stopped}\n\n{tr(RESUME)}"

    def _row(self, place: str) -> str:
        book = self.notebooks[place]
        name = _link(book["title"] or place, place)
        newest = self.delivered.get(place, {}).get("newest", place)
        if newest != place and (self.folder / newest).exists():
            name = tr("{lesson} ([new version]({file}))", lesson=name, file=quote(newest))
        ids = list(book["exercises"])
        if not ids:
            return f"| {name} | | |"
        left = [id for id in ids if not self._has_passed(id)]
        following = tr("✓ finished")
        if not any(id in self.results for id in ids):
            following = tr("not started")
        elif left:
            following = _link(left[0], self._worked_in(ids) or place, self.cells[left[0]])
        score = tr("{passed} of {total}", passed=len(ids) - len(left), total=len(ids))
        return f"| {name} | {score} | {following} |"

    def _worked_in(self, ids: list[str]) -> str | None:
        """The file of this edition in which one of these exercises was last checked."""
        places = [result["notebook"] for id, result in self.results.items() if id in ids]
        places = [place for place in places if edition_of(place) == self.language]
        return places[-1] if places and (self.folder / places[-1]).is_file() else None

    def _has_passed(self, id: str) -> bool:
        return self.results.get(id, {}).get("status") == "passed"


def _link(text: str, place: str, cell: str | None = None) -> str:
    return f"[{_plain(text)}]({quote(place)}{f'#cell-id={cell}' if cell else ''})"


def _plain(text: str) -> str:
    """Text that Markdown shows as it is, whatever a file or an exercise is called."""
    return re.sub(r"[\\`*\[\]<>|$&~]|\b_|_\b", lambda mark: f"&#{ord(mark[0])};", text)
