"""Prints each ADR's status as the model gets it, beside the file's own words, to be judged.

python benchmarks/statuses.py REPO:FOLDER ...
"""

import re
import sys
from pathlib import Path

from memhooks.api import Page
from recall import sets

STATUS = r"(?im)^[^\w\n]*status\b.*(?:\n[^\w\n]*$)*(?:\n.*){0,2}"


def main() -> None:
    for repo, _, folder in (place.rpartition(":") for place in sys.argv[1:]):
        paths = sets.git(Path(repo), "ls-tree", "-r", "--name-only", "HEAD", folder).splitlines()
        for path in (path for path in paths if re.search(r"(?i)/(adr-?)?\d[^/]*\.(md|rst)$", path)):
            text = sets.git(Path(repo), "show", f"HEAD:{path}")
            standing = Page(text, Path(path).name).standing
            given = standing.status or (standing.written and f'"{standing.written}"')
            own = " | ".join(" ".join(found.split())[:200] for found in re.findall(STATUS, text))
            print(f"{path}\t{given}\t{own}")


if __name__ == "__main__":
    main()
