"""The shared readers and writers of text: fences, sentences and JSON."""

import json
import random

import pytest

from memhooks.detection import prose
from memhooks.text import json_edit
from memhooks.text.sentences import sentences

DECISION = "We decided to keep the queue in Postgres."


@pytest.mark.parametrize(
    "before",
    [
        "Wrap code in ``` marks. ",
        "Wrap code in ``` marks.\n",
        "``` opens a block.\n",
        "A block opens with ```\n",
        "A block opens with ```\n```py\nhidden()\n```\n",
        "Say ~~~ or ```` instead.\n",
        "Run ```make test``` first.\n",
        "See this: ```py\nhidden()\n```\n",
        "See this: ```\nhidden()\n```\nand this: ```\nhidden()\n```\n",
        "```\nhidden()```\n",
        "````\n```\nhidden()\n````\n",
        "- ```sh\n  hidden()\n  ```\n",
        "~~~\r\nhidden()\r\n~~~\r\n",
    ],
)
def test_only_a_code_block_is_hidden_from_the_detector(before):
    found = prose.sentences(before + DECISION)
    assert found[-1] == DECISION
    assert "hidden" not in " ".join(found)


@pytest.mark.parametrize(
    "expected",
    [
        ["Use a queue, e.g. Redis.", "Why?", "It is fast!"],
        ["Run `a. b` first.", 'He said "stop."', "Then (as agreed.) we left."],
        ["**Never do that.**", "Version 1.2 is out"],
        ["キューを使う。", "理由は速さ。"],
    ],
)
def test_sentences_end_at_their_stops(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_goes_on_and_a_list_item_does_not():
    assert sentences("We keep\r\nthe queue\n- One\n- Two") == [
        "We keep the queue",
        "- One",
        "- Two",
    ]


def test_splitting_loses_no_word():
    chance = random.Random(1)
    words = ["a", "B.", "e.g.", '"c', 'd."', "`", "\n", "(e.)", "f?", "\t"]
    for _ in range(300):
        text = " ".join(chance.choices(words, k=12))
        assert " ".join(sentences(text)).split() == text.split()


def any_value(chance, depth=0):
    kind = chance.randrange(3 if depth < 3 else 1)
    if kind == 0:
        return chance.choice([None, True, 1, 0, False, "é // no comment", ""])
    items = [any_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return items if kind == 1 else {chance.choice("abcd"): item for item in items}


def test_an_edited_json_text_holds_exactly_the_new_value():
    chance = random.Random(2)
    for _ in range(1500):
        old, new = ({"a": any_value(chance), "b": any_value(chance)} for _ in range(2))
        text = json.dumps(old, indent=chance.choice([None, 2, "\t"]))
        assert json_edit.is_same(json.loads(json_edit.edited(text, new)), new), (text, new)
