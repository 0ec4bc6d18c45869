"""Reading a project's file whole, which any branch can make as large as it likes."""

from pathlib import Path

from memhooks.api import files
from memsetup.errors import SetupError


def read_bytes(file: Path, limit: int = files.TEXT_LIMIT) -> bytes:
    if file.stat().st_size > limit:
        raise SetupError(f"{file}: larger than the limit of {limit:,} bytes")
    return file.read_bytes()
