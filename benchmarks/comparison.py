"""dtutils beside its peers, as Markdown tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

from benchmarks.measure import Result, measure, new_process, peak_memory
from benchmarks.plan import Plan
from benchmarks.tables import Table

HEADINGS = {"boosting": "Boosting", "forest": "Forests", "tree": "Single trees"}
TOO_SLOW = ("YDF", "aircraft")  # over half a minute for one tree


def speed(plan: Plan) -> Iterator[str]:
    processes: dict[str, ProcessPoolExecutor] = defaultdict(new_process)
    try:
        for kind in plan.kinds:
            peers = plan.peers(kind)
            yield f"\n### {HEADINGS[kind]}\n\nBeside {' / '.join(peers)}:\n"
            yield (
                "| Table | Fit, s | Speed | Many rows, ms | Speed | One row, ms | Speed "
                "| Score | Theirs |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
            )
            for name in plan.tables(kind):
                table, libraries = plan.table(name), ["dtutils", *peers]
                taking_part = {n: processes[n] for n in libraries if (n, name) != TOO_SLOW}
                results = measure(taking_part, kind, table, plan.patience)
                yield row(title(name, table), results["dtutils"], [results.get(n) for n in peers])
    finally:
        for process in processes.values():
            process.shutdown()


def title(name: str, table: Table) -> str:
    n_classes = table.y.max() + 1 if table.has_classes else 0
    classes = f", {n_classes} classes" if n_classes > 2 else ""
    return f"{name.capitalize()}, {len(table.X):,} × {table.X.shape[1]:,}{classes}"


def row(name: str, ours: Result, peers: Sequence[Result | None]) -> str:
    cells = [name]
    for i, unit in enumerate((1, 1000, 1000)):
        speeds = [_multiple(peer[i] / ours[i]) if peer else "–" for peer in peers]
        cells += [_figure(unit * ours[i]), " / ".join(speeds)]
    cells += [f"{ours.score:.3f}", " / ".join(f"{p.score:.3f}" if p else "–" for p in peers)]
    return f"| {' | '.join(cells)} |"


def _figure(value: float) -> str:
    """Two significant digits, or all those before the point."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def _multiple(speed: float) -> str:
    """A loss is bold."""
    return f"**{_figure(speed)}**" if speed < 0.995 else _figure(speed)


def memory(plan: Plan) -> Iterator[str]:
    table = plan.table("flights")
    yield f"\n### Memory\n\n| {title('flights', table)} | Library | Peak, MB | Ours ÷ theirs |"
    yield "|---|---|--:|--:|"
    for kind in ["boosting"] if plan.is_quick else plan.kinds:
        peaks = {name: peak_memory(name, kind, table) for name in ["dtutils", *plan.peers(kind)]}
        for library, peak in peaks.items():
            ratio = f"{peaks['dtutils'] / peak:.1f}" if peak and library != "dtutils" else ""
            yield f"| {HEADINGS[kind]} | {library} | {peak / 1e6:.0f} | {ratio} |"
