"""Fonts for figures: matplotlib's own DejaVu Sans, and a Chinese font for what DejaVu lacks."""

import re
import warnings
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from matplotlib.font_manager import FontEntry, fontManager

LATIN = "DejaVu Sans"
CHINESE = "dtutils Chinese"  # our alias, so that a system font of the same name cannot stand in
SIMPLIFIED_FACE = 2  # the collection holds Japanese, Korean, Simplified and Traditional faces
SYSTEM_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "DengXian",
    "SimHei",
    "Heiti SC",
    "Heiti TC",
    "Arial Unicode MS",
    "SimSun",
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
)
CHINESE_CHARACTER = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


def find_chinese_font() -> FontEntry | None:
    """The course's font, which gives the same pixels on every machine; or else the system's."""
    try:
        path = import_module("noto_cjk_sans_otc").FONT_PATH
    except ImportError:
        for name in SYSTEM_FONTS:
            faces = [font for font in fontManager.ttflist if font.name == name]
            if faces:
                return min(faces, key=lambda face: face.weight not in (400, "normal", "regular"))
        return None
    font = FontEntry(fname=str(path), size="scalable")
    # Matplotlib 3.10 reads only a collection's first face, which has the same characters.
    return replace(font, index=SIMPLIFIED_FACE) if hasattr(font, "index") else font


@cache
def families() -> tuple[str, ...]:
    """The font families to try for each character, in order."""
    font = find_chinese_font()
    if font is None:
        return (LATIN,)
    # One face serves as bold too: matplotlib complains of a weight that it cannot find.
    for weight in (400, 700):
        fontManager.ttflist.append(replace(font, name=CHINESE, weight=weight))
    return (LATIN, CHINESE)


def text_properties(text: str = "", *, math: bool = False) -> dict[str, Any]:
    """What a matplotlib `Text` needs to show `text` as typed, whenever it comes to be drawn."""
    if CHINESE not in families() and CHINESE_CHARACTER.search(text):
        warn_of_no_chinese_font()
    return {"fontfamily": list(families()), "parse_math": math, "usetex": False}


@cache
def warn_of_no_chinese_font() -> None:
    warnings.warn(
        "No Chinese font was found, so Chinese labels will be drawn as boxes. "
        "Run `pip install noto-cjk-sans-otc`, then restart Python.",
        stacklevel=2,
    )
    # This one warning stands for matplotlib's, which come one for each character.
    warnings.filterwarnings("ignore", r"Glyph \d+ \(\\N\{(CJK|FULLWIDTH|IDEOGRAPHIC)")
