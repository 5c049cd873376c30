"""`dtutils predict`: a saved model's prediction for every row of a file."""

import argparse
import sys
import warnings
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.base import is_classifier
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.pipeline import Pipeline

from dtutils.files.reading import read_table
from dtutils.files.saving import load
from dtutils.language import LANGUAGES, current_language, speaking, tr, tr_count
from dtutils.tables import DataWarning
from dtutils.tables.cells import cell_text, some
from dtutils.tables.cleaner import TableCleaner

READING = ["sheet_name", "encoding", "sep", "decimal", "dayfirst"]


def add_parser(subparsers: Any) -> None:
    summary = "write every row of a file, with a saved model's prediction, to an Excel file"
    parser = subparsers.add_parser("predict", help=summary, description=summary)
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from dtutils.save")
    parser.add_argument("file", type=Path, metavar="FILE", help="a table of new rows")
    parser.add_argument("--output", type=Path, help="a new .xlsx file; by default beside FILE")
    parser.add_argument("--target", help="the column to score against; by default training's")
    parser.add_argument("--language", choices=LANGUAGES, default=current_language())
    reading = parser.add_argument_group("as in read_table, if a message asks for one")
    reading.add_argument("--sheet-name")
    reading.add_argument("--encoding")
    reading.add_argument("--sep")
    reading.add_argument("--decimal", metavar="MARK")
    reading.add_argument("--dayfirst", action=argparse.BooleanOptionalAction)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with warnings.catch_warnings(), speaking(arguments.language):
        warnings.simplefilter("default", DataWarning)
        warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
        _predict(arguments)


def _predict(arguments: argparse.Namespace) -> None:
    from dtutils.files.spreadsheet import spreadsheet

    output = _new_file(arguments.file, arguments.output)
    model = load(arguments.model)
    options = {name: getattr(arguments, name) for name in READING}
    features = read_table(arguments.file, like=model, **options)
    table = _every_cell(arguments.file, features, **options)
    target = arguments.target or (model[0].target_name_ if isinstance(model, Pipeline) else None)
    if arguments.target and target not in table:
        raise ValueError(f"There is no column {target!r}. Choose from {some(list(table))}.")
    predicted = pd.Series(model.predict(features), index=table.index)

    heading = tr("prediction")
    while heading in table:
        heading += "_"
    cells = pd.concat([predicted, table], axis=1).itertuples(index=False)
    content = spreadsheet(tr("Predictions"), [[heading, *table], *cells])
    with output.open("xb") as file:
        file.write(content)
    print(
        tr_count(
            "Wrote {n:,} row and its prediction to {path}",
            "Wrote {n:,} rows and their predictions to {path}",
            len(table),
            path=output.absolute(),
        )
    )
    if target in features:
        print(_score(model, features[target], predicted))
    elif target in table:
        print(_score(model, _all_columns(arguments.file, features, **options)[target], predicted))
    else:
        print(tr("For a score, name the column of right answers with --target."))


def _new_file(source: Path, asked: Path | None) -> Path:
    if asked is None:
        endings = (f"-{n}" if n > 1 else "" for n in count(1))
        paths = (source.with_name(f"{source.stem}.predictions{end}.xlsx") for end in endings)
        return next(path for path in paths if not path.exists())
    if asked.suffix.lower() != ".xlsx":
        raise ValueError(f"The output is an Excel file. Call it {asked.stem}.xlsx.")
    if asked.exists():
        raise ValueError(f"{asked} already exists. Give --output a new name.")
    return asked


def _all_columns(path: Path, features: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """The same rows, read without a model, which may have no use for some of the columns."""
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        # The model's names may be what showed the header.
        for choice in (options, options | {"header": 0}):
            table = read_table(path, **choice)
            if len(table) == len(features) and set(features) <= set(table):
                return table
    return features


def _every_cell(path: Path, features: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """Each cell as the model read it, or as it was written if the model saw a blank or nothing."""
    table = _all_columns(path, features, na_values=[], **options).astype(object)
    for name, column in features.items():
        table[name] = column.astype(object).where(column.notna(), table[name])
    return table


def _score(model: Any, column: pd.Series, predicted: pd.Series) -> str:
    kind = "category" if is_classifier(model) else "number"
    answers = column.to_frame("target")
    actual = TableCleaner(kinds={"target": kind}).fit_transform(answers)["target"].dropna()
    if len(actual) < 2:
        return tr("There is no score, since fewer than two rows have a target.")
    predicted = predicted[actual.index]
    if kind == "number":
        return tr(
            "On the {n:,} rows with a target, R2 is {r2:.3f}, and the mean absolute error is "
            "{error:,.6g}.",
            n=len(actual),
            r2=r2_score(actual, predicted),
            error=mean_absolute_error(actual, predicted),
        )
    actual = actual.astype(str)
    right = actual == predicted.astype(object).map(cell_text)
    score = tr(
        "On the {n:,} rows with a target, accuracy is {accuracy:.3f} and balanced accuracy "
        "{balanced:.3f}.",
        n=len(actual),
        accuracy=right.mean(),
        balanced=right.groupby(actual).mean().mean(),
    )
    baseline = tr(
        "Always saying {commonest} would get {share:.3f} and {chance:.3f}.",
        commonest=actual.mode()[0],
        share=actual.value_counts(normalize=True).max(),
        chance=1 / actual.nunique(),
    )
    return f"{score}\n{baseline}"
