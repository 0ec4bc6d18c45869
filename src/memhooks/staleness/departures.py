"""What a text itself tells of as going, past or not chosen. Its loss leaves the text true.

Only the thing that the words are about counts: in "replace `a` with `b`", `b` is still a claim.
The words are English. In another language nothing departs, so no mark is lost.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from memhooks.text import markdown
from memhooks.text.sentences import sentences as sentences_of

THING = r"(?:`[^`\n]{1,300}`|(?<![\w./-])[\w./-]{1,300}\.[A-Za-z]\w{0,9}\b)"
BETWEEN = r"(?:[\s,/+&*]|\band\b|\bor\b){1,8}"
THINGS = re.compile(rf"{THING}(?:{BETWEEN}{THING})*")
KIND = r"(?:(?:function|method|class|type|constant|field|flag|option|key|module|file|helper)e?s? )?"
REMOVE = (
    r"(?:(?:remov|delet|retir|deprecat|eliminat|renam|replac|supersed)(?:e|ed|ing)"
    r"|drop(?:ped|ping)?|(?:removal|deletion|rid) of)"
)
WORDS_BEFORE = re.compile(
    # After an article, a thing or "is", the verb leads to what stays: "`a` is renamed `b`".
    r"(?:(?<!\bthe )(?<!\ba )(?<!` )(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bbe )(?<!\bbeen )"
    rf"\b{REMOVE}"
    r"|\b(?:replaces|supersedes|retires|deprecates|instead of|rather than|formerly|the old"
    r"|no longer (?:use|call|need|ha(?:ve|s))s?|(?:renam|switch|migrat)\w+ from)|(?:^|\()was)"
    rf"(?: entirely)?:? (?:(?:the|all|both|old|legacy|unused|dead|existing|current) )*{KIND}\(?$"
)
GONE = r"(?:removed|deleted|dropped|gone|retired|deprecated|obsolete|renamed|replaced|superseded)"
WORDS_AFTER = re.compile(
    rf"\)? ?{KIND}(?:no longer exists?|(?:will )?go(?:es)? away"
    rf"|[-–—:|(] ?{GONE}(?: ?(?:$|[.,;|)])| (?:by|to|with)\b)"
    r"|(?:is|are|was|were|ha(?:s|ve) been|(?:will|must|should|can|to) be) "
    # "`a` is deleted on logout" tells what the program does.
    rf"(?:(?:now|also|all|both|being) )?{GONE}\b(?! (?:on|at|after) [a-z]))"
)
# "Never remove `a`" and "drop `a` from every request" are rules about a thing that stays.
RULE = re.compile(
    r"n['’]t\b|\b(?:never|not|cannot|avoid|without|always|every|each|if|when|before)\b"
)
# A ban reaches over a list of verbs: "do not move, rename or delete `a`". A sentence that opens
# with "removing `a`" goes on to say what that would do.
WARNING = re.compile(
    r"(?:n['’]t|\b(?:never|not|nobody|no one|under no|forbidden|unsafe|against|tried))\b"
    r"[a-z, ]{0,40}$|^[a-z]+ing $"
)
BAN_LEAD_IN = re.compile(r"(?:never|do not|don['’]t|avoid)\b[^`]*:")
CLAUSE_END = re.compile(r"[;,]| [-–—]+ ")
LEAD_IN = re.compile(rf"(?:.* )?{REMOVE} the following\b[^`]*:|{REMOVE}:")
LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s+")
REACH = 100
NOT_CHOSEN_OR_PAST = re.compile(
    r"(?:(?:rejected|considered|other) )?alternatives(?: considered)?|change ?log|revision history"
    r"|(?:alternative|rejected) (?:approach|design|option|solution)e?s?|removed"
)
BEFORE_THE_DECISION = re.compile(r"(?:context|background|problem|motivation)(?: .*statement)?")
DECISION = re.compile(r"(?i)##+[\W\d]*(?:decision|proposal|proposed|solution)")
CHANGE = re.compile(rf"(?i)\b(?:{REMOVE}|refactor|migrat|rewrit)")


def about_today(paragraphs: list[str]) -> list[str]:
    """Where a document decides on a change, its context is the state that the change ends."""
    current = _outside_sections(paragraphs, NOT_CHOSEN_OR_PAST)
    decided = _outside_sections(current, BEFORE_THE_DECISION)
    is_change = any(map(DECISION.match, decided)) and any(map(CHANGE.search, decided))
    return decided if is_change else current


def said_to_go(paragraphs: list[str]) -> Iterator[str]:
    """Each such code span or path, as it is written."""
    lead_in = ""
    for paragraph in _outside_sections(paragraphs, NOT_CHOSEN_OR_PAST):
        if item := LIST_ITEM.match(paragraph):
            sentences = sentences_of(lead_in + paragraph[item.end() :])
        else:
            sentences = sentences_of(paragraph)
            lead_in = _lead_in(_plain(sentences[-1]))
        for sentence in sentences:
            for things in THINGS.finditer(sentence):
                if _is_said_to_go(sentence, *things.span()):
                    yield from re.findall(THING, things[0])


def _outside_sections(paragraphs: list[str], titles: re.Pattern[str]) -> list[str]:
    """Less the sections with such a title, and their subsections. The main title is no section."""
    kept, skipped_level = [], 0
    for paragraph in paragraphs:
        level, title = markdown.heading(paragraph)
        if level and not 0 < skipped_level < level:
            is_such = level > 1 and titles.fullmatch(title.strip("0123456789.:*_ "))
            skipped_level = level if is_such else 0
        if not skipped_level:
            kept.append(paragraph)
    return kept


def _lead_in(sentence: str) -> str:
    """What a sentence says of each item of the list that follows it."""
    if BAN_LEAD_IN.fullmatch(sentence):
        return "never "
    return "remove " if LEAD_IN.fullmatch(sentence) else ""


def _is_said_to_go(sentence: str, start: int, end: int) -> bool:
    opening = _plain(sentence[max(start - REACH, 0) : start])
    if WARNING.search(opening):
        return False
    before = CLAUSE_END.split(opening)[-1]
    after = _plain(sentence[end : end + REACH])
    is_said = WORDS_BEFORE.search(before.lstrip()) or WORDS_AFTER.match(after)
    return bool(is_said) and not RULE.search(f"{before} {CLAUSE_END.split(after)[0]}")


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text.lower().replace("*", ""))
