"""What each token means for where a sentence ends.

The language is not known, so a word is listed here only if it is harmless in the others.
"""

from enum import IntEnum, auto

import numpy as np
import regex

from corpus_engine.arrays import Bytes
from corpus_engine.text.stream import MARKERS
from corpus_engine.text.vocabulary import Vocabulary

# NumPy holds the GIL while it converts strings, so it is given this many at a time.
_SLICE = 20_000


class Role(IntEnum):
    """The kernels compare these by range, so their order matters."""

    OTHER = 0
    GAP = auto()
    # From here to LETTER, words count as lower case.
    LOWER_CASE = auto()
    #: After a Greek word, ";" is a question mark.
    GREEK = auto()
    #: With a full stop, it ends a sentence only before a capital.
    ABBREVIATION = auto()
    #: The same, but never after another, as in "d. h.".
    LETTER = auto()
    #: A capital with its full stop.
    INITIAL = auto()
    GREEK_CAPITAL = auto()
    #: It may be a German ordinal, as in "am 3. Mai".
    NUMBER = auto()
    BEFORE_ORDINAL = auto()
    AFTER_ORDINAL = auto()
    #: It ties a quotation to the rest of its sentence, as Japanese と does.
    PARTICLE = auto()
    DASH = auto()
    # No role from here on is ever a sentence's first, if it touches the token before.
    COMMA = auto()
    SEMICOLON = auto()
    FULL_STOP = auto()
    STOP = auto()
    #: A stop that needs no space after it, as in Chinese.
    WIDE_STOP = auto()
    # Each role from here on may close a quotation.
    CLOSER = auto()
    #: French puts a space before it.
    GUILLEMET = auto()
    #: It opens in Chinese and English, and closes in German.
    OPENER = auto()
    #: It may do either in any language.
    STRAIGHT_QUOTE = auto()


# Nearly all punctuation is in Unicode's first plane.
_PLANE = np.arange(0x10000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _having(properties: str) -> str:
    return "".join(regex.findall(properties, _PLANE, regex.VERSION1))


STOPS = _having(r"\p{Sentence_Terminal}")
WIDE_STOPS = _having(r"[\p{Sentence_Terminal}&&[\p{ea=W}\p{ea=F}\p{ea=H}]]")
CLOSERS = _having(r"""["'\p{Pe}\p{Pf}\p{Pi}]""")

#: By a token's first character. Later entries win.
_BY_FIRST_CHARACTER = {
    _having(r"\p{Lowercase}"): Role.LOWER_CASE,
    _having(r"[\p{Lowercase}&&\p{Greek}]"): Role.GREEK,
    _having(r"[\p{Uppercase}&&\p{Greek}]"): Role.GREEK_CAPITAL,
    "とっなのをがはにでもや的地": Role.PARTICLE,
    _having(r"\p{Sentence_Break=SContinue}"): Role.COMMA,
    "—–": Role.DASH,
    ";": Role.SEMICOLON,
    STOPS: Role.STOP,
    WIDE_STOPS: Role.WIDE_STOP,
    ".": Role.OTHER,  # an ellipsis
    CLOSERS: Role.CLOSER,
    "»": Role.GUILLEMET,
    _having(r"\p{Pi}"): Role.OPENER,
    "\"'*~`|》〉": Role.STRAIGHT_QUOTE,
}
#: By the whole token, which wins over its first character.
_WORDS = {
    "а б в д е и к л м н о п р т у ч э гг вв др пр руб коп тыс млн млрд стр кв кг км мин сек "
    "usw usf ca Mio Mrd Jh Std env éd": Role.ABBREVIATION,
    " ".join("abcdefghijlmnopqrstuvwzä"): Role.LETTER,
    " ".join(f"{letter}." for letter in "ABCDEFGHJKLMNOPQRSTUVWXYZ"): Role.INITIAL,
    " ".join(map(str, range(1, 32))): Role.NUMBER,
    "im vom zum zur beim dem der Am Im Der Vom Zum": Role.BEFORE_ORDINAL,
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember "
    "Jahrhundert Jahrhunderts Geburtstag Stock Klasse Platz Mal Tag": Role.AFTER_ORDINAL,
    ".": Role.FULL_STOP,
}


def _table(roles: dict[str, Role]) -> Bytes:
    table = np.zeros(len(_PLANE), np.uint8)
    for characters, role in roles.items():
        table[list(map(ord, characters))] = role
    return table


_GAPS = {"".join(filter(str.isspace, _PLANE)): Role.GAP}
_ROLE_OF_CHARACTER, _GAP_OR_NOT = _table(_BY_FIRST_CHARACTER | _GAPS), _table(_GAPS)
_ROLE_OF_WORD = {word: role for words, role in _WORDS.items() for word in words.split()}


def roles_of(vocabulary: Vocabulary, *, sentences: bool) -> Bytes:
    """Return each token's role. Without `sentences`, only gaps have one."""
    words, firsts = vocabulary.words, np.zeros(len(vocabulary), "U1")
    for start in range(0, len(words), _SLICE):
        firsts[MARKERS + start : MARKERS + start + _SLICE] = words[start : start + _SLICE]
    table = _ROLE_OF_CHARACTER if sentences else _GAP_OR_NOT
    roles = table.take(firsts.view(np.uint32), mode="clip")
    if sentences:
        for word, token in vocabulary.known_among(_ROLE_OF_WORD.keys()).items():
            roles[token] = _ROLE_OF_WORD[word]
    return roles
