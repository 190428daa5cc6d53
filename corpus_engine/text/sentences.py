"""Stage 3 of tokenizing: chunks and their tokens in; padded sentences out."""

from enum import IntEnum

import numpy as np

from corpus_engine.arrays import (
    LOOKAHEAD,
    Bytes,
    Flags,
    Ids,
    Longs,
    Records,
    kernel,
    prefetch,
    zeros,
)
from corpus_engine.text.chunks import END_OF_DOCUMENT
from corpus_engine.text.stream import END, START


class Role(IntEnum):
    """What a token means to the sentence around it."""

    OTHER = 0
    GAP = 1
    LOWER_CASE = 2
    STOP = 3
    #: A stop that needs no space after it, as in Chinese.
    WIDE_STOP = 4
    CLOSER = 5


#: A token of a chunk, and whether it touches the one before.
_PIECE = np.dtype([("token", np.int32), ("role", np.uint8), ("touching", np.bool_)], align=True)
# NumPy holds the GIL while it converts strings, so it is given this many at a time.
_SLICE = 20_000

CLOSERS = "\"')]}’”»」』）》】"
WIDE_STOPS = "。！？｡"
STOPS = ".!?؟۔।॥։።" + WIDE_STOPS
_PUNCTUATION = {
    **dict.fromkeys(STOPS, Role.STOP),
    **dict.fromkeys(WIDE_STOPS, Role.WIDE_STOP),
    **dict.fromkeys(CLOSERS + "*~`|", Role.CLOSER),
}


def roles_of(words: list[str], *, sentences: bool) -> Bytes:
    """Return each word's role. Without `sentences`, only gaps have one."""
    heads = np.empty(len(words), "U1")
    for start in range(0, len(words), _SLICE):
        heads[start : start + _SLICE] = words[start : start + _SLICE]
    roles = np.zeros(len(words), np.uint8)
    if sentences:
        roles[np.strings.islower(heads)] = Role.LOWER_CASE
    for index in np.flatnonzero(~np.strings.isalnum(heads)).tolist():
        word = words[index]
        if word.isspace():
            roles[index] = Role.GAP
        elif sentences and not word.startswith(".."):
            roles[index] = _PUNCTUATION.get(word[0], Role.OTHER)
    return roles


@kernel
def _opens_sentence(role: int, glued: bool, stop: int, closed: bool) -> bool:
    """Whether a token that comes after a stop starts a new sentence.

    `stop` is the stop's role, and `closed` says that a closing quote or bracket came between.
    """
    if glued:
        return stop == Role.WIDE_STOP and role < Role.STOP and not closed
    # "Oh dear!" said Alice.
    return not (closed and role == Role.LOWER_CASE)


def pad_sentences(
    chunks: Ids, lines: Ids, newline: int, roles: Bytes, space: int, documents: int
) -> tuple[Ids, Flags, Longs]:
    """Spell out each chunk as its line of tokens.

    Gaps are dropped, or become one `space` token if that is not negative.
    Returns the arrays of a TokenStream.
    """
    pieces, chunk_bounds = zeros(len(lines), _PIECE), zeros(len(lines) + 2, np.int32)
    _drop_gaps(pieces, chunk_bounds, lines, newline, roles)
    # At worst, each piece is a sentence between two markers. Only the pages used are paid for.
    most = 3 * _count_pieces(chunks, chunk_bounds)
    tokens, glued = zeros(most, np.int32), zeros(most, np.bool_)
    bounds = zeros(documents + 1, np.int64)
    size = _pad(chunks, chunk_bounds, pieces, space, tokens, glued, bounds)
    return tokens[:size], glued[:size], bounds


@kernel
def _drop_gaps(pieces: Records, bounds: Ids, lines: Ids, newline: int, roles: Bytes) -> None:
    """Fill `pieces` with the tokens of the lines, less the gaps, and `bounds` with their limits.

    Chunk i's pieces lie between bounds i + 1 and i + 2, so END_OF_DOCUMENT, -1, has none.
    """
    count, size, touching = 2, 0, False
    for token in lines:
        piece = pieces[size]
        piece["token"], piece["role"], piece["touching"] = token, roles[token], touching
        touching = roles[token] != Role.GAP
        size += touching
        bounds[count] = size
        count += token == newline


@kernel
def _count_pieces(chunks: Ids, chunk_bounds: Ids) -> int:
    """Return how many tokens these chunks spell out."""
    total = 0
    for chunk in chunks:
        total += chunk_bounds[np.uint64(chunk + 2)] - chunk_bounds[np.uint64(chunk + 1)]
    return total


@kernel
def _pad(
    chunks: Ids,
    chunk_bounds: Ids,
    pieces: Records,
    space: int,
    tokens: Ids,
    glued: Flags,
    bounds: Longs,
) -> int:
    """Write out each chunk's pieces, with START and END around each sentence.

    It fills `tokens`, `glued` and each document's `bounds`, and returns the number of tokens. No
    sentence is empty or spans two documents. `stop` holds the role of a stop that may have ended
    the sentence, until the next token settles it.
    """
    size = document = stop = 0
    inside = closed = False
    for at, chunk in enumerate(chunks):
        prefetch(pieces, chunk_bounds[chunks[min(at + LOOKAHEAD, len(chunks) - 1)] + 1])
        if chunk == END_OF_DOCUMENT:
            if inside:
                tokens[size] = END
                size += 1
            document += 1
            bounds[document] = size
            inside = False
            stop = 0
            continue
        for index in range(chunk_bounds[np.uint64(chunk + 1)], chunk_bounds[np.uint64(chunk + 2)]):
            piece = pieces[np.uint64(index)]
            token, role, touching = piece["token"], piece["role"], piece["touching"]
            if stop and _opens_sentence(role, touching, stop, closed):
                tokens[size] = END
                size += 1
                inside = touching = False
            if not inside:
                tokens[size] = START
                size += 1
            elif space >= 0 and not touching:
                tokens[size], glued[size] = space, True
                size += 1
                touching = True
            tokens[np.uint64(size)], glued[np.uint64(size)] = token, touching
            size += 1
            closed = role == Role.CLOSER and touching
            if not closed:
                stop = role if role == Role.STOP or role == Role.WIDE_STOP else 0
            inside = True
    return size
