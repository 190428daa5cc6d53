"""A corpus as bytes: a checksum, the size of the head, the head in MessagePack, and the documents.

Only tokens are kept: counting them again is quicker than decrypting and reading the counts.
A document is a row of LEB128 numbers: the steps from the last ID and time, its author, its source,
its length, and then each token above a bit for whether it is glued.
"""

import io
import zlib
from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np

from corpus_engine.arrays import Bytes, Flags, Ids, Longs, Records, kernel, zeros
from corpus_engine.errors import EngineError
from corpus_engine.ngrams.batch import ROW, Batch
from corpus_engine.ngrams.corpus import Corpus
from corpus_engine.options import Tokenization
from corpus_engine.readers.saved_model import encoded
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN, TokenStream, renumbered

#: Raise this when the layout changes, or when any text would be tokenized differently.
VERSION = 4
_CHECKSUM_BYTES, _HEAD_START = 4, 12
_DOCUMENTS_AT_ONCE = 1 << 16
_MOST_BYTES_A_ROW, _MOST_BYTES_A_TOKEN = 35, 5
_NUMBERS_A_ROW = 5


class SnapshotError(EngineError):
    def __init__(self) -> None:
        super().__init__("The snapshot is damaged or out of date. Learn the documents again.")


class Header(msgspec.Struct):
    order: int
    tokenization: Tokenization
    next_id: int


class _Head(msgspec.Struct):
    header: Header
    words: list[Annotated[str, msgspec.Meta(min_length=1)]]
    names: list[str]
    documents: Annotated[int, msgspec.Meta(ge=0)]
    tokens: Annotated[int, msgspec.Meta(ge=0)]


def dump(header: Header, corpus: Corpus) -> bytes:
    """Write straight from the corpus, so that the only copy made is the result."""
    rows = corpus.live_rows()
    words, word_numbers = renumbered(corpus.vocabulary.words, corpus.uses() > 0)
    names, name_numbers = corpus.names_in(rows)
    head = encoded(_Head(header, words, names, len(rows), corpus.live_size))
    file = io.BytesIO()
    file.write(bytes(_CHECKSUM_BYTES) + len(head).to_bytes(_HEAD_START - _CHECKSUM_BYTES) + head)
    for part in _packed(corpus.all_documents, rows, word_numbers, name_numbers):
        file.write(part.data)
    with file.getbuffer() as whole:
        whole[:_CHECKSUM_BYTES] = _checksum(whole[_CHECKSUM_BYTES:])
    return file.getvalue()


def load(data: bytes | memoryview) -> tuple[Header, Batch]:
    whole = memoryview(data).toreadonly()
    if len(data) <= _HEAD_START or data[:_CHECKSUM_BYTES] != _checksum(whole[_CHECKSUM_BYTES:]):
        raise SnapshotError
    end = _HEAD_START + int.from_bytes(data[_CHECKSUM_BYTES:_HEAD_START])
    try:
        head = msgspec.msgpack.decode(whole[_HEAD_START:end], type=_Head)
    except (ValueError, RecursionError):
        raise SnapshotError from None
    return head.header, _unpacked(np.frombuffer(whole[end:], np.uint8), head)


def _checksum(body: bytes | memoryview) -> bytes:
    """Seeded with the version, so that another version's snapshot fails it too."""
    return zlib.crc32(body, VERSION).to_bytes(_CHECKSUM_BYTES)


def _packed(batch: Batch, chosen: Longs, words: Ids, names: Ids) -> Iterator[Bytes]:
    """Yield these rows a few at a time, with new numbers for their words and names."""
    stream, last = batch.stream, (0, 0)
    for start in range(0, len(chosen), _DOCUMENTS_AT_ONCE):
        some = chosen[start : start + _DOCUMENTS_AT_ONCE]
        tokens = int(stream.bounds[some[-1] + 1] - stream.bounds[some[0]])
        data = zeros(_MOST_BYTES_A_ROW * len(some) + _MOST_BYTES_A_TOKEN * tokens, np.uint8)
        text = (stream.tokens, stream.glued, stream.bounds)
        yield data[: _pack(data, *text, batch.rows, some, words, names, *last)]
        last = int(batch.rows["id"][some[-1]]), int(batch.rows["time"][some[-1]])


def _unpacked(data: Bytes, head: _Head) -> Batch:
    """A saved model's snapshot may be anyone's work, and kernels check no bounds, so this does."""
    if np.count_nonzero(data < 128) != _NUMBERS_A_ROW * head.documents + head.tokens:
        raise SnapshotError
    tokens, glued = zeros(head.tokens, np.int32), zeros(head.tokens, np.bool_)
    bounds, rows = zeros(head.documents + 1, np.int64), zeros(head.documents, ROW)
    is_sound = (
        _unpack(data, tokens, glued, bounds, rows)
        and _are_sentences(tokens, bounds, MARKERS + len(head.words))
        and all(
            ((names >= MARKERS) & (names < MARKERS + len(head.names))).all()
            for names in (rows["author"], rows["source"])
        )
    )
    if not is_sound:
        raise SnapshotError
    return Batch(TokenStream(head.words, tokens, glued, bounds), head.names, rows)


@kernel
def _write(data: Bytes, at: int, number: int) -> int:
    """Write a number at `at`, and return the offset after it. A negative one takes ten bytes."""
    bits = np.uint64(number)
    while bits >= 128:
        data[np.uint64(at)] = bits | np.uint64(128)
        bits, at = bits >> np.uint64(7), at + 1
    data[np.uint64(at)] = bits
    return at + 1


@kernel
def _read(data: Bytes, at: int) -> tuple[int, int]:
    """Return the number at `at`, and the offset after it."""
    number = shift = 0
    while True:
        byte = int(np.int64(data[np.uint64(at)]))
        number, shift, at = number | (byte & 127) << shift, shift + 7, at + 1
        if byte < 128:
            return number, at


@kernel
def _pack(
    data: Bytes,
    tokens: Ids,
    glued: Flags,
    bounds: Longs,
    rows: Records,
    chosen: Longs,
    words: Ids,
    names: Ids,
    last_id: int,
    last_time: int,
) -> int:
    """Write the chosen documents into `data`, which has room, and return how many bytes they took.

    `words` and `names` map the corpus's numbers to the snapshot's.
    """
    at = 0
    for document in chosen:
        row, start, end = rows[document], bounds[document], bounds[document + 1]
        at, last_id = _write(data, at, row["id"] - last_id), row["id"]
        # History is read backwards, so the sign goes in the lowest bit to keep the number short.
        step, last_time = row["time"] - last_time, row["time"]
        at = _write(data, at, step << 1 ^ step >> 63)
        for number in (np.int64(names[row["author"]]), np.int64(names[row["source"]]), end - start):
            at = _write(data, at, int(number))
        for position in range(start, end):
            at = _write(data, at, words[tokens[position]] << 1 | glued[position])
    return at


@kernel
def _unpack(data: Bytes, tokens: Ids, glued: Flags, bounds: Longs, rows: Records) -> bool:
    """Fill the other arrays from `data`, which must hold just enough numbers to fill them.

    Returns whether the documents' lengths add up to that of `tokens`.
    """
    at = last_id = last_time = size = 0
    for document, row in enumerate(rows):
        step, at = _read(data, at)
        row["id"] = last_id = last_id + step
        step, at = _read(data, at)
        row["time"] = last_time = last_time + (step >> 1 ^ -(step & 1))
        row["author"], at = _read(data, at)
        row["source"], at = _read(data, at)
        length, at = _read(data, at)
        if not 0 <= length <= len(tokens) - size:
            return False
        end = bounds[document + 1] = size + length
        # A byte at a time and with no branch, since a number's size is unpredictable.
        number = shift = 0
        while size < end:
            byte = int(np.int64(data[np.uint64(at)]))
            number, goes_on = number | (byte & 127) << shift, byte >> 7
            tokens[np.uint64(size)], glued[np.uint64(size)] = number >> 1, number & 1
            number, shift = number & -goes_on, (shift + 7) & -goes_on
            size, at = size + 1 - goes_on, at + 1
    return size == len(tokens)


@kernel
def _are_sentences(tokens: Ids, bounds: Longs, size: int) -> bool:
    """Whether each document is whole sentences, of tokens below `size`."""
    faults, last = 0, END
    for token in tokens:
        faults += ((token == START) != (last == END)) | ((token == END) & (last == START))
        faults += (token < 0) | (token == UNKNOWN) | (token >= size)
        last = token
    for end in bounds:
        faults += end > 0 and tokens[end - 1] != END
    return not faults
