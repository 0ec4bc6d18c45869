"""Random values near a word that speaks of secrets, whatever syntax lies between the two.

Nothing here compiles a pattern: paths and links are long words too, and most texts have some.
"""

from __future__ import annotations

from memhooks.text.secrets import names
from memhooks.text.secrets.names import word_set
from memhooks.text.secrets.randomness import is_hex, randomness, words
from memhooks.text.secrets.values import SHORTEST_RANDOM, is_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.text.secrets import Span

# How far the telling word may be: in characters, and in words for each strength of promise.
WINDOW = 200
REACH = {names.HINT: 5, names.KEY: 9, names.PASSWORD: 9}
LONGEST_WORD = 4000
FLAGS = ("-p", "-P", "-a", "-w", "-k")
HINT_STEMS = "auth bearer cred login cookie sid sig salt pepper psk pat dsn jwt hmac otp secure"
STEMS = (*names.STEMS, *HINT_STEMS.split(), "connect", "pw", "clave")
# The words that begin a line which continues the one above: `value: …` under `name: …`.
CONTINUING = word_set("value default string text data val const")
# A hash looks like a secret in hex. Only these words may stand between a secret and its name.
LINKING = CONTINUING | word_set("is was to be now as set str body new token key password secret")
ID_PREFIXES = ("sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "msg_", "req_", "pk_", "AAAA")
JOINTS = str.maketrans("/._-", "    ")
DELIMITERS = str.maketrans(dict.fromkeys("\"'`=:,;()<>[]{}|\\", " "))


def find(text: str, lowered: str, long_words: list[tuple[int, int]]) -> Iterator[Span]:
    for start, end in long_words:
        around = lowered[max(start - WINDOW, 0) : end + WINDOW // 4]
        stems = STEMS if around.isascii() else STEMS + names.FOREIGN
        if " -" in around or any(stem in around for stem in stems):
            for at, value in _random_parts(text[start:end]):
                at += start
                if cue := _cue_before(text, at, value) or _cue_after(text, at + len(value), value):
                    yield at, at + len(value), f'a random value near "{cue}"'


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
        if len(name) > 2 and len(rest) >= SHORTEST_RANDOM and randomness(name) < 3:
            return rest
    return value


def _is_value(value: str) -> bool:
    if len(value) < SHORTEST_RANDOM or value.startswith(ID_PREFIXES) or "://" in value:
        return False
    if value.isdigit() or not is_random(value):
        return False
    if value.isalnum():
        return True
    if _is_pod(value):
        return False
    # A path, a host or a pod with a random part names something. `acme_live_…` is still a token.
    parts = value.translate(DELIMITERS).translate(JOINTS).split()
    if value.replace("_", "").isalnum() and len(parts[-1]) >= SHORTEST_RANDOM:
        return True
    written = [part for part in parts if len(part) > 2 and part.isalpha() and part.islower()]
    if sum(len(part) for part in written if randomness(part) < 0) > len(value) / 5:
        return False
    has_both_cases = not value.islower() and not value.isupper()
    return has_both_cases or value.translate(DELIMITERS) == value


def _is_pod(value: str) -> bool:
    """Kubernetes adds random characters, but no vowels, to a name: api-5c8f7d9b4-qw7zx."""
    name, _, suffix = value.rpartition("-")
    return value.islower() and "-" in name and len(suffix) == 5 and not set(suffix) & set("aeiou")


def _cue_before(text: str, start: int, value: str) -> str:
    lead = _lead(text[max(start - WINDOW, 0) : start])
    is_hash = is_hex(value)
    flag = "".join(lead.rstrip("\"' ").split()[-1:])
    if flag in FLAGS and not is_hash:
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
    return not is_aside and (is_quoted or len(parts) == 1 or parts[-1] in LINKING)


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
            is_row = line.startswith("| ") and "stdin" not in line
            is_commit = is_hex(value) and len(value) == 40 and line.startswith(("is", "#", "/"))
            return "" if is_row or is_commit else word
    return ""
