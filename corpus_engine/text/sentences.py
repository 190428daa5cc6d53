"""The last stage of tokenizing: words and the delimiters after them in; padded sentences out."""

import numpy as np

from corpus_engine.arrays import Bytes, Flags, Ids, Longs, kernel
from corpus_engine.text.patterns import END_OF_TEXT, JOINT
from corpus_engine.text.roles import Role
from corpus_engine.text.stream import END, MARKERS, START

_JOINT, _END_OF_TEXT = ord(JOINT), ord(END_OF_TEXT)


@kernel
def _opens_sentence(
    roles: Bytes, written: Ids, stop: int, role: int, touching: bool, following: int
) -> bool:
    """Whether a token starts a new sentence.

    `written` are the tokens so far, which hold a stop at `stop` and only closing marks after it.
    `following` is the role of the token after this one, as `_following` gives it.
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
def _following(places: Ids, delimiters: Bytes, roles: Bytes, at: int) -> int:
    """Return the role of the word after this one, or else GAP. Only a dash looks past a space."""
    is_dash, touching = roles[places[at] + MARKERS] == Role.DASH, True
    while delimiters[at] != _END_OF_TEXT:
        touching, at = touching and delimiters[at] == _JOINT, at + 1
        role = roles[places[at] + MARKERS]
        if role != Role.GAP:
            return int(role if (role < Role.COMMA if touching else is_dash) else Role.GAP.value)
    return Role.GAP.value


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


@kernel
def pad_sentences(
    places: Ids, delimiters: Bytes, roles: Bytes, space: int
) -> tuple[Ids, Flags, Longs]:
    """Return the arrays of a TokenStream, with START and END around each sentence.

    `places` are those of its words. Spaces are dropped, or become one `space` token if that is not
    negative. No sentence is empty or spans two documents. `stop` is the position of a stop that may
    have ended the sentence, until the next token settles it, and otherwise 0.
    """
    documents = stops = 0
    for at, place in enumerate(places):
        documents += delimiters[at] == _END_OF_TEXT
        stops += roles[np.uint64(place + MARKERS)] >= Role.SEMICOLON
    most = len(places) * (1 + (space >= 0)) + 2 * (documents + stops)
    tokens, glued = np.empty(most, np.int32), np.zeros(most, np.bool_)
    bounds = np.zeros(documents + 1, np.int64)
    size = document = stop = 0
    inside = touching = False
    for at, place in enumerate(places):
        role = roles[np.uint64(place + MARKERS)]
        if role != Role.GAP:
            if stop:
                following = _following(places, delimiters, roles, at)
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
            tokens[np.uint64(size)], glued[np.uint64(size)] = place + MARKERS, touching
            size += 1
            if role < Role.SEMICOLON or (not inside and role >= Role.CLOSER):
                stop = 0
            elif role == Role.SEMICOLON:
                is_greek = roles[tokens[size - 2]] in (Role.GREEK, Role.GREEK_CAPITAL)
                stop = size - 1 if is_greek else 0
            elif role < Role.CLOSER:
                stop = size - 1
            inside = touching = True
        touching &= delimiters[at] == _JOINT
        if delimiters[at] == _END_OF_TEXT:
            if inside:
                tokens[size] = END
                size += 1
            document += 1
            bounds[document] = size
            inside, stop = False, 0
    return tokens[:size], glued[:size], bounds
