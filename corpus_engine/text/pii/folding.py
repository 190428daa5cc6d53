"""Spelling the world's digits, spaces and dashes in ASCII, so that one rule can find them all."""

import sys
import unicodedata

import numpy as np

_SPACES = "\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63"
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
# Unicode has digits in its first two planes alone.
_CODES = np.arange(0x20000, dtype=np.uint32)

_FOLDS = {
    **dict.fromkeys(map(ord, _SPACES), ord(" ")),
    **dict.fromkeys(map(ord, _DASHES), ord("-")),
    **{code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)},
    **{
        code: ord("0") + unicodedata.decimal(chr(code))
        for code in np.flatnonzero(np.strings.isdecimal(_CODES.view("U1"))).tolist()
    },
}

#: Each code point's folded form, or "?" where that is not ASCII.
ASCII_OF = np.full(sys.maxunicode + 1, ord("?"), np.uint8)
ASCII_OF[:128] = _CODES[:128]
ASCII_OF[list(_FOLDS)] = list(_FOLDS.values())


def folded(text: str) -> str:
    """Return a text of the same length, so that a span of it is a span of the original."""
    return text if text.isascii() else text.translate(_FOLDS)
