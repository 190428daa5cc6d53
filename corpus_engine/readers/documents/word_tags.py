"""Corpora written as word/TAG, such as Brown and the Penn Treebank."""

import re

from corpus_engine.readers.collector import Collector
from corpus_engine.readers.documents.gutenberg import without_licence
from corpus_engine.readers.documents.plain import paragraphs
from corpus_engine.readers.options import MAX_DOCUMENT_LENGTH
from corpus_engine.readers.text_file import TextFile

_TAGGED = re.compile(r"\S+/[^\s/\d]{1,16}")
_BRACKETS = re.compile(r"[\[\]]|=+")
_LOOSE = re.compile(r" (?=[.,;:!?)%]+(?: |$)|(?:''|'s|'re|'ve|'ll|'d|'m|n't)(?: |$))|(?<=\(|`) ")
_SAMPLE = 5000


def read(file: TextFile) -> Collector | None:
    if file.options.lines or not _has_word_tags(file.head):
        return None
    lines = without_licence(file.lines)
    if "\n[ " in file.head:  # the Treebank gives each bracketed phrase a line
        lines = paragraphs(lines)
    return Collector(file).add_texts(filter(None, map(_untagged, lines)))


def _has_word_tags(head: str) -> bool:
    """Nearly every word has a tag, and so has the punctuation, unlike in a list of paths."""
    words = [word for word in head[:_SAMPLE].split() if not _BRACKETS.fullmatch(word)]
    tagged = sum(bool(_TAGGED.fullmatch(word)) for word in words)
    return tagged > 0.9 * len(words) and not {"./.", ",/,", "./PUNCT"}.isdisjoint(words)


def _untagged(text: str) -> str:
    if len(text) > MAX_DOCUMENT_LENGTH:
        return text  # which will be refused
    words = " ".join(filter(None, map(_word, text.split())))
    return _LOOSE.sub("", words).replace("``", '"').replace("''", '"')


def _word(token: str) -> str:
    return token.rpartition("/")[0].replace("\\/", "/")
