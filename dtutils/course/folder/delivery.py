"""Make a student's folder, or bring it up to date, without ever overwriting their work."""

from pathlib import Path
from typing import Any

from dtutils.course.folder import editions
from dtutils.course.folder.editions import fingerprint, place_of
from dtutils.course.folder.location import CHOSEN_LANGUAGE, OWN_FILES, edition_of
from dtutils.course.folder.material import read_material
from dtutils.course.folder.records import unused_name, write_whole
from dtutils.course.folder.state import deliveries
from dtutils.language import tr

# The notebooks of version 0.1.0 as released, which students copied for themselves.
FIRST_RELEASE = {
    "cfb21082b6bea745",  # 01_entropy
    "7e4516c1f151cf76",  # 02_information_gain
    "08225e5aac1b0b7f",  # 03_building_a_tree
    "1489b6cc3ab844a8",  # 04_complex_features
    "b370717755ffd92f",  # 05_regression_trees
    "57726c133d29e3dd",  # 06_random_forest
    "e01e32cc0bff53ee",  # 07_xgboost
    "5ea0b819a6d600ac",  # 08_tree_vs_nn
    "24daef98845d7150",  # your_own_data
}


def deliver(source: Path, folder: Path, language: str = "en") -> list[str]:
    """Put one edition of the course into `folder`. Returns what the student should be told.

    The editions have different places there, so the other one's notebooks are not touched.
    """
    source, folder = source.resolve(), folder.resolve()
    _refuse_unfit(source, folder)
    material = read_material(source)
    edition = {
        name: content
        for name, content in material.course.items()
        if name.startswith("docs/") or edition_of(place_of(name)) == language
    }
    notebooks = [name for name in edition if name.endswith(".ipynb")]
    if not notebooks:
        raise ValueError(
            tr("The course's notebooks are missing from {source}. Install it again.", source=source)
        )
    (folder / OWN_FILES).mkdir(parents=True, exist_ok=True)

    news: list[str] = []
    with deliveries(folder, news.append) as known:
        delivery = _Delivery(folder, material.course, known, news)
        for name, content in material.work.items():
            delivery.bring_over(name, content)
        for name, content in edition.items():
            delivery.update(name, editions.students_copy(name, content, edition))
        known["notebooks"] = {place_of(n): editions.outline(edition[n]) for n in notebooks}
        write_whole(folder / CHOSEN_LANGUAGE, f"{language}\n".encode())
    return news


def _refuse_unfit(source: Path, folder: Path) -> None:
    if folder == source or any(folder.is_relative_to(source / p) for p in ("notebooks", "docs")):
        raise ValueError(
            tr(
                "{folder} holds the course's own files. Name another folder for your copy, such as "
                "my-course. To edit the course itself, run: python -m jupyterlab notebooks",
                folder=folder,
            )
        )
    if folder.is_file():
        raise ValueError(
            tr("{folder} is a file. Name the folder that your course is in.", folder=folder)
        )


class _Delivery:
    def __init__(
        self, folder: Path, course: dict[str, bytes], known: dict[str, Any], news: list[str]
    ) -> None:
        self.folder, self.course, self.known, self.news = folder, course, known, news

    def update(self, name: str, copy: bytes) -> None:
        place = place_of(name)
        path, version = self.folder / place, fingerprint(copy)
        entry = self.known["delivered"].setdefault(place, {"fingerprints": [], "newest": place})
        if not path.exists():
            write_whole(path, copy)
            entry["newest"] = place
            if entry["fingerprints"] and name.endswith(".ipynb"):
                self.news.append(
                    tr(
                        "`{file}` was missing, so this is a fresh copy. If you renamed or moved "
                        "yours, your answers are still in that file.",
                        file=place,
                    )
                )
        elif fingerprint(present := path.read_bytes()) == version:
            entry["newest"] = place
        elif self._is_untouched(name, path):
            write_whole(path, copy)
            entry["newest"] = place
            if name.endswith(".ipynb"):
                self.news.append(
                    tr("`{file}` has been updated. You had not changed it.", file=place)
                )
        elif entry["fingerprints"]:
            if version not in entry["fingerprints"]:
                self._put_beside(name, copy, entry)
        elif not any(editions.is_filled_in_copy(present, c) for c in (copy, self.course[name])):
            self._put_beside(name, copy, entry)
        if version not in entry["fingerprints"]:
            entry["fingerprints"].append(version)

    def _put_beside(self, name: str, copy: bytes, entry: dict[str, Any]) -> None:
        place, beside = place_of(name), self.folder / entry["newest"]
        if not (beside.exists() and self._is_untouched(name, beside)):
            beside = unused_name(self.folder / place, "_v{}", start=2)
        write_whole(beside, copy)
        entry["newest"] = beside.relative_to(self.folder).as_posix()
        self.news.append(
            tr(
                "`{file}` has a new version. Yours holds your work, so it has been left as it is, "
                "and the new one is beside it as `{new}`.",
                file=place,
                new=entry["newest"],
            )
        )

    def bring_over(self, name: str, content: bytes) -> None:
        """Copy a file that was changed or added in the checkout, once for each state of it."""
        place, version = place_of(name), fingerprint(content)
        path, brought = self.folder / place, self.known["brought_over"].get(place, [])
        if version in brought or version in self._pristine(name):
            return
        if name.endswith(".ipynb") and editions.cells_of(content) is None:
            self.news.append(
                tr(
                    "`{file}` in the checkout is not a readable notebook, perhaps after a git "
                    "conflict, so it was not brought over. `docs/studying.md` says how to get "
                    "it back.",
                    file=name,
                )
            )
            return
        if not path.exists() or self._is_untouched(name, path):
            self.known["delivered"].pop(place, None)  # the work may rest on an older version
        elif fingerprint(path.read_bytes()) != version:
            path = unused_name(path, "_from_checkout_{}")
        else:
            return
        write_whole(path, content)
        self.known["brought_over"][place] = [*brought, version]
        self.news.append(
            tr(
                "Your work in the checkout's `{file}` has been copied here as `{copy}`. "
                "Go on with it here.",
                file=name,
                copy=path.relative_to(self.folder).as_posix(),
            )
        )

    def _is_untouched(self, name: str, path: Path) -> bool:
        return fingerprint(path.read_bytes()) in self._pristine(name)

    def _pristine(self, name: str) -> set[str]:
        """The fingerprints of this file as the course has ever handed it out."""
        delivered = self.known["delivered"].get(place_of(name), {}).get("fingerprints", [])
        current = [fingerprint(self.course[name])] if name in self.course else []
        return {*FIRST_RELEASE, *delivered, *current}
