"""Words and marks with their offsets, and the folded spelling under which they are looked up."""

import re
import unicodedata

# Combining accents and the soft hyphen continue a word, though `\w` leaves them out.
_LETTERS = r"[^\W_]+(?:[\u0300-\u036f\u00ad]+[^\W_]*)*"
_CLITIC = r"['’](?i:s|re|ll|ve|d|m)(?![^\W_])"
TOKEN = re.compile(
    rf"""
    (?![ ])(?:                                       # the two common cases first, for speed
      [A-Za-z]+(?=[ ,])
    | (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | [^\W_][\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}})+
    | (?:[A-Za-z]\.){{2,}}(?![^\W_])                 # U.S., e.g.
    | \d+(?:[.,:]\d+)+
    | {_LETTERS}(?:(?!{_CLITIC})['’]{_LETTERS})*     # don't, o'clock
    | (?<=[\w. ]){_CLITIC}
    | `` | '' | --+ | \.\.\.+
    | [^\s_\u200b\ufeff]
    )""",
    re.VERBOSE,
)

_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "\u00ad": None}
    | dict.fromkeys(map(chr, range(0x300, 0x370)))
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "?")
)
_TREEBANK_QUOTES = {"``": '"', "''": '"'}


def fold(token: str) -> str:
    """Lower-case a token and drop its accents, ligatures and curly quotes.

    >>> fold("Café’s")
    "cafe's"
    """
    if token.isascii():
        return _TREEBANK_QUOTES.get(token) or token.lower()
    return unicodedata.normalize("NFKD", token).lower().translate(_PLAIN_MARKS) or token


def fold_all(tokens: list[str]) -> list[str]:
    """Each token folded. Most need no more than lower case."""
    return [t.lower() if t.isascii() and t not in _TREEBANK_QUOTES else fold(t) for t in tokens]


def spelling(phrase: str) -> str:
    """The key of a word or phrase in an inventory: hyphens, underscores and spaces are alike.

    >>> spelling("Well-known"), spelling("Adam's_apple")
    ('well known', "adam 's apple")
    """
    return " ".join(word for token in TOKEN.findall(phrase) if (word := fold(token)) != "-")
