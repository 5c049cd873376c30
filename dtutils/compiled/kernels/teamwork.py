"""Share the counting of histograms among threads. This changes speed, not results.

A node is counted in less time than a sleeping thread takes to wake. So while a tree grows, each
helper watches its own flag, and counts its part of the features when that is offered.
The grower takes back an offer that a helper was too busy to see, and never waits for it.
"""

from dtutils.compiled.kernels.bundles import Histograms, Work
from dtutils.compiled.kernels.histogram_finder import fill_histograms
from dtutils.compiled.kernels.instructions import swap_if
from dtutils.compiled.kernels.jit import entry_point, pasted
from dtutils.tables.arrays import Floats

IDLE, OFFERED, TAKEN, DISMISSED = range(4)
PATIENCE = 20_000_000  # looks at a flag, some tenths of a second: Ctrl-C can skip the dismissal


@pasted
def fill_together(histograms: Histograms, pairs: Floats, work: Work) -> None:
    """Part 0 has no helper, so it is always taken back."""
    for part in range(len(histograms.flags)):
        swap_if(histograms.flags, part, IDLE, OFFERED)
    for part in range(len(histograms.flags)):
        flag = TAKEN
        while flag == TAKEN:
            flag = swap_if(histograms.flags, part, OFFERED, IDLE)
        if flag == OFFERED:
            fill_histograms(part, histograms, pairs, work)


@entry_point
def help_fill(part: int, histograms: Histograms, pairs: Floats, work: Work) -> None:
    flag, looks = IDLE, 0
    while flag != DISMISSED and looks < PATIENCE:
        flag, looks = swap_if(histograms.flags, part, OFFERED, TAKEN), looks + 1
        if flag == OFFERED:
            fill_histograms(part, histograms, pairs, work)
            swap_if(histograms.flags, part, TAKEN, IDLE)
            looks = 0
