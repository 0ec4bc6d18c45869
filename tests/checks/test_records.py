import pytest

from checks.faults import DRAFT, FAKE_TOKEN, MEMORY, ids, write_record
from memsetup.checks import check_repo
from repos import PERSONAL

RANDOM = "q7Zp2Lx9Vb4Nc8Md1Kf6"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def test_what_mem_saves_is_clean_even_with_a_secret_in_the_draft(repo):
    content = DRAFT["content"] | {"reason": f"It reads TOKEN={FAKE_TOKEN} from .npmrc"}
    repo.mem("create", repo.draft(DRAFT | {"content": content}))
    assert repo.files("_memory/preferences")
    assert check_repo(repo.root) == []


def test_a_tag_that_the_store_tidies_is_no_fault(repo):
    write_record(repo, tags=["PNPM"])
    assert check_repo(repo.root) == []


def test_labels_in_another_letter_case_are_checked_as_the_store_reads_them(repo):
    write_record(repo, category="Preference", record_status="Active", related_files=["gone.js"])
    assert [finding.id for finding in check_repo(repo.root)] == ["record-path-dead"]


def test_a_wrong_field_is_located_and_named(repo):
    write_record(repo, updated_at="13.02.2026")
    [finding] = check_repo(repo.root)
    assert finding.line == 5
    assert finding.cause == "`updated_at` must be a time like 2026-02-13T14:30:00Z."


def test_a_secret_is_located_and_never_repeated(repo):
    write_record(repo, title=FAKE_TOKEN * 4)
    findings = check_repo(repo.root)
    assert {(finding.id, finding.line) for finding in findings} >= {("record-secret", 7)}
    assert FAKE_TOKEN not in repr(findings)


def test_talk_of_passwords_is_no_secret(repo):
    write_record(repo, title="Rotate the password monthly, since 9fceb02d0ae598e95dc970b74767f193")
    assert check_repo(repo.root) == []


def test_a_retired_record_is_neither_stale_nor_a_duplicate(repo):
    write_record(repo)
    write_record(repo, id="old", record_status="retired", related_files=["gone.js"])
    assert check_repo(repo.root) == []


@pytest.mark.parametrize("name", ["_memory/preferences/a.json", "_memory/master.md", MEMORY])
def test_a_conflict_in_a_memory_is_reported_as_one(repo, name):
    repo.write(name, "<<<<<<< HEAD\n{}\n=======\n[]\n>>>>>>> main\n")
    assert ids(check_repo(repo.root)) == ["conflict-marker"]


def test_another_tools_memory_folder_is_left_alone(empty_repo):
    empty_repo.write("_memory/decisions/a.json", "not ours")
    empty_repo.write("_memory/master.md", FAKE_TOKEN)
    assert check_repo(empty_repo.root) == []


@pytest.mark.parametrize("name", ["ops/use-pnpm.json", "use-pnpm.JSON", "a/b/c.Json"])
def test_a_record_that_the_store_would_pass_over_is_named(repo, name):
    repo.write(f"_memory/preferences/{name}", DRAFT)
    [finding] = check_repo(repo.root)
    assert (finding.id, finding.file) == ("record-misplaced", f"_memory/preferences/{name}")


def test_personal_data_in_the_git_folder_is_checked(repo):
    repo.write(f"{PERSONAL}/preferences/a.json", {})
    repo.write(f"{PERSONAL}/checkpoints/a.md", f"# A\n\n- name: DB_PASSWORD\n  value: {RANDOM}\n")
    found = {(each.id, each.line) for each in check_repo(repo.root)}
    assert found == {("record-invalid", 1), ("note-secret", 4)}


def test_a_glob_or_a_built_file_is_no_dead_path(repo):
    repo.write(".gitignore", "dist/\n")
    write_record(repo, related_files=["src/**/*.js", "dist/é.js", "../out", "gone.js"])
    assert [each.cause for each in check_repo(repo.root)] == [
        "`../out` does not exist.",
        "`gone.js` does not exist.",
    ]


def test_a_false_alarm_that_a_person_marked_is_no_finding(repo):
    write_record(repo, title=f"The test token is {RANDOM}")
    assert ids(check_repo(repo.root)) == ["record-secret"]
    repo.mem("not-secret", RANDOM)
    assert check_repo(repo.root) == []
