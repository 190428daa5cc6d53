"""The words that set an author, or a whole chat, apart."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import regex

from corpus_engine.arrays import Floats, Ids, Longs, histogram
from corpus_engine.text.stream import MARKERS, TokenStream
from corpus_engine.text.unsafe import unsafe_spans

Allowed = Callable[[str], bool]

_SHOWN, _FEWEST_MESSAGES, _FEWEST_AUTHORS = 6, 3, 3
#: How many uses of a word the prior is worth, if it is as common as a word can be.
_PRIOR = 500
#: A word that opens messages before a colon in this share of its uses is taken for a name.
_ADDRESSED = 0.1
#: A conversation is taken to last about this many tokens.
_BLOCK = 300
_LONG_WORD, _LENGTH_POWER = 6, 3
_WORD = regex.compile(
    r"\p{L}[\p{L}\p{M}'’-]{1,19}|\p{Han}|\p{Extended_Pictographic}.*|<a?:\w+:\d+>"
)


class Words:
    """A text's tokens, renumbered so that all the capitalisations of a word are one."""

    def __init__(self, stream: TokenStream) -> None:
        uses = histogram(stream.tokens, MARKERS + len(stream.words))
        uses[:MARKERS] = 0
        used = np.flatnonzero(uses)
        commonest: dict[str, int] = {}
        merged = np.zeros(len(uses), np.int32)
        ranked = used[np.argsort(-uses[used], kind="stable")]
        for token, word in zip(ranked.tolist(), stream.spellings(ranked), strict=True):
            merged[token] = commonest.setdefault(word.casefold(), token)
        self._spellings, self._size = stream.words, len(uses)
        is_word = stream.tokens >= MARKERS
        self._tokens: Ids = merged[stream.tokens[is_word]]
        self._rows = np.repeat(np.arange(len(stream.bounds) - 1), np.diff(stream.bounds))[is_word]
        # "Sam: try this" shows that Sam is somebody's name, even if no author goes by it.
        firsts = np.flatnonzero(np.diff(self._rows, prepend=-1)[:-1])
        addressed = self._tokens[firsts[self._tokens[firsts + 1] == commonest.get(":", -1)]]
        self._is_name = histogram(addressed, self._size) > _ADDRESSED * histogram(
            self._tokens, self._size
        )

    def signature(self, own_rows: int, allowed: Allowed) -> list[str]:
        """Return what the first rows use more than the rest do.

        The score is the z-score of the log odds ratio, with the whole text as a Dirichlet prior.
        """
        is_own = self._rows < own_rows
        own, rest = (histogram(self._tokens[part], self._size) for part in (is_own, ~is_own))
        prior = _PRIOR * (own + rest + 0.01) / len(self._tokens)

        def log_odds(uses: Longs) -> Floats:
            odds: Floats = np.log(uses + prior) - np.log(
                uses.sum() + prior.sum() - uses - prior + 1
            )
            return odds

        # A word has to be twice as likely, or "the" would win on sheer numbers.
        excess = log_odds(own) - log_odds(rest) - np.log(2)
        scores = excess / np.sqrt(1 / (own + prior) + 1 / (rest + prior))
        spread = self._groups_with(np.where(is_own, self._rows, own_rows)) - (rest > 0)
        return self._best(np.where(spread >= _FEWEST_MESSAGES, scores, 0), allowed)

    def topics(self, authors: Ids, allowed: Allowed) -> list[str]:
        """Return the words that come in bursts, as a subject does and grammar does not.

        The score grows with residual IDF. No word counts that only one or two people use,
        or that is usually capitalised, since it may be the name of someone who is no author.
        """
        blocks = np.arange(len(self._tokens)) // min(_BLOCK, len(self._tokens) // 20 + 1)
        total, uses = int(blocks.max(initial=0)) + 1, histogram(self._tokens, self._size)
        seen_in = self._groups_with(blocks)
        expected = total * -np.expm1(-uses / total)
        residual = np.log((expected + 1) / (seen_in + 1))
        enough = min(_FEWEST_AUTHORS, len(np.unique(authors)))
        is_shared = self._groups_with(authors[self._rows]) >= enough
        # Pronouns come in bursts too, but are short.
        lengths, used = np.zeros(self._size), np.flatnonzero(residual > 0)
        lengths[used] = [min(len(self._spellings[n - MARKERS]), _LONG_WORD) for n in used.tolist()]
        scores = np.maximum(residual, 0) ** 2 * seen_in * lengths**_LENGTH_POWER
        scores = np.where(is_shared & (uses >= _FEWEST_MESSAGES), scores, 0)
        return self._best(scores, lambda word: not word[0].isupper() and allowed(word))

    def _groups_with(self, groups: Longs | Ids) -> Longs:
        """Count the groups that each word occurs in, given each token's group."""
        pairs = np.sort(groups.astype(np.int64) * self._size + self._tokens)
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(distinct % self._size, minlength=self._size)

    def _best(self, scores: Floats, allowed: Allowed) -> list[str]:
        def words() -> Iterator[str]:
            tokens = np.flatnonzero((scores > 0) & ~self._is_name)
            for token in tokens[np.argsort(-scores[tokens], kind="stable")].tolist():
                word = self._spellings[token - MARKERS]
                if _WORD.fullmatch(word) and not unsafe_spans(word) and allowed(word):
                    yield word

        return list(islice(words(), _SHOWN))
