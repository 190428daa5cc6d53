"""The textbook and invented styles of babble."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from random import Random

import regex

from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams.generate import samplers
from corpus_engine.ngrams.generate.content_filter import (
    FILTER_CONTEXT,
    ContentFilter,
    NothingToSayError,
)
from corpus_engine.ngrams.generate.draft import NO_PROMPT, Draft, Drafter
from corpus_engine.ngrams.index.occurrences import Occurrences
from corpus_engine.ngrams.state import ModelState
from corpus_engine.options import Estimator
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN
from corpus_engine.text.tokenizer import encode
from corpus_engine.time_limit import check_time

_REDRAWS, _REDRAWS_AT_A_LENGTH = 200, 4
_INVENTED_WORDS, _ATTEMPTS_AT_A_WORD = 8, 100
_WORD_LENGTHS = range(4, 15)
#: About how many words' spellings are enough to invent from.
_SPELLINGS = 50_000
_is_spelled_out = partial(regex.compile(r"[\p{L}\p{M}]+").fullmatch, concurrent=False)


@dataclass(frozen=True)
class Generator:
    state: ModelState
    drafter: Drafter
    order: int
    random: Random
    content_filter: ContentFilter = field(default_factory=ContentFilter)

    def textbook(self, estimator: Estimator) -> Draft:
        """One honest draw from the model, or another if the filter stops it.

        A long text may never pass whole, so it is then put together from ever shorter draws.
        """
        drafter, sampler = replace(self.drafter, stops_at_terminator=True), self._sampler(estimator)
        wanted, whole, failures = drafter.words, Draft(), 0
        while failures < _REDRAWS:
            part = drafter.write(sampler(drafter.prompt.history))
            if self.content_filter.allows(whole.tail(FILTER_CONTEXT) + part.text):
                whole.extend(part)
                failures = 0
                if not wanted or whole.words >= wanted or part.words != drafter.words:
                    return whole
                words = min(part.words, wanted - whole.words)
                drafter = replace(drafter, prompt=NO_PROMPT, words=words)
            else:
                failures += 1
                if drafter.words and failures % _REDRAWS_AT_A_LENGTH == 0:
                    drafter = replace(drafter, words=(drafter.words + 1) // 2)
                if failures > _REDRAWS // 2:
                    # Perhaps all that follows the prompt is stopped, or every whole sentence.
                    prompt, limit = replace(drafter.prompt, history=[START]), drafter.sentence_limit
                    drafter = replace(drafter, prompt=prompt, sentence_limit=max(1, limit - 1))
        raise NothingToSayError

    def invented(self) -> Draft:
        """Words that the corpus lacks, from the character n-grams of those that it has."""
        known = {word.lower() for word in self.state.corpus.words_in_use()}
        letters = encode(_spellings(known), "chars")
        occurrences = Occurrences(letters.tokens)
        sampler = partial(
            samplers.maximum_likelihood, letters, occurrences, self.order, self.random
        )
        numbers = {letter: number for number, letter in enumerate(letters.words, MARKERS)}
        start = self.drafter.prompt.text.lower()
        history = [START, *(numbers.get(letter, len(numbers) + MARKERS) for letter in start)]
        wanted = self.drafter.words or _INVENTED_WORDS
        draft = Draft()
        for _ in range(wanted * _ATTEMPTS_AT_A_WORD if len(letters.tokens) else 0):
            check_time()
            word = start + _spelled(sampler(history), letters.words)
            if word not in known and len(word) in _WORD_LENGTHS:
                known.add(word)
                piece = f" {word}" if draft.words else word
                if self.content_filter.allows(
                    "".join([*draft.pieces[-FILTER_CONTEXT:], piece]).strip()
                ):
                    draft.add(UNKNOWN, piece, None if draft.words else self.order)
                    draft.words += 1
            if draft.words == wanted:
                return draft
        raise TooLittleTextError(
            f"These spellings gave only {draft.words} of {wanted} new words at order {self.order}. "
            "Try a lower order, fewer words or more text."
        )

    def _sampler(self, estimator: Estimator) -> samplers.Sampler:
        state, shared = self.state, (self.order, self.random)
        if estimator.smoothing != "none":
            held = (state.counts(self.order), state.occurrences())
            return partial(samplers.smoothed, *held, estimator, *shared)
        if self.drafter.words:
            spaced = self.drafter.kind == "chars"
            return samplers.unpadded(state.corpus.as_one_sentence(spaced=spaced), *shared)
        return partial(
            samplers.maximum_likelihood, state.corpus.stream, state.occurrences(), *shared
        )


def _spellings(words: set[str]) -> list[str]:
    """Return the words that are all letters, or an even sample, whatever order they came in."""
    spelled = [word for word in words if _is_spelled_out(word)]
    step = len(spelled) // _SPELLINGS + 1
    return sorted(word for word in spelled if zlib.crc32(word.encode()) % step == 0)


def _spelled(steps: samplers.Steps, letters: Sequence[str]) -> str:
    """Draw letters until the word ends, or is too long to use."""
    tokens = islice(iter(lambda: next(steps)[0], END), _WORD_LENGTHS.stop)
    return "".join(letters[token - MARKERS] for token in tokens)
