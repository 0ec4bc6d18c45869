"""Telling a generated value from one that a person wrote, such as a word, a name or a path."""

from __future__ import annotations

# The bits that it takes to follow a letter with the word's end, then with a, b, c and so on, one
# hex digit each. The first row begins a word. benchmarks/masking_fit.py prints this table.
PAIR_BITS = {
    " ": "f45444455487545548434565788",
    "a": "5a54498595a6343a5b34366776a",
    "b": "3365638784493774695463aa957",
    "c": "43a6738945c4468279563589b7b",
    "d": "24785279a39968748a65658997b",
    "e": "2584466798b855376733496757a",
    "f": "3496643892ba477379455499b6c",
    "g": "1587828654db57458d446579b98",
    "h": "2398728983c866739b5656aab79",
    "i": "65645555c9b844245a543a5b7d6",
    "j": "249772798595888359658398979",
    "k": "2597627684a9485668746695b8a",
    "l": "3387526993c848737b855589b4a",
    "m": "3358628a94b865733d8565aab7c",
    "n": "3484435385a668647a84366ab7b",
    "o": "4754486696a644254e3444658a9",
    "p": "3387737874d8488349354587c5d",
    "q": "377868898789686776558188899",
    "r": "33866275a4b775547c544678a6c",
    "s": "2695838754a7677559743598a6b",
    "t": "2486737a43ba67846b445597959",
    "u": "65456456b5ca34364d3438ab9ba",
    "v": "3279c17783ca96757a788978999",
    "w": "3377537943aa6844883479977ab",
    "x": "2463646874ba56963b662889668",
    "y": "1776757895cb65563b644876a78",
    "z": "3487817973aa66748a7777a8a77",
}
SEPARATORS = "_-./: "
# What each piece of written text costs, in bits, besides its letters.
SEPARATOR_BITS = 2.5
WORD_BITS = 1.0
JOINED_WORD_BITS = 3.0
NUMBER_BITS = 5.0
DIGIT_BITS = 3.3
SYMBOL_BITS = 9.0
# A value's start says enough about it, and a long one must not cost more.
JUDGED_LENGTH = 64
HEX_DIGITS = frozenset("0123456789abcdef")


def pieces(text: str) -> list[str]:
    """Words, numbers and single other characters: `myAPIKey_2` is my, API, Key, _ and 2."""
    found: list[str] = []
    start, last = 0, ""
    for index, char in enumerate(text):
        kind = "a" if "a" <= char <= "z" else "A" if "A" <= char <= "Z" else "0" * char.isdigit()
        if kind == "a" and last == "A":
            if index - start > 1:
                found.append(text[start : index - 1])
                start = index - 1
        elif index and (kind != last or not kind):
            found.append(text[start:index])
            start = index
        last = kind
    return [*found, text[start:]] if text else found


def words(text: str) -> list[str]:
    return [piece.lower() for piece in pieces(text) if piece.isalpha()]


def is_hex(value: str) -> bool:
    """Also true of a number and of a UUID."""
    return HEX_DIGITS.issuperset(value.lower().replace("-", ""))


def randomness(value: str) -> float:
    """By how many bits a random generator explains the value better than a writer does."""
    value = value[:JUDGED_LENGTH].rstrip("=")
    if not value.isascii():
        return -float(len(value))
    return _written_bits(value) - len(value) * _bits_a_character(value)


def _written_bits(value: str) -> float:
    bits, follows_piece = 0.0, False
    for piece in pieces(value):
        if piece.isalpha():
            bits += JOINED_WORD_BITS if follows_piece else WORD_BITS
            row = PAIR_BITS[" "]
            for letter in piece.lower():
                bits += int(row[ord(letter) - ord("a") + 1], 16)
                row = PAIR_BITS[letter]
            bits += int(row[0], 16)
        elif piece.isdigit():
            bits += NUMBER_BITS + DIGIT_BITS * len(piece)
        else:
            bits += SEPARATOR_BITS if piece in SEPARATORS else SYMBOL_BITS
        follows_piece = piece.isalnum()
    return bits


def _bits_a_character(value: str) -> float:
    """Those of the smallest usual alphabet that holds the value."""
    if is_hex(value):
        return 4.0
    if value.isalnum() and (value.islower() or value.isupper()):
        return 4.7 if value.isalpha() else 5.2
    if value.isalpha():
        return 5.7
    return 6.0 if all(char.isalnum() or char in "+/_-" for char in value) else 6.5
