"""A model's n-grams as text: smoothed, in the ARPA format that KenLM and SRILM read, or counted."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import TextIO

import numpy as np

from corpus_engine.arrays import ABSENT, Flags, Floats, Ids
from corpus_engine.errors import EngineError
from corpus_engine.ngrams.counts.counts import Counts
from corpus_engine.ngrams.counts.trie import TOO_EARLY, NGrams
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.estimators import estimate
from corpus_engine.options import KNESER_NEY, Estimator
from corpus_engine.text.controls import CONTROL
from corpus_engine.text.stream import END, START

_RESERVED = re.compile(r"\\*<(?:/?s|unk|space)>")
# The < of a word that only looks escaped is escaped too, so that no two words become one.
_ESCAPED = re.compile(rf"{CONTROL.pattern}|<(?=U\+[0-9A-F]{{4}}>)")
_NEVER = -99.0


def write_arpa(
    model: Model, file: TextIO, *, order: int | None = None, estimator: Estimator = KNESER_NEY
) -> list[int]:
    """Write the model, and return how many n-grams of each order it has.

    A word spelled like a marker gains a backslash, and the space character is `<space>`. A control
    character is spelled like `<U+001B>`, since any file or pipe may end up on a terminal.
    """
    order = model.resolve(order)
    if estimator.smoothing == "none":
        raise EngineError("ARPA cannot hold a probability of 0. Choose a smoothed estimator.")
    if estimator.smoothing == "mixture":
        raise EngineError(
            "ARPA holds only word n-grams, and so none of the mixture's classes, skips or caches. "
            "Choose kneser-ney."
        )
    with model.open() as state:
        words = _spellings(state.corpus.vocabulary.words)
        sections = list(_sections(state.counts(order), words, order, estimator))
    # KenLM takes no model below order 2, but takes one with no bigrams.
    sections += [[]] * (order == 1)
    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={len(lines)}\n" for n, lines in enumerate(sections, 1))
    for n, lines in enumerate(sections, 1):
        file.write(f"\n\\{n}-grams:\n")
        file.writelines(lines)
    file.write("\n\\end\\\n")
    return [len(lines) for lines in sections[:order]]


def ngram_counts(model: Model, *, order: int | None = None) -> Iterator[tuple[int, str, int]]:
    """Return each n-gram's order, its spelling as in ARPA, and its count, commonest first."""
    order, tables, spelled = model.resolve(order), [], [""]
    with model.open() as state:
        words, counts = _spellings(state.corpus.vocabulary.words), state.counts(order)
        # Each word's place in alphabetical order, and each n-gram's. Sorting numbers is quicker.
        word_places = np.argsort(sorted(range(len(words)), key=words.__getitem__))
        places = np.zeros(1, np.int64)
        for level, (contexts, tokens, _) in enumerate(counts.trie.nodes(order)):
            spelled = _extended(spelled, contexts, tokens, words, level)
            totals = counts.raw[level].counts[: len(tokens)].astype(np.int64)
            if not level:  # the start marker is never predicted, and so never counted
                totals[tokens == START] = totals[tokens == END]
            alphabetical = np.argsort(places[contexts] * len(words) + word_places[tokens])
            places, live = np.argsort(alphabetical), alphabetical[totals[alphabetical] > 0]
            ranked = live[np.argsort(-totals[live], kind="stable")]
            ngrams = map(spelled.__getitem__, ranked.tolist())
            tables.append(zip(repeat(level + 1), ngrams, totals[ranked].tolist()))
    return chain.from_iterable(tables)


def _spellings(words: Iterable[str]) -> list[str]:
    return ["<s>", "</s>", "<unk>", *map(_spelling, words)]


def _extended(
    shorter: list[str], contexts: Ids, tokens: Ids, words: list[str], level: int
) -> list[str]:
    """Spell one order's n-grams, given those of the order below."""
    pairs = zip(contexts.tolist(), tokens.tolist(), strict=True)
    return [f"{shorter[context]}{' ' * bool(level)}{words[token]}" for context, token in pairs]


def _spelling(word: str) -> str:
    word = _ESCAPED.sub(lambda match: f"<U+{ord(match[0]):04X}>", word)
    return "<space>" if word == " " else "\\" * bool(_RESERVED.fullmatch(word)) + word


def _sections(
    counts: Counts, words: list[str], order: int, estimator: Estimator
) -> Iterator[list[str]]:
    """Yield each order's lines.

    A lower-order entry is what the estimator gives when every longer context is unseen. A context's
    back-off weight is the factor by which it changes the probability of the unknown word.
    """

    def log10(path: list[NGrams], opens_sentence: Flags) -> Floats:
        beyond = np.where(opens_sentence, TOO_EARLY, ABSENT).astype(np.int32)
        padded = path + [NGrams(beyond, beyond)] * (order - len(path))
        return np.log10(estimate(counts, padded, estimator))

    def unknown_after(contexts: list[Ids], opens_sentence: Flags) -> Floats:
        nowhere = np.full(len(opens_sentence), ABSENT, np.int32)
        return log10([NGrams(each, nowhere) for each in (0 * nowhere, *contexts)], opens_sentence)

    spelled, opens = [""], np.zeros(1, np.bool_)
    path: list[NGrams] = []
    for level, (contexts, tokens, suffixes) in enumerate(counts.trie.nodes(order)):
        spelled = _extended(spelled, contexts, tokens, words, level)
        first = tokens == START
        lines = [] if level else [f"{unknown_after([], opens)[0]:.7f}\t<unk>\n"]
        opens = opens[contexts] | first
        path = [NGrams(ngrams.contexts[suffixes], ngrams.nodes[suffixes]) for ngrams in path]
        path.append(NGrams(contexts, np.arange(len(tokens), dtype=np.int32)))
        live = np.flatnonzero((counts.raw[level].counts[: len(tokens)] > 0) | first)
        own = [NGrams(ngrams.contexts[live], ngrams.nodes[live]) for ngrams in path]
        probabilities = np.where(first[live], _NEVER, log10(own, opens[live])).tolist()
        endings = ["\n"] * len(live)
        if level + 1 < order:
            nodes = [ngrams.nodes for ngrams in own]
            shorter = unknown_after(nodes[:-1], np.zeros(len(live), np.bool_))
            endings = [
                f"\t{w:.7f}\n" for w in (unknown_after(nodes, opens[live]) - shorter).tolist()
            ]
        entries = zip(probabilities, live.tolist(), endings, strict=True)
        yield lines + [f"{p:.7f}\t{spelled[node]}{ending}" for p, node, ending in entries]
