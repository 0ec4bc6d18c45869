import pytest

from repos import CHECKOUT


@pytest.fixture
def sample():
    """A file as the installer of version 0.2.0 stored it. Never edit one: add a new one."""
    return lambda name: (CHECKOUT / "tests/samples/installer-1" / name).read_text("utf-8")
