"""What each token means for where a sentence ends.

The language is not known, so a word is listed here only if it is harmless in the others.
"""

from enum import IntEnum, auto
from functools import cache

import numpy as np

from corpus_engine.arrays import Bytes, Ids, Longs, kernel
from corpus_engine.text.patterns import FIRST_PLANE, characters_having
from corpus_engine.text.stream import MARKERS
from corpus_engine.text.vocabulary import Vocabulary
from corpus_engine.text.words import Words


class Role(IntEnum):
    """The kernels compare these by range, so their order matters."""

    OTHER = 0
    #: The empty word between two delimiters.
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


STOPS = characters_having(r"\p{Sentence_Terminal}")
WIDE_STOPS = characters_having(r"[\p{Sentence_Terminal}&&[\p{ea=W}\p{ea=F}\p{ea=H}]]")
CLOSERS = characters_having(r"""["'\p{Pe}\p{Pf}\p{Pi}]""")

#: By a token's first character. Later entries win.
_BY_FIRST_CHARACTER = {
    characters_having(r"\p{Lowercase}"): Role.LOWER_CASE,
    characters_having(r"[\p{Lowercase}&&\p{Greek}]"): Role.GREEK,
    characters_having(r"[\p{Uppercase}&&\p{Greek}]"): Role.GREEK_CAPITAL,
    "とっなのをがはにでもや的地": Role.PARTICLE,
    characters_having(r"\p{Sentence_Break=SContinue}"): Role.COMMA,
    "—–": Role.DASH,
    ";": Role.SEMICOLON,
    STOPS: Role.STOP,
    WIDE_STOPS: Role.WIDE_STOP,
    ".": Role.OTHER,  # an ellipsis
    CLOSERS: Role.CLOSER,
    "»": Role.GUILLEMET,
    characters_having(r"\p{Pi}"): Role.OPENER,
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
    table = np.zeros(len(FIRST_PLANE), np.uint8)
    for characters, role in roles.items():
        table[list(map(ord, characters))] = role
    return table


_ROLE_OF_CHARACTER, _NO_ROLES = _table(_BY_FIRST_CHARACTER), _table({})
_ROLE_OF_WORD = {word: role for words, role in _WORDS.items() for word in words.split()}
_ROLE_OF_LISTED = np.array(list(_ROLE_OF_WORD.values()), np.uint8)


@cache
def _listed() -> Vocabulary:
    """Made on first use, so that importing this module runs no kernel."""
    vocabulary = Vocabulary()
    vocabulary.places(list(_ROLE_OF_WORD), add=True)
    return vocabulary


def roles_of(words: Words, *, sentences: bool) -> Bytes:
    """Return each token's role. Without `sentences`, only the gap has one."""
    listed = _listed().places(words if sentences else [], add=False)
    by_character = _ROLE_OF_CHARACTER if sentences else _NO_ROLES
    return _roles(words.text, words.starts, words.size, by_character, listed, _ROLE_OF_LISTED)


@kernel
def _roles(
    text: Bytes, starts: Longs, size: int, by_character: Bytes, listed: Ids, of_listed: Bytes
) -> Bytes:
    roles = np.zeros(MARKERS + size, np.uint8)
    for place in range(size):
        at, role = starts[place], Role.GAP.value
        if place < len(listed) and listed[place] >= 0:
            role = of_listed[listed[place]]
        elif starts[place + 1] - at > 1:
            role = by_character[_first_character(text, at)]
        roles[MARKERS + place] = role
    return roles


@kernel
def _first_character(text: Bytes, at: int) -> int:
    """Decode UTF-8. A character past the first plane counts as 0."""
    lead, second, third = np.int64(text[at]), text[at + 1] & 0x3F, text[at + 2] & 0x3F
    if lead < 0xE0:
        return int(lead if lead < 0x80 else (lead & 0x1F) << 6 | second)
    return int((lead & 0xF) << 12 | second << 6 | third) if lead < 0xF0 else 0
