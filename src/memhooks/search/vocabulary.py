"""What is known about English words before any record is read.

A store of a few records cannot tell a common word from a rare one, so these lists do.
"""

from __future__ import annotations

from .stemmer import stem

# Words with no topic. They are neither indexed nor searched.
_FILLER = """
about above after again against all also am an and another any anybody anyone anything are aren as
at be because been before being below between both but by can cannot could couldn did didn do does
doesn doing don done during each either else etc even ever every for from had hadn has hasn have
haven having he hello her here hers herself hey hi him himself his how however if in into is isn it
its itself just let lets ll may maybe me might more most much must my myself no nor not now of off
oh ok okay on once only onto or other our ours out over own please quite rather re really same
shall she should shouldn so some somebody someone something such than thank thanks that the their
theirs them themselves then there these they this those though through to too under until up upon
us ve very via was wasn we were weren what when where whether which while who whom whose why will
with within without would wouldn yeah yes yet you your yours yourself
"""
FILLER = frozenset(_FILLER.split())

# Words that turn up in talk about anything, and then in talk about any program.
_EVERYDAY = """
able accept across act actually add ago agree ahead allow almost alone along already alright
although always amount answer anyway appear apply approach area around ask assume available avoid
away back bad base basic become begin behind believe best better big bit bottom break bring broken
call came care careful carry case cause certain chance change check choice choose clean clear close
come common compare complete consider contain continue cool correct couple course cover create
current cut day deal decide describe detail different direct down drop due early easy effect end
enough ensure entire exact example except exist expect explain extra fact fail fair fall far fast
feel few figure fill final find fine finish first fit follow forget form forward found free front
full further gave general get give given go goes going gone good got great group guess half hand
happen happy hard hear help high hold hope hour huge idea important improve include increase inside
instead interest involve issue keep kind knew know known large last late later latest lead learn
least leave left less level like likely little live long look lose lost lot love low made main make
manage many matter mean meet mention middle mind minute miss moment month move name near necessary
need never new next nice normal note nothing notice number obvious often old one open option order
original otherwise outside overall part particular pass past people per perfect perhaps person pick
piece place plan play point possible prefer present pretty previous probably problem proceed proper
provide put question quick reach read ready real reason recent regular relate remain remember
remove repeat replace require rest result right run said saw say second see seem seen send sense
sent separate set several share short show side similar simple since single slow small soon sorry
sort sound special specific start stay step still stop stuff suggest summarize summary support
suppose sure take taken talk tell term thing think third thought three time today together told
tomorrow took top total try turn two understand unless use useful usual various view wait want
watch way week well went whatever whole wish wonder word work world worth write written wrong wrote
year yesterday

app application argument branch bug build class claude code command comment commit config content
copy data debug default delete diff directory doc document edit element error feature field file
fix folder format function generate git handle implement import info information input install item
line list load log logic merge message method mode module object output page path print process
program project pull push readme refactor rename repo request return revert review save script
search section select source state status string system task test text todo tool type undo update
user value variable verify version warning
"""

# Abbreviations, synonyms and irregular forms, which stemming cannot bring together.
_ALIKE = """
application app | argument arg parameter param | attribute attr | authentication auth |
average mean | boolean bool | break broke broken | build built | buy bought | calculate compute |
catch caught | certificate cert | character char | check test verify | child children |
choose chose chosen | column col | come came | command cmd | configuration config |
create make made | database db | delete remove erase | dependency dep | development dev |
dictionary dict | directory folder dir | document doc | email mail | environment env |
error exception | execute run ran | feel felt | find found search | freeze froze frozen |
function func | get got fetch retrieve | give gave given | go went gone | hang hung |
hide hid hidden | hold held | image picture photo img | integer int | javascript js | keep kept |
kubernetes k8s | leave left | length len size | library lib | lose lost | maximum max largest |
meet met | message msg | minimum min smallest | number num | object obj | package pkg |
postgres postgresql | production prod | repository repo | say said | see saw seen | send sent |
show display print | start begin began | string str | synchronize sync | take took taken |
teach taught | tell told | temporary temp tmp | think thought | throw threw thrown | typescript ts |
variable var | win won | write wrote written
"""

# In capitals, these are only emphasis, a log's level or a usual file.
_OFTEN_IN_CAPITALS = """
always never important actually really readme claude error errors warning warnings debug failed
fails passed passing fixed broken first wrong still ready final tests status source summary required
changelog license contributing codeowners
"""
OFTEN_IN_CAPITALS = frozenset(_OFTEN_IN_CAPITALS.split())
_ASKING = ("what", "why", "how", "which", "where", "when", "who", "explain", "tell", "describe")

_EVERYDAY_LINE = _EVERYDAY.replace("\n", " ")
_ALIKE_LINE = "|" + _ALIKE.replace("\n", " ") + "|"


def is_everyday(term: str) -> bool:
    """Whether a term is the stem of an everyday word, or a small number."""
    return len(term) < 3 if term.isdigit() else _find(term, _EVERYDAY_LINE) >= 0


def is_keyword(word: str) -> bool:
    """Whether capitals make a name of an everyday word, as in SQL's RETURNING."""
    is_in_capitals = len(word) > 4 and word.isupper() and word.isalpha()
    lower = word.lower()
    return is_in_capitals and is_everyday(stem(lower)) and lower not in OFTEN_IN_CAPITALS


def is_asking(first_word: str) -> bool:
    return first_word.lower() in _ASKING


def alike(term: str) -> list[str]:
    """The terms that may stand for this one."""
    at = _find(term, _ALIKE_LINE)
    if at < 0:
        return []
    group = _ALIKE_LINE[_ALIKE_LINE.rindex("|", 0, at) + 1 : _ALIKE_LINE.index("|", at)]
    return [other for other in map(stem, group.split()) if other != term]


def _find(term: str, words: str) -> int:
    """Where a word with this stem is in a line of words, or -1."""
    # Stemming a whole list would cost more than a search. Only a stem's last letter can differ
    # from its word's, so the few words that start the same way are enough.
    start = " " + (term[:-1] if term[-1] in "ie" and len(term) > 1 else term)
    at = words.find(start)
    while at >= 0:
        end = words.index(" ", at + 1)
        if stem(words[at + 1 : end]) == term:
            break
        at = words.find(start, end)
    return at
