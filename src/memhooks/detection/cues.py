"""Find which signals of cues.json a sentence carries.

A cue is a row of slots, one for each word. A slot lists alternatives with `|`: a word, `word~`
for any of its regular endings, or `@class` for a word class. `*` skips up to four words, and `^`
is the start of a clause. Cues form a trie that is built only as far as sentences
reach into it, since compiling as many regular expressions would cost more than the whole hook.
"""

from __future__ import annotations

import re

from memhooks.core.resources import read_json

_MAX_GAP = 4
_NEGATION_REACH = 3
_TOKEN = re.compile(r"""`[^`]*`|"[^"]*"|'[^']{2,80}'(?!\w)|\w+(?:[-'./]\w+)*|[,;:(%]| - """)
_CLAUSE_BREAKS = frozenset((",", ";", ":", "(", " - "))
_PLAIN_PUNCTUATION = (("’", "'"), ("“", '"'), ("”", '"'), ("—", " - "), ("–", " - "), ("--", "-"))
_CLITICS = {"re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am", "s": "is"}
_ENDINGS = {
    "s": (("s", ""), ("es", ""), ("ies", "y")),
    "d": (("ed", ""), ("ed", "e"), ("ied", "y")),
    "g": (("ing", ""), ("ing", "e")),
}


class _Branch:
    """A node of the trie of cues. It parses the slots below it when a sentence first gets here."""

    __slots__ = ("below", "pending", "signals")

    def __init__(self, cues: str) -> None:
        """`cues` has a line for each cue: its remaining slots, then its signal."""
        pending: dict[str, str] = {}
        self.pending = pending
        self.below: dict[str, _Branch] = {}
        self.signals: list[str] = []
        for cue in cues.splitlines(keepends=True):
            first, _, rest = cue.partition(" ")
            if not rest:
                self.signals.append(first.rstrip())
                continue
            for form in first.split("|"):
                pending[form] = pending.get(form, "") + rest

    def follow(self, words: list[set[str]], index: int, ends: list[tuple[str, int]]) -> None:
        """Add the signal and the end of every cue that goes on from here at `index`."""
        for signal in self.signals:
            ends.append((signal, index))
        if not self.pending or index >= len(words):
            return
        for form in words[index]:
            if form in self.pending:
                self._child(form).follow(words, index + 1, ends)
        if "*" in self.pending:
            after_gap = self._child("*")
            for start in range(index, min(index + _MAX_GAP + 1, len(words))):
                if after_gap.signals or not after_gap.pending.keys().isdisjoint(words[start]):
                    after_gap.follow(words, start, ends)

    def _child(self, form: str) -> _Branch:
        if form not in self.below:
            self.below[form] = _Branch(self.pending[form])
        return self.below[form]


class Cues:
    def __init__(self) -> None:
        data = read_json("detection/cues.json")
        self._spellings: dict[str, str] = data["spellings"]
        self._negatable = frozenset(data["negatable"])
        self._classes: dict[str, tuple[str, ...]] = {}
        for name, lines in data["classes"].items():
            members = dict.fromkeys(" ".join(lines).split(), (name,))
            shared = {word: (*self._classes[word], name) for word in self._classes.keys() & members}
            self._classes.update(members)
            self._classes.update(shared)
        self._trie = _Branch(
            "".join(
                "; ".join([*lines, ""]).replace("; ", f" {signal}\n")
                for signal, lines in data["signals"].items()
            )
        )
        self._known_forms: dict[str, set[str]] = {}

    def signals(self, sentence: str) -> set[str]:
        words = self._words(sentence)
        found = set()
        index = 0
        while index < len(words):
            ends: list[tuple[str, int]] = []
            self._trie.follow(words, index, ends)
            # An idiom, such as "decision tree", hides its words from the other cues.
            idiom_ends = [end for signal, end in ends if signal == "idiom"]
            if idiom_ends:
                index = max(idiom_ends)
                continue
            for signal, _ in ends:
                if signal not in self._negatable or not _is_negated(words, index):
                    found.add(signal)
            index += 1
        return found

    def _words(self, sentence: str) -> list[set[str]]:
        """For each word, every form under which a cue may name it."""
        for fancy, plain in _PLAIN_PUNCTUATION:
            sentence = sentence.replace(fancy, plain)
        words = [{"^", "@start"}]
        for token in _TOKEN.findall(sentence):
            if token in _CLAUSE_BREAKS:
                words.append({"^", "@colon" if token == ":" else "@comma"})
            elif token[0] in "`\"'":  # Quoted words are mentioned, not meant.
                words.append({"@code" if token[0] == "`" else "@quote"})
            else:
                is_name = token[0].isupper() and len(words) > 1 and token[:2] not in ("I", "I'")
                for word in self._expand(token.lower()):
                    forms = self._forms(word)
                    words.append(
                        forms | {"@name"} if is_name and "@function" not in forms else forms
                    )
                    is_name = False
        words.append({"@end"})
        return words

    def _expand(self, word: str) -> list[str]:
        if word in self._spellings:
            return self._spellings[word].split()
        if word.endswith("n't"):
            return [word[:-3], "not"]
        stem, _, clitic = word.rpartition("'")
        if stem and clitic in _CLITICS:
            is_possessive = clitic == "s" and "@pronoun" not in self._forms(stem)
            return [stem] if is_possessive else [stem, _CLITICS[clitic]]
        return word.split("-")

    def _forms(self, word: str) -> set[str]:
        if word not in self._known_forms:
            forms = {word, *self._classes.get(word, ())}
            for stem in _stems(word):
                forms.add(stem + "~")
                forms.update(self._classes.get(stem + "~", ()))
            if "@function" not in forms and "@irregular" not in forms:
                forms.update(_shapes(word))
            self._known_forms[word] = forms
        return self._known_forms[word]


def _stems(word: str) -> list[str]:
    stems = [word]
    for ending, replacement in _ENDINGS.get(word[-1:], ()):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            stem = word[: -len(ending)]
            stems.append(stem + replacement)
            if stem[-1] == stem[-2]:
                stems.append(stem[:-1])
    return stems


def _shapes(word: str) -> list[str]:
    if word[:1].isdigit():
        has_unit = word.endswith(("kb", "mb", "gb", "ib", "ms", "k", "s", "min", "h", "hz"))
        return ["@number", "@measure"] if has_unit else ["@number"]
    if "_" in word or "." in word or "/" in word:
        return ["@code"]
    if len(word) > 4 and word.endswith(("ed", "ing")):
        return ["@past" if word.endswith("ed") else "@gerund"]
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return ["@plural"]
    return ["@error"] if word.endswith(("error", "exception")) else ["@bare"]


def _is_negated(words: list[set[str]], index: int) -> bool:
    if "^" in words[index]:
        return False
    for forms in reversed(words[max(0, index - _NEGATION_REACH) : index]):
        if "^" in forms or "@joiner" in forms:
            return False
        if "@negation" in forms:
            return True
    return False
