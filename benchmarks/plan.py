"""What a run measures, and how patiently."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.tables import TABLES, Table

PEERS = {
    "boosting": ["XGBoost", "LightGBM", "scikit-learn", "YDF"],
    "forest": ["scikit-learn", "YDF"],
    "tree": ["scikit-learn", "YDF"],
}
QUICK_PEERS = {
    "boosting": ["XGBoost", "LightGBM"],
    "forest": ["scikit-learn"],
    "tree": ["scikit-learn"],
}
NOT_QUICK = {("forest", "aircraft"), ("boosting", "wide"), ("boosting", "ten-class")}


@dataclass(frozen=True)
class Plan:
    is_quick: bool = False
    kinds: Sequence[str] = tuple(PEERS)
    table_names: Sequence[str] = tuple(TABLES)
    most_rows: int | None = None

    @property
    def patience(self) -> float:
        """No further turn of fits begins after this many seconds."""
        return 4 if self.is_quick else 60

    def peers(self, kind: str) -> list[str]:
        return (QUICK_PEERS if self.is_quick else PEERS)[kind]

    def tables(self, kind: str) -> list[str]:
        return [n for n in self.table_names if not (self.is_quick and (kind, n) in NOT_QUICK)]

    def table(self, name: str) -> Table:
        return TABLES[name]().head(self.most_rows)
