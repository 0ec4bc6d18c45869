"""`memsetup profiles`."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memsetup.catalog import Catalog
from memsetup.errors import SetupError
from memsetup.install.answers import profile_faults
from memsetup.install.source import open_source


def run(template: str | None) -> int:
    with open_source(template) as source:
        Console().print(_table(Catalog(source.clone)))
    return 0


def _table(catalog: Catalog) -> Table:
    for name, profile in catalog.profiles.items():
        if faults := profile_faults(profile, catalog, f"profiles/{name}.yaml: "):
            raise SetupError("\n".join(faults))
    profiles = dict(sorted(catalog.profiles.items(), key=lambda item: len(item[1]["features"])))
    table = Table("Feature", "Gives", caption="Or choose your own: -d features=guardian,store")
    for name in profiles:
        table.add_column(Text(name), justify="center")
    for name in catalog.choices:
        marks = ("x" if name in profile["features"] else "" for profile in profiles.values())
        table.add_row(name, Text(catalog.features[name]["help"]), *marks)
    return table
