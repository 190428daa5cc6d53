"""A corpus as bytes: a checksum, then MessagePack that holds the arrays as they are in memory.

Only tokens are kept: counting them again is quicker than decrypting and reading the counts.
"""

import zlib

import msgspec
import numpy as np

from corpus_engine.arrays import zeros
from corpus_engine.errors import EngineError
from corpus_engine.ngrams.batch import ROW, Batch
from corpus_engine.options import Tokenization
from corpus_engine.text.stream import TokenStream

#: Raise this when the layout changes, or when any text would be tokenized differently.
VERSION = 1
_CHECKSUM_BYTES = 4


class SnapshotError(EngineError):
    def __init__(self) -> None:
        super().__init__("The snapshot is damaged or out of date. Learn the documents again.")


class Header(msgspec.Struct):
    order: int
    tokenization: Tokenization
    next_id: int


class _Body(msgspec.Struct):
    header: Header
    names: list[str]
    words: list[str]
    tokens: memoryview
    glued: memoryview
    bounds: memoryview
    rows: memoryview


def dump(header: Header, batch: Batch) -> bytes:
    stream = batch.stream
    arrays = (stream.tokens, np.packbits(stream.glued), stream.bounds, batch.rows)
    views = (array.view(np.uint8).data for array in arrays)
    body = msgspec.msgpack.encode(_Body(header, batch.names, stream.words, *views))
    return _checksum(body) + body


def load(data: bytes) -> tuple[Header, Batch]:
    encoded = memoryview(data)[_CHECKSUM_BYTES:]
    if not encoded or data[:_CHECKSUM_BYTES] != _checksum(encoded):
        raise SnapshotError
    body = msgspec.msgpack.decode(encoded, type=_Body)
    # Writable and aligned, or every kernel that reads it would be compiled again.
    tokens = zeros(len(body.tokens) // 4, np.int32)
    tokens[:] = np.frombuffer(body.tokens, np.int32)
    glued = np.unpackbits(np.frombuffer(body.glued, np.uint8), count=len(tokens)).view(np.bool_)
    stream = TokenStream(body.words, tokens, glued, np.frombuffer(body.bounds, np.int64))
    return body.header, Batch(stream, body.names, np.frombuffer(body.rows, ROW))


def _checksum(body: bytes | memoryview) -> bytes:
    """Seeded with the version, so that another version's snapshot fails it too."""
    return zlib.crc32(body, VERSION).to_bytes(_CHECKSUM_BYTES)
