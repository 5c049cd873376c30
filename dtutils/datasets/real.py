"""Real tables, with the blanks and quirks they came with."""

import numpy as np
import pandas as pd

from dtutils.datasets.bundled import DATA, Dataset, read_bundled, separate_target

EMBEDDING_SCALE = 10_000  # embeddings are stored as whole numbers, in 16 bits


def load_penguins() -> Dataset:
    """344 penguins of three species, measured near Palmer Station, Antarctica.

    Data by Gorman, Williams and Fraser (2014), packaged by Horst, Hill and Gorman; CC0.

    Returns
    -------
    X : DataFrame
        Island, four body measurements, sex and year. Eleven rows have blanks.
    y : Series
        The species.

    Examples
    --------
    >>> X, y = load_penguins()
    >>> X.shape, sorted(set(y))
    ((344, 7), ['Adelie', 'Chinstrap', 'Gentoo'])
    """
    return separate_target(read_bundled("penguins.csv"), "species")


def load_adult() -> Dataset:
    """32,561 people from the 1994 US census, and whether each earned over $50,000.

    The table records race and sex, and the inequalities of its time. A model of it is an
    exercise, not something to deploy. Data by Becker and Kohavi (1996); CC BY 4.0.

    Returns
    -------
    X : DataFrame
        Six number columns and eight text columns, three of which have blanks.
    y : Series
        "<=50K" or ">50K".

    Examples
    --------
    >>> X, y = load_adult()
    >>> X.shape, y.name
    ((32561, 14), 'income')
    """
    return separate_target(read_bundled("adult.csv.gz"), "income")


def load_bike_sharing() -> Dataset:
    """Bicycles hired in Washington, D.C., in each of 17,379 hours of 2011 and 2012.

    This is a time series: hold out the latest dates, not random rows. Data by Fanaee-T (2013);
    CC BY 4.0.

    Returns
    -------
    X : DataFrame
        Calendar and weather, indexed by date; the hours of one day share their date.
    y : Series
        The number of hires.

    Examples
    --------
    >>> X, y = load_bike_sharing()
    >>> earlier = X.index < "2012-07-01"
    >>> X[earlier].shape, X[~earlier].shape
    ((13003, 12), (4376, 12))
    """
    table = read_bundled("bike_sharing.csv.gz", index_col="date", parse_dates=["date"])
    return separate_target(table, "count")


def load_banking() -> Dataset:
    """1,042 messages to a bank, of six kinds, each with its embedding by a pretrained network.

    The messages are from Banking77, by Casanueva, Temčinas, Gerz, Henderson and Vulić (2020);
    CC BY 4.0. The network is sentence-transformers' all-MiniLM-L6-v2.

    Returns
    -------
    X : DataFrame
        The message, ``text``, then the 384 numbers of its embedding, ``e0`` to ``e383``.
    y : Series
        What the customer wants: the ``intent``.

    Examples
    --------
    >>> X, y = load_banking()
    >>> X.loc[0, "text"], y[0]
    ('I am still waiting on my card?', 'card_arrival')
    >>> X.drop(columns="text").shape
    (1042, 384)
    """
    messages, intents = separate_target(read_bundled("banking.csv"), "intent")
    with (DATA / "banking_embeddings.npy").open("rb") as file:
        embeddings = pd.DataFrame(np.load(file) / EMBEDDING_SCALE).add_prefix("e")
    return messages.join(embeddings), intents
