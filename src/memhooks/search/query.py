"""Reads a prompt: its terms, and the forms in which a corpus holds them."""

from __future__ import annotations

from math import log

from .stemmer import stem
from .terms import KEYWORD_MARK, pieces, words_of
from .tuning import TUNINGS
from .vocabulary import (
    OFTEN_IN_CAPITALS,
    PARTICLE,
    alike,
    is_asking,
    is_everyday,
    is_keyword,
    worth,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .corpus import Corpus

# What is asked stands at the start or the end of a long prompt; the middle is pasted material.
_EDGE_CHARACTERS = 2000
# A prompt longer than this has words enough of its own, and loose forms would only add noise.
_MOST_TERMS_TO_WIDEN = 48
_ABBREVIATION_LENGTHS = range(3, 7)
_LOOSE_FORM_WEIGHT = 0.6
_EVERYDAY_WEIGHT = 0.8
_IDENTIFIER_WEIGHT = 1.5
# Imagined memories that hold no term. Without them, every word of a one-record store is "common".
_PRIOR_MEMORIES = 10


class Term:
    def __init__(self, text: str, word: str, is_identifier: bool) -> None:
        self.text = text
        self.word = word
        self.is_everyday = is_everyday(text)
        self.worth = worth(text)
        self.is_identifier = is_identifier and self.worth == 1
        self.frequency = 0
        # The term and its loose forms, as far as the store holds them, with their frequencies.
        self.forms: dict[str, int] = {}
        self.weights: dict[str, float] = {}

    def weigh(self, form: str, memories: int) -> None:
        """By inverse document frequency. A loose form is never taken as rarer than its term."""
        frequency = max(self.frequency, self.forms[form])
        weight = log((max(memories, frequency) + _PRIOR_MEMORIES) / (frequency + 0.5))
        if form != self.text:
            weight *= _LOOSE_FORM_WEIGHT
        elif self.is_identifier:
            weight *= _IDENTIFIER_WEIGHT
        self.weights[form] = weight * _EVERYDAY_WEIGHT if self.is_everyday else weight


class Query:
    def __init__(self, text: str, corpus: Corpus) -> None:
        self.corpus = corpus
        self.tuning = TUNINGS[corpus.kind]
        self.is_cut = len(text) > 2 * _EDGE_CHARACTERS
        if self.is_cut:
            text = f"{text[:_EDGE_CHARACTERS]}\n{text[-_EDGE_CHARACTERS:]}"
        self.terms: dict[str, Term] = {}
        # Capitals mark a name only among other words that have none.
        words = words_of(text.lower() if text.isupper() and " " in text.strip() else text)
        analysed = {word: pieces(word) for word in dict.fromkeys(words)}
        self.filler = [word for word, found in analysed.items() if not found]
        # One word alone, as typed into a search box, is a question too.
        self.is_question = "?" in text or len(words) == 1 or any(map(is_asking, words[:1]))
        frequencies = corpus.frequencies(
            {term for found in analysed.values() for piece in found for term in piece}
        )
        chosen = {word: self._choose(word, found, frequencies) for word, found in analysed.items()}
        sequence = [term for word in words for term in chosen[word]]
        self.phrases = sorted({(sequence[at - 1], sequence[at]) for at in range(1, len(sequence))})
        self._discount_straddling_pairs()
        if len(self.terms) <= _MOST_TERMS_TO_WIDEN:
            self._widen(corpus)
        self.by_form: dict[str, list[Term]] = {}
        for term in self.terms.values():
            for form in term.forms:
                term.weigh(form, corpus.size)
                self.by_form.setdefault(form, []).append(term)

    def rarity(self, frequency: int) -> float:
        """1 for a term that one memory holds, and near 0 for one that all of many hold."""
        memories = max(self.corpus.size, frequency) + _PRIOR_MEMORIES
        return log(memories / (frequency + 0.5)) / log(memories / 1.5)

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

    def _discount_straddling_pairs(self) -> None:
        """In a script without spaces, a pair that overlaps an everyday word is seldom a word."""
        for first, second in self.phrases:
            if first[-1] == second[0] >= "\u3400":
                for term, beside in ((first, second), (second, first)):
                    if self.terms[beside].is_everyday and not self.terms[term].is_everyday:
                        self.terms[term].worth = PARTICLE

    def _widen(self, corpus: Corpus) -> None:
        loose = {text: alike(text) for text in self.terms}
        for text, forms in loose.items():
            if text.isascii() and text.isalpha():
                forms += [text[:length] for length in _ABBREVIATION_LENGTHS if length < len(text)]
            elif is_keyword(self.terms[text].word):
                forms.append(stem(text.removesuffix(KEYWORD_MARK)))
        for first, second in self.phrases:  # "data frame" for "dataframe"
            loose[first].append(first + second)
            loose[second].append(first + second)
        frequencies = corpus.frequencies({form for forms in loose.values() for form in forms})
        for text, forms in loose.items():
            self.terms[text].forms.update(
                (form, frequencies[form])
                for form in forms
                if form in frequencies and form not in self.terms
            )


def _is_identifier(word: str, parts: list[str]) -> bool:
    """Whether a word is spelt like an error code or a name from a program."""
    if not word.isascii() or word.lower() in OFTEN_IN_CAPITALS:
        return False
    if word.isdigit():
        return len(word) > 4  # not a year
    has_number = len(word) > 3 and sum(map(str.isdigit, word)) > 1
    return has_number or (word.isupper() and len(word) > 4) or (len(parts) > 1 and len(word) > 7)
