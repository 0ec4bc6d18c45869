"""Dividing prose into sentences."""

from __future__ import annotations

STOPS = (". ", "! ", "? ", '." ', '?" ', '!" ', ".) ", ".** ", "。", "！", "？", "।")
ABBREVIATIONS = ("e.g.", "i.e.", " vs.", " cf.", "approx.", "...")
# Past this length a sentence ends at its next stop, so that a stray quote cannot swallow the rest.
LONGEST_QUOTATION = 300


def sentences(text: str) -> list[str]:
    """Each sentence, with its stop and single spaces. A line break ends one too, unless the next
    line goes on in lower case. A stop in a quotation, a code span or an abbreviation does not.
    """
    found: list[str] = []
    for line in _unwrapped_lines(text):
        for stop in STOPS:
            line = line.replace(stop, stop + "\n")
        sentence, *pieces = line.split("\n")
        for piece in pieces:
            if _goes_on(sentence.rstrip(), piece):
                sentence += piece
            else:
                found.append(sentence)
                sentence = piece
        found.append(sentence)
    return [sentence for sentence in map(str.strip, found) if sentence]


def _unwrapped_lines(text: str) -> list[str]:
    lines: list[list[str]] = [[]]
    for line in text.splitlines():
        if not line[:1].islower():
            lines.append([])
        lines[-1] += line.split()
    return [" ".join(words) for words in lines]


def _goes_on(sentence: str, following: str) -> bool:
    if len(sentence) > LONGEST_QUOTATION:
        return False
    marks = sentence.replace("```", "")
    is_in_quote = marks.count("`") % 2 == 1 or marks.count('"') % 2 == 1
    is_aside = sentence.endswith(".)") and following[:1].islower()
    return is_in_quote or is_aside or sentence.endswith(ABBREVIATIONS)
