"""/lab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.options import (
    Channel,
    Corpus,
    File,
    Order,
    Stem,
    described,
    estimator_of,
    query_of,
    spec_of,
)
from bot.interactions.responding import respond
from bot.services.models.pools import Reach
from bot.services.models.queries import Answer, ModelSpec, QueryService, Question
from bot.services.whowrote import WhoWroteService
from bot.views import lab as views
from bot.views import whowrote as whowrote_views
from bot.views.reply import Reply
from corpus_engine import Model, Tokenization, lab
from corpus_engine.authors.results import AuthorComparison, Method
from corpus_engine.chart import Chart
from corpus_engine.charts import experiments as charts
from corpus_engine.charts.authors import authors_chart
from corpus_engine.lab.entropies import Entropy
from corpus_engine.lab.prediction import Prediction
from corpus_engine.lab.word_classes import Clustering
from corpus_engine.options import Smoothing, TokenKind
from corpus_engine.progress import Meter

_Value = TypeVar("_Value")
_Sentence = app_commands.Range[str, 1, 500]
_HIGHEST_ORDER = "The highest order to include; usually 3"


class LabCog(commands.GroupCog, name="lab", description="Experiments on a language model."):
    def __init__(self, queries: QueryService, whowrote: WhoWroteService) -> None:
        self._whowrote = whowrote
        self._queries = queries

    @app_commands.command()
    @described()
    async def tune(
        self,
        interaction: discord.Interaction,
        order: Order | None = None,
        classroom: bool = False,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Find the best σ for add-sigma, and the best λs for interpolation."""
        meter = Meter()
        question = partial(lab.tune, classroom=classroom, meter=meter)
        render = partial(views.tuning, is_split_plainly=tokens == "whitespace")
        await self._run(interaction, question, charts.tuning_chart, render, meter)

    @app_commands.command()
    @described(order=_HIGHEST_ORDER)
    async def compare(
        self,
        interaction: discord.Interaction,
        order: Order | None = None,
        seed: int = 0,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Compare every estimator at every order: held-out perplexity, and a sample of each."""
        meter = Meter()
        question = partial(lab.compare, seed=seed, meter=meter, safe=True)
        await self._run(interaction, question, charts.comparison_chart, views.comparison, meter)

    @app_commands.command()
    @described(
        order=_HIGHEST_ORDER,
        stem="Also measure with every word cut to this many characters",
        other_corpus="A library corpus to set beside it",
        other_file="An upload to set beside it",
    )
    async def entropy(
        self,
        interaction: discord.Interaction,
        order: Order | None = None,
        stem: Stem | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
        other_corpus: Corpus | None = None,
        other_file: File | None = None,
    ) -> None:
        """Measure a text's joint and conditional entropy, or two texts' side by side."""
        meter = Meter()
        # Entropy numbers its own n-grams, and so needs no counts.
        spec = ModelSpec(
            Tokenization(tokens, lowercase=lowercase), order, heavy=True, counted=False
        )
        question = partial(lab.entropy, stems=[stem] if stem else [], meter=meter)

        async def work() -> Answer[list[Entropy]]:
            queries = [query_of(interaction)]
            if other_corpus or other_file:
                queries.append(query_of(interaction, "other_"))
            answers = [await self._queries.ask(query, spec, question) for query in queries]
            names = lab.distinct_names([answer.origin or "this channel" for answer in answers])
            rows = [
                replace(row, text=name)
                for name, answer in zip(names, answers, strict=True)
                for row in answer.value
            ]
            merged = Answer(
                rows,
                partial=any(answer.partial for answer in answers),
                pooled=answers[0].pooled,
                private=any(answer.private for answer in answers),
            )
            return await self._queries.illustrate(merged, charts.entropy_chart)

        await respond(interaction, work(), views.entropy, meter=meter)

    @app_commands.command()
    @described(text="A sentence, best one that the model has seen")
    async def reverse(
        self,
        interaction: discord.Interaction,
        text: _Sentence,
        order: Order | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Multiply out a sentence's probability forwards and backwards."""
        question = partial(
            lab.reverse,
            text=text,
        )
        await self._run(interaction, question, charts.reversal_chart, views.reversal)

    @app_commands.command()
    @described(text="The text so far", unfinished="Its last word is only partly typed")
    @app_commands.rename(unfinished="partial")
    async def next(
        self,
        interaction: discord.Interaction,
        text: _Sentence = "",
        unfinished: bool = False,
        smoothing: Smoothing | None = None,
        order: Order | None = None,
        sigma: float | None = None,
        lambdas: str | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """List the likeliest next words, or the likeliest ways to finish a word."""

        def question(model: Model, *, order: int) -> Prediction:
            estimator = estimator_of(interaction)
            return lab.predict(model, text, partial=unfinished, order=order, estimator=estimator)

        render = partial(views.prediction, text=text)
        await self._run(interaction, question, charts.prediction_chart, render)

    @app_commands.command()
    @described(
        word="Show only the class of this word",
        count="How many classes to make; 100 by default, or fewer for a small text",
    )
    async def classes(
        self,
        interaction: discord.Interaction,
        word: app_commands.Range[str, 1, 100] | None = None,
        count: Literal[10, 25, 50, 100, 200] | None = None,
        tokens: TokenKind = "chat",
        lowercase: bool = False,
        stem: Stem | None = None,
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Show which words are used alike, such as names or weekdays."""

        def question(model: Model, *, order: int) -> Clustering:
            return lab.classes(model, word, count=count)

        async def work() -> Answer[Clustering]:
            spec = replace(spec_of(interaction), order=1, counted=False)
            return await self._queries.ask(query_of(interaction), spec, question)

        await respond(interaction, work(), views.classes)

    @app_commands.command()
    @described(method="Whose confusion matrix to draw: style, or a textbook method from /help")
    async def authors(
        self,
        interaction: discord.Interaction,
        method: Method = "style",
        scope: Reach | None = None,
        channel: Channel | None = None,
        corpus: Corpus | None = None,
        file: File | None = None,
    ) -> None:
        """Compare every way of guessing authors on held-out messages."""
        meter = Meter()

        async def work() -> Answer[AuthorComparison]:
            answer = await self._whowrote.compare(query_of(interaction), method, meter)
            return await self._queries.illustrate(answer, authors_chart)

        await respond(interaction, work(), whowrote_views.comparison, meter=meter)

    async def _run(
        self,
        interaction: discord.Interaction,
        question: Question[_Value],
        draw: Callable[[_Value], Chart],
        render: Callable[[Answer[_Value]], Reply],
        meter: Meter | None = None,
    ) -> None:
        """Run an experiment on the model that the command's shared options describe.

        One with a meter goes through the whole model.
        """

        async def work() -> Answer[_Value]:
            spec = spec_of(interaction, heavy=meter is not None)
            answer = await self._queries.ask(query_of(interaction), spec, question)
            return await self._queries.illustrate(answer, draw)

        await respond(interaction, work(), render, meter=meter or Meter())
