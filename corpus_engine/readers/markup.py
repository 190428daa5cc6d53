"""HTML, and corpora tagged in XML or SGML."""

import re
from functools import partial
from html.parser import HTMLParser

from corpus_engine.errors import UnreadableFileError
from corpus_engine.readers.file import TextFile
from corpus_engine.readers.gutenberg import without_licence
from corpus_engine.readers.reading import Collector, Reading

_HTML = re.compile(r"<!doctype html|<html\b|\A<(?:head|body)\b", re.IGNORECASE)
_FIRST_TAG = re.compile(r"<(\?xml|!doctype|[a-z][\w:-]*)[^<>]*>", re.IGNORECASE)
_CHAT_CLASS = re.compile("chatlog|message (?:default|service)")
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "hi", "i", "ins", "kbd"),
    *("mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "w"),
    *("wbr", "emph", "foreign", "name", "persname", "placename", "ref"),
}
_HIDDEN = {"script", "style", "template", "noscript", "svg", "nav", "title", "teiheader"}


def read_markup(file: TextFile) -> Reading | None:
    head = file.head
    is_html = file.suffix in (".htm", ".html") or bool(
        head[:1] == "<" and _HTML.search(head[:1000])
    )
    if not (is_html or (_is_tagged(file) and not file.options.lines)):
        return None
    parser = _Paragraphs(is_html=is_html)
    for piece in iter(partial(file.rewound().read, 1 << 16), ""):
        parser.feed(piece)
        if parser.is_chat:
            raise UnreadableFileError(file.name, "is a chat exported as HTML. Export it as JSON.")
    collector = Collector(file.name)
    for text in without_licence(parser.finish()):
        collector.add(text)
    return collector.reading("html" if is_html else "tagged")


def _is_tagged(file: TextFile) -> bool:
    """An IRC log also starts with <name>, but never closes it. A message may start with <b>."""
    if file.suffix == ".xml" or not (first := _FIRST_TAG.match(file.head)):
        return file.suffix == ".xml"
    tag = first[1].lower()
    is_closed = f"</{tag}>" in file.head.lower() and tag not in _INLINE - {"s"}
    return is_closed or tag in ("?xml", "!doctype", "doc", "corpus", "tei")


class _Paragraphs(HTMLParser):
    """The text of each block or, in a corpus that has <text> elements, of each of those alone."""

    def __init__(self, *, is_html: bool) -> None:
        super().__init__()
        # In a corpus, <s> is a sentence.
        self._inline = _INLINE if is_html else _INLINE - {"s", "u"}
        self._is_html = is_html
        self.is_chat = False
        self._parts: list[str] = []
        self._blocks: list[str] = []
        self._texts: list[str] = []
        self._hidden_by: str | None = None
        self._in_text = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._boundary(tag)
        self.is_chat |= any(key == "class" and _CHAT_CLASS.match(text or "") for key, text in attrs)
        if tag in _HIDDEN and not self._hidden_by and not self._in_text:
            self._hidden_by = tag
        self._in_text |= tag == "text" and not self._is_html

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag)
        if tag == self._hidden_by:
            self._hidden_by = None
        self._in_text &= tag != "text"

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._parts.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def finish(self) -> list[str]:
        self.close()
        self._boundary("")
        return self._texts or self._blocks

    def _boundary(self, tag: str) -> None:
        if tag == "br":
            self._parts.append(" ")
        elif tag not in self._inline:
            block = "".join(self._parts)
            for paragraph in re.split(r"\n\s*\n", block) if tag == "pre" else [block]:
                if text := " ".join(paragraph.split()):
                    (self._texts if self._in_text else self._blocks).append(text)
            self._parts.clear()
