"""Quick looks at a stretch of the corpus."""

import regex

from corpus_engine.arrays import brief_kernel
from corpus_engine.ngrams.search import Index, words_left
from corpus_engine.text.stream import MARKERS, TokenStream

CUSTOM_EMOJI = regex.compile(r"<a?:\w+:\d+>")
_LONGEST_EMOJI = 57


@brief_kernel
def filler(index: Index, start: int, end: int, common: int) -> int:
    """Count the tokens that, like the one before them, occur more than `common` times."""
    lists, _, _, tokens, _ = index
    count = 0
    for at in range(start, end):
        if tokens[at - 1] >= MARKERS:
            count += min(lists[tokens[at - 1]]["size"], lists[tokens[at]]["size"]) > common
    return count


def starts_midway(stream: TokenStream, position: int) -> bool:
    """Whether a word is in lower case, though its document starts with a capital."""
    if not stream.label(position)[0].islower():
        return False
    first = stream.bounds[stream.bounds.searchsorted(position) - 1] + 1
    return stream.label(first)[0].isupper()


def splits_an_emoji(characters: TokenStream, position: int) -> bool:
    """Whether a cut just before this character token falls inside a custom emoji."""
    tokens = characters.tokens
    first = position - words_left(tokens, position - 1, -1, _LONGEST_EMOJI)
    last = position + words_left(tokens, position, 1, _LONGEST_EMOJI)
    text = "".join(characters.words[token - MARKERS][0] for token in tokens[first:last].tolist())
    found = CUSTOM_EMOJI.finditer(text, concurrent=False)
    return any(emoji.start() < position - first < emoji.end() for emoji in found)
