"""Commands that work on files, with no token and no database."""

from collections import Counter
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import corpus_engine
from bot.cli.output import ranking, show, table
from corpus_engine.options import DEFAULT_ORDER, Smoothing, TokenKind, check_order
from corpus_engine.wording import method, percent

Paths = Annotated[list[Path], Argument(help="Plain text or JSON Lines files, or folders of them.")]
Order = Annotated[int, Option(help="N-gram order: 1 to 5, or up to 8 for characters.")]
Tokens = Annotated[TokenKind, Option(help="How to split text.")]
Lines = Annotated[bool, Option("--lines", help="Read each line as one document and one sentence.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]

_AUTHORS_SHOWN = 10


def inspect(
    paths: Paths,
    texts: Annotated[bool, Option("--texts", help="Print every document too.")] = False,
    tokens: Tokens = "chat",
    lines: Lines = False,
    as_json: Json = False,
) -> None:
    """Show what would be learned from files."""
    from bot.cli.loading import language_model

    readings = corpus_engine.read_paths(paths, lines=lines)
    summary = language_model(readings, DEFAULT_ORDER, tokens, lines=lines).summary()
    formats = ", ".join(dict.fromkeys(reading.format for reading in readings))
    skipped = sum((reading.skipped for reading in readings), Counter[str]())
    value = {"format": formats, **asdict(summary), "skipped": skipped}
    totals = {name: f"{total:,}" for name, total in value.items() if isinstance(total, int)}
    report = table({"format": formats, **totals, "authors": f"{len(summary.authors):,}"})
    report += [f"{n:>9,}  {name}" for name, n in islice(summary.authors.items(), _AUTHORS_SHOWN)]
    report += [f"skipped {total:,}: {reason}" for reason, total in skipped.items()]
    if texts:
        value["texts"] = found = [item.text for reading in readings for item in reading.documents]
        report += ["", *found]
    show(as_json, value, report)


def babble(
    paths: Paths,
    count: Annotated[int, Option(min=1, help="How many samples.")] = 1,
    words: Annotated[int | None, Option(help="Exactly this many words, not one sentence.")] = None,
    prompt: Annotated[str, Option(help="Text to continue.")] = "",
    like: Annotated[str | None, Option(help="An author to imitate.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same text.")] = None,
    order: Order = DEFAULT_ORDER,
    tokens: Tokens = "chat",
    lines: Lines = False,
    as_json: Json = False,
) -> None:
    """Make up nonsense in the style of files."""
    from bot.cli.loading import language_model

    check_order(order, tokens)
    model = language_model(corpus_engine.read_paths(paths, lines=lines), order, tokens, lines=lines)
    seeds = [None] * count if seed is None else range(seed, seed + count)
    samples = [model.babble(prompt, words=words, like=like, seed=each) for each in seeds]
    gap = "\n" if words is None else "\n\n"
    value = {"samples": [asdict(sample) for sample in samples]}
    show(as_json, value, [gap.join(sample.text for sample in samples)])


def perplexity(
    paths: Paths,
    text: Annotated[str | None, Option(help="A text to score.")] = None,
    test: Annotated[Path | None, Option(help="A file or folder to score.")] = None,
    smoothing: Annotated[Smoothing, Option(help="The estimator.")] = "kneser-ney",
    order: Order = DEFAULT_ORDER,
    tokens: Tokens = "chat",
    lines: Lines = False,
    as_json: Json = False,
) -> None:
    """Score a text or, with none, the held-out 20% of each file."""
    from bot.cli.loading import documents_in, language_model

    if text is not None and test:
        raise typer.TyperException("Give --text or --test, but not both.")
    check_order(order, tokens)
    model = language_model(corpus_engine.read_paths(paths, lines=lines), order, tokens, lines=lines)
    scored = documents_in([test], lines=lines) if test else text
    result = model.held_out_perplexity() if scored is None else model.perplexity(scored)
    rows = {
        "perplexity": f"{result.perplexity:,.4f}",
        "cross-entropy": f"{result.cross_entropy:.4f} bits a token",
        "tokens": f"{result.tokens:,}" + (" held out" if result.held_out else ""),
        "unknown": f"{result.unknown:,}",
        "method": method(result),
    }
    show(as_json, asdict(result), table(rows))


def whowrote(
    paths: Paths,
    text: Annotated[str | None, Option(help="A text whose author to guess.")] = None,
    test: Annotated[Path | None, Option(help="Documents with known authors, to test on.")] = None,
    lines: Lines = False,
    as_json: Json = False,
) -> None:
    """Rank the authors in files by how likely they are to have written a text."""
    from bot.cli.loading import author_model, documents_in

    if (text is None) == (test is None):
        raise typer.TyperException("Give either --text or --test.")
    model = author_model(documents_in(paths, lines=lines))
    if test:
        scores = model.evaluate(documents_in([test], lines=lines))
        rows = {
            "documents": f"{len(scores.predictions):,}",
            "accuracy": percent(scores.accuracy),
            "in the top 3": percent(scores.top3),
            "macro F1": percent(scores.macro_f1),
            "calibration error": percent(scores.ece),
        }
        show(as_json, asdict(scores), table(rows))
    else:
        result = model.rank(text or "")
        best = {item.author: item.probability for item in result.ranking[:_AUTHORS_SHOWN]}
        show(as_json, asdict(result), ranking(best))


def soda(
    said: Annotated[str | None, Option(help="The word she used.")] = None,
    didnt_say: Annotated[list[str] | None, Option(help="A word she did not use.")] = None,
    state: Annotated[str | None, Option(help="Where she is from.")] = None,
    as_json: Json = False,
) -> None:
    """Soda, pop or coke? Infer a speaker's word and home state by Bayes' rule."""
    result = corpus_engine.infer_dialect(said, didnt_say or (), state)
    evidence = [f"Evidence E: she {result.evidence}."] if result.evidence else []
    sections = (ranking(result.words), ranking(result.states), result.table.grid(), result.working)
    report = [*evidence, result.answer, *(line for lines in sections for line in ("", *lines))]
    show(as_json, asdict(result), report)
