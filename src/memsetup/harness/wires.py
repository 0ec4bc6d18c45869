"""The model APIs that the other clients speak. Each request is put into the Messages API's form."""

import json
import uuid
from typing import Any

from memsetup.harness.model import Wire
from memsetup.harness.replies import Block, Call, Full, Say
from memsetup.harness.request import Kind, Request

# More tokens than any model's context holds.
FULL_CONTEXT = 5_000_000


class ChatCompletions(Wire):
    """OpenAI's older API, for Copilot and OpenCode."""

    def request(self, path: str, body: dict[str, Any]) -> Request | None:
        messages = [(message["role"], message) for message in body["messages"]]
        tools = [tool.get("function", tool.get("custom"))["name"] for tool in body.get("tools", [])]
        asks_for_summary = "summary of the conversation so far" in _text(body["messages"][-1])
        return _request("", messages, tools, "main" if tools and not asks_for_summary else "other")

    def response(self, blocks: list[Block], request: Request) -> tuple[str, str]:
        calls = [
            {
                "index": index,
                "id": _new_id("call"),
                "type": "function",
                "function": {"name": call.tool, "arguments": json.dumps(call.input)},
            }
            for index, call in enumerate(block for block in blocks if isinstance(block, Call))
        ]
        text = "".join(block.text for block in blocks if isinstance(block, Say))
        message = {"role": "assistant", "content": text, **({"tool_calls": calls} if calls else {})}
        tokens = _tokens(blocks)
        usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
        head = {"id": _new_id("chat"), "created": 1, "model": "scripted", "usage": usage}
        end = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
        chunk = {**head, "object": "chat.completion.chunk", "choices": [{**end, "delta": message}]}
        return "text/event-stream", _stream([chunk]) + "data: [DONE]\n\n"


class Responses(Wire):
    """OpenAI's newer API, for Codex. A call whose input has only `patch` is a free-form one."""

    def request(self, path: str, body: dict[str, Any]) -> Request | None:
        def role(item: dict[str, Any]) -> str:
            return "assistant" if item.get("type", "").endswith("_call") else item.get("role", "")

        tools = [tool.get("name", tool["type"]) for tool in body.get("tools", [])]
        messages = [(role(item), item) for item in body["input"]]
        return _request(body.get("instructions", ""), messages, tools, "main" if tools else "other")

    def response(self, blocks: list[Block], request: Request) -> tuple[str, str]:
        tokens, response = _tokens(blocks), {"id": _new_id("resp")}
        usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
        events = [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": self._item(b)} for b in blocks),
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
        return "text/event-stream", _stream(events)

    def _item(self, block: Block) -> dict[str, Any]:
        if isinstance(block, Say):
            content = [{"type": "output_text", "text": block.text}]
            return {"type": "message", "role": "assistant", "content": content}
        namespace, _, name = block.tool.rpartition(".")
        call = {"call_id": _new_id("call"), "name": name}
        if list(block.input) == ["patch"]:
            return {**call, "type": "custom_tool_call", "input": block.input["patch"]}
        call |= {"namespace": namespace} if namespace else {}
        return {**call, "type": "function_call", "arguments": json.dumps(block.input)}


class GenerateContent(Wire):
    """Google's API, for Gemini. Only the conversation itself is streamed."""

    def request(self, path: str, body: dict[str, Any]) -> Request | None:
        if path.endswith(":countTokens"):
            return None
        roles = {"model": "assistant"}
        messages = [(roles.get(each["role"], "user"), each["parts"]) for each in body["contents"]]
        groups = (tool.get("functionDeclarations", []) for tool in body.get("tools", []))
        tools = [tool["name"] for group in groups for tool in group]
        kind: Kind = "main" if path.endswith(":streamGenerateContent") else "compaction"
        return _request(body.get("systemInstruction", ""), messages, tools, kind)

    def response(self, blocks: list[Block], request: Request) -> tuple[str, str]:
        if request.kind == "compaction":
            blocks = [Say("<state_snapshot>The conversation so far.</state_snapshot>")]
        parts = [
            {"text": block.text}
            if isinstance(block, Say)
            else {"functionCall": {"name": block.tool, "args": block.input}}
            for block in blocks
        ]
        # It compacts at half of a million tokens, and refuses to go on past the whole.
        tokens = min(_tokens(blocks), 700_000)
        reply = {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens},
        }
        if request.kind == "main":
            return "text/event-stream", _stream([reply])
        return "application/json", json.dumps(reply)

    def token_count(self, size: int) -> dict[str, int]:
        return {"totalTokens": size // 4}


def _request(system: Any, messages: list[tuple[str, Any]], tools: list[str], kind: Kind) -> Request:
    body = {
        "system": _text(system),
        "messages": [{"role": role, "content": _text(content)} for role, content in messages],
        "tools": [{"name": name} for name in tools],
    }
    return Request(body, kind)


def _text(node: Any) -> str:
    """Every string in a part of a request."""
    if isinstance(node, dict):
        node = list(node.values())
    if isinstance(node, list):
        return "\n".join(map(_text, node))
    return node if isinstance(node, str) else ""


def _tokens(blocks: list[Block]) -> int:
    return FULL_CONTEXT if any(isinstance(block, Full) for block in blocks) else 10


def _stream(events: list[Any]) -> str:
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"
