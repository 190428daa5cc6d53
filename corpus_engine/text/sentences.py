"""The last stage of tokenizing: chunks and their tokens in; padded sentences out."""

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
from corpus_engine.text.roles import Role
from corpus_engine.text.stream import END, START

#: A token of a chunk, and whether it touches the one before.
_PIECE = np.dtype([("token", np.int32), ("role", np.uint8), ("touching", np.bool_)], align=True)


@kernel
def _opens_sentence(
    roles: Bytes, written: Ids, stop: int, role: int, touching: bool, following: int
) -> bool:
    """Whether a piece starts a new sentence.

    `written` are the tokens so far, which hold a stop at `stop` and only closing marks after it.
    `following` is the role of the piece after this one, as `_following` gives it.
    """
    last, kind = roles[written[-1]], roles[written[stop]]
    is_quoted = stop < len(written) - 1
    if touching:
        if kind != Role.WIDE_STOP or (role >= Role.COMMA and role != Role.OPENER):
            return False
        return not is_quoted or (last == Role.CLOSER and role != Role.PARTICLE)
    if role == Role.GUILLEMET and following == Role.GAP:
        return False
    # "Oh dear!" said Alice. And in Russian: Привет! — сказал он.
    if _is_lower_case(following) if role == Role.DASH else is_quoted and _is_lower_case(role):
        return False
    return is_quoted or kind != Role.FULL_STOP or not _abbreviates(roles, written, role)


@kernel
def _following(chunks: Ids, chunk_bounds: Ids, pieces: Records, at: int, index: int) -> int:
    """Return the role of the word after piece `index`, which is in chunk `at`, or else GAP.

    Only a dash looks past a space.
    """
    if index + 1 < chunk_bounds[chunks[at] + 2]:
        role = pieces[index + 1]["role"]
        return int(role if role < Role.COMMA else Role.GAP.value)
    start, end = chunk_bounds[chunks[at + 1] + 1], chunk_bounds[chunks[at + 1] + 2]
    is_dash = pieces[index]["role"] == Role.DASH
    return int(pieces[start]["role"] if is_dash and start < end else Role.GAP.value)


@kernel
def _is_lower_case(role: int) -> bool:
    return Role.LOWER_CASE <= role <= Role.LETTER


@kernel
def _abbreviates(roles: Bytes, written: Ids, following: int) -> bool:
    """Whether the full stop that was just written is part of an abbreviation or an ordinal."""
    word, before = roles[written[-2]], roles[written[max(len(written) - 3, 0)]]
    if word == Role.NUMBER:
        return bool(before == Role.BEFORE_ORDINAL or following == Role.AFTER_ORDINAL)
    if word == Role.LETTER and before == Role.FULL_STOP:
        return True
    goes_on = _is_lower_case(following) or following in (Role.INITIAL, Role.NUMBER)
    return goes_on and word in (Role.ABBREVIATION, Role.LETTER)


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
    size = _pad(chunks, chunk_bounds, pieces, roles, space, tokens, glued, bounds)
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
    roles: Bytes,
    space: int,
    tokens: Ids,
    glued: Flags,
    bounds: Longs,
) -> int:
    """Write out each chunk's pieces, with START and END around each sentence.

    It fills `tokens`, `glued` and each document's `bounds`, and returns the number of tokens. No
    sentence is empty or spans two documents. `stop` is the position of a stop that may have ended
    the sentence, until the next token settles it, and otherwise 0.
    """
    size = document = stop = 0
    inside = False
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
            if stop:
                following = _following(chunks, chunk_bounds, pieces, at, index)
                if _opens_sentence(roles, tokens[:size], stop, role, touching, following):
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
            if role < Role.SEMICOLON or (not inside and role >= Role.CLOSER):
                stop = 0
            elif role == Role.SEMICOLON:
                is_greek = roles[tokens[size - 2]] in (Role.GREEK, Role.GREEK_CAPITAL)
                stop = size - 1 if is_greek else 0
            elif role < Role.CLOSER:
                stop = size - 1
            inside = True
    return size
