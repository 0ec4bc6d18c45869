"""Commands, agents and skills"""

import re
from collections.abc import Iterator

from memsetup.checks.readers.front_matter import Field, FrontMatter, read_front_matter
from memsetup.checks.readers.names import MODEL_ALIASES, hint, respelled
from memsetup.checks.readers.repo import Repo
from memsetup.checks.registry import Problem, check

_PATTERNS = {
    "agent": ".claude/agents/**/*.md",
    "command": ".claude/commands/**/*.md",
    "skill": ".claude/skills/*/SKILL.md",
}
_COMMON_KEYS = ("name", "description", "model")
_SKILL_KEYS = (
    *_COMMON_KEYS,
    "allowed-tools",
    "argument-hint",
    "disable-model-invocation",
    "user-invocable",
)
_KEYS = {
    "agent": (*_COMMON_KEYS, "tools", "disallowedTools", "permissionMode", "maxTurns"),
    "command": _SKILL_KEYS,
    "skill": _SKILL_KEYS,
}
# A full id, of any provider, has a digit in it.
_MODEL = re.compile(rf"({'|'.join(MODEL_ALIASES)})(\[1m\])?|[a-z].*\d.*|", re.IGNORECASE)
_ALIAS_WITH_VERSION = re.compile(rf"({'|'.join(MODEL_ALIASES)})[-\s]?\d", re.IGNORECASE)


@check("front-matter-syntax", "error")
def front_matter_syntax(repo: Repo) -> Iterator[Problem]:
    """Put YAML between two `---` lines at the very top; start a value of several lines with `|`.
    Otherwise an agent is not loaded, and a command or a skill loses its settings."""
    for kind in _PATTERNS:
        for name, matter in _front_matters(repo, kind):
            if matter.error:
                yield Problem(name, *matter.error)


@check("front-matter-key", "warning")
def front_matter_key(repo: Repo) -> Iterator[Problem]:
    """Use the spelling shown. Claude Code ignores a key that it does not know, so an agent with a
    misspelled `tools` gets every tool."""
    for kind, known in _KEYS.items():
        for name, matter in _front_matters(repo, kind):
            for key, field in matter.fields.items():
                confused = kind == "agent" and key == "allowed-tools"
                proper = "tools" if confused else respelled(key, known)
                if proper and proper not in matter.fields:
                    yield Problem(name, field.line, f"`{key}` should be `{proper}`.")


@check("agent-incomplete", "error")
def agent_incomplete(repo: Repo) -> Iterator[Problem]:
    """Give the agent front matter with a `name`, such as `code-reviewer`, and a `description`.
    Claude Code does not load it without them."""
    for name, matter in _front_matters(repo, "agent"):
        if matter.error or (not matter.fields and _is_documentation(name)):
            continue
        for key in ("name", "description"):
            field = matter.fields.get(key, Field(1, None))
            if not field.text:
                yield Problem(name, field.line, f"The agent has no text for `{key}`.")
            elif key == "name" and re.search(r"^-|:", field.text):
                yield Problem(name, field.line, "A name cannot start with `-` or hold `:`.")


@check("agent-name-taken", "warning")
def agent_name_taken(repo: Repo) -> Iterator[Problem]:
    """Rename one of the two agents. Claude Code loads only one agent of each name."""
    owners: dict[str, str] = {}
    for name, matter in _front_matters(repo, "agent"):
        line, agent = matter.fields.get("name", Field(1, None))
        if agent and owners.setdefault(agent, name) != name:
            yield Problem(name, line, f"{owners[agent]} is also named `{agent}`.")


@check("skill-undescribed", "warning")
def skill_undescribed(repo: Repo) -> Iterator[Problem]:
    """Add a `description` to the front matter. The model chooses a skill by it."""
    for name, matter in _front_matters(repo, "skill"):
        field = matter.fields.get("description", Field(1, None))
        if not matter.error and not field.text:
            yield Problem(name, field.line, "The skill has no text for `description`.")


@check("prompt-file-misnamed", "warning")
def prompt_file_misnamed(repo: Repo) -> Iterator[Problem]:
    """Name a skill `.claude/skills/NAME/SKILL.md`, and end the names of commands, agents and rules
    in `.md`, in that letter case."""
    strays = [
        name
        for pattern in ("*.md", "*/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]", "*/*/SKILL.md")
        for name in repo.glob(f".claude/skills/{pattern}")
        if not _is_documentation(name) and not _belongs_to_skill(repo, name)
    ]
    for folder in ("agents", "commands", "rules"):
        names = repo.glob(f".claude/{folder}/**/*")
        strays += [name for name in names if name.endswith((".MD", ".Md", ".mdc", ".md.txt"))]
    for name in strays:
        yield Problem(name, 1, "Claude Code does not load a file with this path.")


@check("model-unknown", "warning")
def model_unknown(repo: Repo) -> Iterator[Problem]:
    """Use `inherit`, an alias such as `haiku`, `sonnet` or `opus`, or a model's full id. Claude
    Code sends any other word to the API as it is."""
    for kind in _PATTERNS:
        for name, matter in _front_matters(repo, kind):
            line, model = matter.fields.get("model", Field(1, ""))
            if model is None:
                yield Problem(name, line, "`model` must be one name.")
            elif not _MODEL.fullmatch(model) or _ALIAS_WITH_VERSION.match(model):
                yield Problem(name, line, f"`{model}` is no model.{hint(model, MODEL_ALIASES)}")


def _front_matters(repo: Repo, kind: str) -> Iterator[tuple[str, FrontMatter]]:
    for name in repo.glob(_PATTERNS[kind]):
        if (text := repo.text(name)) is not None:
            yield name, read_front_matter(text)


def _is_documentation(name: str) -> bool:
    return name.rpartition("/")[2].upper() in ("README.MD", "CLAUDE.MD", "AGENTS.MD")


def _belongs_to_skill(repo: Repo, name: str) -> bool:
    folder = "/".join(name.split("/")[:3])
    return repo.has(f"{folder}/SKILL.md") or repo.has(f"{folder}/.claude-plugin/plugin.json")
