"""Feeding ijson, which parses in pieces and so never holds the GIL for long."""

import re
from itertools import accumulate
from typing import TextIO

# ijson keeps the path to every open level, so its memory is quadratic in the depth.
_MAX_DEPTH = 100
# ijson goes over a string again with each piece of it, so a long one is fed in long pieces.
_LONG_PIECE = 1 << 20
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_IRRELEVANT = bytes(set(range(256)) - set(b'[{]}"'))


class JsonFeed:
    """A text as UTF-8, which stops at nesting deeper than any real file's."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._depth = self._in_string = 0
        self._in_long_value = False

    def read(self, size: int) -> bytes:
        text = self._text.read(_LONG_PIECE if self._in_long_value else size)
        while text.endswith("\\") and (more := self._text.read(1)):
            text += more
        piece = text.encode()
        parts = re.sub(rb"\\.", b"", piece).translate(None, _IRRELEVANT).split(b'"')
        brackets = b"".join(parts[self._in_string :: 2])
        depths = list(accumulate(map(_STEPS.__getitem__, brackets), initial=self._depth))
        if max(depths) > _MAX_DEPTH:
            raise RecursionError("it is nested too deeply")
        self._depth, self._in_string = depths[-1], (self._in_string + len(parts) - 1) % 2
        self._in_long_value = bool(piece) and parts == [b""]
        return piece
