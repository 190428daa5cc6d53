"""A reply: what the channel says to such a message, or else a babble on its subject."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from corpus_engine.ngrams.generate.babble import BabbleRequest
from corpus_engine.ngrams.generate.content_filter import NothingToSayError
from corpus_engine.ngrams.generate.natural import stock
from corpus_engine.ngrams.generate.natural.customs import Phrase, cores, customs, phrase_of
from corpus_engine.ngrams.generate.natural.topics import MOST_CHARACTERS, keyword, subjects
from corpus_engine.ngrams.state import ModelState
from corpus_engine.results import Babble
from corpus_engine.text.tokenizer import encode_as, tokenize
from corpus_engine.text.unsafe import without_unsafe

# How much a word of the earlier text counts, beside one of the message itself.
_EARLIER = 0.5


@dataclass(frozen=True)
class ReplyRequest:
    babble: BabbleRequest
    message: str
    #: What the message itself replies to, if anything.
    earlier: str

    def answer(self, state: ModelState) -> Babble:
        request = self.babble
        own, earlier = (
            subjects(state, request.tokenization, text, request.content_filter)
            for text in (self.message, request.about or self.earlier)
        )
        scores = {word: _EARLIER * score for word, score in earlier.items()} | own
        request = replace(request, about=keyword(scores) or "")
        request = replace(request, lines=self._customary_lines(state, keyword(own)))
        said = [_words(text) for text in (self.message, self.earlier)]

        def is_echo(text: str) -> bool:
            return any(map(_words(text).issubset, said))

        # A greeting may be returned in kind, but nothing else is just said back.
        with suppress(NothingToSayError):
            return replace(request, unwanted=is_echo).answer(state)
        return request.answer(state)

    def _customary_lines(self, state: ModelState, subject: str | None) -> tuple[int, ...]:
        """Return where lines start that answer the message by custom, in the order to try them."""
        tokenization = self.babble.tokenization
        if tokenization.kind == "chars" or self.babble.like:
            return ()
        text = without_unsafe(self.message[:MOST_CHARACTERS])
        phrase = phrase_of(encode_as([text], tokenization).spelled())
        if not cores(phrase):
            return ()
        # "Thanks" is a cue for "thanks bot", but one word is none for a stock line: "good night".
        is_padded = not stock.is_stock(state, list(phrase))

        def is_cue(core: Phrase) -> bool:
            if (subject or "").lower() in core:
                return len(stock.said_whole(state, list(core))) > 0
            return (is_padded or len(core) > 1) and stock.is_stock(state, list(core))

        cues = [core for core in cores(phrase) if core == phrase or is_cue(core)]
        random, weights = Random(self.babble.seed % 2**64), customs(state, cues)
        if self.earlier or self.babble.about:
            weights.pop(phrase, None)

        def turn(answer: Phrase) -> tuple[bool, float]:
            return answer == phrase, random.expovariate(weights[answer])

        found = (stock.said_whole(state, list(answer)) for answer in sorted(weights, key=turn))
        return tuple(int(starts[random.randrange(len(starts))]) for starts in found if len(starts))


def _words(text: str) -> set[str]:
    return set(phrase_of(tokenize(text[:MOST_CHARACTERS])))
