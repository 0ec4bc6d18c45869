"""What a version of the template offers: its features, profiles and settings."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from memsetup.errors import SetupError
from memsetup.limits import read_bytes

PACKAGED = Path(__file__).parent / "_packaged"
# An editable install has nothing packaged, and reads its checkout.
CHECKOUT = Path(__file__).parents[2]
RUNTIME = ".claude/hooks/memhooks"
RUNTIME_FILE = f"{RUNTIME}/runtime.txt"
LAUNCHER = ".claude/hooks/mem"
SETTINGS_SCHEMA = "src/memhooks/core/settings.schema.json"
# The C parser where PyYAML has it: start-up time counts for `check`.
YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(read_bytes(path), YAML_LOADER)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise SetupError(f"{path}: invalid YAML: {cause}") from None


class Catalog:
    def __init__(self, root: Path | None = None) -> None:
        """The template at `root`, or the one that this package was built with."""
        self.root = root or (PACKAGED if PACKAGED.is_dir() else CHECKOUT)
        self.data: dict[str, Any] = read_yaml(self.root / "features.yaml")
        if root and not (root / SETTINGS_SCHEMA).is_file():
            raise SetupError("That version of the template is too old. Run `memsetup update`.")
        self.features: dict[str, dict[str, Any]] = self.data["features"]
        self.marker: str = self.data["marker"]
        self.merged_files: list[str] = self.data["merged_files"]
        self.user_files: list[str] = self.data["user_files"]
        self.commented_files: list[str] = self.data["commented_files"]
        self.retired_entries: dict[str, dict[str, list[str]]] = self.data.get("retired_entries", {})
        self.agents: dict[str, dict[str, Any]] = self.data["agents"]

    @property
    def choices(self) -> list[str]:
        """The features that users choose from; the others are parts that those need."""
        return [name for name, feature in self.features.items() if "help" in feature]

    @property
    def allow_rules(self) -> list[str]:
        return [rule for feature in self.features.values() for rule in feature.get("allow", [])]

    @property
    def agent_configs(self) -> set[str]:
        """The other agents' own files, in which both we and the user have entries."""
        agents = self.agents.values()
        named = {agent.get("hook_file") for agent in agents}
        named |= {a.get("server", {}).get(key) for a in agents for key in ("file", "fallback")}
        return {path for path in named if path and path != ".mcp.json"}

    @cached_property
    def profiles(self) -> dict[str, Any]:
        return {path.stem: read_yaml(path) for path in sorted(self.root.glob("profiles/*.yaml"))}

    @cached_property
    def settings_schema(self) -> Any:
        return json.loads((self.root / SETTINGS_SCHEMA).read_bytes())

    @cached_property
    def questions(self) -> dict[str, dict[str, Any]]:
        """The questions that users answer."""
        return {
            name: question
            for name, question in read_yaml(self.root / "copier.yml").items()
            if not name.startswith("_")
            and name not in ("memsetup", "more_questions", "managed_files", "validated")
            and not (isinstance(question, dict) and question.get("when") is False)
        }

    def paths(self) -> list[str]:
        """Every file that the template can render for Claude Code, whatever the answers."""
        folder = self.root / "template"
        names = (
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
        )
        return [name.removesuffix(".jinja") for name in names if "{{" not in name]

    def agent_paths(self) -> list[str]:
        """Every file that it can render for the other agents, as jinja/agents/files.jinja does."""
        pattern = r"\.claude/(?:(commands)/(.*)\.md|(skills)/(.*)/SKILL\.md)"
        found = filter(None, (re.fullmatch(pattern, path) for path in self.paths()))
        sources = [(match[1] or match[3], match[2] or match[4]) for match in found]
        return [path for agent in self.agents.values() for path in agent.get("files", {})] + [
            agent[kind].format(path=stem, name=stem.replace("/", "-"))
            for agent in self.agents.values()
            for kind, stem in sources
            if kind in agent and ("/" in stem or not agent.get("only_nested"))
        ]
