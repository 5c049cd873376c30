"""What the course says to a student: Markdown in a notebook, plain text elsewhere."""

import re
import sys
import textwrap
from typing import Any, Self

from dtutils.language import tr

# Mid tones for a border only. The text takes the theme's colour, light or dark.
BLUE, GREEN, ORANGE, GREY = "#2b8cce", "#009e73", "#d55e00", "#8c8c8c"


def fenced(text: str, language: str = "text") -> str:
    """A Markdown code block that nothing in `text` can break out of."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _running_cell() -> int | None:
    """The number of the cell being run, or None outside IPython."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return None if shell is None else shell.execution_count


class Card:
    """A heading, the course's own Markdown, and a block of text shown exactly as it is.

    Whatever a student wrote or returned belongs in `verbatim`.
    """

    def __init__(
        self,
        heading: str,
        prose: str = "",
        verbatim: str = "",
        *,
        language: str = "text",
        colour: str | None = BLUE,
    ) -> None:
        self.heading, self.prose, self.verbatim = heading, prose, verbatim
        self.language, self.colour = language, colour
        self.earlier: list[Card] = []  # kept in view above this one, inside the same border
        self._shown_in: int | None = None

    def show(self) -> Self:
        """Draw the card now if this is a notebook, wherever in its cell the call stands."""
        if _running_cell() is not None:
            self._ipython_display_()
            self._shown_in = _running_cell()
        return self

    def _ipython_display_(self) -> None:
        from IPython.display import display

        # As a cell's last expression, a card that `show` drew would otherwise appear twice.
        if self._shown_in is None or self._shown_in != _running_cell():
            display({"text/markdown": self._repr_markdown_(), "text/plain": str(self)}, raw=True)

    def _markdown(self) -> str:
        heading = self.heading and f"**{self.heading}**"
        block = self.verbatim and fenced(self.verbatim, self.language)
        return "\n\n".join(part for part in (heading, self.prose, block) if part)

    def _repr_markdown_(self) -> str:
        body = "\n\n".join(card._markdown() for card in [*self.earlier, self])
        if self.colour is None:
            return body
        style = f"border-left: 4px solid {self.colour}; padding: 0.3em 0 0.1em 1em"
        return f'<div style="{style}">\n\n{body}\n\n</div>'

    def __repr__(self) -> str:
        parts = [*map(repr, self.earlier), self.heading, self.prose, self.verbatim]
        return "\n\n".join(part for part in parts if part)


def tidy(markdown: Any) -> str:
    """A triple-quoted string without the indentation it has in the source."""
    first, _, rest = str(markdown).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def said(text: str) -> str:
    """One of an exercise's fixed texts, in the chosen language."""
    return tr(tidy(text))
