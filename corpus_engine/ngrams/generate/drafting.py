"""Writing sampled tokens out as text: spacing them, counting words and knowing when to stop."""

from dataclasses import dataclass

from corpus_engine.ngrams.generate.draft import Draft
from corpus_engine.ngrams.generate.samplers import Steps
from corpus_engine.options import TokenKind
from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.sentences import STOPS, WIDE_STOPS
from corpus_engine.text.spacing import Joiner
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN

WORDS_IN_A_SENTENCE = 100
# Bounds a text whose tokens keep gluing to each other and so never finish a word.
_TOKENS_IN_A_WORD = 50
_CHARACTERS_IN_A_WORD = 5


@dataclass(frozen=True)
class Prompt:
    """The text to continue: as typed, as words, and its last sentence as tokens."""

    text: str
    words: list[str]
    history: list[int]


NO_PROMPT = Prompt("", [], [START])


@dataclass(frozen=True)
class Drafter:
    """Writes exactly `words` words, or else one sentence, which a terminator may also end."""

    spellings: list[str]
    kind: TokenKind
    prompt: Prompt
    words: int | None
    stops_at_terminator: bool = False
    sentence_limit: int = WORDS_IN_A_SENTENCE

    @property
    def word_size(self) -> int:
        """About how many tokens make a word."""
        return _CHARACTERS_IN_A_WORD if self.kind == "chars" else 1

    def write(self, steps: Steps) -> Draft:
        draft, joiner = Draft(self.prompt.text), Joiner()
        for word in self.prompt.words:
            joiner.add(word, glued=True)
        last = self.prompt.words[-1] if self.prompt.words else ""
        limit, ended, order = self.words or self.sentence_limit, False, None
        for token, glued, starting in steps:
            order = order if starting is None else starting
            if token == END:
                if draft.words >= (self.words or 1):
                    break
                ended = True
                continue
            word = self.spellings[token - MARKERS]
            if ended or not last:
                glued = bool(last) and last in WIDE_STOPS
                if draft.tokens:
                    draft.add(UNKNOWN, "")
            elif glued is None:
                glued = joiner.glues(word) if self.kind == "chat" else self.kind == "chars"
            starts_word = not word.isspace() and (
                not glued or last.isspace() or bool(UNSPACED_LETTER.match(word))
            )
            full = draft.words == limit and (starts_word or word.isspace())
            if full or len(draft.tokens) >= limit * _TOKENS_IN_A_WORD:
                break
            # With no punctuation to part two sentences, a line break does.
            gap = "\n" if ended and draft.words and last[-1].isalnum() else " "
            draft.add(token, joiner.add(word, glued, gap), order)
            draft.words += starts_word
            last, ended, order = word, False, None
            if self._terminates(word):
                break
        draft.strip()
        return draft

    def _terminates(self, word: str) -> bool:
        if self.words or not self.stops_at_terminator:
            return False
        # A chat token such as "Dr." holds its own full stop, and ends nothing.
        return all(mark in STOPS for mark in (word if self.kind == "chat" else word[-1]))
