"""A secret, or a file that is not the team's, reaches no record, no model and no shared page."""

import pytest

import drafts
from adrs import adr
from drafts import service
from memhooks.core.project import Project
from memhooks.core.settings import PERSONAL_FILE
from memhooks.documents.library import Library
from memsetup.memory.report.contents import gather
from repos import PERSONAL, Repo


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def test_a_secret_that_an_update_takes_out_does_not_stay_in_the_history(repo):
    record_id = service(repo).create(drafts.record())["id"]
    path = f"_memory/decisions/{record_id}.json"
    repo.replace(path, "Billing needs a database.", f"Log in with {drafts.TOKEN}")
    repo.commit()
    service(repo).update(record_id, {"content": {"context": "The key is in Vault."}})
    assert repo.json(path)["changes"][-1]["old_value"].startswith("Log in with")
    assert drafts.TOKEN not in repo.read(path)


CLAUSE = "because Dana keeps breaking it"


def team_text(repo):
    paths = (repo / "_memory").glob("*/*.json")
    return "".join(f"{path.name} {path.read_text()}" for path in paths).lower()


def test_a_title_that_was_changed_by_hand_is_not_shared_in_the_id(repo):
    saved = service(repo).create(drafts.record(title=f"Pin it {CLAUSE}"), private=True)
    repo.replace(saved["path"], f" {CLAUSE}", "")
    service(repo).promote(saved["id"], share=True)
    assert "pin it" in team_text(repo) and "dana" not in team_text(repo)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"title": f"Pin it {CLAUSE}"}, {"title": "Pin it"}),
        ({"content": {"context": f"Pinned {CLAUSE}"}}, {"content": {"context": "Pinned"}}),
        ({"tags": ["shop", "dana"]}, {"tags": ["shop"]}),
    ],
)
def test_what_was_taken_out_of_a_personal_record_is_not_shared(repo, before, after):
    record_id = service(repo).create(drafts.record(**before), private=True)["id"]
    service(repo).update(record_id, after, summary="Leave Dana out")
    shared = service(repo).promote(record_id, share=True)
    assert shared["id"] in team_text(repo) and "dana" not in team_text(repo)
    assert [each["private"] for each in service(repo).records()] == [False]


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_history_holds_only_text_that_git_has(repo, is_committed):
    record_id = service(repo).create(drafts.record())["id"]
    if is_committed:
        repo.commit()
    service(repo).update(record_id, {"content": {"context": CLAUSE, "consequences": [CLAUSE]}})
    service(repo).update(record_id, {"content": {"context": "Pinned", "consequences": None}})
    assert "dana" not in team_text(repo)
    assert ("billing needs a database" in team_text(repo)) == is_committed


def test_forgetting_takes_committed_text_out_of_the_file(repo):
    record_id = service(repo).create(drafts.record(content={"context": CLAUSE}))["id"]
    repo.commit()
    service(repo).update(record_id, {"content": {"context": "Pinned"}}, summary="No Dana")
    assert CLAUSE.lower() in team_text(repo)
    repo.mem("update", record_id, "--forget")
    assert "dana" not in team_text(repo) and "pinned" in team_text(repo)


def test_a_personal_records_id_stays_out_of_the_teams_files(repo):
    mem = service(repo)
    first, second, third = (
        mem.create(drafts.record(title=f"Dana {number}"), private=True)["id"] for number in "123"
    )
    team = mem.create(drafts.record(supersedes=first))["id"]
    assert mem.show(first)["superseded_by"] == team
    mine = mem.create(drafts.record(title="Use SQLite", supersedes=second), private=True)["id"]
    mem.promote(mine, share=True)
    mem.update(mine, {"supersedes": third}, summary=f"See {third}")
    mem.move(team, "retire", f"{third} holds instead")
    mem.move(mine, "retire", successor=mem.move(third, "restore")["id"])
    assert "holds instead" in team_text(repo) and "dana" not in team_text(repo)


def test_a_secret_in_the_reason_for_retiring_is_masked_before_it_is_cut(repo):
    record_id = service(repo).create(drafts.record())["id"]
    service(repo).move(record_id, "retire", f"We rotated {'it ' * 91}{drafts.TOKEN}")
    saved = repo.read(f"_memory/decisions/{record_id}.json")
    assert "We rotated" in saved
    assert drafts.TOKEN[:10] not in saved


def test_a_secret_in_a_persons_notes_does_not_reach_the_model(repo):
    repo.write("_memory/local/MEMORY.md", f"## Stable Notes\n\nDeploy with {drafts.TOKEN}\n")
    reply = repo.hook("SessionStart")
    assert "Deploy with" in reply.context
    assert drafts.TOKEN not in reply.stdout


def test_a_link_among_the_summaries_brings_no_outside_text(repo, tmp_path):
    repo.agent("summary", "save", repo.draft(drafts.summary()))
    summary = repo / "_memory/conversations/s1.md"
    assert "floats round" in repo.agent("recall").stdout
    summary.symlink_to(summary.rename(tmp_path / "outside.md"))
    assert "floats round" not in repo.agent("recall", status=None).stdout


def test_a_link_into_the_git_folder_is_no_document(repo):
    shared = repo.write("docs/adr/0001-cents.md", adr())
    personal = repo.write(f"{PERSONAL}/checkpoints/cart.md", "# Mine alone\n")
    (repo / "docs/adr/0002-cart.md").symlink_to(personal)
    problems = []
    assert Library(Project(str(repo.root)), problems.append).paths() == [str(shared)]
    assert "is not followed" in problems[0]


@pytest.mark.parametrize("personal", [False, True])
def test_a_personal_document_is_in_the_report_only_when_asked_for(repo, tmp_path, personal):
    note = Repo(tmp_path).write("notes/plan.md", adr("Move to Lisbon"))
    repo.write(PERSONAL_FILE, {"documents": {"personal_paths": [str(note.parent)]}})
    assert ("Lisbon" in str(gather(Project(str(repo.root)), personal))) == personal
