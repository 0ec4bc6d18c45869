"""Terms for text outside ASCII."""

from __future__ import annotations

import unicodedata

# Scripts that do not put spaces between words, or (Korean) that glue particles to them.
_UNSPACED = (
    ("\u0e00", "\u0eff"),  # Thai, Lao
    ("\u1000", "\u109f"),  # Myanmar
    ("\u1780", "\u17ff"),  # Khmer
    ("\u3005", "\u30ff"),  # kana
    ("\u3400", "\u9fff"),  # Han
    ("\uac00", "\ud7af"),  # Hangul
    ("\U00020000", "\U0003ffff"),  # rarer Han
)
# Accents, and the optional vowel points of Hebrew and Arabic. Other marks spell the word.
_OPTIONAL_MARKS = (
    ("\u0300", "\u036f"),
    ("\u0591", "\u05c7"),
    ("\u064b", "\u065f"),
    ("\ufe00", "\ufe0f"),
)
_PLAIN_LETTERS = str.maketrans("øØłŁđĐı", "oOlLdDi")
_CYRILLIC_ENDINGS = "аеиоуыэюяьіє"
_CYRILLIC_STEM_LENGTH = 6


def runs(word: str) -> list[str]:
    """The word's runs of letters and digits, without accents, cut where spacing rules change."""
    found: list[str] = []
    previous = ""
    for character in unicodedata.normalize("NFKD", word).translate(_PLAIN_LETTERS):
        kind = _KINDS.get(character) or _KINDS.setdefault(character, _kind(character))
        if kind == "optional":
            continue
        if kind == "separator":
            previous = ""
        elif kind == previous or (kind == "mark" and previous):
            found[-1] += character
        elif kind != "mark":
            found.append(character)
            previous = kind
    return [unicodedata.normalize("NFC", run) for run in found]


def is_unspaced(run: str) -> bool:
    return _within(run[0], _UNSPACED)


def pairs(run: str) -> list[str]:
    """Overlapping pairs of characters, which find a word wherever in the run it starts."""
    clusters: list[str] = []
    for character in run:
        if clusters and not character.isalnum():
            clusters[-1] += character
        else:
            clusters.append(character)
    return [clusters[at] + clusters[at + 1] for at in range(len(clusters) - 1)] or [run]


def folded(run: str) -> str:
    """Lower case; Cyrillic also loses its ending, since nearly every word of it is inflected."""
    run = run.casefold()
    if "\u0400" <= run[0] <= "\u04ff":
        root = run.rstrip(_CYRILLIC_ENDINGS)
        return root[:_CYRILLIC_STEM_LENGTH] if len(root) > 2 else run
    return run


_KINDS: dict[str, str] = {}


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] == "M":
        return "optional" if _within(character, _OPTIONAL_MARKS) else "mark"
    if character in "\u00ad\u200c\u200d":  # soft hyphen and joiners, which sit inside words
        return "optional"
    if category[0] not in "LN" and character != "_":
        return "separator"
    # Decomposed Hangul is made of jamo.
    is_jamo = "\u1100" <= character <= "\u11ff"
    return "unspaced" if is_jamo or _within(character, _UNSPACED) else "spaced"


def _within(character: str, ranges: tuple[tuple[str, str], ...]) -> bool:
    return any(first <= character <= last for first, last in ranges)
