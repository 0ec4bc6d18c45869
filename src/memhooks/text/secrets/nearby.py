"""Random values near a word that speaks of secrets, whatever syntax lies between the two.

Nothing here compiles a pattern: paths and links are long words too, and most texts have some.
"""

from __future__ import annotations

from itertools import takewhile

from memhooks.text.secrets import names
from memhooks.text.secrets.names import word_set
from memhooks.text.secrets.randomness import is_hex, randomness, words
from memhooks.text.secrets.values import SHORTEST_RANDOM, Span, is_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# How far the telling word may be: in characters, and in words for each strength of promise.
WINDOW = 200
TABLE_WINDOW = 1000
REACH = {names.HINT: 5, names.KEY: 9, names.PASSWORD: 9}
LONGEST_WORD = 4000
FLAGS = ("-p", "-P", "-a", "-w", "-k")
HINT_STEMS = (
    "auth bearer cred login cookie sid sig salt pepper psk pat dsn jwt hmac otp secure"
    " connect pw clave fernet cipher community stripe twilio sendgrid mailgun"
)
STEMS = (*names.STEMS, *HINT_STEMS.split())
# The words that begin a line which continues the one above: `value: …` under `name: …`.
CONTINUING = word_set("value default string text data val const")
# A hash looks like a secret in hex. Only these words may stand between a secret and its name.
LINKING = CONTINUING | word_set(
    "is was to be now as set str body new token key password secret base"
)
ID_PREFIXES = ("sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "msg_", "req_", "pk_", "AAAA")
FILE_ENDINGS = (".js", ".css", ".png", ".jpg", ".json", ".html", ".sql", ".md", ".log")
JOINTS = str.maketrans("/._-", "    ")
DELIMITERS = str.maketrans(dict.fromkeys("\"'`=:,;()<>[]{}|\\", " "))


def find(text: str, lowered: str, long_words: list[tuple[int, int]]) -> Iterator[Span]:
    for start, end in long_words:
        if _is_slug(text[start:end]):
            continue
        is_in_row = "|" in text[max(start - 3, 0) : start + 1] or "," in text[start:end]
        around = lowered[
            max(start - (TABLE_WINDOW if is_in_row else WINDOW), 0) : end + WINDOW // 4
        ]
        stems = STEMS if around.isascii() else STEMS + names.FOREIGN
        if " -" in around or any(stem in around for stem in stems):
            for at, value in _random_parts(text[start:end]):
                at += start
                after = at + len(value)
                cue = _cue_before(text, at, value) or _cue_after(text, after, value)
                if cue := cue or _name_after(text, at, after) or _column_heading(text, at):
                    yield at, after, f'a random value near "{cue}"'


def _is_slug(word: str) -> bool:
    """Most long words are names or paths, such as use-pnpm-everywhere, and need no weighing."""
    parts = word.translate(JOINTS).split()
    return (
        len(parts) > 2
        and word.islower()
        and "".join(parts).isalpha()
        and len(max(parts, key=len)) < SHORTEST_RANDOM
    )


def _random_parts(word: str) -> Iterator[tuple[int, str]]:
    """The random values in a stretch without spaces, with their places in it."""
    position = 0
    for value in _values_in(word):
        position = word.find(value, position)
        yield position, value
        position += len(value)


def _values_in(word: str) -> list[str]:
    runs = [run.strip(".*") for run in word.translate(DELIMITERS).split()]
    runs = [run for run in runs if _is_value(run) and not (run[:2] == "//" and "." in run)]
    for whole in _wholes(word) if len(word) <= LONGEST_WORD else ():
        rest = whole.replace(max(runs, key=len, default=""), "", 1) if runs else whole
        # A value with punctuation may hold a run that is random by itself.
        if _is_value(whole) and (not runs or len(rest) < 8 or randomness(rest) > 0):
            return [whole, *(run for run in runs if word.find(run) > word.find(whole) + len(whole))]
    return runs


def _wholes(word: str) -> Iterator[str]:
    """The stretches that may be one value although they hold punctuation."""
    if "CDATA[" in word:
        yield word.partition("CDATA[")[2].rpartition("]]>")[0]
    quotes = sorted((word.find(quote), quote) for quote in "\"'`" if word.count(quote) > 1)
    for _, quote in quotes:
        first, *inner, _ = word.split(quote)
        yield from (_without_name(part.rstrip("\\")) for part in inner)
        if f"\\{quote}" in word and not first.endswith("\\"):
            yield quote.join(inner)
    if ">" in word and "</" in word:
        yield word.partition(">")[2].rpartition("</")[0]
    elif not quotes:
        yield _without_name(word.strip("\"'`").rstrip(".,;"))


def _without_name(value: str) -> str:
    for sign in "=:":
        name, _, rest = value.partition(sign)
        is_variable = name.isupper() and "_" in name and name.isidentifier() and len(name) > 7
        if (rest and is_variable) or (
            len(name) > 2 and len(rest) >= SHORTEST_RANDOM and randomness(name) < 3
        ):
            return rest
    return value


def _is_value(value: str) -> bool:
    if len(value) < SHORTEST_RANDOM or value.startswith(ID_PREFIXES) or "://" in value:
        return False
    if value.isdigit() or not is_random(value):
        return False
    if _is_identifier(value):
        return False
    if value.isalnum():
        return True
    # A path, a host or a pod with a random part names something. `acme_live_…` is still a token.
    parts = value.translate(DELIMITERS).translate(JOINTS).split()
    if value.replace("_", "").isalnum() and len(parts[-1]) >= SHORTEST_RANDOM:
        return True
    written = [part for part in parts if len(part) > 2 and part.isalpha() and part.islower()]
    if sum(len(part) for part in written if randomness(part) < 0) > len(value) / 5:
        return False
    has_both_cases = not value.islower() and not value.isupper()
    return has_both_cases or value.translate(DELIMITERS) == value


def _is_identifier(value: str) -> bool:
    """Public names with a random part."""
    name, _, suffix = value.rpartition("-")
    # Kubernetes adds five characters, but no vowels: api-5c8f7d9b4-qw7zx.
    is_pod = value.islower() and "-" in name and len(suffix) == 5 and not set(suffix) & set("aeiou")
    is_cloud_resource = name.isalpha() and len(suffix) == 17 and is_hex(suffix)
    is_wallet = value.startswith("0x") and len(value) == 42 and is_hex(value[2:])
    return is_pod or is_cloud_resource or is_wallet or value.endswith(FILE_ENDINGS)


def _cue_before(text: str, start: int, value: str) -> str:
    lead = _lead(text[max(start - WINDOW, 0) : start])
    is_hash = is_hex(value)
    flag = "".join(lead.rstrip("\"' ").split()[-1:])
    if flag in FLAGS and not (is_hash and "git " in lead):
        return flag
    if any(word in lead[-30:].lower() for word in names.FOREIGN):
        return next(word for word in names.FOREIGN if word in lead[-30:].lower())
    parts = ["", *words(lead)]
    is_quoted = lead.endswith(("'", '"', ">", "["))
    for distance, index in enumerate(range(len(parts) - 1, 0, -1)):
        word = parts[index]
        if promise := names.word_promise(word, parts[index - 1]):
            if is_hash and not _may_be_hex(lead, parts[index:], promise, is_quoted, value):
                continue
            if word.endswith("key") and not _is_given(lead, parts[index:], promise):
                continue
            if distance <= REACH[promise]:
                return word
        elif word in ("key", "token") or (word in names.ABOUT and distance < 2 - is_quoted):
            break
    return ""


def _is_given(lead: str, parts: list[str], promise: int) -> bool:
    """Most keys are those of a map or a cache, and the word is a variable's name as often."""
    marks = lead[lead.lower().rfind(parts[0]) + len(parts[0]) :]
    if promise == names.KEY:
        return not marks.startswith(", ") or len(parts) > 1
    return parts[-1] in ("is", "to") or any(mark in marks for mark in "=:>|\"'`")


def _lead(before: str) -> str:
    """The text that introduces a value: its line, with those above that this one continues."""
    *above, line = before.replace("\\n", "\n").split("\n")
    own = words(line)
    if not CONTINUING.issuperset(own):
        return line
    for earlier in reversed([each for each in above if each.strip()][-3 if own else -1 :]):
        parts = words(earlier)
        if own and parts[:1] == own[:1]:
            break  # Another pair's value.
        if parts[:1] not in (["type"], ["description"], ["sensitive"]):
            return f"{earlier}\n{line}"
    return line


def _may_be_hex(lead: str, parts: list[str], promise: int, is_quoted: bool, value: str) -> bool:
    """`parts` are the words from the telling one to the value."""
    if not names.ABOUT.isdisjoint(parts[:2]) and parts[:2] != ["secret", "id"]:
        return False
    if promise == names.HINT and parts[0] != "bearer" and not is_quoted:
        is_named = len(parts) == 1 and not parts[0].startswith(("connect", "sig"))
        if "-" in value or not is_named:
            return False
    is_aside = lead.rstrip("`").endswith((" (", "@", "#", "/"))
    is_given = promise == names.PASSWORD and lead.rstrip().endswith((":", "="))
    return not is_aside and (is_quoted or is_given or len(parts) == 1 or parts[-1] in LINKING)


def _cue_after(text: str, end: int, value: str) -> str:
    """ "Use V as the token", or `echo V | login --password-stdin`."""
    line = text[end : end + WINDOW // 4].partition("\n")[0].lstrip("\"'`=; ")
    if not line.startswith(("is ", "as ", "| ", "# ", "// ")):
        return ""
    parts = ["", *words(line)]
    for index, word in enumerate(parts[1:7], 1):
        if word in names.ABOUT:
            break
        is_last = names.ABOUT.isdisjoint(parts[index + 1 : index + 2])
        if names.word_promise(word, parts[index - 1]) >= names.KEY and is_last:
            is_row = line.startswith("| ") and line.rstrip().endswith("|")
            is_commit = is_hex(value) and len(value) == 40 and line.startswith(("is", "#", "/"))
            return "" if is_row or is_commit else word
    return ""


def _name_after(text: str, start: int, end: int) -> str:
    """A pair that is written value first: `<add value="V" key="ApiKey"/>`."""
    if words(text[max(start - 12, 0) : start])[-1:] != ["value"]:
        return ""
    key, name, *_ = *text[end : end + WINDOW // 2].translate(DELIMITERS).split()[:2], "", ""
    return name if key.lower() in ("name", "key") and names.promise(name) >= names.KEY else ""


def _column_heading(text: str, start: int) -> str:
    """In a Markdown table or in CSV."""
    *above, line = text[max(start - TABLE_WINDOW, 0) : start].split("\n")
    sign = "|" if "|" in line else ","
    rows = list(takewhile(lambda row: sign in row, reversed(above)))
    cells = rows[-1].split(sign)[line.count(sign) :] if rows and sign in line else []
    heading = "_".join(words("".join(cells[:1])[:40]))
    return heading if heading.count("_") < 3 and names.promise(heading) >= names.KEY else ""
