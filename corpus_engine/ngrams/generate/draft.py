"""Generated text, with the token and the order behind each piece of it."""

from dataclasses import dataclass, field

from corpus_engine.results import Stretch
from corpus_engine.text.sentences import CLOSERS, STOPS, WIDE_STOPS
from corpus_engine.text.stream import UNKNOWN

#: The order of text that the user gave.
GIVEN = 0


@dataclass
class Draft:
    """UNKNOWN parts the sentences in `tokens`, so no copied run spans two."""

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
        """Add a sentence. With no punctuation to part the two, a line break does."""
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
        """Unwrite the spaces that character tokens can leave at either end."""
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
