"""`memsetup init` against plain `copier copy`: python benchmarks/generator.py"""

import subprocess
import sys
import tempfile
from functools import partial

from common import medians, rendered


def run(*arguments: str) -> None:
    """With a new folder and an empty cache, as on a first use."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["env", f"COPIER_CACHE_DIR={folder}/cache", sys.executable, "-m", *arguments]
        subprocess.run([*command, f"{folder}/project"], check=True, capture_output=True)


if __name__ == "__main__":
    with rendered() as root:
        url = f"git+{(root.parent / 'template').as_uri()}"
        for profile in ("minimal", "full"):
            plain, ours = medians(
                partial(run, "copier", "copy", "--defaults", "-d", f"profile={profile}", url),
                partial(run, "memsetup", "init", "-p", profile, "--template", url),
                rounds=5,
            )
            print(f"{profile}: {ours:.1f} s, {ours / plain:.2f}x copier copy")
