"""Remake lesson 8's Banking77 sentences and their embeddings, or check them against the model.

The model is downloaded from Hugging Face (90 MB). Needs the `embeddings` extra.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer, Truncation

from dtutils.datasets import load_banking
from dtutils.datasets.real import EMBEDDING_SCALE
from dtutils.tables.arrays import Floats

DATA = Path(__file__).resolve().parents[1] / "dtutils" / "datasets" / "data"
MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256  # where the model's authors cut a text
# Three pairs that share many words, so that spotting one keyword is not enough.
INTENTS = [
    "card_arrival",
    "card_not_working",
    "change_pin",
    "pin_blocked",
    "cancel_transfer",
    "pending_transfer",
]
SAMPLE = 60


def embed(sentences: Sequence[str]) -> Floats:
    """One row of length 1 for each sentence: the mean of the model's answers for its tokens."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    means = []
    for sentence in sentences:
        tokens = tokenizer.encode(sentence, padding=None, truncation=Truncation(MAX_TOKENS))
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        means.append(model.run(["last_hidden_state"], inputs)[0][0].mean(axis=0, dtype=float))
    return np.array(means) / np.linalg.norm(means, axis=1, keepdims=True)


def remake(originals: Sequence[Path]) -> None:
    """Keep the rows of `INTENTS` from Banking77's files, and store them with their embeddings."""
    table = pd.concat(pd.read_csv(path) for path in originals)
    table = table.rename(columns={"category": "intent"}).query("intent in @INTENTS")
    table["text"] = table["text"].str.split().str.join(" ")
    # A sentence that came twice could be both learnt and tested.
    table = table[~table["text"].str.lower().duplicated()]
    table.to_csv(DATA / "banking.csv", index=False, lineterminator="\n")
    whole_numbers = np.round(embed(table["text"].tolist()) * EMBEDDING_SCALE).astype("<i2")
    np.save(DATA / "banking_embeddings.npy", whole_numbers)


def largest_difference() -> float:
    """How far an evenly spaced sample of the bundled embeddings is from the model's own."""
    X, _ = load_banking()
    sample = X.iloc[np.linspace(0, len(X) - 1, SAMPLE).astype(int)]
    bundled = sample.drop(columns="text").to_numpy()
    return float(np.abs(embed(sample["text"].tolist()) - bundled).max())


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.banking", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check", help="compare a sample of the bundled embeddings with the model")
    commands.add_parser("remake", help="write both bundled files again").add_argument(
        "originals", nargs="+", type=Path, help="Banking77's train.csv and test.csv"
    )
    options = parser.parse_args(arguments)
    if options.command == "remake":
        remake(options.originals)
        return 0
    # Storing rounds by up to half a step. The other half is for processors' own rounding.
    difference, allowed = largest_difference(), 1 / EMBEDDING_SCALE
    print(f"{SAMPLE} sentences differ from {MODEL} by {difference:.6f}; {allowed} is allowed.")
    return 0 if difference <= allowed else 1


if __name__ == "__main__":
    sys.exit(main())
