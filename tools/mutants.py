"""Mutation-test the exercises: python -m tools.mutants [LESSON or ID ...]

Every small change to a solution must fail its check, or be listed in the exercise's `equivalent`.
"""

import argparse
import sys

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.checking.mutants import mutants, mutation_faults


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", nargs="*", help="such as 4 or 04/one_hot; by default, all")
    chosen = []
    for name in parser.parse_args(arguments).which or [None]:
        try:
            chosen += [course.exercise(name)] if name and "/" in name else course.exercises(name)
        except ValueError as error:
            parser.error(str(error))

    total = 0
    for ex in chosen:
        if isinstance(ex, CodeExercise):
            sound = ex.verdict(ex.answer).passed  # or every mutant would fail for nothing
            faults = mutation_faults(ex) if sound else ["The solution itself does not pass."]
            counts = f"{len(mutants(ex))} mutants, {len(ex.equivalent)} listed as equivalent"
            print(f"{ex.id}: {counts}", *faults, sep="\n    ", flush=True)
            total += len(faults)
    if total:
        print(f"\nFaults: {total}. Add a case that the mutant fails or, if there can be none, give")
        print('the exercise equivalent={"old -> new": "why no input can tell them apart"}.')
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
