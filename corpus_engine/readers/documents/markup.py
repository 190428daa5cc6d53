"""HTML, and corpora tagged in XML or SGML.

Tags are split off by a regular expression, a block at a time. A parser that builds a tree is no
quicker, takes ten times the file's size in memory, and is quadratic in the depth of nesting.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape, unescape
from typing import TextIO

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.options import MAX_DOCUMENT_LENGTH, check_limit, max_lines
from corpus_engine.readers.text_file import BLOCK, TextFile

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
_HTML = re.compile(r"<!doctype html|<html\b|\A<(?:head|body)\b", re.IGNORECASE)
_FIRST_TAG = re.compile(r"<(\?xml|!doctype|[a-z][\w:-]*+)[^<>]*+>", re.IGNORECASE)
_CHAT_CLASS = re.compile(r"""\sclass=["']?(?:chatlog|message (?:default|service))""")
_ENTITY = re.compile(r"(&#?\w{1,32};?)")
_BLANK_LINE = re.compile(r"\n\s*\n")
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "hi", "i", "ins", "kbd"),
    *("mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "w"),
    *("wbr", "emph", "foreign", "name", "persname", "placename", "ref"),
}
_HIDDEN = {"template", "noscript", "svg", "nav", "title", "teiheader"}
# Most tags either leave a paragraph whole or end it. Only those in _SPECIAL do more.
_INLINE_TAG, _BLOCK_TAG = "", "p"
_SPECIAL = {"pre", "text", *_HIDDEN}


def read_html(file: TextFile) -> Collector | None:
    starts_as_html = file.head[:1] == "<" and _HTML.search(file.head[:1000])
    return _read(file, is_html=True) if file.suffix in (".htm", ".html") or starts_as_html else None


def read_xml(file: TextFile) -> Collector | None:
    return _read(file, is_html=False) if _is_tagged(file) and not file.options.lines else None


def _read(file: TextFile, *, is_html: bool) -> Collector:
    return Collector(file).add_texts(without_licence(_paragraphs(file, is_html=is_html)))


def _is_tagged(file: TextFile) -> bool:
    """An IRC log also starts with <name>, but never closes it. A message may start with <b>."""
    if file.suffix == ".xml" or not (first := _FIRST_TAG.match(file.head)):
        return file.suffix == ".xml"
    tag = first[1].lower()
    is_closed = f"</{tag}>" in file.head.lower() and tag not in _INLINE - {"s"}
    return is_closed or tag in ("?xml", "!doctype", "doc", "corpus", "tei")


def _paragraphs(file: TextFile, *, is_html: bool) -> list[str]:
    """The text of each block or, in a corpus that has <text> elements, of each of those alone."""
    role_of, most = _roles(file, is_html=is_html), max_lines(file.options.max_bytes)
    blocks: list[str] = []
    texts: list[str] = []
    parts: list[str] = []
    found, hidden_until = blocks, None
    for split in _split_markup(file.rewound()):
        for text, role in zip(split[::2], map(role_of, split[1::2]), strict=True):
            if hidden_until:
                hidden_until = None if role == hidden_until else hidden_until
                continue
            parts.append(text)
            if role == _INLINE_TAG:
                continue
            if role == "br":
                parts.append(" ")
                continue
            block = "".join(parts).strip()
            parts.clear()
            if role in ("pre", "/pre"):
                found += filter(None, map(_tidy, _BLANK_LINE.split(block)))
            elif block and (block := _tidy(block)):
                found.append(block)
            if role == _BLOCK_TAG:
                continue
            if role in _HIDDEN and found is blocks:
                hidden_until = f"/{role}"
            elif role in ("text", "/text") and not is_html:
                found = texts if role == "text" else blocks
        check_limit(file.name, len(blocks) + len(texts), most, "paragraphs")
    return texts or blocks


def _split_markup(text: TextIO) -> Iterator[list[str]]:
    """Yield lists in which text, still escaped, alternates with the markup that follows it."""
    rest = ""
    while more := text.read(max(BLOCK, len(rest))):
        split = _MARKUP.split(rest + more)
        # The last markup may be cut short, so it is read again.
        rest = "".join(split[-2:])
        if len(split) > 1:
            yield _expand_cdata([*split[:-2], ""])
    yield _expand_cdata([*_MARKUP.split(rest), "</html>"])


def _tag_name(markup: str) -> str:
    """Return "p" or "/p" for a tag, and nothing for a comment or a declaration."""
    return tag[1].lower() if (tag := _NAME.match(markup)) else ""


def _expand_cdata(split: list[str]) -> list[str]:
    """Replace each CDATA section with its content, which in an RSS feed is HTML."""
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


def _roles(file: TextFile, *, is_html: bool) -> Callable[[str], str]:
    """Return a function from a tag to its effect: _INLINE_TAG, _BLOCK_TAG or its own name."""
    # In a corpus, <s> is a sentence.
    inline = _INLINE if is_html else _INLINE - {"s", "u"}

    @lru_cache(maxsize=4096)
    def role_of(markup: str) -> str:
        name = _tag_name(markup)
        if not name or name.lstrip("/") in inline:
            return _INLINE_TAG
        if name != "script" and _CHAT_CLASS.search(markup):
            raise UnreadableFileError(file.name, "is a chat exported as HTML. Export it as JSON.")
        if name in ("br", "/br"):
            return "br"
        return name if name.lstrip("/") in _SPECIAL and not markup.endswith("/>") else _BLOCK_TAG

    return role_of


def _tidy(text: str) -> str:
    if len(text) > MAX_DOCUMENT_LENGTH:
        return text  # which will be refused, and would take twenty times its size to split
    if "&" in text:
        split = _ENTITY.split(text)
        split[1::2] = map(_unescaped, split[1::2])
        text = "".join(split).strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


_unescaped = lru_cache(maxsize=1024)(unescape)
