"""The course's one split of the Adult table, so that no lesson tunes on another's test rows."""

import pandas as pd
from sklearn.model_selection import train_test_split

from dtutils.datasets import load_adult


def split_adult() -> tuple[
    pd.DataFrame, pd.DataFrame, pd.DataFrame, pd.Series, pd.Series, pd.Series
]:
    """Adult's training, validation and test rows, as lesson 3 divides them.

    Returns
    -------
    X_train, X_val, X_test : DataFrame
        60%, 20% and 20% of the people, each part with the same share of high incomes.
    y_train, y_val, y_test : Series
        Their labels, "<=50K" or ">50K".

    Examples
    --------
    >>> X_train, X_val, X_test, y_train, y_val, y_test = split_adult()
    >>> len(X_train), len(X_val), len(X_test)
    (19536, 6512, 6513)
    """
    people, income = load_adult()
    X_train, X_rest, y_train, y_rest = train_test_split(
        people, income, test_size=0.4, stratify=income, random_state=0
    )
    X_val, X_test, y_val, y_test = train_test_split(
        X_rest, y_rest, test_size=0.5, stratify=y_rest, random_state=0
    )
    return X_train, X_val, X_test, y_train, y_val, y_test
