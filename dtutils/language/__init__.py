"""The language of what people read. Each language has a folder of gettext catalogues here.

A message is a whole sentence with named placeholders, since word order differs between languages.
`tr` is gettext's `_`, a name that this package keeps for values that it ignores.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh")
_chosen = "en"


def set_language(language: str) -> None:
    """Choose the language of cards, figures, widgets and explanations.

    It changes no model, table, saved file or `to_dict()`, and errors stay in English. The
    default is English, whatever the system's language is.

    Parameters
    ----------
    language : {"en", "zh"}
        English, or Simplified Chinese.

    Examples
    --------
    >>> set_language("zh")
    >>> set_language("en")
    """
    global _chosen
    if language not in LANGUAGES:
        raise ValueError(f'language must be "en" or "zh"; got {language!r}.')
    _chosen = language


def current_language() -> str:
    return _chosen


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = current_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def tr(message: str, /, **values: Any) -> str:
    """The message in the chosen language, with any `values` put in as `str.format` does."""
    return tr_as("", message, **values)


def tr_as(context: str, message: str, /, **values: Any) -> str:
    """`tr` for a word whose translation depends on its `context`, such as a melon's "root"."""
    text = _catalogue(_chosen).get((context, message), message)
    return text.format(**values) if values else text


def tr_count(singular: str, plural: str, n: float, /, **values: Any) -> str:
    """`tr` for a message about `{n}` things. Chinese has one form for any number."""
    text = _catalogue(_chosen).get(("", singular), singular if n == 1 else plural)
    return text.format(n=n, **values)


def later(message: str) -> str:
    """Mark a constant for the catalogue. It goes through `tr` when it is shown."""
    return message


def sentences(*whole: str) -> str:
    """Whole sentences, one after another. No space follows a Chinese full stop."""
    text = ""
    for sentence in filter(None, whole):
        text += sentence if not text or text[-1] in "。！？" else f" {sentence}"
    return text


def listed(items: Iterable[object]) -> str:
    """Names or numbers, with the chosen language's comma between them."""
    return ("、" if _chosen == "zh" else ", ").join(map(str, items))


def columns_of(text: str) -> int:
    """The width of text in a fixed-width font, where a Chinese character counts as two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


@cache
def _catalogue(language: str) -> dict[tuple[str, str], str]:
    translations = {}
    for path in sorted((Path(__file__).parent / language).glob("*.po")):
        from babel.messages.pofile import read_po  # which English never needs

        with path.open("rb") as file:
            for message in read_po(file):
                english, text = (
                    form if isinstance(form, str) else form[0]
                    for form in (message.id, message.string or "")
                )
                if english and text and not message.fuzzy:
                    translations[message.context or "", english] = text
    return translations
