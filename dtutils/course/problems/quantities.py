"""Problems with numbers in the table: the best threshold, and a regression split."""

from functools import partial
from itertools import pairwise
from statistics import median

from dtutils.course.problems import sums
from dtutils.course.problems.categories import NOT_SUBTRACTED, UNWEIGHTED, gain_slips
from dtutils.course.problems.dice import Dice
from dtutils.course.problems.question import Part, Question, clear_winner, require, shown, within
from dtutils.course.problems.stories import Story, draw_numbers, draw_rows, numbered
from dtutils.inspection import show_work
from dtutils.inspection.writing import Paragraphs, bold, table
from dtutils.language import tr


def threshold(dice: Dice, story: Story) -> Question:
    n = 10
    x, y = draw_numbers(dice, n)
    changes = [i for i in range(n - 1) if y[i] != y[i + 1]]
    require(len(changes) in (4, 5) and 4 <= sum(y) <= 6)
    require(sum(y[: n // 2]) < sum(y[n // 2 :]))
    cuts = [(a + b) / 2 for a, b in pairwise(x)]
    splits = [[y[:i], y[i:]] for i in range(1, n)]
    gains = [sums.gain(parts) for parts in splits]
    best = clear_winner(gains, most_lead=0.15)
    errors = [sum(min(side.count(0), side.count(1)) for side in parts) for parts in splits]
    require(sum(errors[i] <= errors[best] for i in changes) > 1)  # counting cannot find it

    midway = tr("That is a value in the table. A threshold lies midway between two neighbours.")
    beaten = tr("That is a candidate, but another has a higher gain.")
    parts = [
        Part(
            tr("The best threshold"),
            cuts[best],
            [(x[best], midway), (x[best + 1], midway)],
            [(cut, beaten) for cut in cuts],
        ),
        Part(
            tr("Its {measure}", measure=tr("information gain")),
            gains[best],
            gain_slips(splits[best]),
        ),
    ]
    order = dice.shuffled(range(n))
    data = story.table({story.number: [x[i] for i in order]}, [y[i] for i in order])

    def working() -> Paragraphs:
        header = [tr("threshold"), tr("left (no + yes)"), tr("right (no + yes)")]
        lines = [
            [
                shown(cuts[i]),
                *(f"{side.count(0)} + {side.count(1)}" for side in splits[i]),
                shown(sums.after(splits[i])),
                shown(gains[i]),
            ]
            for i in changes
        ]
        return [
            tr("Sort the rows. The best threshold always lies where the class changes."),
            table([story.number, *map(str, x)], [[story.label, *(story.classes[k] for k in y)]]),
            table([*header, tr("weighted entropy"), tr("information gain")], lines),
            tr("The highest gain is at {threshold}.", threshold=shown(cuts[best])),
            *show_work(data[story.number], data[story.label], threshold=cuts[best])._paragraphs,
        ]

    return Question(
        title=tr("The best threshold"),
        table=data,
        task=[
            tr(
                "Find the question “{column} ≤ t” with the highest information gain about "
                "“{label}”, in bits. A threshold t lies midway between two neighbouring values.",
                column=story.number,
                label=story.label,
            )
        ],
        parts=parts,
        hints=[
            tr("Sort the rows. The best threshold always lies where the class changes."),
            tr("The gain is the entropy before, minus the branches' weighted entropy."),
        ],
        working=working,
    )


def regression(dice: Dice, story: Story) -> Question:
    rows, features = draw_rows(dice, 8), (1, 2)
    y = [dice.between(2, 10) + 4 * (row[1] + row[2]) for row in rows]
    require(sum(y) % len(y) == 0)  # a whole mean keeps the squares short
    splits = [sums.branches([row[f] for row in rows], y) for f in features]
    require(all(sorted(map(len, parts)) == [3, 5] for parts in splits))
    require(all(sum(a) * len(b) < sum(b) * len(a) for a, b in splits))
    require(all(sums.n_mixed(parts) == 2 for parts in splits))
    gains = [sums.gain(parts, sums.variance) for parts in splits]
    best = clear_winner(gains)
    require(best == dice.settle("root", [0, 1]))
    require(within(0.5, max(gains) - min(gains), min(gains) / 2))
    parts, names, side = splits[best], [story.names[f] for f in features], dice.between(0, 1)
    leaf, value = parts[side], story.values(features[best])[side]
    row = [each[features[best]] for each in rows].index(side) + 1
    asked = [
        Part(tr("The column at the root"), names[best], options=names),
        Part(
            tr("Its reduction in variance"),
            gains[best],
            [
                (sums.after(parts, sums.variance), tr(NOT_SUBTRACTED)),
                (sums.variance(y) - sums.unweighted(parts, sums.variance), tr(UNWEIGHTED)),
                (
                    sums.gain(parts, partial(sums.variance, ddof=1)),
                    tr("You divided by n − 1. Here a variance divides by n."),
                ),
                (gains[best] * len(y), tr("That is the fall in the sum of squares. Divide by n.")),
            ],
            tolerance=0.02,
        ),
        Part(
            tr("What the split predicts for row {row}", row=row),
            sums.mean(leaf),
            [
                (median(leaf), tr("That is the leaf's median. It predicts its mean.")),
                (sums.mean(parts[1 - side]), tr("That is the other leaf's mean.")),
            ],
            [(y[row - 1], tr("That is the row's own target. A leaf predicts its rows' mean."))],
        ),
    ]
    data = numbered({**story.columns(rows, features), story.quantity: y})

    def working() -> Paragraphs:
        lines: Paragraphs = []
        for name in names:
            work = show_work(data[name], data[story.quantity], criterion="squared_error")
            lines += work._paragraphs
        mean = f"{sum(leaf)}/{len(leaf)} = {shown(sums.mean(leaf))}"
        return [
            *lines,
            bold(tr("The root asks about “{column}”.", column=names[best])),
            tr(
                "Row {row} reaches the leaf “{value}”, which predicts its mean: {mean}.",
                row=row,
                value=value,
                mean=mean,
            ),
        ]

    return Question(
        title=tr("A regression split"),
        table=data,
        task=[
            tr(
                "A tree with one split is to predict “{label}”. Choose the column that reduces "
                "the variance most. A variance divides by n, not by n − 1.",
                label=story.quantity,
            )
        ],
        parts=asked,
        hints=[
            tr("A variance is the mean of the squared distances from the mean."),
            tr("Weight each branch's variance by its share, and subtract from that of all rows."),
        ],
        working=working,
    )
