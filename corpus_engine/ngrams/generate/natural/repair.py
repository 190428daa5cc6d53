"""Repairing a draft: deleting pings, links, unpaired marks and stray punctuation."""

from itertools import count

import regex

from corpus_engine.ngrams.generate.draft import Draft
from corpus_engine.text.brackets import unpaired
from corpus_engine.text.patterns import UNSPACED
from corpus_engine.text.unsafe import unsafe_spans

# Punctuation, a quote's > or a heading's # at the start.
_STRAY_START = regex.compile(r"(?:\s|[,.;:!?>#=–—-]{1,40}+(?=\s)|[,，、。]|-{2,}|>(?![:._]))++")
_DOUBLED = regex.compile(r"(?<=\s)\s+|(?<=[,;:]),+")
# Matched backwards. A colon may be part of an emoji or a face.
_STRAY_END = regex.compile(r"(?r)(?:[\s,;，、；：—\\]|(?<![\d(D]|:[\w+-]{2,32}):|\s[-–]|-{2,})++")
# A sentence that is still not repaired was built to nest, and is given up.
_MAX_PASSES = 20


def repair(draft: Draft) -> int:
    """Repair a sentence, but not its prompt, and return how many characters had to go."""
    fixed, before, closers = len(draft.prompt), draft.text, ""
    text = before
    # One deletion can bring two halves of a link together, or leave a pair of brackets empty.
    for passes in count():
        spans = _after(fixed, unsafe_spans(text))
        if not spans:
            spans, closers = unpaired(text, fixed)
        spans = spans or _after(fixed, _stray(text, fixed))
        if not spans:
            break
        _delete(draft, text, spans if passes < _MAX_PASSES else [(fixed, len(text))])
        text = draft.text
    # Only spaces can be counted again. Words in a script with none were counted as tokens.
    unspaced = UNSPACED.search(text, concurrent=False)
    uncounted = draft.words - _spaced_words(before, fixed) if unspaced else 0
    draft.words = _spaced_words(text, fixed) + uncounted
    if closers and draft.pieces:
        draft.pieces[-1] += closers
    return len(before) - len(text)


def _spaced_words(text: str, fixed: int) -> int:
    return len(text.split()) - len(text[:fixed].split())


def _stray(text: str, fixed: int) -> list[tuple[int, int]]:
    """Return the spans of stray punctuation and spaces. The prompt has `fixed` characters."""
    edges = (_STRAY_END,) if fixed else (_STRAY_START, _STRAY_END)
    matches = [edge.match(text, concurrent=False) for edge in edges]
    matches += _DOUBLED.finditer(text, concurrent=False)
    return [match.span() for match in matches if match]


def _after(fixed: int, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the parts of these spans that lie after the prompt."""
    return [(max(start, fixed), end) for start, end in spans if end > fixed]


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, reached = merged.pop()
            end = max(end, reached)
        merged.append((start, end))
    return merged


def _delete(draft: Draft, text: str, spans: list[tuple[int, int]]) -> None:
    """Cut these spans out of the draft's pieces, and keep the words around them spaced."""
    characters = list(text)
    for start, end in _merged(spans):
        characters[start:end] = [""] * (end - start)
        left, right = text[start - 1 : start], text[end : end + 1]
        if left == " " and right and right in ",.;:!?" and start > len(draft.prompt):
            characters[start - 1] = ""
        elif (
            left.strip()
            and left not in "([{\"'“‘«*_`"
            and right.isalnum()
            and text[start:end].strip()
        ):
            characters[start] = "" if UNSPACED.match(right) else " "
    start = len(draft.prompt)
    for place, piece in enumerate(draft.pieces):
        draft.pieces[place] = "".join(characters[start : start + len(piece)])
        start += len(piece)
