"""Pieces of a page, in Markdown with HTML around it."""

from html import escape

from dtutils.course.checking.cards import fenced


def blocks(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def tag(element: str, html: str | None = None, /, **attributes: object) -> str:
    """An element on one line; only its opening if it has no `html`. `class_` gives `class`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
    )
    opening = f"<{element}{written}>"
    # An empty line would end the HTML, and Markdown would read what follows.
    return (opening if html is None else f"{opening}{html}</{element}>").replace("\n", "&#10;")


def around(element: str, /, *markdown: str, **attributes: object) -> str:
    return blocks(tag(element, **attributes), *markdown, f"</{element}>")


def folded(summary: str, *markdown: str, kind: str = "fold") -> str:
    return around("details", tag("summary", escape(summary)), *markdown, class_=kind)


def directive(name: str, *lines: str) -> str:
    """One of Sphinx's directives: its name in braces, with any argument, then its lines."""
    return fenced("\n".join(lines), name)
