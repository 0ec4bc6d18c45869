"""What a name says about the value that it is given."""

from __future__ import annotations

from memhooks.text.secrets.randomness import words

# What a name may promise: nothing, a value that is secret if it is random, a key, or a password.
NOTHING, HINT, KEY, PASSWORD = range(4)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These also count at the end of a longer word, as in PGPASSWORD.
PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort", "kennwort")
KEY_ENDINGS = ("secret", "token", "credential")
FOREIGN_PASSWORDS = ("contraseña", "пароль", "密码", "密碼", "パスワード", "비밀번호")
FOREIGN_KEYS = ("токен", "密钥", "令牌", "トークン", "APIキー".lower(), "토큰")
FOREIGN = FOREIGN_PASSWORDS + FOREIGN_KEYS
# Every name that promises a key or a password holds one of these.
STEMS = (
    "pass",
    "pwd",
    "_pw",
    "rootpw",
    "bindpw",
    "secret",
    "token",
    "key",
    "credential",
    "kennwort",
    "senha",
)

SECRET_KEYS = word_set(
    "api access private priv account secret signing sign encryption encrypt enc decryption master"
    " auth app application client license licence shared preshared session subscription service"
    " admin deploy unseal hmac jwt aes consumer role webhook write recovery root"
)
PUBLIC_KEYS = word_set(
    "public pub publishable primary foreign partition sort cache idempotency object routing row"
    " unique lookup dedup shard map index host gpg pgp site s x redis project issue"
    " resource"
)
PUBLIC_TOKENS = word_set("page next continuation design color colour cancellation sync resume")
NOT_KEYS = ("monkey", "hotkey", "turkey", "donkey", "hockey", "whiskey", "pubkey", "nkey")
NOT_PASSES = ("bypass", "compass", "surpass", "overpass", "encompass", "trespass", "askpass")
# Before "pass", these make it a step of some work, a filter or a ticket, and no password.
KINDS_OF_PASS = word_set(
    "first second third fourth fifth st nd rd th last final initial early late next prev previous"
    " current each per one two single double dual multi sub pre post extra inner outer full quick"
    " fast slow forward backward reverse render rendering draw paint shadow light lighting depth z"
    " stencil geometry gbuffer color colour alpha opaque transparent deferred compute blur bloom"
    " ssao composite compositing tonemap resolve effect outline sky shader ui debug clear copy"
    " compile compiler llvm mlir ir opt optimization optimisation optimizer lowering codegen"
    " analysis transform rewrite inline loop function parse parser lint cleanup layout measure"
    " merge sort scan sweep mark gc encode encoding decode training inference validation review"
    " filter low high band fastcgi uwsgi scgi grpc boarding season day battle"
)
HINTS = word_set(
    "auth authorization authenticate authentication bearer cred login cookie sid sessid sessionid"
    " jsessionid phpsessid sig salt pepper psk pat dsn jwt hmac masterauth otp totp secure passe"
    " passout passin connection connect sshpass htpasswd oauth clave fernet cipher community stripe"
    " twilio sendgrid mailgun"
)
# A word that makes the value a fact about a secret, or a public mark of something else.
ABOUT = word_set(
    "id ids uuid guid name names url uri endpoint file filename path dir ref arn hash hashed sha"
    " md commit commits revision rev digest checksum fingerprint thumbprint integrity etag version"
    " public pub address nonce cursor trace kid serial user username branch fix fixed bug prefix"
    " type algorithm alg"
)
STAGES = word_set(
    "prod production dev development staging stage test qa live local old new value v base"
    " primary secondary admin root ro rw plain raw"
)


def is_telling(name: object) -> bool:
    """A quick look: whether a name may promise anything."""
    return isinstance(name, str) and any(map(name.lower().__contains__, STEMS))


def promise(name: str, word_before: str = "") -> int:
    """`word_before` is for prose, where a name has several words: "API key"."""
    lowered = name.lower()
    if lowered.endswith(FOREIGN):
        return PASSWORD if lowered.endswith(FOREIGN_PASSWORDS) else KEY
    parts = [word_before.lower(), *words(name)]
    for index in range(len(parts) - 1, 0, -1):
        if found := word_promise(parts[index], parts[index - 1]):
            rest = parts[index + 1 :]
            if rest == ["id"] and parts[index] == "secret":
                return HINT  # Vault's secret_id is a secret, and AWS's names one.
            if not ABOUT.isdisjoint(rest):
                return NOTHING
            return found if STAGES.issuperset(rest) else HINT
        if parts[index] in ("key", "token"):
            break  # AUTH_PUBLIC_KEY
    return NOTHING


def word_promise(word: str, before: str) -> int:
    if word.endswith(PASSWORD_ENDINGS) or word == "senha":
        return PASSWORD
    if word.endswith(("pass", "pwd")) or word in ("pw", "rootpw", "bindpw"):
        if word.endswith(NOT_PASSES):
            return NOTHING
        is_step = word.endswith("pass") and (word[: -len("pass")] or before) in KINDS_OF_PASS
        return HINT if is_step else KEY
    if word.endswith(KEY_ENDINGS):
        return NOTHING if word == "token" and before in PUBLIC_TOKENS else KEY
    if word.endswith("key"):
        kind = word[: -len("key")] or before
        if kind in SECRET_KEYS:
            return KEY
        return NOTHING if kind in PUBLIC_KEYS or word in NOT_KEYS else HINT
    if word.endswith("s") and word[:-1] and not word.endswith("ss"):
        return HINT if word in HINTS else min(word_promise(word[:-1], before), HINT)
    return HINT if word in HINTS else NOTHING
