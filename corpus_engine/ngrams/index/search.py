"""Finding runs of tokens in an index of where each token occurs.

A search reads the list of the run's rarest token. Beside each position are its flanks, the low
bits of its two neighbours, so nearly all of a list is ruled out with no visit to the text.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_engine.arrays import ABSENT, Ids, Longs, Records, brief_kernel, kernel
from corpus_engine.text.stream import MARKERS

Flanks = NDArray[np.uint32]
FLANK_BITS = 15
FLANK = (1 << FLANK_BITS) - 1
#: Set in the flanks of a forgotten position, which then fails every test.
HOLE = 1 << 2 * FLANK_BITS
_BLOCK = 64
# A guess costs about as much as scanning this many flanks.
_GUESS = 64
# A run that goes on the same way this many times, as spam does, is not worth a scan.
_PATIENCE = 16
_WINDOW, _FAR = 3, 60
_NEVER = 1 << 40


class Index(NamedTuple):
    lists: Records
    pool: Ids
    flanks: Flanks
    tokens: Ids
    #: Rising. Each is a token, above 32 bits for the hole's place in that token's list.
    holes: Longs


@brief_kernel
def place_of(holes: Longs, token: int, rank: int) -> int:
    """Return the place in a token's list that has this many live positions before it."""
    base = np.int64(token) << 32
    low = first = np.searchsorted(holes, base)
    high = np.searchsorted(holes, base + (1 << 32))
    while low < high:
        middle = (low + high) // 2
        is_before = holes[middle] - base - (middle - first) <= rank
        low, high = (middle + 1, high) if is_before else (low, middle)
    return int(rank + low - first)


@kernel
def places_of(holes: Longs, token: int, ranks: Longs) -> Longs:
    places = np.empty_like(ranks)
    for at, rank in enumerate(ranks):
        places[at] = place_of(holes, token, rank)
    return places


@kernel
def first_positions(index: Index) -> Ids:
    firsts = np.full(len(index.lists), ABSENT, np.int32)
    for token, entry in enumerate(index.lists):
        if entry["size"]:
            place = place_of(index.holes, token, 0) if entry["size"] < entry["length"] else 0
            firsts[token] = index.pool[entry["start"] + place]
    return firsts


@brief_kernel
def _candidates(index: Index, run: Ids) -> tuple[int, int, int, int, int]:
    """Return the ends of the rarest token's list, its place in the run, and a test of flanks."""
    lists, place, mask, wanted = index.lists, 0, HOLE, 0
    for other in range(len(run)):
        if run[other] >= len(lists):
            return 0, 0, 0, 0, 0
        if lists[run[other]]["size"] < lists[run[place]]["size"]:
            place = other
    if place > 0:
        mask, wanted = mask | FLANK << FLANK_BITS, (run[place - 1] & FLANK) << FLANK_BITS
    if place + 1 < len(run):
        mask, wanted = mask | FLANK, wanted | (run[place + 1] & FLANK)
    entry = lists[run[place]]
    return entry["start"], entry["start"] + entry["length"], place, mask, wanted


@brief_kernel
def _skip(flanks: Flanks, at: int, end: int, mask: int, wanted: int) -> int:
    """Return the next entry that passes the test, or the end. Whole blocks compile to SIMD."""
    bits, value = np.uint32(mask), np.uint32(wanted)
    while at + _BLOCK <= end:
        found = False
        for offset in range(_BLOCK):
            found |= np.uint32(flanks[np.uint64(at + offset)] & bits) == value
        if found:
            break
        at += _BLOCK
    while at < end and flanks[at] & mask != wanted:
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
    """Return the first position from this one that is in a span. No spans at all means any."""
    passed = np.searchsorted(edges, position, side="right")
    if not len(edges) or passed % 2:
        return position
    return int(edges[passed]) if passed < len(edges) else _NEVER


@brief_kernel
def _random_below(limit: int, seed: int, step: int) -> int:
    """SplitMix64, as a function of the step."""
    bits = np.uint64(seed) + np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) % np.uint64(limit)))


@brief_kernel
def draw(index: Index, run: Ids, step: int, unlike: int, within: Longs, seed: int) -> int:
    """Return the position beside a uniformly chosen occurrence: after it, or for step -1, before.

    The token there is not `unlike`. If `within` holds the edges of spans, it is inside one.
    A common run is found by guessing, and a rare one by a scan.
    """
    lists, pool, flanks, tokens, holes = index
    first, end, place, mask, wanted = _candidates(index, run)
    beside = len(run) if step > 0 else -1
    size = lists[run[place]]["size"] if end > first else 0
    guesses, refused = size // _GUESS, 0
    for guess in range(guesses):
        rank = _random_below(size, seed, guess)
        at = first + (rank if size == end - first else place_of(holes, run[place], rank))
        start = pool[at] - place if flanks[at] & mask == wanted else ABSENT
        if _occurs_at(tokens, start, run) and _next_inside(within, start) == start:
            if tokens[start + beside] != unlike:
                return int(start + beside)
            refused += 1
            if refused == _PATIENCE:
                return ABSENT
    chosen, seen, at = ABSENT, 0, _skip(flanks, first, end, mask, wanted)
    while at < end:
        start, onwards = pool[at] - place, 1
        if _next_inside(within, start) != start:
            onwards = int(np.searchsorted(pool[at:end], _next_inside(within, start) + place))
        elif _occurs_at(tokens, start, run) and tokens[start + beside] != unlike:
            seen += 1
            if _random_below(seen, seed, guesses + seen) == 0:
                chosen = start + beside
        at = _skip(flanks, at + onwards, end, mask, wanted)
    return chosen


@brief_kernel
def fork(
    index: Index,
    start: int,
    step: int,
    size: int,
    near: int,
    far: int,
    within: Longs,
    landings: int,
    seed: int,
) -> tuple[int, int, float]:
    """Read `near` tokens from `start`, or else a number ever closer to `far`, until other places
    share the last `size` and go on differently. Return the number, the most alike of a few
    such places, and how alike that is.
    """
    tokens, onwards = index.tokens, 1 if far >= near else -1
    for read in range(near, far + onwards, onwards):
        at, best, highest = start + step * read, ABSENT, -np.inf
        shared = tokens[at - size : at] if step > 0 else tokens[at + 1 : at + 1 + size]
        for attempt in range(landings):
            unlike = int(np.int64(tokens[at]))
            other = draw(index, shared, step, unlike, within, seed + read * landings + attempt)
            # Among a few places, the most alike would be the same one every time.
            if other in (ABSENT, best):
                break
            likeness = _likeness(index, at, other, step, size)
            if likeness > highest:
                best, highest = other, likeness
        if best != ABSENT:
            return read, best, highest
    return 0, ABSENT, 0.0


@brief_kernel
def _likeness(index: Index, one: int, other: int, step: int, size: int) -> float:
    """Compare what lies on either side of the tokens that two places share.

    Words that are about as common as each other tend to be the same part of speech.
    """
    lists, _, _, tokens, _ = index
    likeness = 0.0
    for way, first in ((-step, size + 1), (step, 0)):
        for distance in range(_WINDOW):
            mine, theirs = (
                tokens[one + way * (first + distance)],
                tokens[other + way * (first + distance)],
            )
            gap = abs(math.log(lists[mine]["size"] / lists[theirs]["size"]))
            likeness += ((mine == theirs) - gap / 10) / (1 + distance)
            if mine < MARKERS or theirs < MARKERS:
                break
    # A question should end as one, and the start of a sentence is unlike its middle.
    mine, theirs = words_left(tokens, one, step, _FAR), words_left(tokens, other, step, _FAR)
    likeness += 0.5 * (tokens[one + step * (mine - 1)] == tokens[other + step * (theirs - 1)])
    mine = words_left(tokens, one - step, -step, _FAR)
    theirs = words_left(tokens, other - step, -step, _FAR)
    return float(likeness - 0.25 * abs(math.log(mine / theirs)))


@brief_kernel
def words_left(tokens: Ids, start: int, step: int, most: int) -> int:
    """Count the tokens from here to the edge of the sentence."""
    count = 0
    while count < most and tokens[start + step * count] >= MARKERS:
        count += 1
    return count


@kernel
def find(index: Index, run: Ids) -> Ids:
    """Return where each occurrence of the run starts."""
    first, end, place, mask, wanted = _candidates(index, run)
    starts, size = np.empty(end - first, np.int32), 0
    at = _skip(index.flanks, first, end, mask, wanted)
    while at < end:
        starts[size] = index.pool[at] - place
        size += _occurs_at(index.tokens, index.pool[at] - place, run)
        at = _skip(index.flanks, at + 1, end, mask, wanted)
    return starts[:size]


@kernel
def longest_run(index: Index, text: Ids) -> int:
    start = longest = 0
    while start + longest < len(text):
        run = text[start : start + longest + 1]
        first, end, place, mask, wanted = _candidates(index, run)
        at = _skip(index.flanks, first, end, mask, wanted)
        while at < end and not _occurs_at(index.tokens, index.pool[at] - place, run):
            at = _skip(index.flanks, at + 1, end, mask, wanted)
        if at < end:
            longest += 1
        else:
            start += 1
    return longest
