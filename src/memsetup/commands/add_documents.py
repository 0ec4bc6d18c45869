"""`memsetup add-documents`: recall more of the project's files."""

from pathlib import Path

from memhooks.api import (
    CONFIG_FILE,
    USUAL_PLACES,
    Finder,
    Library,
    Project,
    files,
    flatten,
    json_edit,
    survey,
)
from memsetup.errors import SetupError

SETTING = "documents.paths"


def run(root: Path, places: list[str]) -> int:
    path = root / CONFIG_FILE
    if not path.parent.is_dir():
        raise SetupError(f"{root} has no .claude folder. Run this in the root of a set-up project.")
    finder = Finder(Project(str(root)))
    if empty := [place for place in places if not finder.matching(place)]:
        raise SetupError(f"{empty[0]} holds no Markdown or reStructuredText document.")
    config = files.read_object(str(path)) if path.exists() else {}
    listed = flatten(config).get(SETTING, [USUAL_PLACES])
    if not isinstance(listed, list):
        raise SetupError(f"{path}: {SETTING} must be a list.")
    section = config if SETTING in config else config.setdefault("documents", {})
    section[SETTING if section is config else "paths"] = list(dict.fromkeys([*listed, *places]))
    text = files.read_text(str(path)) if path.exists() else ""
    files.write_text(str(path), json_edit.edited(text, config))
    library = Library(Project(str(root)), report=print)
    print(f"Added {', '.join(places)} to {SETTING} in {CONFIG_FILE}.")
    print(survey.describe(library, survey.counts(library))[0])
    return 0
