"""Masking credentials, known by their shape or by an assignment, never by a word alone."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MASK = "[masked]"
# A word starts here, also after a colour code or an escaped line break.
START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=\dm))"

# Each pattern comes with the lower-case hints that it cannot match without: compiling them all
# would cost a hook more than the rest of its work. The last group, if any, is what gets masked.
SHAPES = (
    (
        ("private key",),
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
        r"(?:(?:\s|\\[nr]){0,20}(?:(?:Proc-Type|DEK-Info): [\w,-]+|[\w+/=]{16,}))+"
        r"(?:[\s\\\w+/=]{0,40}-----END [A-Z ]*-----)?",
    ),
    (("akia", "asia"), START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{20,}"),
    (("github_pat_",), r"github_pat_\w{20,}"),
    (("glpat-", "pypi-", "xox", "xapp-"), START + r"(?:glpat-|pypi-AgE|xox[a-s]-|xapp-)[\w-]{10,}"),
    (("sk-",), START + r"sk-(?:ant-|proj-|(?=[\w-]{0,60}\d))[\w-]{16,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    (("npm_", "hf_"), r"(?:npm|hf)_[A-Za-z0-9]{30,}"),
    (("aiza", "ya29."), r"(?:AIza|ya29\.)[\w-]{30,}"),
    (("sg.",), START + r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), START + r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{20,})"),
    (("://",), r"://[^\s/:@]{0,100}:(?![$<{\[*])([^\s/]{3,200})@"),
    (("bearer",), r"(?i:\bbearer)\s+((?=[\w.~+/-]{0,60}\d)[\w.~+/-]{12,}=*)"),
    (("authorization",), r"(?i:authorization['\"]?: *['\"]?(?:basic|token)) +([\w+/-]{12,}=*)"),
    (("curl",), r"curl\b[^\n]{0,200}? (?:-u|--user) ['\"]?[^\s:]{1,60}:(?![$<{\[])([^\s'\"]{3,})"),
    (("mysql",), r"mysql\w*(?: -[^\n]{0,100}?)? -p['\"]?(?![$<{\[])([^\s'\"]{4,})"),
    (("password '", "identified by"), r"(?:PASSWORD|IDENTIFIED BY) '(?![$<{\[%])([^'\n]{3,200})'"),
)
HINTS = [(hint, pattern) for hints, pattern in SHAPES for hint in hints]
ASSIGNMENT_HINTS = ("secret", "token", "pass", "pwd", "credential", "key")
ASSIGNMENT = (
    r"(?i)(?:(?P<name>(?:api|access|private|account|secret|signing|encryption|master)[ _-]?key"
    r"|secret|token|passw(?:or)?d|passphrase|pwd|credentials?|_pass)|_key)"
    r"(?P<suffix>_[a-z0-9]{1,12})?(?:\\?['\"`]|\*\*)?"
    r"(?P<sign>[ \t]{0,3}(?::=|=>|=|:)(?:\*\*(?= ))?[ \t]{0,3}| is "
    r"|(?:(?<=-password)|(?<=-token)|(?<=-secret)|(?<=-key)) )"
    r"(?:\\?['\"`](?P<quoted>[^\n'\"`\\]{4,500})|(?P<bare>[^\s'\"`,;\\]{6,}))"
)
# Values that only point at a secret, or stand in for one.
POINTER = r"(?i)[$<{\[]|\w+://|x{3}|\*{3}|\.{3}|your|[a-z_][\w.]*[(\[]"
NOT_A_VALUE = r"(?i)[%=(~-]|\.{0,2}/|example|changeme|[\d.,_]{1,5}\W*$|[a-z_]+(?:\.[a-z_]+)+\W*$"
RANDOM = r"(?:(?=.*\d.*\d)(?=.*[a-z])(?=.*[A-Z])[^\s./]*(?:/[^\s./]*){0,3}|[0-9a-f]{32,})\.?$"
SHORTEST_RANDOM = 20
ABOUT_A_SECRET = ("_url", "_uri", "_file", "_path", "_name", "_id", "_sha", "_commit")


def mask(text: str) -> str:
    lowered = text.lower()
    for pattern in dict.fromkeys([shape for hint, shape in HINTS if hint in lowered]):
        text = re.sub(pattern, _masked, text, flags=re.ASCII)
    if _may_assign(lowered):
        text = re.sub(
            ASSIGNMENT, lambda found: _masked(found) if _is_secret(found) else found[0], text
        )
    return text


def mask_all(value: Any) -> Any:
    """A JSON value with each of its strings masked."""
    if isinstance(value, dict):
        return {key: mask_all(item) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def _may_assign(lowered: str) -> bool:
    for hint in ASSIGNMENT_HINTS:
        if hint in lowered:
            following = (after[:24] for after in lowered.split(hint)[1:])
            if f"-{hint}" in lowered or any("=" in t or ":" in t or " is " in t for t in following):
                return True
    return False


def _masked(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _is_secret(match: re.Match[str]) -> bool:
    value, name, sign = match["quoted"] or match["bare"], match["name"], match["sign"]
    if re.match(POINTER, value) or (match["suffix"] or "").lower() in ABOUT_A_SECRET:
        return False
    if len(value) >= SHORTEST_RANDOM and re.match(RANDOM, value[:200]):
        return True
    # PARTITION_KEY and TOKEN_EXPIRY name no secret, so only a random value counts there.
    if not name or match["suffix"] or re.match(NOT_A_VALUE, value):
        return False
    is_password = name.lower().startswith(("pass", "pwd", "_pass", "secret"))
    is_mixed = bool(re.search("[A-Za-z]", value) and re.search(r"\d|[!@#%^&*+]\w", value))
    is_mixed = is_mixed and " " not in value
    if sign in (" is ", " "):
        return is_mixed and (is_password or len(value) >= 16)
    is_variable = name.isupper() and ("=" in sign or match.string[match.start() - 1] == "_")
    is_long_word = len(value) >= 24 and value.isalpha()
    return is_mixed or is_variable or is_long_word or bool(is_password and match["quoted"])
