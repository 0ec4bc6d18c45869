import json
import random
from pathlib import Path

import pytest

from memhooks.detection import cues
from memhooks.detection.claims import CLAIMS
from memhooks.detection.detector import THRESHOLD, detect
from memhooks.detection.exchange import Exchange, ToolCall

SETS = Path(__file__).parents[2] / "benchmarks/detection_data"
DECISION = "We decided to use Postgres instead of MySQL because we need transactions."
EDIT = ToolCall("edit", "page.py", False, "")
WORK_REPORT = "I changed the template and its styles, and the page renders. " * 12


def fired(prompt, reply="", calls=(), extra_cues=None):
    findings = detect(Exchange(prompt, reply, list(calls)), extra_cues).findings
    return [found.category for found in findings if found.score >= THRESHOLD]


@pytest.mark.parametrize(
    ("category", "prompt", "reply"),
    [
        ("decision", DECISION, ""),
        ("decision", "We decided to use pnpm. Update the README.", "Done. Let me know if it's OK."),
        ("preference", "Always use tabs.", ""),
        ("preference", "Could you always ask before adding a dependency?", "Will do."),
        ("constraint", "The vendor's API is limited to 100 requests per minute.", ""),
        ("constraint", "Remember that the staging database is shared with QA.", ""),
        ("tech_debt", "Hardcode it for now, we'll do it properly after launch.", "Okay."),
        (
            "runbook",
            "The deploy hangs.",
            "The root cause was a stale lock. Deleting it fixed it, and the deploy works again.",
        ),
    ],
)
def test_a_clear_fact_fires_its_category_alone(category, prompt, reply):
    assert fired(prompt, reply) == [category]


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "no problem",
        "perfect!",
        "I picked up the file",
        "We have not decided to use Postgres.",
        "Did we decide to use Postgres instead of MySQL?",
        "Maybe we could go with Postgres instead of MySQL.",
        "I decided to get lunch.",
        'Change the banner to "We decided to use Postgres".',
        "The decision tree is overfitting.",
    ],
)
def test_chatter_questions_and_mentions_fire_nothing(prompt):
    assert fired(prompt) == []


@pytest.mark.parametrize(
    ("category", "prompt", "reply"),
    [
        ("decision", "Let's go with Fastify.", "Done."),
        ("decision", "let's go with `httpx`", "Done."),
        ("decision", "Set up the client.", "I chose httpx over requests because it is async."),
        ("preference", "Use uv instead of pip from now on", "Done."),
        ("runbook", "Fix it.", "The root cause was a missing index, fixed by adding one."),
        ("constraint", "Check the docs.", "The API is limited to 100 requests a minute."),
        ("constraint", "What's their limit?", "The API is limited to 100 requests a minute."),
        ("tech_debt", "We'll leave that hack for later, it's tech debt", ""),
    ],
)
def test_a_plain_statement_fires_from_either_speaker(category, prompt, reply):
    assert category in fired(prompt, reply)


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("The build is broken.", "The cause was a missing import. I added it and it builds now."),
        ("What did we decide?", "According to the ADR, the team chose Vite over webpack."),
        ("b", "Noted."),
        ("Tidy the parser.", "I chose `tokens` as the name rather than `ts`."),
        ("Add paging to the API.", "Added `limit`. It defaults to 20 and is capped at 100."),
        ("Remove the old workaround.", "Removed the workaround and its TODO."),
        ("What usually causes a deadlock?", "The root cause is lock order. The fix is to sort."),
    ],
)
def test_routine_work_in_the_words_of_a_fact_fires_nothing(prompt, reply):
    assert fired(prompt, reply) == []


@pytest.mark.parametrize(
    "wrapper",
    [
        "```\n%s\n```",
        "~~~text\n%s\n~~~",
        "````\n```\n%s\n```\n````",
        "```\n%s",
        "> %s",
        "    %s",
        "2025-01-01T10:00:00 %s",
        "[ERROR] %s",
        "ValueError: %s",
        "<triage_data>\n%s\n</triage_data>",
        '<stored-memory age="2 days">\n%s\n</stored-memory>',
    ],
)
def test_code_logs_and_injected_text_are_ignored(wrapper):
    text = wrapper % DECISION
    detection = detect(Exchange(text, text, []), {"decision": ["postgres"]})
    assert (detection.findings, detection.urgent) == ([], [])


@pytest.mark.parametrize(
    "before",
    ["<triage_data>x</triage_data>", "```\nx\n```\n", "About `<triage_data>` tags.\n"],
)
def test_text_after_an_ignored_block_still_counts(before):
    assert fired(before + DECISION) == ["decision"]


def test_a_fact_after_a_megabyte_of_log_is_found():
    assert fired("12:00:01 INFO request served\n" * 40_000 + DECISION) == ["decision"]


def test_the_excerpt_is_the_fact_without_the_small_talk():
    exchange = Exchange(f"Hello again. {DECISION} Open the schema file.", "Opened.", [])
    assert detect(exchange).findings[0].excerpt == DECISION


def test_a_wrapped_line_stays_one_sentence():
    exchange = Exchange(DECISION.replace(" transactions", "\ntransactions"), "", [])
    assert detect(exchange).findings[0].excerpt == DECISION


def test_a_long_excerpt_is_cut_between_words():
    exchange = Exchange(DECISION[:-1] + " and abcdefghijklm" * 30, "", [])
    assert detect(exchange).findings[0].excerpt.endswith((" and…", " abcdefghijklm…"))


def test_two_facts_give_two_findings():
    assert sorted(fired(f"{DECISION} From now on, always use tabs.")) == ["decision", "preference"]


def test_a_fix_is_kept_if_a_failing_command_then_passed_and_not_for_any_edit():
    told = ("The build fails.", "The cause was a stale cache. Clearing it fixed it.")
    failure, success = ToolCall("shell", "make", True, ""), ToolCall("shell", "make", False, "")
    assert fired(*told, [failure, EDIT, success]) == ["runbook"]
    assert fired(*told, [EDIT, success]) == []


@pytest.mark.parametrize(
    "fact",
    [
        "We decided to use argparse instead of click for the new tool. Never add click to it.",
        "We picked Vite over webpack for the admin app. It starts in a second.",
        "The ledger service is the only writer of balances. Never bypass it.",
    ],
)
@pytest.mark.parametrize("reply", ["Understood.", WORK_REPORT])
def test_a_fact_keeps_its_subject_and_its_order(fact, reply):
    findings = detect(Exchange(fact, reply, [])).findings
    assert [found.excerpt for found in findings if found.score >= THRESHOLD] == [fact]


@pytest.mark.parametrize(
    ("category", "fact"),
    [
        ("runbook", "The export endpoint is vulnerable to path traversal."),
        ("runbook", "Batching the inserts cut the import time from 40 seconds to 3."),
        ("preference", "In this codebase, all handlers return a Result and never raise."),
        ("preference", "From now on, run the linter before you commit."),
        ("decision", "We decided to drop support for the XML feed."),
        ("constraint", "The carrier's API is limited to 100 labels a minute."),
        ("decision", "Actually, we decided today to keep the monolith."),
        ("preference", "Every handler must validate its arguments."),
        ("constraint", "Note that the CI runners have no internet access."),
        ("constraint", "We must keep supporting Safari 14, it's in the contract."),
        ("preference", "Always quote paths (spaces, globs, etc.) in the deploy scripts."),
        ("runbook", "If the deploy hangs, restart the runner."),
        ("tech_debt", "This is tech debt: the parser and the validator duplicate the schema."),
        ("tech_debt", "Hardcode the rate for now, we'll do it properly after launch."),
    ],
)
def test_a_plain_fact_counts_alone_and_amid_work(category, fact):
    assert fired(fact, "Noted.") == [category]
    [found, *_] = detect(Exchange(f"{fact} Now add a footer.", WORK_REPORT, [EDIT])).findings
    assert (found.category, found.excerpt, found.score >= THRESHOLD) == (category, fact, True)


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("We don't want the preview column, drop it.", WORK_REPORT),
        ("The table is empty.", f"The root cause was a wrong key. I fixed it. {WORK_REPORT}"),
        ("Address this review comment: Always close the file before you return.", WORK_REPORT),
        (f"**Finding 3** — we decided to use Redis instead of files. {WORK_REPORT}", "Okay."),
        ("Never use it again.", WORK_REPORT),
        ("always fix", WORK_REPORT),
        (f"{WORK_REPORT} Always use tabs. {WORK_REPORT}", "Okay."),
        (
            "The pull is slow.",
            f"{WORK_REPORT} If the pull stalls, restart Docker and try it again.",
        ),
        ("We decided to go with option 2.", WORK_REPORT),
    ],
)
def test_work_in_progress_pasted_text_and_loose_ends_fire_nothing(prompt, reply):
    assert fired(prompt, reply, [EDIT]) == []


@pytest.mark.parametrize(
    ("phrase", "prompt"),
    [
        ("决定", "好的。我们决定使用消息队列。"),
        ("МЫ РЕШИЛИ", "Мы решили перейти на очередь."),
        ("wir haben beschlossen", "Wir haben beschlossen, die Warteschlange zu behalten."),
        ("(a+)+ [", "Tagged (a+)+ [ by the board."),
    ],
)
def test_a_team_cue_fires_in_any_script(phrase, prompt):
    assert fired(prompt) == []
    assert fired(prompt, extra_cues={"decision": [phrase]}) == ["decision"]


@pytest.mark.parametrize(
    ("extra_cues", "prompt"),
    [
        ({"decision": ["决定"]}, "我们决定了吗？"),
        ({"decision": ["adr"]}, "She lives in Madrid."),
        ({"decision": ["", " "]}, "Hello there."),
        ({"decision": [".*"]}, "Hello there."),
        ({"session_summary": ["hello"]}, "Hello there."),
    ],
)
def test_a_team_cue_does_not_fire_by_accident(extra_cues, prompt):
    assert fired(prompt, extra_cues=extra_cues) == []


@pytest.mark.parametrize(
    ("prompt", "reply", "urgent"),
    [
        (DECISION, "", ["critical_decision"]),
        ("It crashes.", "The cause was a stale cache. Clearing it fixed it.", ["error_resolved"]),
        (
            "Check the login.",
            "It has a SQL injection hole. Closing it is a breaking change.",
            ["breaking_change", "security_issue"],
        ),
        (
            "We decided to remove the XML endpoints. This is a breaking change.",
            "OK.",
            ["critical_decision", "breaking_change"],
        ),
        (
            "We decided to switch to Postgres. The error is fixed now.",
            "OK.",
            ["critical_decision", "error_resolved"],
        ),
        (
            "Continue.",
            "The error is resolved. Note that this is a breaking change to the API.",
            ["error_resolved", "breaking_change"],
        ),
        ("Run the linter.", "Fixed the error, an unused import.", []),
        ("Check it.", "There are no vulnerabilities, and it is not a breaking change.", []),
        ("What is XSS?", "XSS is a vulnerability in web pages.", []),
    ],
)
def test_urgent_patterns_need_a_statement(prompt, reply, urgent):
    assert detect(Exchange(prompt, reply, [])).urgent == urgent


def test_every_word_class_that_a_cue_names_exists():
    data = json.loads(Path(cues.__file__).with_name("cues.json").read_text(encoding="utf-8"))
    source = Path(cues.__file__).read_text(encoding="utf-8")
    text = " ".join(line for lines in data["signals"].values() for line in lines)
    named = {form for form in text.replace("|", " ").replace(";", " ").split() if form[0] == "@"}
    assert {name for name in named - set(data["classes"]) if f'"{name}"' not in source} == set()


def rows_of(pattern):
    texts = [path.read_text(encoding="utf-8") for path in sorted(SETS.glob(pattern))]
    return [json.loads(line) for text in texts for line in text.splitlines()]


def test_plain_statements_stay_detected_and_little_else_fires():
    def results(pattern):
        return [(bool(r["label"]), bool(fired(r["prompt"], r["reply"]))) for r in rows_of(pattern)]

    every, plain = results("held_out*.jsonl"), results("held_out_plain.jsonl")
    assert every.count((False, True)) <= 0.05 * every.count((True, True))
    assert plain.count((True, True)) >= 2 * plain.count((True, False))


def test_any_text_gives_a_well_formed_detection():
    generator = random.Random(7)
    pieces = [row["prompt"] for row in rows_of("held_out.jsonl")]
    pieces += [*"`\"'\n\r\t?.-*[:\x00\ud800İ。", "```", "1. ", "- ", "n't", "<triage_data>"] * 8

    def text():
        return generator.choice(("", " ")).join(
            generator.choices(pieces, k=generator.randrange(15))
        )

    for _ in range(300):
        exchange = Exchange(text(), text(), [ToolCall("shell", text(), True, text())])
        findings = detect(exchange, {"decision": [text()[:5]]}).findings
        scores = [found.score for found in findings]
        categories = [found.category for found in findings]
        assert scores == sorted(scores, reverse=True)
        assert len(set(categories) & set(CLAIMS)) == len(categories)
        assert all(0 < found.score <= 1 and 0 < len(found.excerpt) <= 500 for found in findings)
