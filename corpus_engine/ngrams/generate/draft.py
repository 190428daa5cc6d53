"""Sampled tokens written out as text: spacing them, counting words and knowing when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from corpus_engine.arrays import Ids
from corpus_engine.ngrams.generate.samplers import Steps
from corpus_engine.options import Tokenization, TokenKind
from corpus_engine.results import Stretch
from corpus_engine.text.detokenizer import Joiner
from corpus_engine.text.patterns import UNSPACED_LETTER
from corpus_engine.text.roles import CLOSERS, STOPS, WIDE_STOPS
from corpus_engine.text.stream import END, MARKERS, START, UNKNOWN
from corpus_engine.text.tokenizer import encode_as
from corpus_engine.text.vocabulary import Vocabulary
from corpus_engine.time_limit import check_time

#: The order of text that the user gave.
GIVEN = 0
WORDS_IN_A_SENTENCE = 100
# Bounds a text whose tokens keep gluing to each other and so never finish a word.
_TOKENS_IN_A_WORD = 50
_CHARACTERS_IN_A_WORD = 5


@dataclass
class Draft:
    """Generated text, with the token and the order behind each piece of it.

    UNKNOWN separates the sentences in `tokens`, so that no copied run spans two.
    """

    prompt: str = ""
    tokens: list[int] = field(default_factory=list)
    #: Each token as it is written, with the gap before it.
    pieces: list[str] = field(default_factory=list)
    #: For each token, the order of the stretch that it starts, or None.
    orders: list[int | None] = field(default_factory=list)
    words: int = 0

    @property
    def text(self) -> str:
        return self.prompt + "".join(self.pieces)

    def add(self, token: int, piece: str, order: int | None = None) -> None:
        self.tokens.append(token)
        self.pieces.append(piece)
        self.orders.append(order)

    def extend(self, other: "Draft") -> None:
        """Add a sentence. With no punctuation to separate the two, a line break does."""
        if self.pieces:
            self.add(UNKNOWN, self._gap())
        self.prompt += other.prompt
        self.tokens += other.tokens
        self.pieces += other.pieces
        self.orders += other.orders
        self.words += other.words

    def tail(self, tokens: int) -> str:
        """Return the end of the text from the start of a word, ready for another sentence."""
        if len(self.pieces) <= tokens:
            return self.text + self._gap() if self.pieces else ""
        return "".join(self.pieces[-tokens:]).partition(" ")[2] + self._gap()

    def strip(self) -> None:
        """Blank the spaces that character tokens can leave at either end."""
        places = range(len(self.pieces))
        for inwards in (places[::-1], () if self.prompt else places):
            for place in inwards:
                if self.pieces[place].strip():
                    break
                self.pieces[place] = ""

    def drop_unwritten(self, *, spaces_are_tokens: bool) -> None:
        """Forget the tokens whose pieces were deleted, keeping their gaps and their orders."""
        rows, gap, order = zip(self.tokens, self.pieces, self.orders, strict=True), "", None
        self.tokens, self.pieces, self.orders = [], [], []
        for token, piece, starting in rows:
            order = order if starting is None else starting
            if piece.strip() or (piece and spaces_are_tokens):
                self.add(token, gap + piece, order)
                gap, order = "", None
            else:
                gap, order = gap + piece, order or None

    def stretches(self) -> tuple[Stretch, ...]:
        """Return the text in parts, each with the order that led to it."""
        groups = [(GIVEN, [self.prompt])]
        for piece, order in zip(self.pieces, self.orders, strict=True):
            if order is not None:
                groups.append((order, []))
            groups[-1][1].append(piece)
        return tuple(Stretch("".join(pieces), order) for order, pieces in groups if any(pieces))

    def _gap(self) -> str:
        ending = "".join(self.pieces[-3:]).rstrip(CLOSERS)[-1:]
        if ending and ending in STOPS + "…":
            return "" if ending in WIDE_STOPS else " "
        return "\n"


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

    spellings: Sequence[str]
    kind: TokenKind
    prompt: Prompt
    words: int | None
    stops_at_terminator: bool = False
    sentence_limit: int = WORDS_IN_A_SENTENCE

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        tokenization: Tokenization,
        prompt: str = "",
        words: int | None = None,
    ) -> "Drafter":
        """Return a drafter that continues a prompt, as it was typed."""
        start = NO_PROMPT
        if prompt := prompt.strip():
            stream = encode_as([prompt], tokenization)
            history = last_sentence(vocabulary.translate(stream, add=False))
            start = Prompt(prompt, stream.spelled(), history)
        return cls(vocabulary.words, tokenization.kind, start, words)

    @property
    def word_size(self) -> int:
        """About how many tokens make a word."""
        return _CHARACTERS_IN_A_WORD if self.kind == "chars" else 1

    def write(self, steps: Steps) -> Draft:
        """Take tokens from `steps` until the text is long enough."""
        draft, joiner = Draft(self.prompt.text), Joiner()
        for word in self.prompt.words:
            joiner.add(word, glued=True)
        last = self.prompt.words[-1] if self.prompt.words else ""
        limit, ended, order = self.words or self.sentence_limit, False, None
        for token, glued, starting in steps:
            check_time()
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
            # With no punctuation to separate two sentences, a line break does.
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


def last_sentence(tokens: Ids) -> list[int]:
    """Return the last sentence with its start marker but not its end, as a history to continue."""
    history: list[int] = tokens[np.flatnonzero(tokens == START).max(initial=0) : -1].tolist()
    return history or [START]
