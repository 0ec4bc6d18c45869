"""The real client is the judge of what is broken."""

import pytest

from checks.catalogue import BROKEN, MILLISECONDS, SOUND
from memsetup.checks import check_repo


def each(setups):
    return pytest.mark.parametrize("setup", setups, ids=lambda setup: setup.name)


@each([*BROKEN, MILLISECONDS])
def test_check_reports_it(setup, tmp_path):
    assert setup.finding in {finding.id for finding in check_repo(setup.write(tmp_path))}


@each(SOUND)
def test_check_raises_no_alarm(setup, tmp_path):
    assert check_repo(setup.write(tmp_path)) == []


@each(BROKEN)
def test_the_client_drops_it(setup, client, tmp_path):
    if setup.name in ("settings in other case", "claude.md", "skill.md", "dead import"):
        (tmp_path / "probe").touch()
        if (tmp_path / "PROBE").exists():
            pytest.skip("this file system ignores letter case")
    assert not setup.works_in(client, setup.write(tmp_path))


@each(SOUND)
def test_the_client_takes_it(setup, client, tmp_path):
    assert setup.works_in(client, setup.write(tmp_path))
