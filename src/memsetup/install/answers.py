"""Answers from the command line, and their validation against a version of the template."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from memhooks.api import PERSONAL_FILE, flatten, unknown_key
from memhooks.api import faults as schema_faults
from memsetup.catalog import Catalog, read_yaml
from memsetup.errors import SetupError

TEXT_LIST = {"type": "array", "items": {"type": "string"}}
PROFILE_SCHEMA: dict[str, Any] = {
    "type": "object",
    "required": ["features"],
    "additionalProperties": False,
    "properties": {
        "description": {"type": "string"},
        "features": {**TEXT_LIST, "minItems": 1},
        "agents": TEXT_LIST,
        "settings": {"type": "object"},
        "team_rules": TEXT_LIST,
    },
}
YES_WORDS = ("y", "yes", "t", "true", "on", "1")
NO_WORDS = ("n", "no", "f", "false", "off", "0")


def given_answers(profile: str | None, pairs: Iterable[str], file: Path | None) -> dict[str, Any]:
    """Weakest first: the data file, each -d, --profile."""
    answers = (read_yaml(file) or {}) if file else {}
    if not isinstance(answers, dict):
        raise SetupError(f"{file}: must be a mapping of answers, such as `profile: full`.")
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise SetupError(f"-d {pair}: must be KEY=VALUE, such as -d share_hooks=false.")
        answers[key.strip()] = value
    return {**answers, "profile": profile} if profile else answers


def checked(given: dict[str, Any], recorded: dict[str, Any], catalog: Catalog) -> dict[str, Any]:
    """The given answers as values. Copier itself would ignore a mistyped key."""
    _refuse(
        unknown_key(str(key), catalog.questions) for key in given if key not in catalog.questions
    )
    answers = {key: _parsed(key, value, catalog.questions[key]) for key, value in given.items()}
    if "agents" in answers:
        answers["agents"] = _agent_names(answers["agents"])
    if "features" in answers and answers.setdefault("profile", "custom") != "custom":
        raise SetupError(
            "`features` goes with the profile `custom`; any other profile has its own."
        )
    everything = {**recorded, **answers}
    profile = everything.get("profile", catalog.questions["profile"]["default"])
    if profile != "custom":
        if profile not in catalog.profiles:
            _refuse([_unknown_choice("profile", profile, [*catalog.profiles, "custom"])])
        _refuse(profile_faults(catalog.profiles[profile], catalog, f"profiles/{profile}.yaml: "))
    own = {
        key: everything[key] for key in ("agents", "settings", "team_rules") if key in everything
    }
    features = everything.get("features") if profile == "custom" else None
    _refuse(profile_faults({**own, "features": features or catalog.choices}, catalog))
    return answers


def profile_faults(profile: Any, catalog: Catalog, origin: str = "") -> list[str]:
    quoting = ". Put quotes around text that has a colon"
    faults = [
        fault + (quoting if fault.endswith("string, not object") else "")
        for fault in schema_faults(profile, PROFILE_SCHEMA)
    ]
    if not faults:
        unknown = (name for name in profile["features"] if name not in catalog.choices)
        faults += [_unknown_choice("feature", name, catalog.choices) for name in unknown]
        unknown = (name for name in profile.get("agents", []) if name not in catalog.agents)
        faults += [_unknown_choice("agent", name, list(catalog.agents)) for name in unknown]
        faults += _setting_faults(profile.get("settings", {}), catalog.settings_schema)
    return [origin + fault for fault in faults]


def _setting_faults(nested: dict[str, Any], schema: Any) -> list[str]:
    flat = flatten(nested)
    return schema_faults(flat, schema) + [
        f"{key}: is personal; it goes in {PERSONAL_FILE}"
        for key in flat
        if schema["properties"].get(key, {}).get("x-personal")
    ]


def _parsed(key: str, value: Any, question: Any) -> Any:
    if not isinstance(question, dict):
        return value  # A fork may give a question as a bare default.
    kind = question.get("type")
    if isinstance(value, str) and question.get("multiselect") and "[" not in value:
        return [word.strip() for word in value.split(",")]
    if isinstance(value, str) and (kind in ("yaml", "json") or question.get("multiselect")):
        try:
            return yaml.safe_load(value)
        except yaml.YAMLError as error:
            raise SetupError(f"{key}: invalid YAML: {' '.join(str(error).split())}") from None
    if kind == "bool":
        if str(value).lower() not in YES_WORDS + NO_WORDS:
            raise SetupError(f"{key}: must be true or false, not {value}.")
        return str(value).lower() in YES_WORDS
    if kind == "str" and not question.get("multiselect"):
        if isinstance(value, list | dict):
            raise SetupError(f"{key}: must be text. Put quotes around it.")
        value = "" if value is None else str(value)
        if isinstance(question.get("choices"), list) and value not in question["choices"]:
            raise SetupError(_unknown_choice(key, value, question["choices"]))
    return value


def _agent_names(value: Any) -> list[str]:
    """As the template records them. Claude Code is always served."""
    names = re.findall(r"""[^\s,\[\]'"]+""", str(value or "").lower())
    return sorted(set(names) - {"none", "claude"})


def _unknown_choice(kind: str, name: str, choices: list[str]) -> str:
    return unknown_key(name, choices).replace("unknown key", f"unknown {kind}")


def _refuse(faults: Iterable[str]) -> None:
    if message := "\n".join(faults):
        raise SetupError(message)
