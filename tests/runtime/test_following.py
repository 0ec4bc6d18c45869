"""Recall that follows the work: files, commands, errors and a session's start."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import drafts
from adrs import adr
from drafts import create
from repos import CHECKOUT, run

RULE = "The carrier allows 100 labels a minute."
GIST = "Billing uses Postgres."
FIX = "Raise the proxy's idle timeout."


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    for name in ("src/ship.py", "src/cart.py", "web/[id].tsx"):
        repo.write(name, f"# {name}\n")
    return repo


def on_file(repo, path="src/ship.py", event="PostToolUse", tool="Read", **more):
    return repo.hook(event, tool_name=tool, tool_input={"file_path": str(repo / path)}, **more)


def before_edit(repo, path="src/ship.py", **more):
    return on_file(repo, path, "PreToolUse", "Edit", **more)


def on_command(repo, command, event="PostToolUse", output="", **more):
    response = {"stdout": output}
    given = {"command": command}
    return repo.hook(event, tool_name="Bash", tool_input=given, tool_response=response, **more)


def constraint(repo, **fields):
    fields = {"related_files": ["src/ship.py"], **fields}
    return create(repo, "constraint", fields.pop("title", "Label rate"), **fields)


@pytest.mark.parametrize("cited", ["src/ship.py", ".\\src\\Ship.py", "src/", "**/s*.py", "*.py"])
def test_a_file_brings_what_cites_it_or_its_folder_or_a_glob(repo, cited):
    create(repo, related_files=[cited])
    assert on_file(repo, "web/[id].tsx").stdout == ""
    reply = on_file(repo)
    assert GIST in reply.context
    assert (reply.notice, reply.decision) == ('memsetup: Recalled "Use Postgres for billing"', None)


def test_a_file_brings_a_document_that_names_it_however_it_is_reached(repo):
    repo.write("docs/adr/0001-cents.md", adr() + "## Notes\n\nOnly `cart.py` may round.\n")
    repo.mem("index", "update")
    replies = (
        on_file(repo, "src/cart.py"),
        on_file(repo, "web/../src/cart.py", tool="Write", session_id="s2"),
        on_command(repo, "cd src && sed -n 1,9p cart.py", session_id="s3"),
    )
    assert all("Only `cart.py` may round." in reply.context for reply in replies)


def test_each_context_gets_a_memory_once(repo):
    create(repo, related_files=["src/"])
    assert GIST in repo.prompt("Why does billing use Postgres?").context
    assert on_file(repo).stdout == ""
    assert GIST in on_file(repo, agent_id="a1").context
    assert on_file(repo, "src/cart.py", agent_id="a1").stdout == ""
    assert GIST in on_file(repo, agent_id="a2").context
    after_compaction = repo.hook("SessionStart", source="compact").context + on_file(repo).context
    assert after_compaction.count(GIST) == 1


def test_parallel_calls_bring_it_once(repo):
    create(repo, related_files=["src/"])
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: on_file(repo), range(4)))
    assert sum(GIST in reply.context for reply in replies) == 1


def test_the_prompt_chooses_among_a_files_memories_and_a_turn_has_a_cap(repo):
    for subject in ("customs", "parcels", "returns"):
        create(repo, title=f"On {subject}", related_files=["src/"])
    repo.configure({"retrieval": {"max_per_turn": 1}, "notices": {"enabled": False}})
    for subject in ("parcels", "returns"):
        repo.prompt(f"Tidy the logging near {subject}", session_id=subject)
        repo.prompt("ok go ahead", session_id=subject)
        reply = on_file(repo, session_id=subject, agent_id="a1")
        assert (reply.context.count(GIST), reply.notice) == (1, "")
        assert f"On {subject}" in reply.context
    assert GIST in on_file(repo).context
    assert on_file(repo, "src/cart.py").stdout == ""
    repo.prompt("ok go ahead")
    assert on_file(repo, "src/cart.py").context.count(GIST) == 1


def test_touched_files_rank_the_next_prompts_memories(repo):
    for name in ("cart", "ship"):
        create(repo, title=f"Postgres for billing, {name[::-1]}", related_files=[f"src/{name}.py"])
    repo.configure({"retrieval": {"max_inject": 1, "max_per_turn": 0}})
    for name in ("cart", "ship"):
        assert on_file(repo, f"src/{name}.py", session_id=name).stdout == ""
        assert name[::-1] in repo.prompt("Why Postgres for billing?", session_id=name).context


def test_a_session_starts_with_what_bears_on_its_task_and_its_branch(repo):
    constraint(repo)
    create(repo)
    create(repo, "tech_debt", "Coupons", related_files=["src/cart.py"])
    repo.commit()
    assert "work in progress" not in repo.hook("SessionStart").context
    repo.git("switch", "-qc", "side")
    repo.write("src/ship.py", "changed\n")
    repo.commit()
    draft = drafts.checkpoint(task="Move billing to Postgres")
    repo.mem("checkpoint", "save", repo.draft(draft))
    context = repo.hook("SessionStart", session_id="s2").context
    assert (RULE in context, GIST in context, "Coupons" in context) == (True, True, False)


def test_an_unseen_high_severity_constraint_holds_an_edit_back_once(repo):
    constraint(repo)
    assert before_edit(repo, "src/cart.py").stdout == ""
    reply = before_edit(repo)
    assert reply.decision == "deny"
    assert RULE in reply.specific["permissionDecisionReason"].partition("<stored-memory")[2]
    assert before_edit(repo).stdout == ""
    assert before_edit(repo, agent_id="a1").decision == "deny"
    assert RULE in on_file(repo, session_id="s2").context
    assert before_edit(repo, session_id="s2").stdout == ""
    repo.configure({"retrieval": {"hold_back": False}})
    assert before_edit(repo, session_id="s3").stdout == ""


def test_the_retry_passes_however_many_constraints_apply(repo):
    for number in range(3):
        constraint(repo, title=f"Limit {number}")
    repo.configure({"retrieval": {"max_inject": 2}})
    assert "1 more" in before_edit(repo).specific["permissionDecisionReason"]
    assert before_edit(repo).stdout == ""


@pytest.mark.parametrize(
    "content", [{"severity": "medium"}, {"active": False}, {"expires": "2020-01-01"}]
)
def test_no_other_constraint_holds_anything_back(repo, content):
    constraint(repo, content=content)
    assert before_edit(repo).stdout == ""


def test_nothing_is_held_back_if_the_retry_could_not_be_told_from_it(repo):
    constraint(repo)
    repo.write(".git/memsetup/recalled", "A file where the folder should be.")
    assert before_edit(repo).decision is None


def test_a_command_brings_the_records_that_name_it(repo):
    constraint(repo, related_files=[], commands=["make release"])
    create(repo, commands=["git commit"])
    assert on_command(repo, "echo 'make release' 'git commit'", "PreToolUse").stdout == ""
    assert on_command(repo, "cd src && CI=1 make -j2 release", "PreToolUse").decision == "deny"
    assert on_command(repo, "make release", "PreToolUse").stdout == ""
    assert on_command(repo, "git log --grep commit").stdout == ""
    assert GIST in on_command(repo, "git add . && git commit -m 'Ship'").context


@pytest.mark.parametrize(
    ("command", "is_found"),
    [
        ("python import.py 2>&1 | tail -5", True),
        ("./import.sh || true", True),
        ("cat import.log | tail", True),
        ("cd src; grep -E 'a|b' *.py | head", False),
        ("python import.py", False),
    ],
)
def test_an_error_behind_a_pipe_finds_its_runbook(repo, command, is_found):
    create(repo, "runbook", "The importer dies with ECONNRESET")
    output = "row 1 done\n" * 2000 + "importer: read ECONNRESET\n"
    assert on_command(repo, command, output="test_importer_ECONNRESET PASSED").stdout == ""
    assert (FIX in on_command(repo, command, output=output).context) == is_found


def test_a_question_about_a_category_lists_it(repo):
    create(repo, "tech_debt", "Old tax tables", {"status": "resolved"})
    create(repo, "tech_debt", "Double parsing")
    create(repo)
    context = repo.prompt("What tech debt do we have?").context
    assert context.index("Double parsing") < context.index("Old tax tables")
    assert GIST not in context
    assert "Double parsing" in repo.prompt("How much debt is left today?", session_id="s3").context
    assert "<stored" not in repo.prompt("Add constraints to the form", session_id="s2").context


def test_a_renamed_file_keeps_its_memories_and_a_deleted_one_marks_them(repo):
    create(repo, related_files=["src/ship.py"])
    repo.commit()
    repo.git("mv", "src/ship.py", "src/send.py")
    repo.commit()
    repo.mem("stale", "--refresh")
    assert "src/ship.py is now src/send.py" in on_file(repo, "src/send.py").context
    repo.git("rm", "-q", "src/send.py")
    commit = repo.commit()
    repo.mem("stale", "--refresh")
    context = repo.prompt("Why Postgres for billing?", session_id="s2").context
    assert "possibly stale" in context
    assert f"deleted in {commit[:7]}" in context


def test_a_record_in_a_merge_conflict_is_recalled_and_marked(repo):
    path = f"_memory/decisions/{create(repo)}.json"
    repo.commit()
    for branch, tag in (("side", '"store"'), ("other", '"market"')):
        repo.git("switch", "-qc", branch, "main")
        repo.replace(path, '"shop"', tag)
        repo.commit()
    repo.git("merge", "side", status=1)
    context = repo.prompt("Why Postgres for billing?").context
    assert f"in a merge conflict: run `mem resolve`): Use Postgres for billing. {GIST}" in context


def test_the_file_hook_imports_nothing_slow_even_with_a_hit(repo):
    create(repo, related_files=["src/ship.py"])
    repo.write("docs/adr/0001-cents.md", adr(decision="Only `ship.py` may round a price."))
    repo.mem("index", "update")
    payload = '{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": %s}'
    code = (
        f"import sys; sys.path.append({str(CHECKOUT / 'src')!r})\n"
        "from memhooks.dispatch import answer; from memhooks.core.project import Project\n"
        "from memhooks.hosts import host_of_hook\n"
        "print(answer(Project('.'), sys.stdin.buffer.read(), host_of_hook([])), *sys.modules)"
    )
    stdin = payload % '{"file_path": "src/ship.py"}'
    printed = run(sys.executable, "-IS", "-c", code, cwd=repo.root, stdin=stdin).stdout
    assert (GIST in printed, "may round" in printed) == (True, True)
    assert not {"re", "json", "typing", "subprocess", "collections"} & set(printed.split())


@pytest.mark.parametrize("answers", [{}, {"profile": "custom", "features": ["store"]}])
def test_a_failed_command_finds_its_runbook_once(make_repo, answers):
    repo = make_repo(**{"profile": "full", **answers})
    create(repo, "runbook", "The importer dies with ECONNRESET")
    error = "Exit code 1\nimporter: read ECONNRESET"
    assert on_command(repo, "./import", "PostToolUseFailure", error=error).context.count(FIX) == 1
    assert on_command(repo, "./import", "PostToolUseFailure", error=error).stdout == ""


def test_a_memory_that_goes_stale_comes_again_but_holds_nothing_back(repo):
    constraint(repo, related_files=["src/ship.py", "src/cart.py"])
    assert RULE in on_file(repo).context
    (repo / "src/cart.py").unlink()
    assert before_edit(repo).stdout == ""
    assert "possibly stale" in on_file(repo).context
    assert on_file(repo).stdout == ""


def test_a_session_summary_says_that_its_decision_was_reversed(repo):
    old = create(repo)
    create(repo, "session_summary", "Invoice export", {"completed": [f"Applied {old}."]})
    new = create(repo, title="Use MySQL", supersedes=old)
    assert f"in part superseded by {new}" in repo.prompt("Go on with the invoice export").context
