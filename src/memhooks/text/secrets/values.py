"""Judging a value: is it a secret, or does it name, describe or point at one?"""

from __future__ import annotations

from memhooks.text.secrets import names
from memhooks.text.secrets.names import word_set
from memhooks.text.secrets.randomness import JUDGED_LENGTH, is_hex, randomness, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

# Where a secret starts and ends, and what it is.
Span = tuple[int, int, str]

MASK = "[masked]"
# Randomness, in bits, that is enough under a secret's name; and enough with less to go by.
LIKELY, CERTAIN = 5, 9
SHORTEST_KEY, SHORTEST_RANDOM = 8, 16

ALGORITHMS = word_set(
    "aes argon bcrypt scrypt pbkdf sha md hmac rsa ecdsa ed secp prime curve x p hs rs es ps gcm"
    " cbc chacha xchacha poly salsa xsalsa blake des scram pkcs base utf oauth tls ssl jwt uuid"
    " erc bip bls sr nistp ecdhe ntlm yescrypt fido uint int bytes varchar char iso rfc"
)
NOT_VALUES = word_set(
    "true false yes no on off none null nil undefined unset empty blank required optional missing"
    " invalid expired incorrect wrong unknown unbound not set string str text bytes int bool"
    " boolean number object any hashed encrypted hidden redacted masked removed omitted todo tbd"
    " changeme change example placeholder dummy fake sample test value here your my see same"
    " default auto enabled disabled read write include omit env prompt ask rotated unchanged ok"
    " keyword literal identifier bearer basic digest lambda new await self this keychain vault"
)
SECRET_WORDS = word_set("password passwd pass pw pwd secret secrets token key creds credentials")
RANGES = ("a-z", "A-Z", "0-9", "a-f")
PATTERN_SIGNS = ("(?=", "(?:", "(?i", "\\d{", "\\w+", "%Y-", "%Y%m", "...", "…")
# A variable, a template, a call or a lookup, in any usual language.
CODE = (
    r"[$%#]?\{.*\}$|\$[({]\w|\$?\{\{|\$[A-Z_][A-Z\d_]*$|<[\w .:|/-]+>?$|<%|%\w+%$|%\(\w+\)s$"
    r"|\[[\w .-]+\]?$|\w+://|arn:|ENC[\[(]|\$(?:2[aby]|argon2\w*|\d|pbkdf2[\w-]*|apr1)\$"
)
WRITTEN_CODE = (
    r"[$@:!&*%~-]+[A-Za-z_][a-z_.-]*\d?$|\$\w+$|[<\[({=\\]|--|~/|\.{0,2}/|[A-Za-z]:\\|[\w.:>?!-]+[(\[<]|[A-Za-z_]\w*(?:(?:\??\.|::|->)"
    r"[A-Za-z_]\w*)+\W?$|[\w.-]+(?:[/:][\w.#-]+)+$|[\d.,_]+[a-zA-Z%+]{0,5}$|\d+-[a-z]|#[\da-fA-F]+$"
    r"|1Password"
)


def compiled(pattern: str) -> Pattern[str]:
    import re  # It costs a hook more than masking a text without secrets does.

    return re.compile(pattern, re.ASCII)


def is_random(value: str, bits: int = CERTAIN) -> bool:
    """Whether a value was generated, and is no pattern, placeholder or name of an algorithm."""
    if len(value) < SHORTEST_KEY or " " in value or MASK in value:
        return False
    # A short value can look random by chance.
    if randomness(value) <= bits + 2 * max(12 - len(value), 0):
        return False
    letters = sum(char.isalnum() for char in value)
    is_varied = len(set(value)) >= 6 and letters >= len(value) / 3
    return is_varied and not _stands_in(value) and not _is_algorithm(value)


def is_secret(value: str, promise: int, is_literal: bool) -> bool:
    """Whether a value is a secret, given what its name promises.

    A literal is one that cannot be a word of a sentence or a variable: it stands in quotes, in a
    command, or after `NAME=`.
    """
    if promise == names.HINT:
        is_uuid = is_hex(value) and "-" in value
        return (
            len(value) >= SHORTEST_RANDOM and not is_uuid and is_random(value) and _is_data(value)
        )
    if len(value) < 3 or MASK in value or _stands_in(value) or _is_algorithm(value):
        return False
    if len(value) >= SHORTEST_RANDOM and value.isdigit():
        return True
    if not _is_data(value):
        return False
    if is_random(value, LIKELY) or _is_scrambled(value):
        return True
    parts = words(value[:JUDGED_LENGTH])
    if value.isdigit():
        return promise == names.PASSWORD and len(value) >= 6
    if compiled(WRITTEN_CODE).match(value) or not parts:
        return False
    if parts[0] in ("min", "max", "minimum", "maximum"):
        return False  # A rule for passwords.
    is_joined = any(separator in value for separator in "_-. ")
    if is_joined and (value.isupper() or not SECRET_WORDS.isdisjoint(parts)):
        return False  # The name of a variable or of a stored secret.
    is_mixed = " " not in value and any(char.isdigit() or char in "!@#$%^&*+" for char in value)
    if not is_mixed and (parts[0] in NOT_VALUES or parts[-1] in SECRET_WORDS):
        return False
    if promise == names.PASSWORD:
        return is_literal or (is_mixed and len(value) >= 6)
    return not is_joined and is_literal and len(value) >= SHORTEST_KEY


def _is_data(value: str) -> bool:
    """Not code that fetches a secret. A generated value can begin like code by chance."""
    if not compiled(CODE).match(value):
        return True
    if value[1:-1].isalnum() and len(value) > SHORTEST_RANDOM and is_random(value[1:-1]):
        return True  # Pasted between a placeholder's brackets.
    return value[0] in "${<[%#" and not value.isupper() and _is_scrambled(value[1:-1], 2 * CERTAIN)


def _is_scrambled(value: str, bits: int = -LIKELY) -> bool:
    """Punctuation hides the evidence in the letters, so its variety counts too."""
    marks = {char for char in value if not char.isalnum()} - set("_-./:()[]{}<>'\",$")
    is_mixed = not value.islower() and not value.isupper() and " " not in value
    is_long = len(value) >= SHORTEST_RANDOM - 2
    return is_long and is_mixed and (bits > 0 or len(marks) > 1) and randomness(value) > bits


def _stands_in(value: str) -> bool:
    lowered = value.lower()
    is_filled = "xxxx" in lowered or "***" in value or "••" in value or lowered == "xxx"
    signs = PATTERN_SIGNS + RANGES if "[" in value else PATTERN_SIGNS
    return is_filled or any(sign in value for sign in signs)


def _is_algorithm(value: str) -> bool:
    """AES-256-GCM, argon2id, PBKDF2WithHmacSHA256, RS256-signed."""
    parts = words(value[:40])
    if not parts or parts[0] not in ALGORITHMS or not value[0].isalpha() or len(value) > 40:
        return False
    if not all(char.isalnum() or char in "-_/()+ " for char in value):
        return False
    unknown = "".join(part for part in parts if part not in ALGORITHMS)
    is_numbered = value[len(parts[0]) :].lstrip("-_")[:1].isdigit() and len(parts[0]) > 1
    if len(value) >= SHORTEST_RANDOM and randomness(value) > 2 * CERTAIN:
        return False
    return len(unknown) <= 2 or (is_numbered and randomness(value) <= CERTAIN)
