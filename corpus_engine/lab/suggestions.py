"""Spelling correction by a noisy channel (Kernighan, Church and Gale 1990)."""

import numpy as np

from corpus_engine.arrays import Floats, Ids
from corpus_engine.lab.open_vocabulary import OpenVocabularyModel
from corpus_engine.lab.spelling import LONGEST_WORD, is_word
from corpus_engine.ngrams.smoothing.scoring import surprisal
from corpus_engine.options import KNESER_NEY
from corpus_engine.text.patterns import plain_apostrophes
from corpus_engine.text.stream import END, MARKERS, START, TokenStream
from corpus_engine.text.vocabulary import Vocabulary

# Nearly every shorter word is one slip from another.
_SHORTEST_WORD = 3
_MOST_CHECKED = 20
# A word that was used only once may be a slip itself.
_FEWEST_USES = 2
# The evidence that it takes, beyond the cost of the slip, to change what is likely a real word.
_BENEFIT_OF_THE_DOUBT = 7


def suggestions(
    model: OpenVocabularyModel, vocabulary: Vocabulary, text: TokenStream, tokens: Ids, bits: Floats
) -> dict[str, str]:
    """Return the known word that was probably meant, for each of the costliest that is a slip.

    `bits` are the text's, in context. A known word can be a slip too, as "form" is for "from".
    """
    typed = {
        at: word
        for at in np.flatnonzero(text.tokens >= MARKERS).tolist()
        if _SHORTEST_WORD <= len(word := plain_apostrophes(text.label(at))) < LONGEST_WORD
        and is_word(word)
    }
    meant = {}
    for at in sorted(sorted(typed, key=lambda at: -bits[at])[:_MOST_CHECKED]):
        word, slips = typed[at], model.spelling.origins(typed[at])
        known = vocabulary.known_among(slips.keys())
        candidates = sorted(
            other
            for other, token in known.items()
            if other.lower() != word.lower() and model.uses(token) >= _FEWEST_USES
        )
        if not candidates:
            continue
        forms = vocabulary.known_among({word, word.lower(), word.capitalize()})
        is_known = any(map(model.uses, forms.values()))
        own, *others = _windows(model, tokens, at, [tokens[at], *(known[c] for c in candidates)])
        costs = {word: bits[at] + own[1:].sum()}
        for other, window in zip(candidates, others, strict=True):
            doubt = _BENEFIT_OF_THE_DOUBT * (is_known or _inflects(word, other))
            costs[other] = window.sum() + slips[other] + doubt
        if (best := min(costs, key=costs.__getitem__)) != word:
            meant[text.label(at)] = best
    return meant


def _inflects(one: str, other: str) -> bool:
    """Whether they differ only in a last letter that is no double, as singular and plural may."""
    shorter, longer = sorted((one, other), key=len)
    return shorter.startswith(longer[:-1]) and longer[-1] != longer[-2]


def _windows(model: OpenVocabularyModel, tokens: Ids, at: int, candidates: list[int]) -> Floats:
    """Return a row for each candidate for a place: its bits, and those of the tokens it affects."""
    opening, closing = np.flatnonzero(tokens[:at] == START)[-1], np.argmax(tokens[at:] == END) + at
    first, end = max(opening + 1, at - model.order + 1), min(closing + 1, at + model.order)
    windows = np.tile(np.append(np.int32(START), tokens[first:end]), (len(candidates), 1))
    windows[:, at - first + 1] = candidates
    bits = surprisal(model.counts, windows.ravel(), model.order, KNESER_NEY).bits
    return bits.reshape(windows.shape)[:, at - first + 1 :]
