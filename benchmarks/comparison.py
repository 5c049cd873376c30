"""dtutils beside its peers, as Markdown tables."""

from collections.abc import Iterator

from benchmarks.contenders import CAUTIOUS, CONTESTS
from benchmarks.measure import measure
from benchmarks.tables import TABLES

TOO_SLOW = ("YDF", "aircraft")  # over half a minute for one tree


def compare(table_name: str, kinds: list[str]) -> Iterator[str]:
    table = TABLES[table_name]()
    yield f"\n### {table_name.capitalize()}, {len(table.X):,} × {table.X.shape[1]}\n"
    score = "Accuracy" if table.has_classes else "R²"
    yield f"| Model | Library | Fit, s | ÷ ours | Predict, ms | ÷ ours | Memory, MB | {score} |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|"
    for kind in kinds:
        libraries = [name for name in CONTESTS[kind] if (name, table_name) != TOO_SLOW]
        if (table_name, kind) == ("aircraft", "tree"):
            libraries.insert(1, CAUTIOUS)
        results = measure(kind, [(library, table) for library in libraries])
        ours = results[0]
        for library, (fit, predict, extra_bytes, held_out) in zip(libraries, results, strict=True):
            yield (
                f"| {kind} | {library} | {fit:.2f} | {fit / ours.fit_seconds:.1f} "
                f"| {1000 * predict:.0f} | {predict / ours.predict_seconds:.1f} "
                f"| {extra_bytes / 1e6:.0f} | {held_out:.3f} |"
            )
