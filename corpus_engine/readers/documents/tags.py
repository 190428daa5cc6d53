"""Splitting HTML, XML or SGML into text and tags, several times faster than html.parser does."""

import re
from collections.abc import Iterator
from html import escape
from typing import TextIO

from corpus_engine.readers.text_file import BLOCK

_CDATA = "<![CDATA["
# Whatever is left open runs to the end of the text, so nothing is ever searched for twice.
_MARKUP = re.compile(
    r"""(<(?:
        (?i:script)(?=[\s>])(?![^<>]*/>) (?:[^<]++|<(?!(?i:/script)))*+ [^>]*+ >?
      | (?i:style)(?=[\s>])(?![^<>]*/>) (?:[^<]++|<(?!(?i:/style)))*+ [^>]*+ >?
      | /?[a-zA-Z] [^>=]*+ (?:>|(?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|=|[^>=]++)*+>?)
      | !-- .*? (?:--\s*>|\Z)
      | !\[CDATA\[ .*? (?:\]\]>|\Z)
      | [!?/] [^>]*+ >?
    ))""",
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(r"<(/?[a-zA-Z][^\s/>]*)")
_HOLDS_HTML = re.compile(r"</[a-z]\w*>|<(?:br|p|img)\b", re.IGNORECASE)


def pieces(text: TextIO) -> Iterator[list[str]]:
    """Yield lists in which text, still escaped, alternates with the markup that follows it."""
    rest = ""
    while more := text.read(max(BLOCK, len(rest))):
        split = _MARKUP.split(rest + more)
        # The last markup may be cut short, so it is read again.
        rest = "".join(split[-2:])
        if len(split) > 1:
            yield _opened([*split[:-2], ""])
    yield _opened([*_MARKUP.split(rest), "</html>"])


def name_of(markup: str) -> str:
    """Return "p" or "/p" for a tag, and nothing for a comment or a declaration."""
    return tag[1].lower() if (tag := _NAME.match(markup)) else ""


def _opened(split: list[str]) -> list[str]:
    """Put the content of each CDATA section in its place. In a feed, that is HTML again."""
    if _CDATA not in "".join(split[1::2]):
        return split
    opened = []
    for piece in split:
        if piece.startswith(_CDATA):
            content = piece.removeprefix(_CDATA).removesuffix("]]>")
            inner = _MARKUP.split(content) if _HOLDS_HTML.search(content) else [escape(content)]
            opened += ["", *inner, ""]
        else:
            opened.append(piece)
    return opened
