"""Quick looks at a stretch of the corpus."""

import regex

from corpus_engine.arrays import Flags, brief_kernel
from corpus_engine.ngrams.index.search import Index, words_left
from corpus_engine.text.stream import MARKERS, TokenStream

CUSTOM_EMOJI = regex.compile(r"<a?:\w+:\d+>")
_LONGEST_EMOJI = 57
_HALF_FILLER = 2e-5


@brief_kernel
def filler(index: Index, glued: Flags, start: int, end: int, size: int) -> float:
    """Count the words that would often follow the one before by chance, as in "of the".

    Whatever is glued to a word, such as a comma, is passed over.
    """
    lists, _, _, tokens, _ = index
    before, count = start - 1, 0.0
    while glued[before] and tokens[before] >= MARKERS:
        before -= 1
    for at in range(start, end):
        if not glued[at]:
            if tokens[before] >= MARKERS:
                chance = lists[tokens[before]]["size"] / size * lists[tokens[at]]["size"] / size
                count += chance / (chance + _HALF_FILLER)
            before = at
    return count


def starts_midway(stream: TokenStream, position: int) -> bool:
    """Whether a word is in lower case, though its document starts with a capital."""
    if not stream.label(position)[0].islower():
        return False
    first = stream.bounds[stream.bounds.searchsorted(position) - 1] + 1
    heads = (stream.label(at)[0] for at in range(first, position + 1))
    return next(filter(str.isalpha, heads), "").isupper()


def splits_an_emoji(characters: TokenStream, position: int) -> bool:
    """Whether a cut just before this character token falls inside a custom emoji."""
    tokens = characters.tokens
    first = position - words_left(tokens, position - 1, -1, _LONGEST_EMOJI)
    last = position + words_left(tokens, position, 1, _LONGEST_EMOJI)
    text = "".join(characters.words[token - MARKERS][0] for token in tokens[first:last].tolist())
    found = CUSTOM_EMOJI.finditer(text, concurrent=False)
    return any(emoji.start() < position - first < emoji.end() for emoji in found)
