"""HTML, and corpora tagged in XML or SGML."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import unescape

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.collector import MAX_DOCUMENT_LENGTH, Collector, groups
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.documents.tags import name_of, pieces
from corpus_engine.readers.options import check_limit, max_lines
from corpus_engine.readers.reading import Reading
from corpus_engine.readers.text_file import TextFile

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
# What a tag does to the text around it, when its name does not matter.
_JOINS, _PARTS = "", "p"
_WATCHED = {"pre", "text", *_HIDDEN}


def read_markup(file: TextFile) -> Reading | None:
    head = file.head
    is_html = file.suffix in (".htm", ".html") or bool(
        head[:1] == "<" and _HTML.search(head[:1000])
    )
    if not (is_html or (_is_tagged(file) and not file.options.lines)):
        return None
    collector = Collector(file)
    for texts in groups(without_licence(_paragraphs(file, is_html=is_html))):
        collector.add(texts)
    return collector.reading("html" if is_html else "tagged")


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
    for split in pieces(file.rewound()):
        for text, role in zip(split[::2], map(role_of, split[1::2]), strict=True):
            if hidden_until:
                hidden_until = None if role == hidden_until else hidden_until
                continue
            parts.append(text)
            if role == _JOINS:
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
            if role == _PARTS:
                continue
            if role in _HIDDEN and found is blocks:
                hidden_until = f"/{role}"
            elif role in ("text", "/text") and not is_html:
                found = texts if role == "text" else blocks
        check_limit(file.name, len(blocks) + len(texts), most, "paragraphs")
    return texts or blocks


def _roles(file: TextFile, *, is_html: bool) -> Callable[[str], str]:
    # In a corpus, <s> is a sentence.
    inline = _INLINE if is_html else _INLINE - {"s", "u"}

    @lru_cache(maxsize=4096)
    def role_of(markup: str) -> str:
        name = name_of(markup)
        if not name or name.lstrip("/") in inline:
            return _JOINS
        if name != "script" and _CHAT_CLASS.search(markup):
            raise UnreadableFileError(file.name, "is a chat exported as HTML. Export it as JSON.")
        if name in ("br", "/br"):
            return "br"
        return name if name.lstrip("/") in _WATCHED and not markup.endswith("/>") else _PARTS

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
