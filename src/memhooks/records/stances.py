"""What a record's wording chooses and turns down. A stance gives a subject a value, in a scope."""

from __future__ import annotations

import re
from itertools import groupby

from memhooks.records.record import NOT_STATED
from memhooks.search.terms import terms_of
from memhooks.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memhooks.records.record import Record

    # The subject, the value, and the scope's terms.
    Stance = tuple[str, str, Iterable[str]]

# Steps, debts and sessions tell of events, and those do not contradict each other.
RULING = ("decision", "constraint", "preference")
SENTENCE_LIMIT = 200
# Each stance is compared with this many before it, which keeps the time linear.
NEIGHBOURS = 20
# Words that turn a subject into a rule, and say nothing about which subject it is.
FRAME = frozenset(
    terms_of(
        "always never avoid use used prefer adopt choose chose pick switch move migrate keep stay "
        "store stored run runs support require need target pin upgrade allow limit limited set cap "
        "capped minimum maximum min max least oldest lowest newer later version instead "
        "new code project repo team decided forbidden banned ban stop longer dont per everywhere "
        "drop enable disable"
    ).split()
)
REASON = re.compile(r"[.;!]$|; |,? (?:because|since|so that|so|as it|which) | [(—–-] ?")
# Words that set one option against another, and words that say no.
CONTRASTS = r"instead of|rather than|in place of|away from|from(?= (?:\S+ ){1,4}to )"
DENIALS = (
    r"never|not|no(?: longer)?|cannot|\w+n['’]t|dont|avoid|stop|drop(?:s|ped)?|disabled?"
    r"|ban(?:ned)?|forbid(?:den)?|nicht|nie(?:mals)?|kein\w*|nunca|jamais|pas|não|не|никогда"
)
INSTEAD = re.compile(rf",? (?:{CONTRASTS}|and not|but not) |, (?:not|never) ")
DENIAL = re.compile(rf"\b(?:{DENIALS})\b")
# Up to the clause's end, or the next phrase: "Postgres instead of SQLite for jobs" keeps "jobs".
# The last two forms follow what they turn down, or stand in a script without spaces.
TURNED_DOWN = re.compile(
    rf"(?i)\b(?:{CONTRASTS}|{DENIALS}|over|off|without|replac(?:es?|ed|ing)(?! (?:by|with))"
    r"|remov(?:es?|ed)|reject(?:s|ed)?)\b"
    r"(?:(?! (?:for|in|to|with|as|because|since|and) |[,;:(]|\.(?:\s|$)).){1,60}"
    r"|\b[\w -]{1,60} (?:is|are) (?:forbidden|banned|disabled)\b"
    r"|\w{1,20}(?:ない|ません|禁止|않|말)|(?:不|禁止)\w{1,20}"
)
VERSION_RULE = re.compile(
    r"\b(?:min|minimum|least|oldest|support|require|need|target|pin|use|run|stay|upgrade|version"
    r"|compatib|build|work|only)"
)
VERSION = re.compile(
    r"([^\W\d][\w.+#-]*)(?: (?:version|is|to|at|least|must|be|on|stays|pinned))*"
    r"(?: |:? ?[>=~^]+ ?|: )v?(\d+(?:\.\d+)*)(?:\.x|\+)?(?![\w%-]|[.,]\d)"
    r"(?=$|[,:]| (?:or|and|for|in|on|as|is|only|lts|at|to|everywhere|compatib\w+)\b)"
)
DIGIT = re.compile(r"\d")
NUMBER = re.compile(
    r"(?<![\w.#-])(\d+(?:[.,]\d+)*)(?:\s?(%|[kmgt]i?b|ms|s|sec|seconds?|hours?|days?))?\b"
)
# Such a number names a thing, and measures nothing.
LABEL = re.compile(r"\b(?:adr|rfc|issue|pr|ticket|step|phase|part|stage|http|error|status) \d")
PLACE = r" (?:for|as|in|on|when|to) "
CHOICES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:use|prefer|adopt|choose|chose|pick|(?:switch|move|migrate)(?:e?d)? to) "
        rf"(?P<value>.+?)(?:{PLACE}(?P<purpose>.+))?$",
        r"^(?:we )?(?:store|keep|host|deploy|move|migrate|switch|run|write|build|format|indent"
        r"|manage) (?P<purpose>.+?) (?:in|on|to|with) (?P<value>.+)$",
        r"^(?P<purpose>.+?) (?:uses?|runs? on|lives? in|go(?:es)? to"
        r"|(?:is|are) \w+(?:ed|t) (?:in|on|with)) (?P<value>.+)$",
        r"^(?:we )?(?P<purpose>\w+) (?:to|with) (?P<value>\S+)$",
        r"^(?:the )?(?P<purpose>\S+ .+?) (?:is|are) (?P<value>[^\s\d]+)$",
    )
]
YES, NO = "yes", "no"


class Contradictions:
    """`add` each record under a key of the caller's, then ask for the `pairs`.

    Two stances clash if they give one subject different values, and the scope of one includes
    that of the other.
    """

    def __init__(self) -> None:
        # One text a stance: tuples of sets would take five times the room.
        self._rows: list[str] = []

    def add(self, key: int, record: Record) -> None:
        self._rows += {
            f"{subject}\t{key:09}\t{value}\t{' '.join(sorted(scope))}"
            for subject, value, scope in _stances(record)
        }

    def pairs(self) -> Iterator[tuple[int, int]]:
        """(earlier key, later key). A pair can come more than once."""
        self._rows.sort()
        rows = (row.split("\t") for row in self._rows)
        for _, group in groupby(rows, key=lambda row: row[0]):
            earlier: list[tuple[str, set[str], set[str]]] = []
            for _, key, value, scope in group:
                values, terms = set(value.split()), set(scope.split())
                for other, other_values, other_terms in earlier:
                    differs = other != key and not _nested(values, other_values)
                    if differs and _nested(terms, other_terms):
                        yield int(other), int(key)
                        break
                earlier = [(key, values, terms), *earlier[: NEIGHBOURS - 1]]


def _nested(first: set[str], second: set[str]) -> bool:
    return first <= second or second <= first


def _stances(record: Record) -> Iterator[Stance]:
    if record.category not in RULING:
        return
    content = record.content
    for text in {_claim(record.title), _claim(record.statement())}:
        claim, *refused = INSTEAD.split(re.sub(r"(\bprefer .+) over ", r"\1 instead of ", text))
        # In "use A instead of B for C", the purpose holds for both.
        option, *purpose = re.split(PLACE, refused[0], maxsplit=1) if refused else [""]
        claim = (" to " if f"{claim} from " in text else " for ").join([claim, *purpose])
        is_denied = bool(DENIAL.search(claim))
        if terms := subject_terms(claim):
            yield f"whether {_name(terms)}", NO if is_denied else YES, ()
        yield from _choices(claim, is_denied, option)
        if not is_denied:
            yield from _numbers(claim)
    for alternative in content.get("alternatives") or ():
        if option_terms := subject_terms(_claim(alternative["option"])):
            chosen = (match for each in CHOICES if (match := each.search(_claim(record.title))))
            match = next(chosen, None)
            scope = subject_terms(match["purpose"] or "") if match else subject_terms(record.title)
            yield f"use of {_name(option_terms)}", NO, scope
    if content.get("topic", NOT_STATED) != NOT_STATED and (
        topic := subject_terms(content["topic"])
    ):
        value = subject_terms(INSTEAD.split(_claim(content["value"]))[0]) - topic
        yield f"topic {_name(topic)}", _name(value), ()


def _choices(claim: str, is_denied: bool, refused: str) -> Iterator[Stance]:
    match = next(filter(None, (pattern.search(claim) for pattern in CHOICES)), None)
    if not match or not (value := subject_terms(match["value"])):
        return
    purpose = subject_terms(match["purpose"] or "")
    yield f"use of {_name(value)}", NO if is_denied else YES, purpose
    if not is_denied:
        if purpose:
            yield f"choice for {_name(purpose)}", _name(value), ()
            # What is chosen for tests is at odds with another choice for unit tests.
            yield f"choice among {terms_of(match['purpose']).split()[-1]}", _name(value), purpose
        elif len(words := match["value"].split()) == 2 and subject_terms(words[1]):
            yield f"choice for {_name(subject_terms(words[1]))}", _name(subject_terms(words[0])), ()
        if option := subject_terms(refused):
            yield f"use of {_name(option)}", NO, purpose


def _numbers(claim: str) -> Iterator[Stance]:
    if not DIGIT.search(claim) or LABEL.search(claim):
        return
    numbers = NUMBER.findall(claim)
    versions = VERSION.findall(claim) if VERSION_RULE.search(claim) else []
    for name, version in versions:
        if subject := subject_terms(name):
            # As its beginnings, 3.11 lies within 3.11.2, and is at odds with 3.10.
            parts = version.split(".")
            beginnings = (".".join(parts[: end + 1]) for end in range(len(parts)))
            _, *place = re.split(r" (?:for|in) ", claim, maxsplit=1)
            yield (
                f"version of {_name(subject)}",
                " ".join(beginnings),
                subject_terms(" ".join(place)),
            )
    if not versions and len(numbers) == 1 and (subject := subject_terms(NUMBER.sub(" ", claim))):
        amount = numbers[0][0].replace(",", "")
        # Without one of its words, a subject is still found: "upload size" is like "upload".
        for left_out in ["", *subject] if 1 < len(subject) <= 5 else [""]:
            yield f"amount of {_name(subject - {left_out})}", amount, [left_out]


def _claim(text: str) -> str:
    """The first sentence, without its reason."""
    first = "".join(sentences(text[:SENTENCE_LIMIT])[:1])
    return REASON.split(" ".join(first.lower().replace("`", "").split()))[0]


def subject_terms(text: str) -> set[str]:
    return set(terms_of(text).split()) - FRAME


def _name(terms: set[str]) -> str:
    return " ".join(sorted(terms))
