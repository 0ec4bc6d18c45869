"""Reading a project's file whole, which any branch can make as large as it likes."""

from pathlib import Path

from memhooks.core.files import TEXT_LIMIT
from memsetup.errors import SetupError


def read_bytes(file: Path, limit: int = TEXT_LIMIT) -> bytes:
    if file.stat().st_size > limit:
        raise SetupError(f"{file}: larger than the limit of {limit:,} bytes")
    return file.read_bytes()
