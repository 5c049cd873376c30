"""Problems about columns of categories: an entropy, a root, and a gain with blanks."""

from math import log, log2, log10

import numpy as np

from dtutils.course.problems import sums
from dtutils.course.problems.dice import Dice
from dtutils.course.problems.question import (
    Part,
    Question,
    Slips,
    clear_winner,
    require,
    shown,
    within,
)
from dtutils.course.problems.stories import FEATURES, N_VALUES, Story, draw_labels, draw_rows
from dtutils.inspection import show_work
from dtutils.inspection.arithmetic import equations, named
from dtutils.inspection.measures import CLASS_MEASURES
from dtutils.inspection.writing import Paragraphs, bold, table
from dtutils.language import later, tr

NATURAL_LOG = later("You used the natural logarithm. Entropy in bits needs log₂ p = ln p / ln 2.")
UNWEIGHTED = later("You took a plain average of the branches. Weight each by its share of rows.")
NOT_SUBTRACTED = later("That is what is left after the split. Subtract it from the value before.")


def entropy(dice: Dice, story: Story) -> Question:
    rows = draw_rows(dice, dice.settle("rows", range(11, 16)))
    x, y = [row[0] for row in rows], draw_labels(dice, rows)
    require(min(map(x.count, range(3))) >= 2 and min(map(y.count, range(2))) >= 2)
    # A mix that is nearly even can be guessed.
    require(within(0, sums.entropy(y), 0.97) and within(0, sums.entropy(x), 1.55))
    asked = [(story.label, story.classes, y), (story.names[0], story.values(0), x)]

    def working() -> Paragraphs:
        measure, lines = CLASS_MEASURES["entropy"](), []
        for name, values, codes in asked:
            counts = [[value, str(codes.count(code))] for code, value in enumerate(values)]
            chain = measure.impurity(np.array(codes), np.ones(len(codes)))
            lines.append(table([name, tr("number of rows")], counts))
            lines.append(equations([[named(measure.symbol), *chain]]))
        return list(lines)

    return Question(
        title=tr("Entropy"),
        parts=[_entropy_of(name, codes) for name, _, codes in asked],
        table=story.table(story.columns(rows, [0]), y),
        task=[tr("How mixed is each column? Work out its entropy, in bits.")],
        hints=[
            tr("Count the rows of each value in the column, and turn the counts into shares."),
            tr("Each share p adds −p × log₂ p. On a calculator, log₂ p is ln p / ln 2."),
        ],
        working=working,
    )


def _entropy_of(name: str, codes: list[int]) -> Part:
    bits, shares = sums.entropy(codes), sums.shares(codes)
    return Part(
        tr("The entropy of “{column}”", column=name),
        bits,
        [
            (bits * log(2), tr(NATURAL_LOG)),
            (bits * log10(2), tr("You used logarithms to base 10. Entropy in bits needs base 2.")),
            (-bits, tr("An entropy is never negative. Keep the minus sign in front of the sum.")),
            (sums.gini(codes), tr("That is the Gini impurity. Entropy adds up −p × log₂ p.")),
            (-sum(map(log2, shares)), tr("Multiply each logarithm by its share before you add.")),
        ],
        [(-p * log2(p), tr("That is one value's term. Add a term for each.")) for p in shares],
    )


def gain_slips(parts: list[list[int]]) -> Slips:
    gain, after = sums.gain(parts), sums.after(parts)
    return [
        (after, tr(NOT_SUBTRACTED)),
        (gain + after - sums.unweighted(parts), tr(UNWEIGHTED)),
        (gain * log(2), tr(NATURAL_LOG)),
    ]


def root(dice: Dice, story: Story, criterion: str = "entropy") -> Question:
    rows = draw_rows(dice, 12)
    y, columns = draw_labels(dice, rows), list(zip(*rows, strict=True))
    require(4 <= sum(y) <= 8)
    require(all(columns[f].count(v) >= 3 for f in FEATURES for v in range(N_VALUES[f])))
    splits = [sums.branches(x, y) for x in columns]
    has_pure = [sums.n_mixed(parts) < len(parts) for parts in splits]
    require(sum(map(sums.n_mixed, splits)) >= 5 and all(map(sums.n_mixed, splits)))
    gains = [sums.gain(parts) for parts in splits]
    scores = {
        "entropy": gains,
        "gain_ratio": [gain / sums.entropy(x) for gain, x in zip(gains, columns, strict=True)],
        "gini": [sums.after(parts, sums.gini) for parts in splits],
    }[criterion]
    best = clear_winner([-s for s in scores] if criterion == "gini" else scores, most_lead=0.15)
    require(best == dice.settle("root", FEATURES))
    require(not has_pure[best] or sum(has_pure) > 1)  # a lone pure branch gives the winner away
    # C4.5 considers only gains above the average. With or without that rule, the root is one.
    require(within(0.01, gains[best] - sums.mean(gains)))

    parts, gain, names = splits[best], gains[best], story.names
    mistaken = []
    if criterion == "gini":
        measure = tr("Gini index")
        task = tr(
            "A tree is to predict “{label}”, with a branch for each value of a column. Choose its "
            "root by the Gini index: the weighted average of the branches' Gini impurities.",
            label=story.label,
        )
        hint = tr("A branch's Gini impurity is 1 minus its squared shares. The lowest index wins.")
        slips: Slips = [
            (sums.gain(parts, sums.gini), tr("That is the fall in impurity. Give what is left.")),
            (sums.unweighted(parts, sums.gini), tr(UNWEIGHTED)),
            (1 - scores[best], tr("Subtract each branch's sum of squared shares from 1.")),
        ]
        mistaken = [
            (names[f], tr("That column has the highest Gini index. The lowest wins."))
            for f in FEATURES
            if within(max(scores), scores[f])
        ]
    elif criterion == "gain_ratio":
        measure = tr("gain ratio")
        task = tr(
            "A tree is to predict “{label}”, with a branch for each value of a column. "
            "Choose its root by the gain ratio.",
            label=story.label,
        )
        hint = tr("Divide each gain by its intrinsic value, the entropy of the branch sizes.")
        value = sums.entropy(columns[best])
        require(within(0.015, abs(scores[best] - gain)))
        slips = [
            (gain, tr("That is the gain. Divide it by the entropy of the branch sizes.")),
            (value, tr("That is the intrinsic value. Divide the gain by it.")),
            ((sums.entropy(y) - sums.unweighted(parts)) / value, tr(UNWEIGHTED)),
        ]
        mistaken = [
            (names[f], tr("That column has the highest gain, but not the highest gain ratio."))
            for f in FEATURES
            if within(max(gains), gains[f])
        ]
    else:
        measure = tr("information gain")
        task = tr(
            "A tree is to predict “{label}”, with a branch for each value of a column. "
            "Choose its root by the information gain, in bits.",
            label=story.label,
        )
        hint = tr("The gain is the entropy before, minus the branches' weighted entropy.")
        slips = gain_slips(parts)
    score = Part(tr("Its {measure}", measure=measure), scores[best], slips)
    data = story.table(story.columns(rows, FEATURES), y)

    def working() -> Paragraphs:
        lines: Paragraphs = []
        for name in names:
            lines += show_work(data[name], data[story.label], criterion=criterion)._paragraphs
        ranking = table([tr("feature"), measure], [[names[f], shown(scores[f])] for f in FEATURES])
        return [*lines, ranking, bold(tr("The root asks about “{column}”.", column=names[best]))]

    column = Part(tr("The column at the root"), names[best], other_slips=mistaken, options=names)
    return Question(
        title=tr("Choosing a root"),
        table=data,
        task=[task],
        parts=[column, score],
        hints=[tr("For each column, count the yes and no rows in each of its branches."), hint],
        working=working,
    )


def blanks(dice: Dice, story: Story) -> Question:
    n, n_known = 14, dice.settle("known", [10, 11, 12])
    rows = draw_rows(dice, n)
    y, hidden = draw_labels(dice, rows), dice.shuffled(range(n))[n_known:]
    x = [3 if i in hidden else row[0] for i, row in enumerate(rows)]
    require(min(map(x.count, range(3))) >= 3)
    *parts, blank = sums.branches(x, y)
    require(sums.n_mixed(parts) == 2)
    rho, gain, value = n_known / n, sums.gain(parts), dice.between(0, 2)
    name, branch, size = story.names[0], story.values(0)[value], x.count(value)
    gain_part = Part(
        tr("The information gain of “{column}”", column=name),
        rho * gain,
        [
            (gain, tr("That is the gain on the known rows. Scale it by their share of all rows.")),
            (
                rho * (sums.entropy(y) - sums.after(parts)),
                tr("Take the entropy before the split on the known rows only, too."),
            ),
            (sums.gain([*parts, blank]), tr("The blanks get no branch. Set those rows aside.")),
        ],
        [(rho * wrong, message) for wrong, message in gain_slips(parts)],
    )
    weight = Part(
        tr("The weight of row {row} in the branch “{value}”", row=min(hidden) + 1, value=branch),
        size / n_known,
        [
            (size / n, tr("Divide by the number of known rows, not of all rows.")),
            (1 / 3, tr("The branches do not share a row equally. Larger ones get more of it.")),
        ],
    )
    known = [None if code == 3 else story.values(0)[code] for code in x]
    data = story.table({name: known}, y)
    return Question(
        title=tr("A gain with blanks"),
        table=data,
        task=[
            tr(
                "A dash marks a blank, and every row starts with a weight of 1. Split on "
                "“{column}” to predict “{label}”, treating the blanks as C4.5 does.",
                column=name,
                label=story.label,
            )
        ],
        parts=[gain_part, weight],
        hints=[
            tr("Work out the gain on the known rows alone. Then multiply it by their share."),
            tr("A blank row goes down every branch, with that branch's share of the known rows."),
        ],
        working=lambda: [
            *show_work(data[name], data[story.label])._paragraphs,
            tr(
                "The branch “{value}” has {size} of the {known} known rows, so a blank row enters "
                "it with the weight {size}/{known} = {weight}.",
                value=branch,
                size=size,
                known=n_known,
                weight=shown(weight.value),
            ),
        ],
    )
