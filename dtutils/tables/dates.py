"""Dates and times as people write them. A time keeps the clock that it was written with."""

import datetime
import re

import pandas as pd

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
HALF_DAY = r"上午|下午|凌晨|早上|中午|晚上|(?i:[ap]\.?m\.?)"
# Anything that begins like a time. CLOCK decides whether it is one.
TIME = rf"(?P<time>(?:(?:,?[ T]+|(?<=[日号]))(?:{HALF_DAY})? ?\d\d?[:：]\d\d.*)?)"
WEEKDAY = r"(?: ?(?:星期|周)[一二三四五六日天])?"
YEAR_FIRST = re.compile(
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)[日号]?" + WEEKDAY + TIME
)
YEAR_LAST = re.compile(r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4})" + TIME)
DAY_MONTH = re.compile(rf"(?i)(?P<day>\d\d?)[- ]{MONTH},?[- ](?P<year>\d{{4}})" + TIME)
MONTH_DAY = re.compile(rf"(?i){MONTH} (?P<day>\d\d?),?[- ](?P<year>\d{{4}})" + TIME)
SHORT_YEAR = re.compile(rf"(?i)\d\d?[-/.](?:\d\d?|{MONTH})[-/.]\d\d" + TIME)
ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-9]{2})?")
FULL_DATES = (YEAR_FIRST, YEAR_LAST, DAY_MONTH, MONTH_DAY)
# These two could be numbers, so they are dates only in a column that is known to hold dates.
YEAR_MONTH = re.compile(r"(?P<year>(?:19|20)\d\d)[-/.年](?P<month>1[0-2]|0?[1-9])月?")
DIGITS_ONLY = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)")

CLOCK = re.compile(
    rf",?(?P<gap>[ T]*)(?P<before>{HALF_DAY})? ?(?P<hour>\d\d?)[:：](?P<minute>\d\d)"
    rf"(?:[:：](?P<second>\d\d(?:[.,]\d+)?))?\s?(?P<after>{HALF_DAY})?"
    r" ?(?P<zone>Z|[A-Z]{3,4})? ?(?:(?P<sign>[-+])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>\d\d))?)?"
)

Zone = datetime.timezone | str | None  # text for a name such as CST, which has several meanings


def looks_like_date(text: str) -> bool:
    """Whether a person would call this text a date."""
    return any(form.fullmatch(text) for form in (*FULL_DATES, SHORT_YEAR))


def are_months(texts: list[str]) -> bool:
    """Whether texts are months, as 2024-01 is. 2024.1 is one only beside the likes of 2024.10."""
    if not all(map(YEAR_MONTH.fullmatch, texts)):
        return False
    dotted = [text[5:] for text in texts if text[4] == "."]
    return not dotted or ("10" in dotted and any(len(m) == 1 or m[0] == "0" for m in dotted))


def day_comes_first(texts: list[str]) -> bool | None:
    """The order of day and month that a day above 12 shows, if there is such a day."""
    matches = [match for text in texts if (match := YEAR_LAST.fullmatch(text))]
    first, second = (sum(int(match[part]) > 12 for match in matches) for part in "ab")
    return first >= second if first or second else None


def read_dates(texts: list[str], dayfirst: bool | None) -> tuple[pd.DatetimeIndex, bool]:
    """The dates, with NaT for a text that is none, and whether their time zones differ.

    Raises a ValueError if a date could be read in two ways.
    """
    written = [_as_iso(text, dayfirst) for text in texts]
    dates = pd.to_datetime([iso for iso, _ in written], format="ISO8601", errors="coerce")
    zones = {zone for iso, zone in written if iso}
    if len(zones) == 1 and isinstance(zone := next(iter(zones)), datetime.timezone):
        dates = dates.tz_localize(zone)
    return dates, len(zones) > 1


def standard_moment(text: str, dayfirst: bool | None) -> str | None:
    """One date or time of day as ISO writes it, or None if the text is neither for certain."""
    if not looks_like_date(text):
        clock = _read_clock(text)
        return clock[0] if clock else None
    try:
        iso, zone = _as_iso(text, day_comes_first([text]) if dayfirst is None else dayfirst)
    except ValueError:
        return None
    return iso and iso.replace("T", " ").removesuffix(" 00:00:00") + str(zone or "")


def _as_iso(text: str, dayfirst: bool | None) -> tuple[str | None, Zone]:
    if ISO.fullmatch(text):  # much the commonest
        return text, None
    forms = (*FULL_DATES, YEAR_MONTH, DIGITS_ONLY)
    match = next(filter(None, (form.fullmatch(text) for form in forms)), None)
    if match is None:
        if SHORT_YEAR.fullmatch(text):
            raise ValueError(f"{text!r} has no four-digit year. Write the years in full.")
        return None, None
    parts = {"day": "1", "time": ""} | match.groupdict()
    month, day = parts.get("month", ""), parts["day"]
    if match.re is YEAR_LAST:
        if dayfirst is None and int(parts["a"]) != int(parts["b"]):
            raise ValueError(
                f"{text!r} may have its day or its month first. Pass dayfirst=True or "
                "dayfirst=False."
            )
        day, month = (parts["a"], parts["b"]) if dayfirst else (parts["b"], parts["a"])
    number = int(month) if month.isdecimal() else MONTHS.index(month.casefold()) + 1
    clock = _read_clock(parts["time"]) if parts["time"] else ("00:00:00", None)
    if clock is None:
        return None, None
    return f"{int(parts['year']):04}-{number:02}-{int(day):02}T{clock[0]}", clock[1]


def _read_clock(text: str) -> tuple[str, Zone] | None:
    match = CLOCK.fullmatch(text)
    if match is None or _is_range(match):
        return None
    hour, half = int(match["hour"]), (match["before"] or match["after"] or " ").lower()
    if half == "下午" or half[0] == "p" or (half in ("中午", "晚上") and hour < 11):
        hour = hour + 12 if hour < 12 else hour
    elif half == "晚上" and hour <= 12:
        hour += 12  # midnight becomes 24:00, and is refused: it could be on either day
    elif hour == 12 and half not in (" ", "中午"):
        hour = 0
    second = (match["second"] or "00").replace(",", ".")
    return f"{hour:02}:{match['minute']}:{second}", _read_zone(match)


def _is_range(match: re.Match[str]) -> bool:
    """09:00-10:30 is a range. A program that means an offset also writes seconds, or a T."""
    by_a_program = match["second"] or match["zone"] or "T" in match["gap"]
    return match["sign"] == "-" and not by_a_program and not re.search(r"-\d{4}$", match[0])


def _read_zone(match: re.Match[str]) -> Zone:
    if not match["sign"]:
        return datetime.UTC if match["zone"] in ("Z", "UTC", "GMT") else match["zone"]
    offset = datetime.timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return datetime.timezone(offset if match["sign"] == "+" else -offset)
