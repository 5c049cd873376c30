"""The site's own few words. `tools.translate` finds them by the name `say`."""

from functools import cache

from babel.messages import Catalog

from dtutils.language import current_language
from tools.translate import catalogues
from tools.translate.sources import sources


def say(message: str, /, **values: object) -> str:
    found = _chinese().get(message) if current_language() == "zh" else None
    return str(found.string if found and found.string else message).format(**values)


@cache
def _chinese() -> Catalog:
    return catalogues.read(sources()["site"])
