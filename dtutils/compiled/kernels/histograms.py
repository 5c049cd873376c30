"""Add up a node's rows by code.

A booster keeps these sums from node to node, and counts only the smaller child's rows: the
larger child's histogram is the parent's minus that. Its sums are exact (see
`formulas/same_bits.py`), so nothing is lost by subtracting.
"""

from dtutils.compiled.kernels.bundles import NONE, Growth, Record, Table
from dtutils.compiled.kernels.jit import entry_point, inlined, kernel, signed, unsigned
from dtutils.compiled.kernels.sorting import LOW_BITS
from dtutils.tables.arrays import Array, Floats, Ints


@inlined
def _add(bin: Record, weight: float, total: float, n_rows: int) -> None:
    bin.weight += weight
    bin.total += total
    bin.n_rows += n_rows


@inlined
def _empty(bin: Record, code: int) -> None:
    bin.weight, bin.total, bin.n_rows, bin.code = 0.0, 0.0, 0, code


@kernel
def add_up(rows: Ints, codes: Ints, pairs: Array, bins: Array, by_bin: Floats) -> None:
    """Fill a bin for every code, and with more than two classes a row of `by_bin`."""
    n_classes = by_bin.shape[1]
    for code in range(len(bins)):
        _empty(bins[code], code)
        for k in range(n_classes):
            by_bin[code, k] = 0.0
    for i in range(len(rows)):
        code, weight, total = codes[rows[i]], pairs[rows[i]].weight, pairs[rows[i]].total
        _add(bins[code], weight, total, 1)
        if n_classes:
            by_bin[code, unsigned(signed(total))] += weight


@kernel
def add_up_sorted(
    keys: Ints, n_rows: int, blank: int, pairs: Array, bins: Array, by_bin: Floats
) -> int:
    """The same after `sort_rows`, for the codes present and the blank. Return how many they are."""
    n_classes, at = by_bin.shape[1], -1
    for i in range(n_rows + 1):
        code = keys[0, i] >> 32 if i < n_rows else blank
        if at < 0 or code != bins[at].code:
            at += 1
            _empty(bins[at], code)
            for k in range(n_classes):
                by_bin[at, k] = 0.0
        if i < n_rows:
            pair = pairs[keys[0, i] & LOW_BITS]
            _add(bins[at], pair.weight, pair.total, 1)
            if n_classes:
                by_bin[at, signed(pair.total)] += pair.weight
    return at + 1


@kernel
def fill_histograms(features: Ints, table: Table, pairs: Array, rows: Ints, growth: Growth) -> None:
    """Count the node that is due, and take it from its sibling, which has the parent's slot."""
    progress = growth.progress[0]
    node = growth.waiting[progress.to_count]
    columns, _, bins, _, histograms, _ = table
    own, rows = histograms[node.slot], rows[node.start : node.stop]
    for i in range(0, len(features), 4):
        _count(own, features[i : i + 4], columns, bins, pairs, rows)
    if progress.sibling != NONE:
        _subtract(histograms[growth.waiting[progress.sibling].slot], own, features, columns)


@kernel
def _subtract(parent: Array, child: Array, features: Ints, columns: Array) -> None:
    for i in range(len(features)):
        first, blank = columns[features[i]].first_bin, columns[features[i]].blank
        for at in range(unsigned(first), unsigned(first + blank + 1)):
            _add(parent[at], -child[at].weight, -child[at].total, -child[at].n_rows)


@kernel
def _count(own: Array, few: Ints, columns: Array, bins: Ints, pairs: Array, rows: Ints) -> None:
    """Up to four columns share each fetch of a row."""
    n = len(few)
    for i in range(n):
        first, blank = columns[few[i]].first_bin, columns[few[i]].blank
        for code in range(blank + 1):
            _empty(own[unsigned(first + code)], code)
    a, b, c, d = few[0], few[min(1, n - 1)], few[min(2, n - 1)], few[n - 1]
    a_bins, b_bins, c_bins, d_bins = bins[a], bins[b], bins[c], bins[d]
    a_sums, b_sums = own[columns[a].first_bin :], own[columns[b].first_bin :]
    c_sums, d_sums = own[columns[c].first_bin :], own[columns[d].first_bin :]
    for row in rows:
        h, g = pairs[row].weight, pairs[row].total
        _add(a_sums[a_bins[row]], h, g, 1)
        if n > 1:
            _add(b_sums[b_bins[row]], h, g, 1)
        if n > 2:
            _add(c_sums[c_bins[row]], h, g, 1)
        if n > 3:
            _add(d_sums[d_bins[row]], h, g, 1)


@entry_point
def fill_part(features: Ints, table: Table, pairs: Array, rows: Ints, growth: Growth) -> None:
    """One thread's share of the columns."""
    fill_histograms(features, table, pairs, rows, growth)
