"""English stemming, after Porter's algorithm of 1980.

FTS5 has its own, but the re-ranking and the keyword fallback need the same stems in Python.
"""

from __future__ import annotations

_VOWELS = "aeiou"


def _rules(text: str) -> dict[str, str]:
    return dict(rule.split(">") for rule in text.split())


# In each table a longer suffix comes before any that it ends with.
_COMPOUND = _rules(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize isation>ize ation>ate ator>ate alism>al iveness>ive fulness>ful "
    "ousness>ous aliti>al iviti>ive biliti>ble logi>log"
)
_DERIVED = _rules("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>")
_RESIDUAL = _rules(
    "al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> sion>s tion>t ou> ism> ate> iti> "
    "ous> ive> ize> ise>"
)
_STEPS = [
    (tuple(_COMPOUND), _COMPOUND, 1),
    (tuple(_DERIVED), _DERIVED, 1),
    (tuple(_RESIDUAL), _RESIDUAL, 2),
]
_SHAPES = bytes.maketrans(b"aeioubcdfghjklmnpqrstvwxz", b"v" * 5 + b"c" * 20)


def stem(word: str) -> str:
    """The stem of a lower-case ASCII word."""
    if len(word) < 3 or not word.isalpha():
        return word
    word = _uninflected(word)
    for suffixes, rules, least in _STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            root = word[: -len(suffix)]
            shorter = root + rules[suffix]
            if _syllables(shorter if rules is _RESIDUAL else root) >= least:
                word = shorter
    return _trimmed(word)


def _trimmed(word: str) -> str:
    if word[-1] == "e" and _syllables(word[:-1]) and not _is_short(word[:-1]):
        word = word[:-1]
    # "Status" and "alias" lose their s as if plural, so "statuses" and "aliases" must too.
    if word.endswith(("ll", "us", "ias")) and _syllables(word) > 1:
        return word[:-1]
    return word


def _uninflected(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _syllables(word[:-3]) else word
    if word.endswith(("ed", "ing")):
        root = word[: -2 if word[-1] == "d" else -3]
        if len(root) > 1 and b"v" in _shape(root):
            word = _mended(root)
    if word[-1] == "y" and len(word) > 2 and word[-2] not in _VOWELS:
        return word[:-1] + "i"
    return word


def _mended(root: str) -> str:
    """Undo the change of spelling that -ed or -ing made."""
    if root[-1] == root[-2] and root[-1] not in "aeioulsz" and len(root) > 3:
        return root[:-1]
    if root.endswith(("at", "bl", "iz")) or _is_short(root):
        return root + "e"
    return root


def _shape(word: str) -> bytes:
    """A "v" for each vowel and a "c" for each consonant; y is a vowel only after a consonant."""
    return word.encode().translate(_SHAPES).replace(b"cy", b"cv").replace(b"y", b"c")


def _syllables(word: str) -> int:
    return _shape(word).count(b"vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    ends_short = shape == b"vc" or shape.endswith(b"cvc")
    return ends_short and shape.count(b"vc") == 1 and word[-1] not in "wx"
