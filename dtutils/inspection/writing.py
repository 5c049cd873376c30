"""Write one account in three ways: Markdown for a notebook, plain text, and HTML for a page."""

import math
import string
from collections.abc import Sequence
from html import escape
from typing import Any

from wcwidth import wcswidth

from dtutils.language import current_language
from dtutils.tables import category_text

MAX_QUOTED = 160  # characters
BLOCK_TAGS = ("<table", "<ul", "<pre")
STYLE = (
    "<style>.dt-account table{border-collapse:collapse;margin:.4em 0 .4em 1em;font:inherit}"
    ".dt-account tr{break-inside:avoid}.dt-account code{font:inherit}"
    ".dt-account td,.dt-account th{padding:.1em .6em;text-align:left;vertical-align:top}"
    ".dt-account th{border-bottom:1px solid}.dt-account p{margin:.5em 0}"
    ".dt-account p:has(+table){break-after:avoid}"
    ".dt-account .dt-sums td{padding:.1em .15em}"
    ".dt-account .dt-sums td:first-child{text-align:right;white-space:nowrap}</style>"
)


class Text:
    """The same words for each medium. `+` joins them; a plain `str` is the package's own text.

    Unless it is given, the HTML is the plain text, so a formula in it needs no MathJax.
    """

    def __init__(self, plain: str, markdown: str, html: str | None = None) -> None:
        self.plain, self.markdown = plain, markdown
        self.html = escape(plain) if html is None else html

    def __add__(self, other: "Text | str") -> "Text":
        return joined("", [self, other])

    def __radd__(self, other: str) -> "Text":
        return joined("", [other, self])


Paragraphs = list[Text | str]


def words(text: Text | str) -> Text:
    """The package's own words, which read the same in every medium."""
    return Text(text, text) if isinstance(text, str) else text


def sentence(template: str, **parts: Text | str) -> Text:
    """`template.format(**parts)` in every medium, so that a sentence is written in one piece.

    >>> sentence("It asks about {column}.", column=quoted("a<b")).html
    'It asks about <code>a&lt;b</code>.'
    """
    pieces: Paragraphs = []
    for literal, name, _, _ in string.Formatter().parse(template):
        pieces += [literal] if name is None else [literal, parts[name]]
    return joined("", pieces)


def quoted(value: Any) -> Text:
    """A user's name or value. Markdown, HTML and MathJax all leave it as it is."""
    text = " ".join(category_text(value).splitlines()) or '""'
    text = text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED] + "…"
    return _inert(text, "code")


def preformatted(text: str) -> Text:
    """Lines that keep their indents."""
    return _inert(text, "pre")


def _inert(text: str, tag: str) -> Text:
    escaped = "".join(f"&#{ord(c)};" if c in string.punctuation else c for c in text)
    return Text(text, f"<{tag}>{escaped}</{tag}>", f"<{tag}>{escape(text)}</{tag}>")


def joined(separator: Text | str, parts: Sequence[Text | str]) -> Text:
    between, texts = words(separator), [words(part) for part in parts]
    return Text(
        between.plain.join(text.plain for text in texts),
        between.markdown.join(text.markdown for text in texts),
        between.html.join(text.html for text in texts),
    )


def bold(text: Text | str) -> Text:
    return Text("", "<b>", "<b>") + text + Text("", "</b>", "</b>")


def bullets(items: Sequence[Text | str]) -> Text:
    lines = joined("\n", ["- " + item for item in items])
    html = "".join(f"<li>{words(item).html}</li>" for item in items)
    return Text(lines.plain, lines.markdown, f"<ul>{html}</ul>")


def table(header: Sequence[Text | str], rows: Sequence[Sequence[Text | str]]) -> Text:
    cells = [[words(cell) for cell in row] for row in (header, *rows)]
    widths = [max(_width(cell.plain) for cell in column) for column in zip(*cells, strict=True)]
    plain, markdown, html = [], [], ""
    for row in cells:
        pairs = zip(row, widths, strict=True)
        padded = [cell.plain + " " * (width - _width(cell.plain)) for cell, width in pairs]
        plain.append(("  " + "  ".join(padded)).rstrip())
        markdown.append("| " + " | ".join(cell.markdown for cell in row) + " |")
        html += html_row(row, "th" if row is cells[0] else "td")
    markdown.insert(1, "|:--" * len(header) + "|")
    return Text("\n".join(plain), "\n".join(markdown), f"<table>{html}</table>")


def html_row(cells: Sequence[Text], tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{cell.html}</{tag}>" for cell in cells) + "</tr>"


def _width(text: str) -> int:
    """Columns taken in a terminal, where a Chinese character takes two."""
    width = wcswidth(text)
    return len(text) if width < 0 else width  # a tab or another control character has no width


def rounded(number: float, decimals: int = 3) -> str:
    """So many decimals, or as many more as show two digits of a small number.

    >>> rounded(0.99750), rounded(1.0), rounded(0.00001234), rounded(1200.0, 0)
    ('0.998', '1', '0.000012', '1200')
    """
    if number != 0 and math.isfinite(number):
        decimals = max(decimals, 1 - math.floor(math.log10(abs(number))))
    text = f"{number + 0.0:.{decimals}f}"
    is_exact = math.isclose(float(text), number, rel_tol=1e-12)
    return text.rstrip("0").rstrip(".") if "." in text and is_exact else text


def significant(number: float, sign: str = "") -> str:
    """Four digits, or the whole part and one decimal of a large number.

    >>> significant(0.123456), significant(1e9 + 0.5), significant(2.0, "+")
    ('0.1235', '1000000000.5', '+2')
    """
    if 1000 <= abs(number) < 1e15:
        return f"{number:{sign}.1f}".removesuffix(".0")
    return f"{number + 0.0:{sign}.4g}"


def listing(parts: Sequence[Text | str]) -> Text:
    """Clauses, with the chosen language's comma between them."""
    return joined("，" if current_language() == "zh" else ", ", parts)


class Account:
    """Paragraphs that print as plain text and are typeset in a notebook."""

    def __init__(self, paragraphs: Sequence[Text | str]) -> None:
        self._paragraphs = [words(paragraph) for paragraph in paragraphs]

    def to_html(self) -> str:
        """The account as a piece of a web page, which needs no script and no network."""
        blocks = [paragraph.html for paragraph in self._paragraphs]
        blocks = [block if block.startswith(BLOCK_TAGS) else f"<p>{block}</p>" for block in blocks]
        return "\n".join(['<div class="dt-account">', STYLE, *blocks, "</div>"])

    def _repr_markdown_(self) -> str:
        return joined("\n\n", self._paragraphs).markdown

    def __repr__(self) -> str:
        return joined("\n\n", self._paragraphs).plain
