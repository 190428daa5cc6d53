"""Nonsense, by maximum-likelihood sampling that backs off from contexts it has never seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from corpus_engine.ngrams.occurrences import Occurrences
from corpus_engine.ngrams.pairs import ABSENT
from corpus_engine.options import TokenKind
from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.sentences import WIDE_STOPS
from corpus_engine.text.spacing import Joiner
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN, TokenStream

_ATTEMPTS = 20
_SHORTEST, _LONGEST = 6, 40
_WORDS_IN_A_SENTENCE = 100
# Bounds a text whose tokens keep gluing to each other and so never finish a word.
_TOKENS_IN_A_WORD = 50


@dataclass(frozen=True)
class Prompt:
    """The text to continue: as typed, as words, and its last sentence as tokens."""

    text: str
    words: list[str]
    history: list[int]


@dataclass
class Draft:
    """Generated text. UNKNOWN parts the sentences in `tokens`, so no copied run spans two."""

    text: str = ""
    tokens: list[int] = field(default_factory=list)
    words: int = 0
    copied_run: int = 0

    def merit(self) -> tuple[bool, bool]:
        """Whether it is more than a quotation, and whether it is a good length."""
        return self.copied_run < 0.75 * len(self.tokens), _SHORTEST <= self.words <= _LONGEST


@dataclass(frozen=True)
class Generator:
    stream: TokenStream
    occurrences: Occurrences
    kind: TokenKind
    order: int
    random: Random

    def write(self, prompt: Prompt, words: int | None) -> Draft:
        """Return exactly this many words, or else the best of a few sentences."""
        best = self._draft(prompt, words)
        for _ in range(_ATTEMPTS if words is None else 0):
            if all(best.merit()):
                break
            best = max(best, self._draft(prompt, words), key=Draft.merit)
        return best

    def steps(self, history: list[int]) -> Iterator[tuple[int, bool | None]]:
        """Yield tokens without end, each with whether it was glued on, if the corpus shows it."""
        history = history.copy()
        while True:
            context = history[max(0, len(history) - self.order + 1) :]
            while (position := self.occurrences.after(context, self.random)) == ABSENT:
                del context[0]
            token = int(self.stream.tokens[position])
            same_neighbour = self.stream.tokens[position - 1] == history[-1]
            yield token, bool(self.stream.glued[position]) if same_neighbour else None
            history = [START] if token == END else [*history[-self.order :], token]

    def _draft(self, prompt: Prompt, words: int | None) -> Draft:
        draft, joiner = Draft(), Joiner()
        for word in prompt.words:
            joiner.add(word, glued=True)
        echoed = len(str(joiner))
        last = prompt.words[-1] if prompt.words else ""
        limit, ended = words or _WORDS_IN_A_SENTENCE, False
        for token, glued in self.steps(prompt.history):
            if token == END:
                if draft.words >= (words or 1):
                    break
                ended = True
                continue
            word = self.stream.words[token - MARKERS]
            if ended:
                glued = bool(last) and last in WIDE_STOPS
                draft.tokens += [UNKNOWN] * bool(draft.tokens)
            elif glued is None:
                glued = self._glues(joiner, word) if last else False
            starts_word = not word.isspace() and (
                not glued or last.isspace() or bool(UNSPACED_LETTER.match(word))
            )
            full = draft.words == limit and (starts_word or word.isspace())
            if full or len(draft.tokens) >= limit * _TOKENS_IN_A_WORD:
                break
            # With no punctuation to part two sentences, a line break does.
            joiner.add(word, glued, "\n" if ended and draft.words and last[-1].isalnum() else " ")
            draft.tokens.append(token)
            draft.words += starts_word
            last, ended = word, False
        draft.text = (prompt.text + str(joiner)[echoed:]).strip()
        draft.copied_run = self.occurrences.longest_run(draft.tokens)
        return draft

    def _glues(self, joiner: Joiner, word: str) -> bool:
        return joiner.glues(word) if self.kind == "chat" else self.kind == "chars"
