"""A summary of who wrote each source, so that autocomplete never has to load a model."""

from typing import NamedTuple

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.identity import author_key
from bot.storage.tables.channels import Pool
from bot.storage.tables.columns import WHO
from corpus_engine.document import Service


class Author(NamedTuple):
    who: int
    #: Their latest name.
    name: str
    documents: int
    service: Service | None = None

    @property
    def key(self) -> str:
        return author_key(self.who)


class Authors:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, pool: Pool, *, linked: bool = True) -> list[Author]:
        """Return a model's authors, most active first. Duplicates do not count.

        An author whose link is accepted counts as that member. The name comes from the row with the
        `max`: the member's own, not a bare mention, from the channel, and then the newest.
        """
        [(rows,)] = await self._database.read(
            """SELECT json_group_array(json_array(person, name, total, service)
                                       ORDER BY total DESC, name, person)
               FROM (SELECT coalesce(user_id, authors.who) AS person, names.name, authors.service,
                            max(format('%d%d%d%020d', authors.who > 0, names.name NOT GLOB '<@*',
                                       kind = 'channel', name_id)),
                            sum(authors.documents - (
                                SELECT count(*) FROM duplicates
                                WHERE source_id = sources.id AND who = authors.who)) AS total
                     FROM sources JOIN source_totals ON source_totals.source_id = sources.id
                     JOIN authors ON authors.source_id = sources.id
                     JOIN names ON names.id = name_id
                     LEFT JOIN links ON links.channel_id = sources.channel_id
                                    AND links.who = authors.who AND accepted AND ?3
                     WHERE sources.channel_id IN (SELECT value FROM json_each(?1))
                       AND state = 'ready' AND (pooled OR NOT ?2)
                     GROUP BY person HAVING total)""",
            *(as_json(pool.channel_ids), pool.is_conversation, linked),
        )
        return msgspec.json.decode(rows, type=list[Author])

    async def version(self, pool: Pool) -> list[tuple[int, int, int]]:
        """Return what changes whenever a source gains, loses or renames an author."""
        return await self._database.read(
            """SELECT sources.id, count(*), max(name_id)
               FROM sources JOIN source_totals ON source_totals.source_id = sources.id
               JOIN authors ON authors.source_id = sources.id
               WHERE channel_id IN (SELECT value FROM json_each(?))
                 AND state = 'ready' AND (pooled OR NOT ?) GROUP BY sources.id""",
            as_json(pool.channel_ids),
            pool.is_conversation,
        )

    async def total(self, source_id: int, authors: list[int]) -> int:
        """Count their documents in a source, less those that duplicate others of theirs."""
        [(total,)] = await self._database.read(
            f"""WITH theirs AS (SELECT value FROM json_each(?2))
                SELECT total(documents) - (
                    SELECT count(*) FROM duplicates JOIN documents ON id = original_id
                    JOIN source_totals ON source_totals.source_id = documents.source_id
                    WHERE duplicates.source_id = ?1 AND who IN theirs AND {WHO} IN theirs)
                FROM authors WHERE source_id = ?1 AND who IN theirs""",
            source_id,
            as_json(authors),
        )
        return int(total)

    async def add(self, source_id: int, authors: list[Author]) -> None:
        """Add authors unless their source was abandoned, when nothing would ever blank them."""
        async with self._database.transaction() as transaction:
            loading = "SELECT 1 FROM sources WHERE id = ? AND state = 'loading'"
            if await transaction.run(loading, source_id):
                await _append(transaction, [Credit(source_id, *author) for author in authors])


class Credit(NamedTuple):
    source_id: int
    who: int
    name: str
    documents: int
    service: Service | None = None
    #: Whether the name replaces an earlier one.
    renames: bool = False


async def credit(transaction: Transaction, members: list[Credit]) -> None:
    """Count more documents. A new name is appended and the old one blanked, so no row grows."""
    held = await transaction.run(
        """SELECT key, name_id, documents, name FROM jsonb_each(?) AS member
           CROSS JOIN authors ON authors.source_id = value ->> 0 AND who = value ->> 1
           JOIN names ON names.id = name_id""",
        as_json(members),
    )
    new, totals = dict(enumerate(members)), []
    for place, name_id, documents, name in held:
        member = new.pop(place)
        total = documents + member.documents
        if member.renames and member.name != name:
            new[place], total = member._replace(documents=total), 0
        totals.append((name_id, total))
    await set_totals(transaction, totals)
    if new:
        await _append(transaction, list(new.values()))


async def set_totals(transaction: Transaction, totals: list[tuple[int, int]]) -> None:
    """Set how many documents each name has. One with none is erased."""
    await transaction.run(
        "UPDATE authors SET documents = value ->> 1 FROM jsonb_each(?) WHERE name_id = value ->> 0",
        as_json(totals),
    )
    if emptied := [name_id for name_id, documents in totals if not documents]:
        for statement in (
            "UPDATE names SET source_id = NULL, name = NULL WHERE id",
            "DELETE FROM authors WHERE name_id",
        ):
            await transaction.run(
                f"{statement} IN (SELECT value FROM json_each(?))", as_json(emptied)
            )


async def _append(transaction: Transaction, rows: list[Credit]) -> None:
    [(first,)] = await transaction.run("SELECT coalesce(max(id), 0) + 1 FROM names")
    for insert in (
        "INSERT INTO names SELECT ?1 + key, value ->> 0, value ->> 2",
        """INSERT INTO authors
           SELECT ?1 + key, value ->> 0, value ->> 1, value ->> 3, value ->> 4""",
    ):
        await transaction.run(f"{insert} FROM jsonb_each(?2)", first, as_json(rows))
