"""Build the website into build/site: English at its top, and Chinese under zh."""

import argparse
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

from tools.site.edition import MATHJAX, build
from tools.site.pages import ARCHIVE, FOLDERS, ROOT, SITE, drafts


def main() -> None:
    argparse.ArgumentParser(prog="python -m tools.site", description=__doc__).parse_args()
    if not MATHJAX.is_dir():
        sys.exit("MathJax is missing. With Node.js installed, run: npm ci --prefix tools/site")
    for folder in [SITE, *map(drafts, FOLDERS)]:
        shutil.rmtree(folder, ignore_errors=True)
    SITE.mkdir(parents=True)
    archive = ["git", "archive", "--prefix=decision-trees/", f"--output={ARCHIVE}", "HEAD"]
    if subprocess.run(archive, cwd=ROOT).returncode:
        sys.exit("The site offers the last commit as a download, so build it in a git clone.")
    # A process for each, since Sphinx and dtutils speak one language at a time.
    with ProcessPoolExecutor(len(FOLDERS), max_tasks_per_child=1) as pool:
        if any(list(pool.map(build, FOLDERS))):
            sys.exit("The site has the faults listed above.")
    print(f"Built. To read it: python -m http.server --bind 127.0.0.1 --directory {SITE}")


if __name__ == "__main__":
    main()
