"""A file's bytes: unpacked, within the size limit, and of a kind we can read."""

import gzip
import re
import zlib
from pathlib import Path

MAX_BYTES = 200_000_000

ZIP_MAGIC = b"PK\x03\x04"
XLS_MAGIC = b"\xd0\xcf\x11\xe0"
GZIP_MAGIC = b"\x1f\x8b"
SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or CSV."
# Judged by content, because many a ".xls" is really tab-separated text, and the other way round.
OTHER_FORMATS = {
    rb"%PDF-": "It is a PDF. Copy its table into a spreadsheet and save that as .xlsx or CSV.",
    rb"PAR1\x15": "It is a Parquet file. Use pandas.read_parquet.",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "It is an archive. Unpack it first.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": f"It is HTML or XML. {SAVE_AGAIN}",
    rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")': "It is JSON. Use pandas.read_json.",
    rb"\{\\rtf": "It is rich text. Save it as plain text.",
}


def check_size(n_bytes: int, *, unpacked: bool = False) -> None:
    """Refuse what would not fit in a laptop's memory as a grid of text."""
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"It is over the limit of {MAX_BYTES / 1e6:g} MB{' once unpacked' if unpacked else ''}"
            ". Use pandas.read_csv or pandas.read_excel, whose nrows= reads a part."
        )


def read_bytes(path: Path) -> bytes:
    """The content of a text file or workbook, with any gzip taken off."""
    if path.is_dir():
        raise ValueError("It is a folder. Give the path of a file inside it.")
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path.absolute()}. Check the name and the folder; write a Windows "
            r'path as r"C:\data\table.csv".'
        )
    check_size(path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(GZIP_MAGIC):
        data = _unpack(path)
    for signature, advice in OTHER_FORMATS.items():
        if re.match(signature, data[:1000]):
            raise ValueError(advice)
    return data


def without_padding(data: bytes) -> bytes:
    """Old programs fill up a text file with NUL or Ctrl-Z. In UTF-16, a NUL is half a character."""
    stripped = data.rstrip(b"\x00\x1a\r\n")
    return data if b"\x00" in stripped else stripped


def _unpack(path: Path) -> bytes:
    try:
        with gzip.open(path) as stream:
            data = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError("It is a damaged or incomplete gzip file. Get a new copy.") from error
    check_size(len(data), unpacked=True)
    return data
