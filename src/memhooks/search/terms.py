"""Turns text into terms, the same way for records and for prompts.

A term holds no space and no ASCII punctuation, so a field is stored as its terms joined by spaces.
"""

from __future__ import annotations

from .stemmer import stem
from .vocabulary import FILLER, is_keyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .document import Document

# Sets a keyword's term apart from the plain word's, as the index knows no letter case.
KEYWORD_MARK = "0"
_LONGEST_TERM = 64
_MOST_REMEMBERED_WORDS = 100_000
_PUNCTUATION_TO_SPACE = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) == "_" else 32 for code in range(256)
)


class _TermsOfWords(dict[str, str]):
    """Analyses each distinct word once, which is what makes a cold index quick."""

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_REMEMBERED_WORDS:
            self.clear()
        terms = [term for piece in pieces(word) for term in piece]
        if not word.isascii() and len(word) > 1:
            # A Han character can be a word, which no pair would find.
            terms += [character for character in word if "\u4e00" <= character <= "\u9fff"]
        joined = self[word] = " ".join(terms)
        return joined


_TERMS_OF_WORDS = _TermsOfWords()


def fields_of(document: Document) -> tuple[str, str, str]:
    """The terms of the title, the tags and the body, in which a line break opens each passage."""
    body = " ".join([document.body, *document.files, *document.commands])
    passages = " \n ".join(map(terms_of, [body, *document.passages]))
    return terms_of(document.title), terms_of(" ".join(document.tags)), passages


def terms_of(text: str) -> str:
    """The text's terms in order, joined by spaces."""
    return " ".join(filter(None, map(_TERMS_OF_WORDS.__getitem__, words_of(text))))


def words_of(text: str) -> list[str]:
    if "++" in text or "#" in text:
        text = _with_languages_spelt_out(text)
    return text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).decode().split()


def _with_languages_spelt_out(text: str) -> str:
    """C++ and C# become cpp and csharp, which is also how people type them."""
    for sign, letters, ending in (("++", "cCgG", "pp"), ("#", "cCfF", "sharp")):
        parts = text.split(sign)
        for at, part in enumerate(parts[:-1]):
            before = part[-2:-1]
            is_in_a_word = before.isascii() and (before.isalnum() or before in ("_", "."))
            if part and part[-1] in letters and not is_in_a_word:
                parts[at] = f"{part[:-1]} {part[-1].lower()}{ending}"
        text = " ".join(parts)
    return text


def pieces(word: str) -> list[list[str]]:
    """For each piece of a word, its term, followed by its parts' terms if it is a compound."""
    if word.isascii():
        terms = _ascii_terms(word)
        return [terms] if terms else []
    from . import writing_systems

    found = []
    for run in writing_systems.runs(word):
        if run.isascii():
            found.append(_ascii_terms(run))
        elif writing_systems.is_unspaced(run):
            found += [[pair[:_LONGEST_TERM]] for pair in writing_systems.pairs(run)]
        else:
            for part in filter(None, run.split("_")):
                term = writing_systems.folded(part)[:_LONGEST_TERM]
                found.append(_ascii_terms(term) if term.isascii() else [term] * (len(term) > 1))
    return [terms for terms in found if terms]


def _ascii_terms(word: str) -> list[str]:
    word = word[:_LONGEST_TERM]
    if word.isalpha() and word[1:].islower():
        term = _term(word)
        return [term] if term else []
    if is_keyword(word):
        return [word.lower() + KEYWORD_MARK, stem(word.lower())]
    parts = [part for chunk in word.split("_") for part in _humps(chunk)]
    whole = _term("".join(parts))
    if not whole:
        return []
    return [whole, *filter(None, map(_term, parts))] if len(parts) > 1 else [whole]


def _humps(word: str) -> list[str]:
    """Split camelCase and HTTPServer, but not URLs."""
    if word.islower() or word.isupper():
        return [word]
    parts = []
    start = 0
    for at in range(1, len(word)):
        if word[at].isupper() and (
            word[at - 1].islower() or (word[at + 1 : at + 2].islower() and word[at + 1 :] != "s")
        ):
            parts.append(word[start:at])
            start = at
    return [*parts, word[start:]] if word else []


def _term(word: str) -> str:
    word = word.lower()
    return "" if word in FILLER or (len(word) < 2 and not word.isdigit()) else stem(word)
