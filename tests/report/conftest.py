import os

import pytest

from report.browser import Browser, find_chromium
from report.memories import fill


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    program = find_chromium()
    if not program:
        give_up = pytest.fail if os.environ.get("MEMSETUP_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("chromium is not on PATH")
    with Browser(program, tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page must raise no error and fetch nothing."""
    yield chromium
    assert chromium.noted("Runtime.exceptionThrown", "Log.entryAdded") == []
    requests = chromium.noted("Network.requestWillBeSent")
    assert all(each["request"]["url"].endswith("/report.html") for each in requests)
    chromium.value("localStorage.clear()")


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


@pytest.fixture
def filled(repo):
    fill(repo)
    return repo
