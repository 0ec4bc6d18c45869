"""What a synthesis has to take in, and turning its draft into the lines of master.md."""

from __future__ import annotations

import re

from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.core.errors import MemError
from memhooks.core.file_notes import missing
from memhooks.core.reversals import Reversals, reversals_of
from memhooks.features.summaries import summary
from memhooks.features.summaries.master import ANY_LINK, Master, summary_link
from memhooks.features.summaries.summary import fingerprint
from memhooks.text import secrets
from memhooks.text.wording import counted, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def _points(description: str) -> dict[str, Any]:
    """A point is an object, or only its text."""
    point = object_field(
        {"text": text_field(description)},
        records=list_field(text_field("id of a record that states it")),
        summaries=list_field(text_field("id of a summary that it comes from")),
    )
    return list_field({**text_field(), **point, "type": ["object", "string"]})


THEME = object_field(
    {"title": text_field(), "points": _points("one fact, with its why")},
    not_built=_points("decided, but not in the project yet"),
)
DRAFT = object_field(
    {"themes": list_field(THEME, least=1), "covers": list_field(text_field("id of a summary read"))}
)
DRAFT["properties"]["covers"]["maxItems"] = 5000
NOT_BUILT = "Decided, not built: "
# With master.md, under the 30,000 characters that a client's shell tool passes on whole.
RECALL_LIMIT = 16_000


class Synthesis:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.master = Master(project)
        self.reversals = reversals_of(project)
        self.summaries, self.problems = summary.load_all(project)
        self._covered = self.master.fingerprints("covers")
        self._new = [each for each in self.summaries if each.version not in self._covered]

    def status(self) -> dict[str, Any]:
        """`reversed` and `outdated` are there only when they have entries."""
        named = {path for each in self.summaries for path in each.related_files(self.project.root)}
        named.update(
            re.findall(r"`([\w.-]+(?:/[\w.-]+)+\.\w+)`", self.master.for_model(Reversals()))
        )
        reversals = self.reversals.of_the_team().items()
        more = {
            "reversed": [text for old, text in reversals if fingerprint(old) not in self._covered],
            "outdated": self.master.outdated(self.reversals),
        }
        status = {
            "new": {each.id: each.path for each in self._new},
            "gone": missing(sorted(named), self.project.root),
        }
        return status | {key: secrets.mask_all(lines) for key, lines in more.items() if lines}

    def recall(self) -> str:
        """master.md, then the points that it lacks. If those are many, only their decisions."""
        parts = self._new_points(only_decisions=False)
        if sum(map(len, parts)) > RECALL_LIMIT:
            parts = self._new_points(only_decisions=True)
        shown: list[str] = []
        room = RECALL_LIMIT
        for part in parts:
            if (room := room - len(part)) < 0 and shown:
                left = counted(len(parts) - len(shown), "older session")
                shown.append(f"Not shown: {left}. /synthesize takes them in.")
                break
            shown.append(self.reversals.marked(secrets.mask(part)[:RECALL_LIMIT]))
        heading = ["## Not synthesized yet, the newest first"] if shown else []
        return "\n\n".join([self.master.for_model(self.reversals), *heading, *shown]).strip()

    def apply(self, draft: dict[str, Any]) -> list[str]:
        """Put a valid draft into `master`. If this returns any fault, do not save that."""
        versions = {each.id: each.version for each in self.summaries}
        faults = [f"covers: there is no summary {i}" for i in draft["covers"] if i not in versions]
        earlier = self.master.links_by_point()
        themes = []
        for theme in draft["themes"]:
            points = [("", point) for point in theme["points"]]
            points += [(NOT_BUILT, point) for point in theme.get("not_built", [])]
            lines = [self._line(*point, earlier, faults) for point in points]
            themes.append((f"## {one_line(theme['title'])}", lines))
        covers = {versions[i] for i in draft["covers"] if i in versions}
        listed = self.master.source_ids
        sources = [
            each
            for each in self.summaries
            if each.version in covers or each.version in self._covered or each.id in listed
        ]
        covers.update(map(fingerprint, self.reversals.of_the_team()))
        self.master.synthesize(themes, sources, covers)
        return faults

    def _line(
        self, prefix: str, point: Any, earlier: dict[str, list[str]], faults: list[str]
    ) -> str:
        """A point that is repeated with no links of a kind keeps those that it had."""
        point = {"text": point} if isinstance(point, str) else point
        text = f"- {prefix}{one_line(point['text'])}"
        bare = re.sub(ANY_LINK, "", text)
        links = [found[0].strip() for found in re.finditer(ANY_LINK, text)]
        had = earlier.get(fingerprint(bare), [])
        for key, opening in (("records", "[record]"), ("summaries", "[summary]")):
            if key not in point:
                links += (link for link in had if link.startswith(opening))
        for record_id in point.get("records", []):
            try:
                links.append(self.reversals.link(record_id))
            except MemError as error:
                faults.append(f"records: {error}")
        for summary_id in point.get("summaries", []):
            if all(each.id != summary_id for each in self.summaries):
                faults.append(f"summaries: there is no summary {summary_id}")
            links.append(summary_link(summary_id))
        return " ".join([bare, *dict.fromkeys(links)])

    def _new_points(self, only_decisions: bool) -> list[str]:
        return [
            "\n- ".join([f"### {each.title} ({each.date or 'no date'}, {each.id})", *points])
            for each in reversed(self._new)
            if (points := each.points(only_decisions))
        ]
