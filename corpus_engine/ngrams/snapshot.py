"""A corpus as bytes: a checksum, the size of the head, the head in MessagePack, and the documents.

Only tokens are kept: counting them again is quicker than decrypting and reading the counts.
"""

import io
import zlib

import msgspec
import numpy as np

from corpus_engine.errors import EngineError
from corpus_engine.ngrams.batch import Batch
from corpus_engine.ngrams.corpus import Corpus
from corpus_engine.ngrams.packing import packed, unpacked
from corpus_engine.options import Tokenization
from corpus_engine.text.stream import renumbered

#: Raise this when the layout changes, or when any text would be tokenized differently.
VERSION = 2
_CHECKSUM_BYTES, _HEAD_START = 4, 12


class SnapshotError(EngineError):
    def __init__(self) -> None:
        super().__init__("The snapshot is damaged or out of date. Learn the documents again.")


class Header(msgspec.Struct):
    order: int
    tokenization: Tokenization
    next_id: int


class _Head(msgspec.Struct):
    header: Header
    words: list[str]
    names: list[str]
    documents: int
    tokens: int


def dump(header: Header, corpus: Corpus) -> bytes:
    """Write straight from the corpus, so that the only copy made is the result."""
    rows = corpus.live_rows()
    words, word_numbers = renumbered(corpus.vocabulary.words, corpus.uses() > 0)
    names, name_numbers = corpus.names_in(rows)
    head = msgspec.msgpack.encode(_Head(header, words, names, len(rows), corpus.live_size))
    file = io.BytesIO()
    file.write(bytes(_CHECKSUM_BYTES) + len(head).to_bytes(_HEAD_START - _CHECKSUM_BYTES) + head)
    for part in packed(corpus.everything, rows, word_numbers, name_numbers):
        file.write(part.data)
    with file.getbuffer() as whole:
        whole[:_CHECKSUM_BYTES] = _checksum(whole[_CHECKSUM_BYTES:])
    return file.getvalue()


def load(data: bytes) -> tuple[Header, Batch]:
    whole = memoryview(data).toreadonly()
    if len(data) <= _HEAD_START or data[:_CHECKSUM_BYTES] != _checksum(whole[_CHECKSUM_BYTES:]):
        raise SnapshotError
    end = _HEAD_START + int.from_bytes(data[_CHECKSUM_BYTES:_HEAD_START])
    head = msgspec.msgpack.decode(whole[_HEAD_START:end], type=_Head)
    body = np.frombuffer(whole[end:], np.uint8)
    return head.header, unpacked(body, head.words, head.names, head.documents, head.tokens)


def _checksum(body: bytes | memoryview) -> bytes:
    """Seeded with the version, so that another version's snapshot fails it too."""
    return zlib.crc32(body, VERSION).to_bytes(_CHECKSUM_BYTES)
