"""Packs the template's history into the sdist and the wheel, so that they work offline."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackTemplate(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self.folder = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        if (root / "_packaged").is_dir():  # A wheel built from an sdist.
            shutil.copytree(root / "_packaged", self.folder, dirs_exist_ok=True)
        else:
            sys.path.insert(0, str(root / "src"))
            from memsetup.install.bundling import pack

            pack(root, self.folder)
            shutil.copy(root / "features.yaml", self.folder)
        destination = "_packaged" if self.target_name == "sdist" else "memsetup/_packaged"
        build_data["force_include"][str(self.folder)] = destination

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
