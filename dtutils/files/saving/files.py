"""``save`` and ``load``: between a document and the disk."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from dtutils.files.saving.fields import Fields, pack
from dtutils.files.saving.models import FORMAT, VERSION, read_model, write_model, write_trees
from dtutils.files.saving.pipelines import is_cleaned, read_pipeline, write_pipeline
from dtutils.files.saving.refusals import check_can_be_saved
from dtutils.tree.structure import Tree

MAX_BYTES = 1_000_000_000
MAX_NODES = 5_000_000  # at about 130 bytes each
MAX_NESTING = 32  # a tree is flat arrays however deep it is, so real files nest about 5 deep


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted tree, forest or booster to a JSON file.

    The file holds no code: of your own criterion, loss or metric it keeps only the name. If saving
    fails, a file already at ``path`` is left as it was.

    Parameters
    ----------
    model : a fitted dtutils estimator
        Or a `Pipeline` of a `TableCleaner` and one.
    path : str or path
        Its folder must exist.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from dtutils import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([["pointy"], ["floppy"]], [True, False])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(model, pathlib.Path(folder, "model.json"))
    ...     load(pathlib.Path(folder, "model.json")).predict([["pointy"]])
    array([ True])
    """
    check_can_be_saved(model)
    estimator = model[-1] if is_cleaned(model) else model
    trees = estimator._trees()
    n_nodes = sum(tree.n_nodes for tree in trees)
    try:
        if n_nodes > MAX_NODES:
            raise ValueError(
                f"it has {n_nodes:,} nodes, and the limit is {MAX_NODES:,}. Raise "
                "min_samples_leaf, use fewer trees, or keep it with joblib.dump"
            )
        document = write_model(estimator)
        if estimator is not model:
            document["pipeline"] = write_pipeline(model)
        _read(document, trees)  # never write what could not be loaded
        _replace_file(path, _as_json(document, write_trees(estimator)))
    except ValueError as error:
        raise ValueError(f"Cannot save this model: {str(error).rstrip('.')}.") from None


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model written by `save`. No code in the file is ever run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    estimator or Pipeline
        Fitted, and predicting exactly as the saved one did.

    Raises
    ------
    ValueError
        If the file is incomplete, invalid, or from a newer release.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from dtutils import DecisionTreeRegressor
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.json")
    ...     save(DecisionTreeRegressor().fit([[1], [3]], [10, 20]), path)
    ...     load(path).to_dict()
    {'x0': {'<=2.0': 10.0, '>2.0': 20.0}}
    """
    path = Path(path).expanduser()
    try:
        document = _parse(path)
    except ValueError as error:
        raise ValueError(f"Cannot load {path.name}: {error}.") from None
    try:
        return _read(document)
    except ValueError as error:
        raise ValueError(
            f"Cannot load {path.name}, which is not a valid model: {str(error).rstrip('.')}. "
            "Save the model again, and do not edit the file."
        ) from None


def _read(document: dict[str, Any], trees: list[Tree] | None = None) -> Any:
    fields = Fields(document)
    model = read_model(fields, trees)
    return read_pipeline(fields.part("pipeline"), model) if fields.has("pipeline") else model


def _as_json(document: dict[str, Any], trees: Iterator[dict[str, Any]]) -> Iterator[str]:
    """One line for each field and each tree, so that an editor can show the top of the file."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
    yield "{\n"
    for key, value in document.items():
        yield f'"{key}": {encode(value)},\n'
    yield '"trees": ['
    for number, tree in enumerate(trees):
        yield f"{',' if number else ''}\n{encode(tree)}"
    yield "\n]}\n"


def _replace_file(given: str | os.PathLike[str], pieces: Iterator[str]) -> None:
    """Write beside the file, then swap the two in one step."""
    path, name = Path(given).expanduser().resolve(), os.fspath(given)
    if not path.parent.is_dir():
        raise FileNotFoundError(
            f"Cannot save to {name}: there is no folder {path.parent}. Make it, or save elsewhere."
        )
    if path.exists() and not path.is_file():
        raise ValueError(f"{name} is a folder or a device. Give a file name such as 'model.json'")
    # The swap asks only the folder's permission, and root has every permission.
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(
            f"Cannot save to {name}: the file is read-only. Allow writing, or choose another name."
        )
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            for piece in pieces:
                file.write(piece.encode("utf-8", errors="backslashreplace"))
                _check_size(file.tell())
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    except OSError as error:  # which names the draft
        raise type(error)(error.errno, error.strerror or str(error), name) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_BYTES / 1e6:,g} MB")


def _parse(path: Path) -> dict[str, Any]:
    if path.is_dir():
        raise ValueError("it is a folder. Give the path of the model's file")
    _check_size(path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(b"\x80"):
        raise ValueError("it is a pickle, which can run code. Ask for a file from dtutils.save")
    if _nesting(data) > MAX_NESTING:
        raise ValueError(f"it is not a saved model (it nests more than {MAX_NESTING} deep)")
    try:
        text = data.decode("utf-8-sig")
        del data
        document = json.loads(text, object_hook=pack, parse_constant=_refuse_constant)
    except ValueError as error:
        raise ValueError(
            f"it is incomplete, or not JSON ({error}). Copy it again, or save the model again"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("it is JSON, but was not written by dtutils.save")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("its format version is missing or invalid. Save the model again")
    if version > VERSION:
        raise ValueError(
            f"it has format version {version}, newer than this release's {VERSION}. Upgrade dtutils"
        )
    return document


def _refuse_constant(name: str) -> None:
    raise ValueError(f"JSON has no {name}")


def _nesting(data: bytes) -> int:
    """How deep the brackets go outside strings. The JSON parser would recurse that deep."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    others = bytes(set(range(256)) - set(b'"[]{}'))
    marks = np.frombuffer(unescaped.translate(None, others), dtype="S1")
    brackets = marks[~np.logical_xor.accumulate(marks == b'"')]
    steps = np.isin(brackets, [b"[", b"{"]).astype(np.int8) - np.isin(brackets, [b"]", b"}"])
    return int(np.cumsum(steps, dtype=np.int32).max(initial=0))
