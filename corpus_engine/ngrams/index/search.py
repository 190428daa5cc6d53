"""Finding runs of tokens in an index of where each token occurs.

A search reads the list of the run's rarest token. Beside each position are the low bits of its
two neighbours, so nearly all of a list is ruled out without reading the text.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import (
    ABSENT,
    HASH_MULTIPLIER,
    Floats,
    Ids,
    Longs,
    Records,
    brief_kernel,
    kernel,
)
from corpus_engine.text.stream import MARKERS

Neighbours = NDArray[np.uint32]
NEIGHBOUR_BITS = 15
NEIGHBOUR_MASK = (1 << NEIGHBOUR_BITS) - 1
#: Set in the neighbours of a forgotten position, which then matches nothing.
HOLE = 1 << 2 * NEIGHBOUR_BITS
_BLOCK = 64
# Trying one random entry costs about as much as scanning this many.
_SAMPLE_COST = 64
# If this many random occurrences of a run all go on with the unwanted token, as in spam, give up.
_MOST_REFUSALS = 16
# How far to look for a sentence's edge, how many places to draw at each point of a text, and how
# many words to compare on each side of a join.
_FAR, _DRAWS, _COMPARED = 60, 4, 4
# What a join costs, in bits: for words of wholly unlike classes beside it, and for missing the
# wanted length by a factor of e.
_UNLIKE, _MISSING = 4.0, 8.0
_PAST_THE_END = 1 << 40


class Postings(NamedTuple):
    """The arrays of an `Occurrences`, in a form that kernels can take."""

    #: For each token, where its list is in the pool.
    lists: Records
    #: Every list's positions, rising within a list.
    pool: Ids
    #: Beside each entry of the pool: the low bits of the token before, above those of the next.
    neighbours: Neighbours
    #: The text.
    tokens: Ids
    #: Rising. Each has a token in its high 32 bits, and the hole's offset in its list in the low.
    holes: Longs


class Likeness(NamedTuple):
    """How alike any two words are, from 0 to 1."""

    #: Each token's class. The last entry serves for all higher tokens.
    classes: Ids
    #: For each pair of classes.
    alike: Floats


@brief_kernel
def offset_of(holes: Longs, token: int, rank: int) -> int:
    """Return the offset in a token's list of the live entry with this rank, skipping holes."""
    base = np.int64(token) << 32
    low = first = np.searchsorted(holes, base)
    high = np.searchsorted(holes, base + (1 << 32))
    while low < high:
        middle = (low + high) // 2
        is_before = holes[middle] - base - (middle - first) <= rank
        low, high = (middle + 1, high) if is_before else (low, middle)
    return int(rank + low - first)


@kernel
def offsets_of(holes: Longs, token: int, ranks: Longs) -> Longs:
    offsets = np.empty_like(ranks)
    for at, rank in enumerate(ranks):
        offsets[at] = offset_of(holes, token, rank)
    return offsets


@kernel
def first_positions(index: Postings) -> Ids:
    """Return where each token first occurs in the live text, or ABSENT."""
    firsts = np.full(len(index.lists), ABSENT, np.int32)
    for token, entry in enumerate(index.lists):
        if entry["size"]:
            place = offset_of(index.holes, token, 0) if entry["size"] < entry["length"] else 0
            firsts[token] = index.pool[entry["start"] + place]
    return firsts


@brief_kernel
def _candidates(index: Postings, run: Ids) -> tuple[int, int, int, int, int]:
    """Return where in the pool to look for a run: the list of its rarest token.

    That is the list's start and end, the token's place in the run, and a `mask` and a `wanted`
    value. An entry can only match if `neighbours & mask == wanted`, which no hole does.
    """
    lists, place, mask, wanted = index.lists, 0, HOLE, 0
    for other in range(len(run)):
        if run[other] >= len(lists):
            return 0, 0, 0, 0, 0
        if lists[run[other]]["size"] < lists[run[place]]["size"]:
            place = other
    if place > 0:
        mask, wanted = (
            mask | NEIGHBOUR_MASK << NEIGHBOUR_BITS,
            (run[place - 1] & NEIGHBOUR_MASK) << NEIGHBOUR_BITS,
        )
    if place + 1 < len(run):
        mask, wanted = mask | NEIGHBOUR_MASK, wanted | (run[place + 1] & NEIGHBOUR_MASK)
    entry = lists[run[place]]
    return entry["start"], entry["start"] + entry["length"], place, mask, wanted


@brief_kernel
def _next_match(neighbours: Neighbours, at: int, end: int, mask: int, wanted: int) -> int:
    """Return the next entry whose neighbours match, or `end`. Whole blocks compile to SIMD."""
    bits, value = np.uint32(mask), np.uint32(wanted)
    while at + _BLOCK <= end:
        found = False
        for offset in range(_BLOCK):
            found |= np.uint32(neighbours[np.uint64(at + offset)] & bits) == value
        if found:
            break
        at += _BLOCK
    while at < end and neighbours[at] & mask != wanted:
        at += 1
    return at


@brief_kernel
def _occurs_at(tokens: Ids, start: int, run: Ids) -> bool:
    if start < 0 or start + len(run) > len(tokens):
        return False
    place = 0
    while place < len(run) and tokens[start + place] == run[place]:
        place += 1
    return place == len(run)


@brief_kernel
def _next_inside(edges: Longs, position: int) -> int:
    """Return the first position from this one on that is inside a span.

    `edges` has each span's start and end in turn, rising. If it is empty, everything is inside.
    """
    passed = np.searchsorted(edges, position, side="right")
    if not len(edges) or passed % 2:
        return position
    return int(edges[passed]) if passed < len(edges) else _PAST_THE_END


@brief_kernel
def _random_below(limit: int, seed: int, step: int) -> int:
    """SplitMix64, as a function of the step."""
    bits = np.uint64(seed) + np.uint64(step) * HASH_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) % np.uint64(limit)))


@brief_kernel
def draw(index: Postings, run: Ids, step: int, unlike: int, within: Longs, seed: int) -> int:
    """Return the position beside a uniformly chosen occurrence: after it, or for step -1, before.

    The token there is not `unlike`. If `within` holds the edges of spans, it is inside one.
    A common run is found by trying random entries, and a rare one by a scan.
    """
    lists, pool, neighbours, tokens, holes = index
    first, end, place, mask, wanted = _candidates(index, run)
    beside = len(run) if step > 0 else -1
    size = lists[run[place]]["size"] if end > first else 0
    guesses, refused = size // _SAMPLE_COST, 0
    for guess in range(guesses):
        rank = _random_below(size, seed, guess)
        at = first + (rank if size == end - first else offset_of(holes, run[place], rank))
        start = pool[at] - place if neighbours[at] & mask == wanted else ABSENT
        if _occurs_at(tokens, start, run) and _next_inside(within, start) == start:
            if tokens[start + beside] != unlike:
                return int(start + beside)
            refused += 1
            if refused == _MOST_REFUSALS:
                return ABSENT
    chosen, seen, at = ABSENT, 0, _next_match(neighbours, first, end, mask, wanted)
    while at < end:
        start, onwards = pool[at] - place, 1
        if _next_inside(within, start) != start:
            onwards = int(np.searchsorted(pool[at:end], _next_inside(within, start) + place))
        elif _occurs_at(tokens, start, run) and tokens[start + beside] != unlike:
            seen += 1
            if _random_below(seen, seed, guesses + seen) == 0:
                chosen = start + beside
        at = _next_match(neighbours, at + onwards, end, mask, wanted)
    return chosen


@brief_kernel
def find_crossing(
    index: Postings,
    likeness: Likeness,
    start: int,
    step: int,
    size: int,
    reads: tuple[int, int, int],
    length: int,
    within: Longs,
    seed: int,
) -> tuple[int, int]:
    """Find where a text read from `start` can jump to another place with the same context.

    It reads in the direction of `step` until the last `size` tokens occur elsewhere and go on
    differently. `reads` is how many tokens to read: it compares all from the first number to the
    second, and goes on towards the third only while it has found nothing. It favours a smooth
    join, and a place whose sentence would end `length` tokens from `start`.

    Returns the number read, and the place or ABSENT.
    """
    tokens, (near, enough, far) = index.tokens, reads
    onwards, lowest = 1 if far >= near else -1, np.inf
    best = (0, ABSENT)
    for read in range(near, far + onwards, onwards):
        if best[1] != ABSENT and (read - enough) * onwards > 0:
            break
        at, other = start + step * read, ABSENT
        shared = tokens[at - size : at] if step > 0 else tokens[at + 1 : at + 1 + size]
        for attempt in range(_DRAWS):
            unlike, previous = int(np.int64(tokens[at])), other
            other = draw(index, shared, step, unlike, within, seed + read * _DRAWS + attempt)
            # Among a few places, the best would be the same one every time.
            if other in (ABSENT, previous):
                break
            miss = math.log((read + words_left(tokens, other, step, _FAR)) / max(1, length))
            cost = _roughness(index, likeness, at, other, step, size) + _MISSING * abs(miss)
            if cost < lowest:
                best, lowest = (read, other), cost
    return best


@brief_kernel
def _roughness(
    index: Postings, likeness: Likeness, one: int, other: int, step: int, size: int
) -> float:
    """Estimate, in bits, what it costs a reader to join two places that share `size` tokens.

    It is less if the words on either side of those are of like classes, the nearest above all, and
    if the shared words are rare, since "of the" says little about what it stands in.
    """
    (lists, _, _, tokens, _), (classes, alike) = index, likeness
    bits, last = 0.0, len(classes) - 1
    for way, offset in ((-step, -step * (size + 1)), (step, 0)):
        mine, theirs = one + offset, other + offset
        for distance in range(1, _COMPARED + 1):
            pair = classes[min(tokens[mine], last)], classes[min(tokens[theirs], last)]
            bits += _UNLIKE * (1 - alike[pair]) / distance
            if tokens[theirs] < MARKERS:
                break
            mine, theirs = mine + way * (tokens[mine] >= MARKERS), theirs + way
    for back in range(1, size + 1):
        bits += math.log2(lists[tokens[one - step * back]]["size"]) / size
    # A question should end as one.
    mine, theirs = words_left(tokens, one, step, _FAR), words_left(tokens, other, step, _FAR)
    ends_differ = tokens[one + step * (mine - 1)] != tokens[other + step * (theirs - 1)]
    return float(bits + _UNLIKE * ends_differ)


@brief_kernel
def words_left(tokens: Ids, start: int, step: int, most: int) -> int:
    """Count the tokens from here to the edge of the sentence."""
    count = 0
    while count < most and tokens[start + step * count] >= MARKERS:
        count += 1
    return count


@kernel
def find(index: Postings, run: Ids) -> Ids:
    """Return where each occurrence of the run starts."""
    first, end, place, mask, wanted = _candidates(index, run)
    starts, size = np.empty(end - first, np.int32), 0
    at = _next_match(index.neighbours, first, end, mask, wanted)
    while at < end:
        starts[size] = index.pool[at] - place
        size += _occurs_at(index.tokens, index.pool[at] - place, run)
        at = _next_match(index.neighbours, at + 1, end, mask, wanted)
    return starts[:size]


@kernel
def longest_run(index: Postings, text: Ids) -> int:
    """Return the length of the longest run of `text` that occurs. The window never shrinks."""
    start = longest = 0
    while start + longest < len(text):
        run = text[start : start + longest + 1]
        first, end, place, mask, wanted = _candidates(index, run)
        at = _next_match(index.neighbours, first, end, mask, wanted)
        while at < end and not _occurs_at(index.tokens, index.pool[at] - place, run):
            at = _next_match(index.neighbours, at + 1, end, mask, wanted)
        if at < end:
            longest += 1
        else:
            start += 1
    return longest
