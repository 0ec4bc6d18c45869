"""Our MCP server in a TOML file of the user's. Plain Copier can only create such a file.

The client rewrites this file, and adds tables for the server's tools. So the server is found by
its keys, and the two comments around it are only a label.
"""

import re
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import InlineTable, Item, Table, Whitespace

SERVERS, NAME = "mcp_servers", "memsetup"
OUR_ARGUMENT = "exec sh .claude/hooks/mem --agent serve"
START, END = (re.compile(rf"(?m)^# memsetup: {word}(\r?\n|\Z)") for word in ("start", "end"))
BOM = "\ufeff"


def value_of(text: str) -> dict[str, Any]:
    try:
        return tomlkit.parse(text.removeprefix(BOM)).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError(str(error)) from None


def our_server(text: str) -> dict[str, Any] | None:
    """None where there is no such server, or the user has one of their own under that name."""
    server = _server(value_of(text))
    if not isinstance(server, dict):
        return None
    # Settings for a server that has no command keep the client from starting.
    is_remnant = not server.keys() & {"command", "url"}
    is_labelled = START.search(text.removeprefix(BOM))
    return server if is_remnant or is_labelled or OUR_ARGUMENT in str(server.get("args")) else None


def with_server(text: str, block: str) -> str:
    """The text with the server of `block`, or without ours if that is empty. All else stays.

    ValueError if the text is not TOML, or has no place for the server.
    """
    bom = BOM if text.startswith(BOM) else ""
    text = text.removeprefix(BOM)
    changed = _added(text, block) if block else _removed(text)
    if _all_else(changed) != _all_else(text):
        raise ValueError("memsetup's server cannot be changed without changing more")
    return bom + changed


def _added(text: str, block: str) -> str:
    document, wanted = tomlkit.parse(text), _server(value_of(block))
    servers = document.get(SERVERS, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{SERVERS} must be a table")
    if (ours := our_server(text)) is None and NAME in servers:
        raise ValueError(f"it has another server called {NAME}")
    if ours is not None:
        servers[NAME].update({key: new for key, new in wanted.items() if ours.get(key) != new})
    elif isinstance(servers, InlineTable):
        servers[NAME] = wanted
    else:
        newline = "\r\n" if "\r\n" in text else "\n"
        return text + (newline if text else "") + block.replace("\n", newline)
    return document.as_string()


def _removed(text: str) -> str:
    if our_server(text) is None:
        return text
    document = tomlkit.parse(text)
    for key, servers in document.body:
        if key and key.key == SERVERS and isinstance(servers, Table | InlineTable):
            _drop_server(servers.value if isinstance(servers, Table) else servers)
    before, *rest = START.split(END.sub("", document.as_string()), maxsplit=1)
    after = "".join(rest[1:])
    if rest and after[:1] in ("", "\r", "\n"):  # The empty line that came with the server.
        before = before.removesuffix("\n").removesuffix("\r")
    return before + after


def _drop_server(servers: Container | InlineTable) -> None:
    if isinstance(servers, InlineTable):
        servers.pop(NAME, None)
        return
    for place, (key, item) in enumerate(servers.body):
        if key and key.key == NAME:
            servers.body[place] = None, Whitespace(_closing_comments(item))


def _closing_comments(item: Item) -> str:
    """The parser counts the comments above the next table as the end of this one."""
    lines = item.as_string().splitlines(keepends=True)
    closing = takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(lines))
    return "".join(reversed(list(closing)))


def _server(value: dict[str, Any]) -> Any:
    servers = value.get(SERVERS)
    return servers.get(NAME) if isinstance(servers, dict) else None


def _all_else(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    value = value_of(text)
    servers = value.pop(SERVERS) if isinstance(value.get(SERVERS), dict) else {}
    return value, {name: server for name, server in servers.items() if name != NAME}
