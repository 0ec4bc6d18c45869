import random

import pytest

from drafts import Conversation
from memhooks.rules.rules_file import RulesFile
from repos import SIGNAL

RECOVERY = "Audit your last response"


def tagged(text):
    return f"<!-- CORE -->\n{text}\n<!-- /CORE -->\n"


def parsed(text):
    return RulesFile("CLAUDE.md", text.split("\n"))


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("<!--core-->\nA\n  <!--  / Core  -->", ["A"]),
        ("x <!-- CORE --> A <!-- /CORE --> y", ["A"]),
        ("```\n" + tagged("A") + "```\n" + tagged("B"), ["B"]),
        ("````md\n```\n" + tagged("A") + "```\n````", []),
        ("- ~~~\n  " + tagged("A") + "  ~~~\n" + tagged("B"), ["B"]),
        (tagged("```\n<!-- /CORE -->\n```"), ["```\n<!-- /CORE -->\n```"]),
        ("Use `<!-- CORE -->` tags.\n" + tagged("A"), ["A"]),
        (tagged("A\n<!-- a note\nof two lines -->\nB"), ["A\nB"]),
        ("```one line```\n" + tagged("A"), ["A"]),
    ],
)
def test_core_blocks_are_found_as_a_reader_would(text, blocks):
    assert (parsed(text).blocks, parsed(text).problems) == (blocks, [])


def test_any_mix_of_prose_fences_and_blocks_gives_just_the_blocks():
    chance = random.Random(3)
    noise = ["prose", "", "<!-- note -->", "a `<!-- CORE -->` b", "~~~\n<!-- CORE -->\n~~~", "# H"]
    scraps = ["<!--", "-->", "CORE", "/", "`", "```", "\n", "@", " ", "---", "é"]
    for _ in range(500):
        rules = [f"rule {number}" for number in range(chance.randint(0, 4))]
        parts = [text for rule in rules for text in (*chance.choices(noise, k=3), tagged(rule))]
        assert parsed("\n".join(parts)).blocks == rules
        junk = "".join(chance.choices(scraps, k=60))
        assert all(len(block) <= len(junk) for block in parsed(junk).blocks)


def test_core_is_read_from_every_file_that_the_client_always_loads(make_repo):
    repo = make_repo()
    repo.write("CLAUDE.md", f"See @docs/a.md, not `@docs/no.md` or @gone.md\n{tagged('main')}")
    repo.write("docs/a.md", f"@../CLAUDE.md\n@b\\ c.md\n{tagged('imported')}")
    repo.write("docs/b c.md", tagged("nested"))
    repo.write("docs/no.md", tagged("quoted"))
    repo.write(".claude/CLAUDE.md", "\ufeff" + tagged("second").replace("\n", "\r\n"))
    repo.write("CLAUDE.local.md", tagged("personal"))
    repo.write(".claude/rules/deep/all.md", f"---\ndescription: x\n---\n{tagged('everywhere')}")
    repo.write(".claude/rules/some.md", f"---\npaths:\n  - src/**\n---\n{tagged('scoped')}")
    core = repo.mem("core").stdout.partition("## Memory Signal")[0]
    assert core.split() == ["main", "imported", "nested", "second", "personal", "everywhere"]


def test_agents_md_counts_only_while_the_client_loads_it(make_repo):
    repo = make_repo()
    repo.write("AGENTS.md", tagged("for agents"))
    repo.write("CLAUDE.md", "")
    assert "for agents" in repo.mem("core").stdout
    repo.write("CLAUDE.local.md", "Mine")
    assert "for agents" not in repo.mem("core").stdout


def test_an_unclosed_tag_is_reported_and_its_rules_kept(make_repo):
    repo = make_repo()
    repo.write("CLAUDE.md", "# Shop\n<!-- CORE -->\n- Be kind\n")
    assert "CLAUDE.md:2: <!-- CORE --> is never closed" in repo.mem("core", status=1).stderr
    reply = repo.prompt()
    assert "Be kind" in reply.context
    assert "never closed" in reply.notice


def test_the_interval_skips_prompts_and_starts_again_with_each_context(make_repo):
    repo = make_repo()
    repo.configure({"guardian": {"interval": 3}})
    assert [bool(repo.prompt().context) for _ in range(5)] == [True, False, False, True, False]
    assert repo.hook("SessionStart", source="clear").context == ""
    assert repo.prompt().context


def test_recovery_has_the_rules_in_full_or_else_core_and_the_files(make_repo):
    repo = make_repo()
    repo.write("CLAUDE.md", "Background.\n" + tagged("- Be kind"))
    assert "Background." in repo.stop("No signal").context
    repo.write("CLAUDE.md", "Background.\n" * 1000 + tagged("- Be kind"))
    context = repo.stop("No signal").context
    assert "Background." not in context
    assert "Be kind" in context
    assert "Read these files now: CLAUDE.md" in context


def test_after_three_recoveries_in_a_row_it_only_notifies(make_repo):
    repo = make_repo()
    for _ in range(3):
        assert RECOVERY in repo.stop("No signal").context
        assert repo.stop(f"Audited {SIGNAL}", stop_hook_active=True).stdout == ""
    reply = repo.stop("No signal")
    assert (reply.context, SIGNAL in reply.notice) == ("", True)
    repo.stop()
    assert RECOVERY in repo.stop("No signal").context


@pytest.mark.parametrize(("mode", "notifies"), [("notify", True), ("off", False)])
def test_a_setting_chooses_what_a_missing_signal_gets(make_repo, mode, notifies):
    repo = make_repo()
    repo.configure({"guardian": {"on_missing_signal": mode}})
    reply = repo.stop("No signal")
    assert (reply.context, bool(reply.notice)) == ("", notifies)


@pytest.mark.parametrize("reply", ["**[✓ Rules]**", "\\[✓\ufe0f  rules\\]", ""])
def test_a_reworded_signal_or_no_reply_needs_no_recovery(make_repo, reply):
    assert make_repo().stop(reply).stdout == ""


def test_stop_says_nothing_twice(make_repo):
    conversation = Conversation(make_repo())
    assert RECOVERY in conversation.turn("Hi", "No signal").context
    assert conversation.stop("No signal").stdout == ""
    assert conversation.turn("Hi", "No signal", stop_hook_active=True).stdout == ""


def test_with_an_empty_signal_there_is_no_recovery(make_repo):
    repo = make_repo(signal="")
    assert repo.stop("No signal").stdout == ""
    assert "Memory Signal" not in repo.prompt().context


def test_off_refuses_a_settings_file_that_it_cannot_read(make_repo):
    repo = make_repo()
    repo.write(".claude/settings.local.json", '{"a": 1,}')
    assert "settings.local.json: invalid JSON" in repo.mem("off", status=1).stderr
    assert repo.read(".claude/settings.local.json") == '{"a": 1,}'


def test_a_tag_that_an_unclosed_fence_hides_is_reported():
    assert parsed("```\ncode\n\n" + tagged("A")).problems == [
        (4, "this tag is in a code fence that is never closed")
    ]
    assert parsed("---\n" + tagged("A") + "---\n").blocks == ["A"]


def test_an_import_between_the_tags_brings_its_text_and_a_link_loop_costs_nothing(make_repo):
    repo = make_repo(signal="")
    repo.write("CLAUDE.md", tagged("@rules.md"))
    repo.write("rules.md", "- Be kind\n")
    (repo / ".claude/rules/loop.md").symlink_to("loop.md")
    assert repo.mem("core").stdout == "- Be kind\n"


def test_a_compaction_that_no_start_follows_still_brings_the_rules(make_repo):
    repo = make_repo()
    repo.configure({"guardian.interval": 5})
    assert [bool(repo.prompt().context) for _ in range(2)] == [True, False]
    repo.hook("PreCompact")
    assert "Never commit" in repo.prompt().context


def test_one_byte_of_another_encoding_costs_only_itself(make_repo):
    repo = make_repo(signal="")
    repo.write("CLAUDE.md", tagged("- Caf\xe9 first\n- Be kind").encode("latin-1"))
    assert repo.mem("core").stdout == "- Caf\ufffd first\n- Be kind\n"


@pytest.mark.parametrize("told", ["0", ""])
def test_a_turn_is_continued_only_where_the_client_says_that_a_person_is_there(make_repo, told):
    assert make_repo().stop("No signal", env={"CLAUDE_CODE_SESSION_ATTENDED": told}).stdout == ""
