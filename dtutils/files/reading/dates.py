"""Dates, read only when the order of day and month is certain."""

import re

import pandas as pd

TIME = r"(?P<time>(?:[ T]+\d{1,2}:\d\d.*)?)"
YEAR_FIRST = re.compile(r"(?P<year>\d{4})[-/.年](?P<a>\d\d?)[-/.月](?P<b>\d\d?)日?" + TIME)
YEAR_LAST = re.compile(r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<year>\d{4})" + TIME)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
MONTH_NAMED = re.compile(rf"(?i)(?:\d\d?[- ]{MONTH}|{MONTH} \d\d?),?[- ]\d{{4}}" + TIME)
SHORT_YEAR = re.compile(rf"(?i)\d\d?[-/.](?:\d\d?|{MONTH})[-/.]\d\d" + TIME)


def looks_like_date(text: str) -> bool:
    """Whether a person would call this text a date."""
    return any(form.fullmatch(text) for form in (YEAR_FIRST, YEAR_LAST, MONTH_NAMED, SHORT_YEAR))


def read_dates(texts: list[str], dayfirst: bool | None) -> pd.DatetimeIndex:
    """Parse texts that look like dates, or raise a ValueError that says why not."""
    year_last = [match for text in texts if (match := YEAR_LAST.fullmatch(text))]
    if dayfirst is None and year_last:
        dayfirst = any(int(match["a"]) > 12 for match in year_last)
        if not dayfirst and not any(int(match["b"]) > 12 for match in year_last):
            raise ValueError(
                f"{year_last[0][0]!r} may have its day or its month first. Pass dayfirst=True or "
                "dayfirst=False"
            )
    ordered = [_year_month_day(text, bool(dayfirst)) for text in texts]
    zoned = {bool(re.search(r":\d\d(\.\d+)? ?(Z|[-+]\d\d:?\d\d)$", text)) for text in texts}
    if len(zoned) > 1:
        raise ValueError("only some of its times have a time zone. Use pandas.to_datetime")
    dates = pd.to_datetime(ordered, format="mixed", errors="coerce", utc=True in zoned)
    if dates.hasnans:
        raise ValueError(f"{texts[dates.isna().argmax()]!r} is no valid date. Mend it in the file")
    return dates


def _year_month_day(text: str, dayfirst: bool) -> str:
    if match := YEAR_FIRST.fullmatch(text):
        month, day = match["a"], match["b"]
    elif match := YEAR_LAST.fullmatch(text):
        month, day = (match["b"], match["a"]) if dayfirst else (match["a"], match["b"])
    elif MONTH_NAMED.fullmatch(text):
        return text
    else:
        raise ValueError(f"{text!r} has no four-digit year. Use pandas.to_datetime with format=")
    # Left to itself, pandas would swap an impossible month with the day.
    return f"{match['year']}-{month:0>2}-{day:0>2}{match['time']}" if int(month) <= 12 else "NaT"
