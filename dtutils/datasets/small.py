"""Tables small enough to work through by hand."""

from dtutils.datasets.bundled import Dataset, check_choice, read_bundled, separate_target
from dtutils.datasets.translation import LOANS, WATERMELON, to_english

WATERMELON_FILES = {
    "2.0": "watermelon_2.csv",
    "2.0a": "watermelon_2a.csv",
    "3.0": "watermelon_3.csv",
    "3.0a": "watermelon_3.csv",
}
# Zhou's table 4.2.
WATERMELON_SUBSETS = {
    "train": [1, 2, 3, 6, 7, 10, 14, 15, 16, 17],
    "validation": [4, 5, 8, 9, 11, 12, 13],
}


def load_pets(*, target: str = "cat", ears: int = 2) -> Dataset:
    """Ten cats and dogs, from Andrew Ng's Machine Learning Specialization.

    Parameters
    ----------
    target : {"cat", "weight"}
        ``"cat"`` is 1 for a cat and 0 for a dog. ``"weight"``, in pounds, is for regression.
    ears : {2, 3}
        How many ear shapes there are. The third, "oval", calls for one-hot encoding.

    Returns
    -------
    X : DataFrame
        ``ear_shape``, ``face_shape`` and ``whiskers``; with the default arguments, ``weight`` too.
    y : Series

    Examples
    --------
    >>> X, y = load_pets()
    >>> list(X.columns), y.tolist()
    (['ear_shape', 'face_shape', 'whiskers', 'weight'], [1, 1, 0, 0, 1, 1, 0, 1, 0, 0])
    """
    check_choice("target", target, ("cat", "weight"))
    check_choice("ears", ears, (2, 3))
    pets = read_bundled("pets.csv", index_col="id")
    table = pets if ears == 2 else read_bundled("pets_3_ears.csv", index_col="id")
    if target == "cat":
        return separate_target(table, "cat")
    return table[["ear_shape", "face_shape", "whiskers"]].copy(), pets["weight"]


def load_watermelon(
    version: str = "2.0", *, subset: str | None = None, language: str = "en"
) -> Dataset:
    """Seventeen watermelons, from chapter 4 of Zhou Zhihua's 机器学习.

    Parameters
    ----------
    version : {"2.0", "2.0a", "3.0", "3.0a"}
        ``"2.0"`` has six category columns, ``"2.0a"`` is the same with blanks, and ``"3.0"``
        adds two number columns. ``"3.0a"``, the book's table 4.5, has those two alone.
    subset : {None, "train", "validation"}
        All rows, or one side of the book's split for pruning: 10 rows and 7.
    language : {"en", "zh"}
        ``"zh"`` gives the book's own words. The trees are the same in both.

    Returns
    -------
    X : DataFrame
        Indexed by the book's row numbers.
    y : Series
        Whether the melon is good: "yes" or "no" (是 or 否).

    Examples
    --------
    >>> X, y = load_watermelon("2.0", subset="train")
    >>> list(X.columns), len(X)
    (['color', 'root', 'sound', 'texture', 'navel', 'touch'], 10)
    """
    check_choice("version", version, tuple(WATERMELON_FILES))
    check_choice("subset", subset, (None, *WATERMELON_SUBSETS))
    check_choice("language", language, ("en", "zh"))
    table = read_bundled(WATERMELON_FILES[version], index_col=0)
    if version == "3.0a":
        table = table[["密度", "含糖率", "好瓜"]]
    if subset is not None:
        table = table.loc[WATERMELON_SUBSETS[subset]]
    if language == "en":
        table = to_english(table, WATERMELON)
    return separate_target(table, table.columns[-1])


def load_loans(*, language: str = "en") -> Dataset:
    """Fifteen loan applications: table 5.1 of Li Hang's 统计学习方法.

    Parameters
    ----------
    language : {"en", "zh"}
        ``"zh"`` gives the book's own words. The trees are the same in both.

    Returns
    -------
    X : DataFrame
        Four category columns.
    y : Series
        Whether the loan was approved: "yes" or "no" (是 or 否).

    Examples
    --------
    >>> X, y = load_loans()
    >>> list(X.columns), y.name
    (['age', 'has_job', 'owns_house', 'credit'], 'approved')
    """
    check_choice("language", language, ("en", "zh"))
    table = read_bundled("loans.csv", index_col=0)
    if language == "en":
        table = to_english(table, LOANS)
    return separate_target(table, table.columns[-1])


def load_weather() -> Dataset:
    """Fourteen Saturday mornings, from Quinlan's Induction of Decision Trees (1986).

    Returns
    -------
    X : DataFrame
        Three text columns and the boolean ``windy``.
    y : Series
        Whether to play: "yes" or "no".

    Examples
    --------
    >>> X, y = load_weather()
    >>> list(X.columns), y.name
    (['outlook', 'temperature', 'humidity', 'windy'], 'play')
    """
    return separate_target(read_bundled("weather.csv", index_col="id"), "play")


def load_hobbies() -> Dataset:
    """Twelve students' hobbies, several to a cell. The table is made up, for multi-hot encoding.

    Returns
    -------
    X : DataFrame
        One column, ``hobbies``, of comma-separated text.
    y : Series
        Whether the student joins the sports club: "yes" or "no".

    Examples
    --------
    >>> X, y = load_hobbies()
    >>> X.loc[1, "hobbies"], y.loc[1]
    ('basketball, football', 'yes')
    """
    return separate_target(read_bundled("hobbies.csv", index_col="id"), "joins_sports_club")


def load_boosting_example() -> Dataset:
    """Ten points on a line: table 8.2 of Li Hang's 统计学习方法, for boosting by hand.

    Returns
    -------
    X : DataFrame
        One column, ``x``, from 1 to 10.
    y : Series

    Examples
    --------
    >>> X, y = load_boosting_example()
    >>> y.head(3).tolist()
    [5.56, 5.7, 5.91]
    """
    return separate_target(read_bundled("boosting_example.csv"), "y")


def load_adaboost_example() -> Dataset:
    """Ten points of two classes: table 8.1 of Li Hang's 统计学习方法, for AdaBoost by hand.

    Returns
    -------
    X : DataFrame
        One column, ``x``, from 0 to 9.
    y : Series
        The class, 1 or -1.

    Examples
    --------
    >>> X, y = load_adaboost_example()
    >>> y.tolist()
    [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    """
    return separate_target(read_bundled("adaboost_example.csv"), "y")
