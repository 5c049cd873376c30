import datetime
import random

import pandas as pd
import pytest

from dtutils.tables.dates import looks_like_date, read_dates


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-01-15T07:30:00+08:00", "2024-01-15T07:30:00+08:00"),
        ("2024-01-15 07:30:00.25-05:00", "2024-01-15T07:30:00.250000-05:00"),
        ("2024-01-15T09:00-10:00", "2024-01-15T09:00:00-10:00"),
        ("2024-01-15 09:00 -0330", "2024-01-15T09:00:00-03:30"),
        ("2024-01-15T07:30:00Z", "2024-01-15T07:30:00+00:00"),
        ("2024/01/13 1:05:22 PM GMT+8", "2024-01-13T13:05:22+08:00"),
        ("2024/01/13 1:05:22 下午 GMT+8", "2024-01-13T13:05:22+08:00"),
        ("2024/01/13 12:05 a.m. UTC-5:30", "2024-01-13T00:05:00-05:30"),
        ("2024/01/13 1:05:22 PM CST", "2024-01-13T13:05:22"),
        ("2024/1/13 下午1:05:00", "2024-01-13T13:05:00"),
        ("2024/1/13 下午 12:05", "2024-01-13T12:05:00"),
        ("2024/1/13 上午12:05", "2024-01-13T00:05:00"),
        ("2024年1月13日晚上8：05", "2024-01-13T20:05:00"),
        ("2024年1月13日 中午12:05", "2024-01-13T12:05:00"),
        ("January 13, 2024, 1:05pm", "2024-01-13T13:05:00"),
        ("2024-01-14 14:00-15:30", "NaT"),
        ("2024-01-14 09:00-10:30", "NaT"),
        ("2024-01-14 9:00 - 10:30", "NaT"),
        ("2024-01-14 9:00-10", "NaT"),
        ("2024-01-14 08:00:00-09:00:00", "NaT"),
        ("2024-01-14 14:00~15:30", "NaT"),
        ("2024-01-14 晚上12:30", "NaT"),
        ("2024-01-14 25:00", "NaT"),
    ],
)
def test_times(text, expected):
    assert looks_like_date(text)
    assert read_dates([text], None)[0][0].isoformat() == expected


def test_seeded_moments_come_back_as_python_wrote_them():
    rng = random.Random(0)
    forms = ["%Y-%m-%dT%H:%M:%S%z", "%d/%m/%Y %I:%M:%S %p %z", "%d %b %Y %H:%M:%S %Z"]
    for _ in range(200):
        zone = datetime.timezone(datetime.timedelta(minutes=30 * rng.randint(-24, 28)))
        moment = datetime.datetime.fromtimestamp(rng.randrange(10**6, 2 * 10**9), zone)
        (read,), _ = read_dates([moment.strftime(rng.choice(forms))], dayfirst=True)
        assert read.isoformat() == moment.isoformat()


def test_offsets_that_differ_keep_their_clocks():
    dates, differ = read_dates(["2024-01-15T07:30+01:00", "2024-07-15T07:30+02:00"], None)
    assert differ
    assert list(dates) == [pd.Timestamp("2024-01-15 07:30"), pd.Timestamp("2024-07-15 07:30")]
