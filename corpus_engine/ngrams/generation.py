"""The styles of babble."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random

import regex

from corpus_engine.errors import TooLittleTextError
from corpus_engine.ngrams import samplers
from corpus_engine.ngrams.drafting import Draft, Drafter
from corpus_engine.ngrams.memory import Memory
from corpus_engine.ngrams.occurrences import Occurrences
from corpus_engine.options import Estimator
from corpus_engine.text.stream import END, MARKERS, START
from corpus_engine.text.tokenizer import encode

_ATTEMPTS = 20
_SHORTEST, _LONGEST = 6, 40
_MOSTLY = 0.75
_INVENTED_WORDS, _ATTEMPTS_AT_A_WORD = 8, 100
_WORD_LENGTHS = range(4, 15)
_is_spelled_out = partial(regex.compile(r"[\p{L}\p{M}]+").fullmatch, concurrent=False)


@dataclass(frozen=True)
class Generator:
    """Each style returns its text, and the longest run of its tokens that is in the corpus."""

    memory: Memory
    drafter: Drafter
    order: int
    random: Random

    def natural(self) -> tuple[str, int]:
        """Draw a few sentences, and keep the first that is new and of a good length."""
        attempts = []
        for _ in range(1 if self.drafter.words else _ATTEMPTS):
            draft = self.drafter.write(self._observed())
            result = self._measured(draft)
            merit = result[1] < _MOSTLY * len(draft.tokens), _SHORTEST <= draft.words <= _LONGEST
            attempts.append((merit, result))
            if all(merit):
                break
        return max(attempts, key=lambda attempt: attempt[0])[1]

    def textbook(self, estimator: Estimator) -> tuple[str, int]:
        """One honest draw from the model."""
        drafter = replace(self.drafter, stops_at_terminator=True)
        state = (self.order, self.random, drafter.prompt.history)
        if estimator.smoothing != "none":
            steps = samplers.smoothed(self.memory.counts(self.order), estimator, *state)
        elif drafter.words:
            text = self.memory.corpus.as_one_sentence(spaced=drafter.kind == "chars")
            steps = samplers.unpadded(text, Occurrences.of(text.tokens), *state)
        else:
            steps = self._observed()
        return self._measured(drafter.write(steps))

    def invented(self) -> tuple[str, int]:
        """Words that the corpus lacks, from the character n-grams of those that it has."""
        known = {word.lower() for word in self.memory.corpus.words_in_use()}
        letters = encode(sorted(filter(_is_spelled_out, known)), "chars")
        occurrences = Occurrences.of(letters.tokens)
        sampler = partial(samplers.observed, letters, occurrences, self.order, self.random)
        numbers = {letter: number for number, letter in enumerate(letters.words, MARKERS)}
        start = self.drafter.prompt.text.lower()
        history = [START, *(numbers.get(letter, len(numbers) + MARKERS) for letter in start)]
        wanted = self.drafter.words or _INVENTED_WORDS
        words: dict[str, None] = {}
        for _ in range(wanted * _ATTEMPTS_AT_A_WORD if len(letters.tokens) else 0):
            word = start + _spelled(sampler(history), letters.words)
            if word not in known and len(word) in _WORD_LENGTHS:
                words[word] = None
            if len(words) == wanted:
                return " ".join(words), 0
        raise TooLittleTextError(
            f"These spellings gave only {len(words)} of {wanted} new words at order {self.order}. "
            "Try a lower order, fewer words or more text."
        )

    def _observed(self) -> samplers.Steps:
        stream, history = self.memory.corpus.stream, self.drafter.prompt.history
        return samplers.observed(
            stream, self.memory.occurrences(), self.order, self.random, history
        )

    def _measured(self, draft: Draft) -> tuple[str, int]:
        return draft.text, self.memory.occurrences().longest_run(draft.tokens)


def _spelled(steps: samplers.Steps, letters: list[str]) -> str:
    tokens = iter(lambda: next(steps)[0], END)
    return "".join(letters[token - MARKERS] for token in tokens)
