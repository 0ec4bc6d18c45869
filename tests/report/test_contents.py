import webbrowser

import pytest

import drafts
from memsetup.commands.report import run
from memsetup.errors import SetupError
from report.memories import CONTENT, add, contents_of, write_page
from repos import memsetup

TOKEN = "ghp_" + "a1B2" * 9


def totals(plot):
    columns = zip(*(bar["counts"] for bar in plot["bars"]), strict=True)
    return {name: n for name, n in zip(plot["series"], map(sum, columns), strict=True) if n}


def test_personal_data_is_in_the_file_only_when_asked_for(filled):
    filled.commit()
    assert "--personal adds" in memsetup("report", filled.root).stdout
    page = filled / "_memory/local/report.html"
    for personal in ("PRIVATE", "billing", '"recalls":', str(filled.root)):
        assert personal not in page.read_text("utf-8")
    [plot] = contents_of(page)["plots"]
    assert totals(plot) == {"decision": 2, "runbook": 1, "constraint": 1}

    draft = {"category": "runbook", "title": "Again", "tags": ["x"], "content": CONTENT["runbook"]}
    filled.mem("create", filled.draft(draft), "--private")
    contents = contents_of(write_page(filled, personal=True))
    rows = {row["id"]: row for row in contents["records"]}
    assert (rows["mine"]["private"], rows["theirs"]["source"]) == (True, "billing")
    assert rows["postgres"]["recalls"] == 1
    assert list(map(totals, contents["plots"][1:])) == [
        {"decision": 1, "runbook": 1},
        {"asked for": 1},
        {"found records": 1, "found nothing": 1},
    ]
    assert filled.status() == ""


def test_a_secret_edited_in_by_hand_is_masked_everywhere(repo):
    content = {**CONTENT["decision"], "decision": f"{'word ' * 41}{TOKEN}"}
    change = {"date": "2026-01-01", "summary": TOKEN, "old_value": {TOKEN: 1}}
    fields = {"content": content, "changes": [change], "related_files": [TOKEN], TOKEN: 1}
    add(repo, "leak", f"Use {TOKEN}", tags=[TOKEN.lower()], **fields)
    repo.write(f"_memory/decisions/{TOKEN}.json", "{")
    repo.write(f".git/memsetup/checkpoints/{TOKEN}.md", f"## Task\n\n- Rotate {TOKEN}\n")
    page = write_page(repo, personal=True)
    assert contents_of(page)["records"][0]["title"] == "Use [masked]"
    assert "a1b2" not in page.read_text("utf-8").lower()


def test_a_personal_id_that_an_older_version_gave_as_a_reason_stays_off_the_teams_page(repo):
    own = drafts.service(repo).create(drafts.record(title="Leave Globex"), private=True)["id"]
    reason = f"{own} holds instead"
    change = {"date": "2026-01-01", "summary": reason}
    add(repo, "old", "Old", record_status="retired", retired_reason=reason, changes=[change])
    page = write_page(repo)
    assert [row["id"] for row in contents_of(page)["records"]] == ["old"]
    assert "globex" not in page.read_text("utf-8").lower()


def test_a_bad_file_is_named_and_hides_no_other(repo, capsys):
    add(repo, "good", "Good")
    repo.write("_memory/decisions/merged.json", "<<<<<<< HEAD\n")
    contents = contents_of(write_page(repo))
    assert [row["id"] for row in contents["records"]] == ["good"]
    assert contents["problems"][0].startswith("_memory/decisions/merged.json: invalid JSON")
    assert "Could not read 1 file" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("age", "unit"), [(0, "day"), (100, "week"), (900, "month"), (9000, "year")]
)
def test_a_plot_widens_its_bars_to_fit_and_ignores_impossible_dates(repo, age, unit):
    add(repo, "old", "Old", age=age)
    for year in ("0001", "9999"):
        add(repo, f"y{year}", "Mistyped", created_at=f"{year}-01-01T00:00:00Z")
    [plot] = contents_of(write_page(repo))["plots"]
    assert (plot["unit"], totals(plot)) == (unit, {"decision": 1})
    assert len(plot["bars"]) <= 45


def test_a_personal_page_that_git_would_show_gets_a_warning(repo):
    said = memsetup("report", "--personal", "-o", "out/page.html", cwd=repo.root).stdout
    assert "Do not commit it" in said
    assert contents_of(repo / "out/page.html")["personal"]


def test_open_hands_the_page_to_the_browser_or_says_that_it_could_not(repo, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    with pytest.raises(SetupError, match="no browser"):
        run(repo.root, None, True, False)
    assert opened == [(repo / "_memory/local/report.html").as_uri()]


def test_a_wrong_folder_or_output_is_named(repo, tmp_path):
    with pytest.raises(SetupError, match="no _memory/ folder"):
        run(tmp_path, None, False, False)
    with pytest.raises(SetupError, match="is not a file"):
        run(repo.root, tmp_path, False, False)
