"""Taking out of a draft what would spoil it: pings, links, unpaired marks and loose ends."""

import regex

from corpus_engine.ngrams.draft import Draft
from corpus_engine.text.marks import unpaired
from corpus_engine.text.patterns import UNSPACED
from corpus_engine.text.unsafe import unsafe_spans

# Punctuation, a quote's > or a heading's # at the start; a comma or dash at the end; a spare space.
_LOOSE = regex.compile(
    r"""^(?:\s+|[,.;:!?>\#=–—-]+(?=\s)|[,，、。]+|-{2,}|>)
      | (?:\s+|[,;，、；—]|(?<!\d)[:：]|\s[-–]|-{2,})$ | (?<=\s)\s+ | (?<=[,;:]),""",
    regex.VERBOSE,
)


def mend(draft: Draft) -> int:
    """Mend a sentence, but not its prompt, and return how many characters had to go."""
    fixed, before, closers = len(draft.prompt), draft.text, ""
    text = before
    # One deletion can bring two halves of a link together, or leave a pair of brackets empty.
    while True:
        spans = _after(fixed, unsafe_spans(text))
        if not spans:
            spans, closers = unpaired(text, fixed)
        spans = spans or _after(fixed, [m.span() for m in _LOOSE.finditer(text, concurrent=False)])
        if not spans:
            break
        _delete(draft, text, spans)
        text = draft.text
    draft.words -= len(before.split()) - len(text.split())
    if closers and draft.pieces:
        draft.pieces[-1] += closers
    return len(before) - len(text)


def _after(fixed: int, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(max(start, fixed), end) for start, end in spans if end > fixed]


def _delete(draft: Draft, text: str, spans: list[tuple[int, int]]) -> None:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = [""] * (end - start)
        left, right = text[:start][-1:], text[end : end + 1]
        if left == " " and right and right in ",.;:!?" and start > len(draft.prompt):
            characters[start - 1] = ""
        elif left.strip() and left not in "([{\"'“‘«*_`" and right.isalnum():
            characters[start] = "" if UNSPACED.match(right) else " "
    start = len(draft.prompt)
    for place, piece in enumerate(draft.pieces):
        draft.pieces[place] = "".join(characters[start : start + len(piece)])
        start += len(piece)
