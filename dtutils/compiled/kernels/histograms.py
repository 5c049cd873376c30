"""Add up a node's rows by code.

A booster keeps these sums from node to node, and counts only the smaller child's rows: the
larger child's histogram is the parent's minus that. Its sums are exact (see
`formulas/same_bits.py`), so nothing is lost by subtracting.
"""

from dtutils.compiled.kernels.bundles import NONE, Growth, Record, Table
from dtutils.compiled.kernels.jit import entry_point, inlined, kernel, signed, unsigned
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
def add_up(
    rows: Ints, codes: Ints, blank: int, is_sorted: bool, pairs: Array, bins: Array, by_bin: Floats
) -> int:
    """Fill `bins`, and return the place of the last: the blanks'.

    Every code gets a bin or, if the rows come sorted, only those that the node has.
    """
    n_classes, n_known = by_bin.shape[1], 0 if is_sorted else blank
    if is_sorted:
        for row in rows:
            if codes[row] != blank and (n_known == 0 or codes[row] != bins[n_known - 1].code):
                _empty(bins[n_known], signed(codes[row]))
                n_known += 1
    else:
        for code in range(n_known):
            _empty(bins[code], code)
    _empty(bins[n_known], blank)
    for i in range(n_known + 1 if n_classes else 0):
        for k in range(n_classes):
            by_bin[i, k] = 0.0
    at = 0
    for row in rows:
        at = at + signed(codes[row] != bins[at].code) if is_sorted else signed(codes[row])
        weight, total = pairs[row].weight, pairs[row].total
        _add(bins[unsigned(at)], weight, total, 1)
        if n_classes:
            by_bin[unsigned(at), unsigned(signed(total))] += weight
    return n_known


@kernel
def fill_histograms(features: Ints, table: Table, pairs: Array, rows: Ints, growth: Growth) -> None:
    """Count the node that is due, and take it from its sibling, which has the parent's slot."""
    progress = growth.progress[0]
    node = growth.waiting[progress.to_count]
    own, sibling = table.histograms[node.slot], growth.waiting[progress.sibling]
    for feature in features:
        column = table.columns[feature]
        for code in range(column.blank + 1):
            _empty(own[unsigned(column.first_bin + code)], code)
    for i in range(0, len(features), 4):
        _count(
            own, features[i : i + 4], table.columns, table.bins, pairs, rows[node.start : node.stop]
        )
    if progress.sibling != NONE:
        for feature in features:
            column = table.columns[feature]
            for code in range(column.blank + 1):
                at = unsigned(column.first_bin + code)
                rest = table.histograms[sibling.slot, at]
                _add(rest, -own[at].weight, -own[at].total, -own[at].n_rows)


@kernel
def _count(own: Array, few: Ints, columns: Array, bins: Ints, pairs: Array, rows: Ints) -> None:
    """Up to four columns share each fetch of a row."""
    n = len(few)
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
