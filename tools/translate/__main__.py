"""Update catalogues from the English, write the Chinese files, and list what is left to mend."""

import argparse
import sys

from tools.translate import catalogues, editions
from tools.translate.sources import chinese_path, sources


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.translate", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default all: {', '.join(sources())}")
    names = parser.parse_args().names or sources()
    if unknown := set(names) - sources().keys():
        parser.error(f"there is no catalogue {min(unknown)!r}")
    faults: list[str] = []
    for source in (sources()[name] for name in names):
        catalogues.write(source, catalogues.updated(source))
        faults += catalogues.faults(source)
        if source.english is not None:
            path, text = chinese_path(source.english), editions.derived(source)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            faults += editions.faults(source)
    faults += catalogues.conflicts([s for s in sources().values() if s.english is None])
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
