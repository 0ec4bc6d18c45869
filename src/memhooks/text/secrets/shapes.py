"""Secrets that their own form, or their place in a link or a command, gives away."""

from __future__ import annotations

from memhooks.text.secrets import names, values
from memhooks.text.secrets.randomness import randomness
from memhooks.text.secrets.values import Span, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

# How issuers begin their tokens. No word begins like these.
PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glsa_ glc_ pypi-Ag xoxa-"
    " xoxb- xoxe- xoxp- xoxr- xoxs- xapp- sk-ant- sk-proj- sk_live_ sk_test_ rk_live_ rk_test_"
    " whsec_ AIza ya29. GOCSPX- hvs. hvb. hvr. dop_v1_ doo_v1_ shpat_ shpss_ shpca_ sq0atp-"
    " sq0csp- dckr_pat_ lin_api_ PMAK- NRAK- ATATT ATBB dp.pt. dp.st. pscale_tkn_ pscale_pw_"
    " sntrys_ sntryu_ xkeysib- rubygems_ tskey- AGE-SECRET-KEY- sb_secret_ ops_eyJ pplx- nvapi-"
    " figd_ lsv2_ atlasv1."
)
# These also begin ordinary names, so what follows must look generated.
WEAK_PREFIXES = "sk- npm_ hf_ gsk_ xai- r8_ ntn_ sbp_ pul- nfp_ dapi SG. key- secret_ fo1_ pat-na1-"
ALL_PREFIXES = (*PREFIXES.split(), *WEAK_PREFIXES.split())
# A word starts here, also after a colour code, an escaped line break or an escaped sign.
START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=\dm)|(?<=%\w\w))"
ARGUMENT = r"""(?:'([^'\n]{3,200})'|"([^"\n]{3,200})"|([^\s'"`]{3,200}))"""


def _always(value: str) -> bool:
    return True


def _is_password(value: str) -> bool:
    return values.is_secret(value, names.PASSWORD, is_literal=True)


def _is_key(value: str) -> bool:
    return values.is_secret(value, names.KEY, is_literal=False)


def _is_random(value: str) -> bool:
    return len(value) >= values.SHORTEST_RANDOM and values.is_random(value, values.LIKELY)


def _has_random_part(path: str) -> bool:
    parts = compiled("[/?=&]").split(path)
    return {"commit", "blob", "tree"}.isdisjoint(parts) and any(map(_is_random, (path, *parts)))


def _after(command: str, flag: str) -> str:
    return rf"\b(?:{command})\b" + r"(?:[^\n|;&]|\\\n){0,200}? " + flag + ARGUMENT


# What it is; the texts in lower case of which one must be there, and a sign that must be there too;
# the pattern, whose last group is the value; and the judge of that value. A pattern is compiled
# only for a text that has its hints, since that costs a hook more than the rest of its work.
SHAPES: tuple[tuple[str, tuple[str, ...], str, str, Callable[[str], bool]], ...] = (
    (
        "a private key",
        ("private key",),
        "-----",
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
        r"(?:(?:[\s\"'+>]|\\[nr]){0,40}(?:(?:Proc-Type|DEK-Info|Version): [\w,. -]+|[\w+/=]{16,}))+"
        r"(?:[\s\\\w+/=\"']{0,60}-----END [A-Z ]*-----)?",
        _always,
    ),
    ("an AWS key", ("akia", "asia"), "IA", START + r"(?:AKIA|ASIA)[A-Z0-9]{16}\b", _always),
    ("a signed token", ("eyj",), ".", START + r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]{8,}", _always),
    ("a Vault token", (" s.", "=s.", '"s.', "`s."), "", r"\b[sb]\.[A-Za-z0-9]{24}\b", _is_random),
    (
        "a bot's token",
        (":aa", "/bot"),
        ":",
        r"(?<!\d)\d{8,10}:([\w+/-]{16,}?)(?=/send|/get|[^\w+/-]|$)",
        _is_random,
    ),
    (
        "a password in a link",
        ("://",),
        "@",
        r"://[^\s/:]{0,100}:(?!\d{1,5}(?:[/?#\"',)]|$))([^\s]{3,200}?)@"
        r"(?=[\w.\[\]${}<>-]+(?:[:,][\w.${}-]+)*(?:[/?\s\"'`),;\\]|$))(?![^\s/\"',]{0,200}@)",
        _is_password,
    ),
    ("a token in a link", ("://",), "@", r"://([\w+/=.-]{16,200})(?::[\w-]{0,20})?@", _is_random),
    (
        "a password in an address",
        ("@tcp(", "@unix("),
        ":",
        r":(\S{3,200}?)@(?:tcp|unix)\(",
        _is_password,
    ),
    (
        "a password in a .pgpass line",
        (":5432:", ":*:"),
        "",
        r":(?:5432|\*):[\w*-]+:[\w*-]+:(\S{3,})",
        _is_password,
    ),
    (
        "a key in a link",
        ("code=", "sig=", "signature=", "auth="),
        "://",
        r"[?&](?i:code|sig|auth|[\w-]{0,20}signature)=([\w+/=%-]{16,})",
        _is_random,
    ),
    (
        "a webhook's address",
        ("hook",),
        "://",
        r"(?i:hook)(?:[\w.-]{0,60}|\w{0,20}[\"'*]{0,2} ?[:= ][ \"'`*]{0,4}https?://[\w.-]{1,80})"
        r"(?<![/]hooks)/(?:services/|api/|hooks/catch/)?([\w/@+=?&-]{16,500})|/hooks/([\w+=-]{16,200})(?![\w.])",
        _has_random_part,
    ),
    (
        "a key in a link",
        ("/key/", "/token/", "/deploy/", "/integration/", "/trigger", "hc-ping.", "infura.io"),
        "://",
        r"(?:/(?:key|token|deploy|integration|triggers?)|hc-ping\.com|infura\.io)/([\w/+=-]{16,200})",
        _has_random_part,
    ),
    (
        "a password in an address",
        ("jdbc:oracle", "sqlplus "),
        "@",
        r"(?:thin:|oci:|sqlplus )\w+/(\S{3,200}?)@",
        _is_password,
    ),
    (
        "a password in a command",
        ("smbclient ",),
        "%",
        r" -U ?[\w\\/.-]{1,60}%" + ARGUMENT,
        _is_password,
    ),
    (
        "a password in a command",
        ("7z ", "7za ", "rar "),
        " -p",
        _after("7za?|rar|unrar", "-p"),
        _is_password,
    ),
    (
        "a password in a command",
        ("add_user ", "change_password "),
        "ctl ",
        r"ctl (?:add_user|change_password) \S{1,60} " + ARGUMENT,
        _is_password,
    ),
    ("a bearer token", ("bearer ",), "", r"(?i:\bbearer) +([\w.~+/-]{12,}=*)", _is_key),
    (
        "an Authorization header",
        ("basic ", "token "),
        "uthorization",
        r"(?i:authorization\W{1,8}(?:basic|token)) +([\w+/-]{8,}=*)",
        _is_key,
    ),
    (
        "a password in a command",
        ("curl ",),
        " -",
        r"""\bcurl\b(?:[^\n]|\\\n){0,300}? (?:-u ?|--user[ =])"""
        r"""(?:'[^\s:']{0,60}:([^'\n]{3,200})'"""
        r"""|"[^\s:"]{0,60}:([^"\n]{3,200})"|[^\s:]{0,60}:([^\s'"`]{3,200}))""",
        _is_password,
    ),
    (
        "a password in a command",
        ("mysql", "mariadb"),
        " -p",
        _after(r"mysql\w*|mariadb", "-p"),
        _is_password,
    ),
    (
        "a password in a command",
        (" login ", "sshpass", "mongo"),
        " -p ",
        _after(r"login|sshpass|mongo\w*", "-p "),
        _is_password,
    ),
    (
        "a password in a command",
        ("redis-cli", "valkey-cli"),
        " -a ",
        _after("redis-cli|valkey-cli", "-a "),
        _is_password,
    ),
    (
        "a password in a command",
        ("sqlcmd", "zip "),
        " -P ",
        _after("sqlcmd|zip|unzip", "-P "),
        _is_password,
    ),
    ("a password in a command", ("ldap",), " -w ", _after(r"ldap\w+", "-w "), _is_password),
    (
        "a password in a command",
        ("htpasswd ",),
        " -",
        r"htpasswd -\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}" + ARGUMENT,
        _is_random,
    ),
    (
        "a password in SQL",
        ("password '", "identified "),
        "",
        r"(?:PASSWORD|(?i:with (?:encrypted )?password|identified (?:with \w+ )?by))"
        r" ['\"]([^'\n]{3,200}?)['\"](?![^\s;,)`])",
        _is_password,
    ),
)


def find(text: str, lowered: str, long_words: list[tuple[int, int]]) -> Iterator[Span]:
    for kind, hints, sign, pattern, judge in SHAPES:
        if sign in text and any(map(lowered.__contains__, hints)):
            for found in compiled(pattern).finditer(text):
                start, end = found.span(found.lastindex or 0)
                if judge(text[start:end]):
                    yield start, end, kind
    if long_words:
        yield from _issued(text, " ".join(text[start:end] for start, end in long_words))


def _issued(text: str, long_words: str) -> Iterator[Span]:
    for prefix in [prefix for prefix in ALL_PREFIXES if prefix in long_words]:
        is_weak = prefix in WEAK_PREFIXES.split()
        body = r"([\w-]{10,}(?:[.=+/][\w-]{16,})*)"
        for found in compiled(START * is_weak + prefix.replace(".", r"\.") + body).finditer(text):
            if _is_generated(found[1], is_weak):
                yield *found.span(), f"a token that begins with {prefix}"


def _is_generated(body: str, must_be_random: bool) -> bool:
    """Not `ghp_xxxxxxxx`, `sk-ant-your-key-here` or `hf_hub_download`."""
    longest = max(compiled("[_.-]").split(body), key=len)
    if must_be_random:
        has_digits = len(longest) >= 20 and any(map(str.isdigit, longest))
        return len(body) >= 16 and (values.is_random(body) or has_digits)
    is_filler = not longest.strip("xX0")
    return not is_filler and (
        len(longest) >= 16
        or randomness(body) > 0
        or (not body.replace("-", "").replace("_", "").isalpha() and len(longest) >= 10)
    )
