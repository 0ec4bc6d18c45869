import pytest

from memhooks.recall.by_call import is_run, programs_run


def about(store, path, prompt=""):
    store.index.refresh()
    return store.names(store.index.about_files([path], prompt, 5))


@pytest.mark.parametrize(
    ("cited", "path", "is_tied"),
    [
        ("src/db.py", "src/db.py", True),
        (".\\Src\\DB.py", "src/db.py", True),
        ("src/db.py", "lib/src/db.py", False),
        ("src/", "src/a/db.py", True),
        ("src", "src2/db.py", False),
        ("*.sql", "db/001.sql", True),
        ("src/*", "src/a/db.py", False),
        ("src/**/*.{ts,tsx}", "src/a/b/view.tsx", True),
        ("src/**/*.{ts,tsx}", "src/view.js", False),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("app/[id]/page.tsx", "app/i/page.tsx", False),
    ],
)
def test_a_cited_path_folder_or_glob(store, cited, path, is_tied):
    store.write("a", "Rule", files=[cited])
    assert about(store, path) == ["a"] * is_tied


@pytest.mark.parametrize(
    ("text", "path", "is_tied"),
    [
        ("Never edit `db.py`.", "src/db.py", True),
        ("See src/db.py:12", "src/db.py", True),
        ("See lib/db.py", "src/db.py", False),
        ("修改src/db.py时", "src/db.py", True),
        ("The Dockerfile pins it", "Dockerfile", True),
        ("OrderQueue.push() blocks", "src/order_queue.py", True),
        ("The order queue blocks", "src/order_queue.py", False),
        ("The queue blocks", "src/queue.py", False),
        ("Said in README.md", "README.md", True),
        ("Said in README.md", "docs/api/README.md", False),
        ("Said in api/README.md", "docs/api/README.md", True),
    ],
)
def test_a_file_that_the_text_names(store, text, path, is_tied):
    store.write("a", "Rule", text)
    assert about(store, path) == ["a"] * is_tied


def test_the_closest_tie_leads_unless_the_prompt_says_otherwise(store):
    store.write("a-folder", "Vacuum the tables nightly with cron", files=["src"])
    store.write("b-file", "Keep the signatures", files=["src/db.py"])
    assert about(store, "src/db.py") == ["b-file", "a-folder"]
    prompt = "vacuum the tables nightly with cron"
    assert about(store, "src/db.py", prompt) == ["a-folder", "b-file"]


def test_a_document_gives_the_passage_that_names_the_file(store):
    store.write_document("a", "Storage", "Vacuum the tables.", "Only ledger.py may write.")
    store.index.refresh()
    (hit,) = store.index.about_files(["src/ledger.py"], "vacuum tables", 5)
    assert hit.passage == "Only ledger.py may write."


@pytest.mark.parametrize(
    ("line", "is_tied"),
    [
        ("git commit -m x", True),
        ("make test && GIT_EDITOR=true sudo /usr/bin/git -C app commit", True),
        ("sh -c 'git commit'", True),
        ("git log --grep commit", False),
        ("echo 'git commit'", False),
        ("ls # git commit", False),
        ("cat <<E\ngit commit\nE", False),
        ("cat <<E\ntext\nE\ngit commit", True),
        ("git '' \"", False),
    ],
)
def test_a_command_that_a_line_runs(line, is_tied):
    assert is_run("git commit", programs_run(line)) == is_tied
    assert is_run("sudo", programs_run(line)) == ("sudo" in line)
