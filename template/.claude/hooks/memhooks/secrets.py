"""Masking credentials. They are known by their shape or by an assignment, never by a word alone."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MASK = "[masked]"

# Each pattern comes with the lower-case hints that it cannot match without: compiling them all
# would cost a hook more than the rest of its work. The last group, if any, is what gets masked.
SHAPES = (
    (
        ("private key",),
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
        r"(?:[^-]|-(?!----)){0,8000}(?:-----END [A-Z ]*-----)?",
    ),
    (("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]|github_pat)_\w{20,}",
    ),
    (("glpat-", "pypi-", "xox", "xapp-"), r"\b(?:glpat-|pypi-AgE|xox[abeprs]-|xapp-)[\w-]{10,}"),
    (("sk-",), r"\bsk-(?:ant-|proj-|(?=[\w-]{0,60}\d))[\w-]{16,}"),
    (("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    (("npm_", "hf_"), r"\b(?:npm|hf)_[A-Za-z0-9]{30,}"),
    (("aiza", "ya29."), r"\b(?:AIza|ya29\.)[\w-]{30,}"),
    (("sg.",), r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    (("://",), r"://[^\s/:@]{0,100}:(?![$<{\[*])([^\s/]{3,200})@"),
    (("bearer",), r"(?i:\bbearer)\s+((?=[\w.~+/-]{0,60}\d)[\w.~+/-]{12,}=*)"),
    (("authorization",), r"(?i:authorization['\"]?: *['\"]?(?:basic|token)) +([\w+/-]{12,}=*)"),
)
HINTS = [(hint, pattern) for hints, pattern in SHAPES for hint in hints]
ASSIGNMENT_HINTS = ("secret", "token", "pass", "pwd", "credential", "key")
ASSIGNMENT = (
    r"(?i)(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|_key|_pass"
    r"|(?:api|access|private|account)[_-]?key)(?:_[a-z0-9]{1,12})?\\?['\"`]?"
    r"(?P<sign>[ \t]{0,3}(?::=|=>|=|:)[ \t]{0,3}| is |(?<=--password) |(?<=--token) )"
    r"(?:\\?(?P<quote>['\"`])(?P<quoted>[^\n'\"`\\]{4,500})|(?P<bare>[^\s'\"`,;\\]{6,}))"
)
# Values that only point at a secret, or stand in for one.
NOT_A_VALUE = (
    r"(?i)[$<{\[%*=(~]|\.{0,2}/|\w+://|x{3}|\.{3}|your|example|changeme|[\d.,_]{1,5}\W*$"
    r"|[a-z_][\w.]*[(\[]|[a-z_]+(?:\.[a-z_]+)+\W*$"
)
SETTING_OF_A_SECRET = (
    r"(?i)_(?:url|uri|file|path|name|id|type|ttl|limit|count|length|size|header|env)\b"
)


def mask(text: str) -> str:
    lowered = text.lower()
    for pattern in dict.fromkeys([shape for hint, shape in HINTS if hint in lowered]):
        text = re.sub(pattern, _masked, text, flags=re.ASCII)
    if _may_assign(lowered):
        text = re.sub(ASSIGNMENT, _masked_assignment, text)
    return text


def mask_all(value: Any) -> Any:
    """A JSON value with each of its strings masked."""
    if isinstance(value, dict):
        return {key: mask_all(item) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def _may_assign(lowered: str) -> bool:
    is_option = "--token" in lowered or "--password" in lowered
    for hint in ASSIGNMENT_HINTS:
        for after in lowered.split(hint)[1:] if hint in lowered else ():
            near = after[:24]
            if "=" in near or ":" in near or " is " in near or is_option:
                return True
    return False


def _masked(match: re.Match[str]) -> str:
    group = match.lastindex or 0
    return (
        match[0][: match.start(group) - match.start()]
        + MASK
        + match.string[match.end(group) : match.end()]
    )


def _masked_assignment(match: re.Match[str]) -> str:
    value = match["quoted"] or match["bare"]
    name = match[0][: match.start("sign") - match.start()]
    if re.match(NOT_A_VALUE, value) or re.search(SETTING_OF_A_SECRET, name):
        return match[0]
    mixed = bool(re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#%^&*+]\w", value))
    in_shell = match["sign"] == "=" and name.isupper()
    if name.lower().startswith("_key") and not name.isupper():
        secret = mixed and len(value) >= 20  # cache_key, sort_key and the like are no secrets.
    elif match["sign"] == " is ":
        secret = (
            mixed and (len(value) >= 16 or name.lower().startswith("pass")) and " " not in value
        )
    elif match["quoted"] and name.lower().startswith(("pass", "pwd", "secret")):
        secret = True
    else:
        secret = in_shell or (mixed and " " not in value) or (len(value) >= 24 and value.isalpha())
    return _masked(match) if secret else match[0]
