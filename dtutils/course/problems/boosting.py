"""Problems about boosting: a round of AdaBoost, and a split of XGBoost."""

from collections.abc import Sequence
from math import exp, log, log2, log10, sqrt

from dtutils.course.problems.dice import Dice
from dtutils.course.problems.question import Part, Question, require, shown, within
from dtutils.course.problems.stories import Story, draw_labels, draw_numbers, draw_rows
from dtutils.inspection.writing import Paragraphs, bullets, table
from dtutils.language import tr

N_ROWS = 8


def adaboost(dice: Dice, story: Story) -> Question:
    x, y = draw_numbers(dice, N_ROWS)
    percents = [4 + 2 * k for k in dice.below([10] * N_ROWS)]  # whole, so that sums are exact
    require(sum(percents) == 100)
    # A stump says yes from some row upwards. These are the rows that each gets wrong.
    wrong = [[i for i in range(N_ROWS) if y[i] != (i >= cut)] for cut in range(N_ROWS + 1)]
    errors = [sum(percents[i] for i in rows) for rows in wrong]
    best, *rivals = sorted(range(1, N_ROWS), key=errors.__getitem__)[:3]
    # It beats every stump, also those that are not listed, and those that point the other way.
    others = [error for cut, error in enumerate(errors) if cut != best]
    require(errors[best] + 4 <= min(*others, 100 - max(errors)))
    require(14 <= errors[best] <= 36 and len(wrong[best]) >= 2 and 2 <= best <= N_ROWS - 2)
    require(any(len(wrong[cut]) <= len(wrong[best]) for cut in rivals))  # counting cannot find it
    cuts = {cut: (x[cut - 1] + x[cut]) / 2 for cut in sorted([best, *rivals])}
    require(list(cuts).index(best) == dice.settle("place", range(3)))

    e, row = errors[best] / 100, dice.pick(wrong[best])
    odds, weights = (1 - e) / e, [percent / 100 for percent in percents]
    alpha, z, w = log(odds) / 2, 2 * sqrt(e * (1 - e)), weights[row]
    base = tr("α takes the natural logarithm, ln.")
    parts = [
        Part(
            tr("The chosen stump's weighted error e"),
            e,
            [
                (len(wrong[best]) / N_ROWS, tr("You counted the wrong rows. Add their weights.")),
                (1 - e, tr("That is the weight of the rows that it gets right.")),
            ],
            [
                (errors[cut] / 100, tr("Another stump has a lower weighted error."))
                for cut in rivals
            ],
        ),
        Part(
            tr("Its weight in the vote, α"),
            alpha,
            [
                (2 * alpha, tr("You left out the ½.")),
                (-alpha, tr("The fraction is upside down. A good stump has a positive α.")),
                (log2(odds) / 2, base),
                (log10(odds) / 2, base),
            ],
        ),
        Part(
            tr("The new weight of row {row}", row=row + 1),
            w * exp(alpha) / z,
            [
                (w * exp(alpha), tr("Divide by the sum of the new weights, so they add up to 1.")),
                (w * exp(-alpha) / z, tr("The stump gets this row wrong, so its weight rises.")),
            ],
            tolerance=0.0051,
        ),
    ]

    def working() -> Paragraphs:
        lines = [
            [
                f"{story.number} > {shown(threshold)}",
                ", ".join(str(i + 1) for i in wrong[cut]),
                f"{_sum([weights[i] for i in wrong[cut]])} = {shown(errors[cut] / 100)}"
                if len(wrong[cut]) > 1
                else shown(errors[cut] / 100),
            ]
            for cut, threshold in cuts.items()
        ]
        up, down = shown(exp(alpha), 4), shown(exp(-alpha), 4)
        total = shown(e * float(up) + (1 - e) * float(down), 4)  # so that it adds up as shown
        new_weight = f"{shown(w)} × {up} / {total} = {shown(parts[-1].value)}"
        return [
            table([tr("stump"), tr("wrong rows"), tr("weighted error")], lines),
            tr("The lowest weighted error is e = {e}.", e=shown(e)),
            f"α = ½ ln({shown(1 - e)} / {shown(e)}) = {shown(alpha)}",
            tr(
                "A wrong row's weight is multiplied by exp(α) = {up}, and a right row's by "
                "exp(−α) = {down}. Then all are divided by their sum, Z.",
                up=up,
                down=down,
            ),
            f"Z = {shown(e)} × {up} + {shown(1 - e)} × {down} = {total}",
            tr(
                "Row {row} is wrong, so its new weight is {weight}.",
                row=row + 1,
                weight=new_weight,
            ),
        ]

    return Question(
        title=tr("A round of AdaBoost"),
        table=story.table({story.number: x, tr("row weight"): weights}, y),
        task=[
            tr(
                "AdaBoost is learning to predict “{label}”, and earlier rounds left these weights. "
                "Each stump below says yes where its condition holds, and no elsewhere.",
                label=story.label,
            ),
            bullets([f"{story.number} > {shown(threshold)}" for threshold in cuts.values()]),
            tr(
                "Choose the best stump and finish the round, with α = ½ ln((1 − e) / e). "
                "The new weights add up to 1."
            ),
        ],
        parts=parts,
        hints=[
            tr("A stump's weighted error is the total weight of the rows that it gets wrong."),
            tr("Multiply wrong rows by exp(α) and right rows by exp(−α). Divide by the new sum."),
        ],
        working=working,
        given={"thresholds": list(cuts.values())},
    )


def xgboost(dice: Dice, story: Story) -> Question:
    rows, feature = draw_rows(dice, N_ROWS), dice.settle("feature", [1, 2])
    y, p = draw_labels(dice, rows), [dice.between(2, 8) / 10 for _ in rows]
    penalty = dice.settle("lambda", [1, 2])
    sides = [[i for i, row in enumerate(rows) if row[feature] == value] for value in (0, 1)]
    require(min(map(len, sides)) >= 3 and all(len({y[i] for i in side}) == 2 for side in sides))
    g, h = [p[i] - y[i] for i in range(N_ROWS)], [each * (1 - each) for each in p]
    G, H = ([sum(values[i] for i in side) for side in sides] for values in (g, h))
    require(within(0.3, G[0]) and within(0.3, -G[1]))
    terms = [a * a / (b + penalty) for a, b in [*zip(G, H, strict=True), (sum(G), sum(H))]]
    gain, values = terms[0] + terms[1] - terms[2], story.values(feature)
    require(within(0.2, gain))
    unpenalised = G[0] ** 2 / H[0] + G[1] ** 2 / H[1] - sum(G) ** 2 / sum(H)
    no_lambda = tr("You left λ out of the denominator.")
    parts = [
        Part(
            tr("The weight of the leaf “{value}”", value=values[k]),
            -G[k] / (H[k] + penalty),
            [
                (
                    G[k] / (H[k] + penalty),
                    tr("The sign is wrong: g = p − y, and w = −G / (H + λ)."),
                ),
                (-G[k] / H[k], no_lambda),
                (
                    -G[k] / (len(sides[k]) + penalty),
                    tr("You took h = 1, as for the squared error. Here h = p(1 − p)."),
                ),
            ],
        )
        for k in (0, 1)
    ]
    slips = [
        (gain / 2, tr("That is the paper's gain. The library leaves out its ½, and so do we.")),
        (terms[0] + terms[1], tr("Subtract the term of the unsplit node, too.")),
        (unpenalised, no_lambda),
    ]
    parts.append(Part(tr("The gain of the split"), gain, slips))

    def working() -> Paragraphs:
        lines: Paragraphs = []
        for k, side in enumerate(sides):
            steps = [
                f"G = {_sum([g[i] for i in side])} = {shown(G[k])}",
                f"H = {_sum([h[i] for i in side])} = {shown(H[k])}",
                f"w = {shown(-G[k])} / ({shown(H[k])} + {penalty}) = {shown(parts[k].value)}",
            ]
            numbers = ", ".join(str(i + 1) for i in side)
            lines.append(tr("The leaf “{value}” has rows {rows}.", value=values[k], rows=numbers))
            lines.append(bullets(steps))
        left, right, both = (
            f"{shown(abs(a))}²/{shown(b + penalty)}"
            for a, b in [*zip(G, H, strict=True), (sum(G), sum(H))]
        )
        arithmetic = f"{left} + {right} − {both} = {shown(gain)}"
        return [
            *lines,
            tr("The unsplit node has G = {G} and H = {H}.", G=shown(sum(G)), H=shown(sum(H))),
            tr("The gain is {gain}.", gain=arithmetic),
        ]

    return Question(
        title=tr("XGBoost's leaf weights and gain"),
        table=story.table({**story.columns(rows, [feature]), "p": p}, y),
        task=[
            tr(
                "A booster with the log loss predicts “{label}”: y is 1 for yes and 0 for no, and "
                "p is its probability of yes so far. The next tree tries a split on “{column}”, "
                "with λ = {penalty}. Give the leaf weights before any learning rate, and the gain "
                "as the library reports it, with no factor ½.",
                label=story.label,
                column=story.names[feature],
                penalty=penalty,
            )
        ],
        parts=parts,
        hints=[
            tr("Each row has g = p − y and h = p(1 − p). Add them up in each leaf, as G and H."),
            tr(
                "A leaf's weight is −G / (H + λ). For the gain, add the leaves' G² / (H + λ), "
                "and subtract that of the unsplit node."
            ),
        ],
        working=working,
        given={"lambda": penalty},
    )


def _sum(numbers: Sequence[float]) -> str:
    return " + ".join(map(shown, numbers)).replace("+ −", "− ")
