"""Read, update and check one source's catalogue."""

from collections.abc import Iterator
from io import BytesIO

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from tools.translate.faults import code_faults, text_faults
from tools.translate.sources import ROOT, Source

HEADER = 'msgid ""\nmsgstr ""\n"Language: zh\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
HEADER += '"Plural-Forms: nplurals=1; plural=0;\\n"\n\n'


def read(source: Source) -> Catalog:
    if not source.catalogue.exists():
        return Catalog("zh")
    with source.catalogue.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(source: Source, catalogue: Catalog) -> None:
    """Without Babel's header, whose dates would change at every run."""
    text = BytesIO()
    write_po(text, catalogue, width=0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    source.catalogue.parent.mkdir(parents=True, exist_ok=True)
    source.catalogue.write_bytes(HEADER.encode() + text.getvalue().rstrip() + b"\n")


def updated(source: Source) -> Catalog:
    """The catalogue for today's English. A changed message keeps its old text, marked fuzzy."""
    template = Catalog("zh")
    for entry in source.entries():
        places = [(entry.place, 0)] if entry.place else []
        template.add(entry.english, locations=places, context=entry.context)
    catalogue = read(source)
    catalogue.update(template)
    return catalogue


def first_form(text: str | tuple[str, ...] | list[str] | None) -> str:
    return text if isinstance(text, str) else text[0] if text else ""


def faults(source: Source) -> Iterator[str]:
    catalogue, entries = read(source), list(source.entries())
    name, mend = source.catalogue.relative_to(ROOT), f"python -m tools.translate {source.name}"

    def about(english: str, context: str | None, fault: str) -> str:
        return f"{name}, entry {context or ''} {english[:60]!r}: {fault}"

    for entry in dict.fromkeys(entry._replace(place="") for entry in entries):
        english = first_form(entry.english)
        message = catalogue.get(entry.english, entry.context)
        if message is None:
            found = [f"the English is new or changed. Run `{mend}`, then translate this entry"]
        elif not (chinese := first_form(message.string)):
            found = ["it is not translated"]
        elif message.fuzzy:
            found = ["the English has changed. Mend the translation and delete its `fuzzy` flag"]
        elif entry.is_code:
            found = list(code_faults(english, chinese))
        else:
            fullest = entry.english if isinstance(entry.english, str) else entry.english[1]
            found = list(text_faults(fullest, chinese, source.name == "glossary"))
        yield from (about(english, entry.context, fault) for fault in found)

    wanted = {(first_form(entry.english), entry.context) for entry in entries}
    for message in catalogue:
        if message.id and key(message) not in wanted:
            yield about(*key(message), f"its English is gone. Run `{mend}`")


def key(message: Message) -> tuple[str, str | None]:
    return first_form(message.id), message.context


def conflicts(package: list[Source]) -> Iterator[str]:
    """The package's catalogues are read as one, so they must agree."""
    seen: dict[tuple[str, str | None], tuple[str, str]] = {}
    for source in package:
        for message in read(source):
            chinese = first_form(message.string)
            if message.id and chinese:
                name, other = seen.setdefault(key(message), (source.name, chinese))
                if other != chinese:
                    yield (
                        f"{key(message)[0][:60]!r} is {other!r} in {name}, but {chinese!r} in "
                        f"{source.name}. Make them agree, or tell them apart with tr_as"
                    )
