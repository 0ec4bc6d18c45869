"""One request that the client sent to the model."""

from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["main", "subagent", "compaction", "other"]

_COMPACTION_PROMPT = "Your entire response must be plain text: a <summary> block."


@dataclass(frozen=True)
class Request:
    body: dict[str, Any] = field(repr=False)
    # Where the API that it came by tells what it is.
    known_kind: Kind | None = None

    @property
    def model(self) -> str:
        return str(self.body.get("model", ""))

    @property
    def tools(self) -> list[str]:
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def system(self) -> str:
        return _text_of(self.body.get("system", ""))

    @property
    def text(self) -> str:
        """All that the model got: the system prompt and every message, tool results included."""
        return f"{self.system}\n{_text_of(self.body['messages'])}"

    @property
    def latest(self) -> str:
        """What the model got since it last spoke."""
        messages = self.body["messages"]
        spoke = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
        return _text_of(messages[max(spoke, default=-1) + 1 :])

    @property
    def kind(self) -> Kind:
        if self.known_kind:
            return self.known_kind
        # A compaction reuses the conversation's system prompt and tools: only its words differ.
        if _COMPACTION_PROMPT in self.latest:
            return "compaction"
        if "cc_is_subagent=true" in self.system:
            return "subagent"
        # Side requests, such as a prompt hook's, offer no tools.
        return "main" if self.tools else "other"


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(_text_of(part) for part in content)
    if content.get("type") == "tool_use":
        return "\n".join(str(value) for value in content["input"].values())
    return _text_of(content.get("text") or content.get("content") or "")
