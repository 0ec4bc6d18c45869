"""Values that are given to a secret's name, in code, in configuration or in a sentence."""

from __future__ import annotations

from memhooks.text.secrets import names, values
from memhooks.text.secrets.values import Span, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match

LONGEST_NAME = 60
LONGEST_BARE = 2000
# What leads from a name to its value: its closing marks, perhaps a type, and the sign.
LINK = (
    r"""(?:\\?["'`]|[\]*)]){0,3}(?:"""
    r"""(?P<pair>[,\s]{1,40}\\?["']?(?i:value)\\?["']? ?[:=] ?)"""
    r"""|(?P<element>>)(?=[^<\s]{4,200}</)|(?P<call>\(|(?<=["']), ?)(?=["'])"""
    r"""|(?:: ?[\w&'\[\]<>?| .]{2,24}?(?= =)| string)?"""
    r"""[ \t]{0,60}(?P<sign>[:?|]{0,2}=[=>]{0,2}|<-|:-|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,60}"""
    r"""|(?P<prose> (?:is|was):? |是)|(?P<space> {1,20}))"""
)
VALUE = (
    r"""(?:[bru@N]?(?P<quote>"{3}|'{3}|\\?["'`])(?P<quoted>(?:\\.|[^\n\\]){1,2000}?)(?P=quote)"""
    r"""|["']?(?P<bare>(?<=>)[^<\s]{4,200}(?=</)|[^\s"'`\u2e80-\uffef]{4,2000}))"""
)
# `DB_PASSWORD: deprecated` describes the variable.
DESCRIBING_ENDINGS = ("ed", "ly", "able", "ory", "ary", "atic", "ive")
# Where a value without quotes ends before the next space.
BARE_END = r"[;&,](?=[A-Za-z][a-z_]{2,20}[A-Za-z_]{0,20}=)|</\w|\\[nr](?:$|\\|[A-Z_]{3}|[a-z]{4})"


def find(text: str, lowered: str) -> Iterator[Span]:
    judged_to = 0
    for start, end in _names(text, lowered):
        if start < judged_to or not _may_be_linked(text, start, end):
            continue
        if text[start - 1 : start] == ":" == text[end] and text[start - 2 : start - 1].isdigit():
            continue  # A resource's name, such as arn:aws:…:123456789012:secret:prod/db.
        name = text[start:end]
        before = text[max(start - 16, 0) : start]
        promise = names.promise(name, "".join(before.split()[-1:]) if before.endswith(" ") else "")
        found = compiled(LINK + VALUE).match(text, end) if promise else None
        if found and (span := _secret_in(found, name, promise)):
            judged_to = span[1]
            yield (*span, f"the value of {name.lstrip('-')}")
        elif found and len(found["bare"] or "") >= LONGEST_BARE:
            judged_to = found.end()  # Reading it again for each name in it would take long.


def _names(text: str, lowered: str) -> list[tuple[int, int]]:
    """The places of the names that hold a telling stem, in order."""
    places = set()
    for stem in names.STEMS if text.isascii() else names.STEMS + names.FOREIGN:
        at = lowered.find(stem)
        while at >= 0:
            start, end = at, at + len(stem)
            while start > max(at - LONGEST_NAME, 0) and _is_in_name(text[start - 1]):
                start -= 1
            while end < min(at + LONGEST_NAME, len(text)) and _is_in_name(text[end]):
                end += 1
            places.add((start, end))
            at = lowered.find(stem, end)
    return sorted(places)


def _is_in_name(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char in "_-")


def _may_be_linked(text: str, start: int, end: int) -> bool:
    """Lets prose pass before a pattern is compiled, which would cost a hook more than its work."""
    following = text[end : end + 100]
    rest = following.lstrip("\"'`\\]*) \t")
    if rest.startswith(("is ", "was ")):
        word = "".join(rest.split()[1:2]).strip(".,;")
        return not word.replace("-", "").isalpha() or following[0] != " "
    if rest.startswith((":", "：", "=", "?=", "||=", ">", "<-", "是", "string =")):
        return True
    is_pair = rest.lstrip(",\"'\\ \t\r\n").lower().startswith("value")
    is_quoted = following.lstrip("\"'").startswith((' "', " '", '("', "('", ', "', ", '", ',"'))
    return is_pair or is_quoted or following[:2] in (' "', " '") or text[start] == "-"


def _secret_in(found: Match[str], name: str, promise: int) -> tuple[int, int] | None:
    text, is_quoted = found.string, found["quoted"] is not None
    start = found.start("quoted" if is_quoted else "bare")
    value = found["quoted"] if is_quoted else _trimmed(found["bare"])
    if text.endswith(("?", "&"), 0, found.start() - len(name)):
        value = value.partition("&")[0]
    is_variable = name.isupper() and ("_" in name or found["sign"] == "=")
    is_short_for_password = promise == names.KEY and name.lower().endswith(("pass", "pwd", "pw"))
    if is_short_for_password and (is_variable or not value.isalpha()):
        promise = names.PASSWORD if name.lower() != "pass" or is_quoted else promise
    if found["prose"] or found["call"] or (found["space"] and not name.startswith("--")):
        # The name may be a mere word here, and what follows it another: "the password is v2-only".
        is_literal = False
        if "-" in value and not values.is_random(value):
            return None
    elif is_quoted:
        is_phrase = " " in value and not (is_variable or name.lower().endswith("phrase"))
        is_literal = not is_phrase and found["quote"] != "`"
    else:
        ends_line = text[start + len(value) : start + len(value) + 1] in ("", "\r", "\n")
        is_setting = promise == names.PASSWORD and is_variable and ends_line
        is_setting = is_setting and not value.endswith(DESCRIBING_ENDINGS)
        is_tight = found["sign"] == "=" and text[start - 1] == "="
        is_literal = bool(found["pair"] or found["element"]) or is_setting
        is_literal = is_literal or (is_tight and (is_variable or name.startswith("--")))
    stem = value.rstrip("0123456789") if name.lower() == "token" else value
    if promise == names.KEY and stem.isalpha() and not is_variable:
        is_literal = False  # A parser's token = "identifier", or a design's token: "primary500".
    return (start, start + len(value)) if values.is_secret(value, promise, is_literal) else None


def _trimmed(bare: str) -> str:
    if end := compiled(BARE_END).search(bare):
        bare = bare[: end.start()]
    bare = bare.rstrip(".,;:\\")
    while bare.endswith((")", "]", "}")) and bare.count(bare[-1]) > bare.count(_opener(bare[-1])):
        bare = bare[:-1].rstrip(",")
    return bare


def _opener(bracket: str) -> str:
    return "([{"[")]}".index(bracket)]
