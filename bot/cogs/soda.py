"""/soda."""

from itertools import combinations
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import UserError
from bot.interactions.access import home_of
from bot.interactions.context import choices
from bot.interactions.downloads import upload
from bot.interactions.options import File, described, typed_in
from bot.interactions.responding import respond
from bot.services.models.queries import Answer, Query, QueryService
from bot.views import soda as views
from corpus_engine.charts.dialect import dialect_chart
from corpus_engine.soda.inference import Inference, infer_dialect
from corpus_engine.soda.tables import MAX_TABLE_BYTES, TABLES, DialectTable, built_in, read_table

_Evidence = app_commands.Range[str, 1, 100]
_PHRASES = ("one syllable", "two syllables")


class SodaCog(commands.Cog):
    def __init__(self, queries: QueryService) -> None:
        self._queries = queries
        self._tables = {name: built_in(name) for name in TABLES}

    @app_commands.command()
    @described(
        said="What she said: a word, or “one syllable”",
        didnt_say="What she did not say; part several words with commas",
        state="Where she is from, if you know; classroom has California, Illinois and Texas",
        table="classroom has three states, and us has a survey of all of them",
        file="Your own table: a CSV of shares or counts, with a row a state and a column a word",
    )
    async def soda(
        self,
        interaction: discord.Interaction,
        said: _Evidence = "",
        didnt_say: _Evidence = "",
        state: _Evidence | None = None,
        table: Literal["classroom", "us"] | None = None,
        file: File | None = None,
    ) -> None:
        """Soda, pop or coke? Infer a speaker's word and home state by Bayes' rule."""

        async def work() -> Answer[Inference]:
            if table and file:
                raise UserError("Choose a built-in table or a file, but not both.")
            data = await upload(file).fetch(MAX_TABLE_BYTES) if file else b""

            def infer() -> Inference:
                chosen = read_table(data, upload(file).name) if file else self._table(table)
                return infer_dialect(said, didnt_say, state, chosen)

            query = Query(home_of(interaction.channel), typed=typed_in(interaction))
            answer = await self._queries.compute(query, infer)
            return await self._queries.illustrate(answer, dialect_chart)

        await respond(interaction, work(), views.inference)

    @soda.autocomplete("said")
    @soda.autocomplete("didnt_say")
    async def _words(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        words = self._table(interaction.namespace.table).words
        return choices([*words, *_PHRASES, *map(", ".join, combinations(words, 2))], typed)

    @soda.autocomplete("state")
    async def _states(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        """Autocomplete may not be told of a file, so only a named table rules one out."""
        table = interaction.namespace.table
        return choices(self._table(table).prior if table else [], typed)

    def _table(self, name: str | None) -> DialectTable:
        return self._tables.get(name or "", self._tables["classroom"])
