"""Reads a prompt: its terms, and the forms in which the store holds them."""

from __future__ import annotations

from .terms import pieces, words_of
from .vocabulary import alike, is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database

# What is asked stands at the start or the end of a long prompt; the middle is pasted material.
_EDGE_CHARACTERS = 2000
# A prompt longer than this has words enough of its own, and loose forms would only add noise.
_MOST_TERMS_TO_WIDEN = 48
_ABBREVIATION_LENGTHS = range(3, 7)


class Term:
    __slots__ = ("forms", "frequency", "is_everyday", "is_identifier", "text", "word")

    def __init__(self, text: str, word: str, is_identifier: bool) -> None:
        self.text = text
        self.word = word
        self.is_everyday = is_everyday(text)
        self.is_identifier = is_identifier and not self.is_everyday
        self.frequency = 0
        # The term and its loose forms, as far as the store holds them, with their frequencies.
        self.forms: dict[str, int] = {}


class Query:
    def __init__(self, text: str, database: Database) -> None:
        self.is_cut = len(text) > 2 * _EDGE_CHARACTERS
        if self.is_cut:
            text = f"{text[:_EDGE_CHARACTERS]}\n{text[-_EDGE_CHARACTERS:]}"
        self.terms: dict[str, Term] = {}
        words = words_of(text)
        analysed = {word: pieces(word) for word in dict.fromkeys(words)}
        self.filler = [word for word, found in analysed.items() if not found]
        frequencies = database.frequencies(
            {term for found in analysed.values() for piece in found for term in piece}
        )
        chosen = {word: self._choose(word, found, frequencies) for word, found in analysed.items()}
        sequence = [term for word in words for term in chosen[word]]
        self.phrases = {(sequence[at], sequence[at + 1]) for at in range(len(sequence) - 1)}
        if len(self.terms) <= _MOST_TERMS_TO_WIDEN:
            self._widen(database)
        self.by_form: dict[str, list[Term]] = {}
        for term in self.terms.values():
            for form in term.forms:
                self.by_form.setdefault(form, []).append(term)

    def _choose(self, word: str, found: list[list[str]], frequencies: dict[str, int]) -> list[str]:
        chosen = []
        for whole, *parts in found:
            # A compound counts once: whole if the store knows it so, else by its parts.
            for text in parts if parts and whole not in frequencies else [whole]:
                if text not in self.terms:
                    shown = word if len(found) == 1 and text == whole else text
                    is_identifier = _is_identifier(shown, parts if text == whole else [])
                    term = self.terms[text] = Term(text, shown, is_identifier)
                    if text in frequencies:
                        term.frequency = term.forms[text] = frequencies[text]
                chosen.append(text)
        return chosen

    def _widen(self, database: Database) -> None:
        loose = {text: alike(text) for text in self.terms}
        for text, forms in loose.items():
            if text.isascii() and text.isalpha():
                forms += [text[:length] for length in _ABBREVIATION_LENGTHS if length < len(text)]
        for first, second in sorted(self.phrases):  # "data frame" for "dataframe"
            loose[first].append(first + second)
            loose[second].append(first + second)
        frequencies = database.frequencies({form for forms in loose.values() for form in forms})
        for text, forms in loose.items():
            self.terms[text].forms.update(
                (form, frequencies[form])
                for form in forms
                if form in frequencies and form not in self.terms
            )


def _is_identifier(word: str, parts: list[str]) -> bool:
    """Whether a word is spelt like an error code or a name from a program."""
    if not word.isascii():
        return False
    if word.isdigit():
        return len(word) > 4  # not a year
    has_number = len(word) > 3 and sum(map(str.isdigit, word)) > 1
    return has_number or (word.isupper() and len(word) > 4) or (len(parts) > 1 and len(word) > 7)
