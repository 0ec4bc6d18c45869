import pytest

from pupil import Pupil


@pytest.fixture
def pupil(make_repo, tmp_path):
    repo = make_repo("full")
    repo.write("db/migrations/0001_init.sql", "create table carts ();\n")
    repo.commit()
    return Pupil(repo, tmp_path)
