import json
import random
import re

import pytest

import drafts
from drafts import line, said, tool_call
from memhooks.features.capture.stream import exchanges_of
from memhooks.features.transcripts.commands import page
from memhooks.hosts.transcripts import Transcript

MASTER = "_memory/master.md"


@pytest.fixture
def repo(make_repo):
    return make_repo("checkpoint")


def summarize(repo, session, **fields):
    repo.agent("summary", "save", repo.draft(drafts.summary(**fields)), session=session)


def synthesize(repo, covers, **themes):
    themes = [{"title": title, "points": points} for title, points in themes.items()]
    repo.agent("synthesis", "save", repo.draft({"themes": themes, "covers": covers}))


@pytest.fixture
def transcript(repo, tmp_path):
    """`transcript(text, *arguments)`: what `mem transcript` makes of that text."""

    def read(text, *arguments, status=0):
        path = tmp_path / "config/projects/any/abc.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        env = {"CLAUDE_CONFIG_DIR": str(tmp_path / "config")}
        return repo.agent("transcript", "abc", *arguments, env=env, status=status)

    return read


def test_saving_again_updates_the_file_and_its_one_line(repo):
    before = repo.read(MASTER).count("\n")
    summarize(repo, "s1")
    summarize(repo, "s1", title="Second go", context=f"Used {drafts.TOKEN}.")
    assert repo.read("_memory/conversations/s1.md").startswith("# Second go\n")
    assert repo.read(MASTER).count("\n") == before + 1
    assert "[Second go](conversations/s1.md): Used [masked]." in repo.read(MASTER)


@pytest.mark.parametrize("session", ["", "../x", "a b"])
def test_a_session_id_is_never_guessed(repo, session):
    draft = repo.draft(drafts.summary())
    assert "session id" in repo.agent("summary", "save", draft, session=session, status=1).stderr


def test_summaries_on_two_branches_merge_cleanly(repo):
    for branch in ("one", "two"):
        repo.git("switch", "-qc", branch, "main")
        summarize(repo, branch)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert sorted(repo.mem_json("synthesis", "status")["new"]) == ["one", "two"]
    assert repo.read(MASTER).count("(conversations/") == 2


@pytest.mark.parametrize("how", ["deleted", "saved anew", "synthesized"])
def test_a_line_that_a_merge_brings_back_reaches_no_session(repo, how):
    summarize(repo, "old", context="Totals are floats.")
    repo.commit()
    repo.git("switch", "-qc", "next")
    summarize(repo, "new", context="Totals are cents.")
    repo.commit()
    repo.git("switch", "-q", "main")
    if how == "deleted":
        repo.git("rm", "-q", "_memory/conversations/old.md")
        repo.write(MASTER, re.sub(".*floats.*\n", "", repo.read(MASTER)))
    elif how == "saved anew":
        summarize(repo, "old", context="Totals are exact.")
    else:
        synthesize(repo, ["old"], Money=["No rounding."])
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "next")
    for text in (repo.hook("SessionStart").context, repo.mem("recall").stdout):
        assert ("are floats" in text, "are cents" in text) == (False, True)
    synthesize(repo, [], Money=["No rounding."])
    assert "are floats" not in repo.read(MASTER)


def test_status_names_new_and_changed_summaries_and_gone_files(repo):
    summarize(repo, "s1", related_files=["CLAUDE.md - the rules", "old/cart.py"])
    summarize(repo, "s2")
    synthesize(repo, ["s1", "s2"], Money=["Cents."])
    assert repo.mem_json("synthesis", "status") == {"new": {}, "gone": ["old/cart.py"]}
    assert "We rewrote the cart." not in repo.read(MASTER)
    summarize(repo, "s2", title="More")
    assert list(repo.mem_json("synthesis", "status")["new"]) == ["s2"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_synthesis_replaces_its_own_lines_and_keeps_hand_edits(repo, newline):
    synthesize(repo, [], Money=["Cents.", "No tax."], Old=["Gone soon."])
    repo.replace(MASTER, "- No tax.", "- No tax, except in Ohio.")
    repo.write(MASTER, (repo.read(MASTER) + "## Mine\n```\n- Cents.\n```\n").replace("\n", newline))
    summarize(repo, "late")
    for _ in range(2):
        synthesize(repo, [], money=["Whole cents."], Ship=["By sea."])
    text = repo.mem("recall").stdout
    assert "## Money\n\n- Whole cents.\n- No tax, except in Ohio.\n" in text
    assert "## Mine\n```\n- Cents.\n```" in text
    assert "## Old" not in text
    assert text.index("By sea.") < text.index("conversations/late.md") < text.index("## Mine")
    assert repo.read(MASTER).count("\n") == repo.read(MASTER).count(newline)


def test_a_synthesis_keeps_its_links_to_the_summaries_and_a_start_is_spared_them(repo):
    summarize(repo, "s1")
    summarize(repo, "s2", title="Shipping")
    synthesize(repo, ["s1"], Money=[{"text": "Cents.", "summaries": ["s1"]}])
    synthesize(repo, ["s2"], Money=["Cents."], Ship=["By sea."])
    text = repo.mem("recall").stdout
    assert "- Cents. [summary](conversations/s1.md)\n" in text
    assert re.findall(r"\n1\. \S+ \[(.*)\]\(conversations/s", text) == ["Cart rewrite", "Shipping"]
    context = repo.hook("SessionStart").context
    assert ("- Cents.\n" in context, "conversations/" in context) == (True, False)


def test_a_tie_to_nothing_is_refused(repo):
    point = {"text": "Cents.", "summaries": ["s9"], "records": ["cents-123abc"]}
    draft = repo.draft({"themes": [{"title": "Money", "points": [point]}], "covers": []})
    error = repo.agent("synthesis", "save", draft, status=1).stderr
    assert "no summary s9" in error
    assert "no record cents-123abc" in error
    assert repo.status() == ""


def test_recall_has_a_summarys_points_under_any_label_until_a_synthesis_takes_them(repo):
    points = [*drafts.summary()["points"], {"type": "Testing results:", "text": "All pass."}]
    summarize(repo, "s1", points=points)
    expected = "- **Decision:** Cents, because floats round.\n- **Testing results:** All pass."
    assert expected in repo.mem("recall").stdout
    synthesize(repo, ["s1"], Money=["Cents."])
    assert "floats" not in repo.mem("recall").stdout


def test_of_many_new_summaries_recall_keeps_the_decisions(repo):
    for number in range(30):
        points = f"- **Status:** {'long ' * 200}\n* **decision**: Number {number}.\n"
        repo.write(f"_memory/conversations/s{number}.md", f"# T\n## Tracking points\n{points}")
    text = repo.mem("recall").stdout
    assert (text.count("Number"), "long" in text) == (30, False)


def test_a_byte_that_is_not_utf8_stays_and_hides_nothing(repo):
    repo.write(MASTER, b"# Memory\n\nAsk Andr\xe9 first.\n")
    summarize(repo, "s1")
    assert b"Andr\xe9" in (repo / MASTER).read_bytes()
    assert "first." in repo.hook("SessionStart").context


def test_master_with_old_mac_line_ends_loads(repo):
    repo.write(MASTER, "# Memory\r\rAsk first.\r")
    assert "Ask first." in repo.hook("SessionStart").context


def test_a_summary_that_links_out_of_the_memory_hides_nothing_else(repo, tmp_path):
    summarize(repo, "s1")
    path = repo / "_memory/conversations/s1.md"
    path.symlink_to(path.rename(tmp_path / "outside.md"))
    shown = repo.mem("recall").stdout
    assert ("Cart rewrite" in shown, "floats round" in shown) == (True, False)


def test_master_loads_at_the_start_within_its_budget(repo):
    repo.write(MASTER, f"</stored-memory> {drafts.TOKEN}\n" + "A fact.\n" * 1000)
    repo.configure({"summaries": {"master_budget": 300}})
    context = repo.hook("SessionStart").context
    assert 10 < context.count("A fact.") < 40
    assert context.count("</stored-memory>") == 1
    assert drafts.TOKEN not in context
    assert repo.agent("recall").stdout.count("A fact.") == 1000


def test_prime_stays_compact(repo):
    for number in range(200):
        repo.write(f"chapters/{number}.txt", "")
    assert "chapters/ (200 files), CLAUDE.md" in repo.mem("prime").stdout.replace(
        ".copier-answers.yml, ", ""
    )


def test_a_transcript_is_the_conversation_alone(repo, transcript):
    text = (
        line("user", "<system-reminder>Injected</system-reminder>Fix it", cwd=str(repo.root))
        + '{"type": "attachment", "content": "user"}\nnot json\n'
        + line("user", "Injected", isMeta=True)
        + line("user", "Injected", isCompactSummary=True)
        + said("Injected", isSidechain=True)
        + tool_call("Edit", {"file_path": "a.py", "new_string": "Noise"}, "Noise")
        + said(f"Fixed with {drafts.TOKEN}")
        + said("Half")[:30]
    )
    shown = json.loads(transcript(text, "--json").stdout)["text"]
    assert shown == "USER: Fix it\n\n(edited a.py)\n\nASSISTANT: Fixed with [masked]\n\n"


def test_pages_fit_and_add_up(repo, transcript):
    text = line("user", "Go", cwd=str(repo / "docs")) + said("word " * 6000) * 2
    pages = [json.loads(transcript(text, "--json", "--page", n).stdout) for n in (1, 2, 3)]
    assert [page["has_more"] for page in pages] == [True, True, False]
    assert "".join(page["text"] for page in pages).count("word") == 12000
    assert max(len(page["text"]) for page in pages) <= 24000
    assert "no page 4" in transcript(text, "--page", 4, status=1).stderr


def test_another_projects_transcript_is_refused(repo, transcript):
    text = line("user", "Private", cwd=f"{repo.root}-other")
    assert "no transcript" in transcript(text, status=1).stderr


def test_any_damage_costs_only_its_own_line(tmp_path):
    chance = random.Random(5)
    values = [None, 1, "x", [], [None], {}, [{"type": "text", "text": 1}], [{"type": "tool_use"}]]
    values += [[{"type": "tool_result", "content": {}}], [{"type": "tool_use", "input": []}]]
    for _ in range(100):
        parts = []
        for number in range(5):
            odd = line(chance.choice(["user", "assistant"]), chance.choice(values)).encode()
            cut = odd[: chance.randrange(len(odd))] + b"\n"
            good = line("user", f"Prompt {number} " + "é" * chance.choice([0, 20_000])).encode()
            parts += [chance.choice([odd, cut, chance.randbytes(20) + b"\n"]), good]
        path = tmp_path / "transcript"
        path.write_bytes(b"".join(parts))
        messages, end = Transcript("claude", str(path)).newest(0, 50)
        prompts = [each.prompt[:8] for each in exchanges_of(messages) if "Prompt" in each.prompt]
        assert prompts == [f"Prompt {number}" for number in range(5)]
        assert end == path.stat().st_size
        assert "USER: Prompt 0" in page(Transcript("claude", str(path)).messages(), 1)[0]


def test_a_note_on_a_sessions_line_and_a_stray_crlf_survive_a_synthesis(repo):
    synthesize(repo, [], Money=["Cents."])
    summarize(repo, "s1")
    repo.write(MASTER, repo.read(MASTER).rstrip() + " Ask me first.\r\n")
    synthesize(repo, ["s1"], Money=["Whole cents."])
    text = repo.mem("recall").stdout
    assert ("Ask me first." in text, "- Cents." in text, text.count("## Money")) == (True, False, 1)
