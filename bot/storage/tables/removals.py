"""Taking single documents out of their sources, and telling models in memory which went."""

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.authors import set_totals
from bot.storage.tables.channels import mark_forgot
from bot.storage.tables.columns import COLUMNS, SERVICE, blanked
from bot.storage.tables.duplicates import detach, with_copies

#: A model that is more revisions behind than this has to be loaded afresh.
REVISIONS_KEPT = 100_000

_GONE = f"""WITH gone AS MATERIALIZED (
    SELECT documents.id, source_id, channel_id, author, author_id, message_id,
           {SERVICE} AS service, octet_length(text) AS size
    FROM json_each(?1) AS chosen CROSS JOIN documents ON documents.id = chosen.value
    JOIN source_totals USING (source_id)
    JOIN sources ON sources.id = source_id AND state != 'stale')"""
_LOG = """INSERT INTO removals SELECT channel_id, revision, json_group_array(gone.id)
          FROM gone JOIN channels ON channels.id = channel_id GROUP BY channel_id"""
_UPDATES = (
    _LOG,
    f"""DELETE FROM removals WHERE rowid IN (
        SELECT removals.rowid FROM channels JOIN removals ON channel_id = channels.id
        WHERE channels.id IN (SELECT channel_id FROM gone)
          AND removals.revision < channels.revision - {REVISIONS_KEPT})""",
    """DELETE FROM messages WHERE version = 0
       AND (source_id, id) IN (SELECT source_id, CAST(message_id AS INTEGER) FROM gone)""",
    """UPDATE source_totals SET documents = documents - total, bytes = bytes - size
       FROM (SELECT source_id AS id, count(*) AS total, sum(size) AS size FROM gone GROUP BY 1)
       WHERE source_id = id""",
    f"UPDATE documents SET {blanked('source_id', *COLUMNS)} WHERE id IN (SELECT id FROM gone)",
)


class Removals:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def remove_messages(self, document_ids: list[int]) -> int:
        async with self._database.transaction() as transaction:
            return await remove_messages(transaction, document_ids)

    async def remove_rows(self, document_ids: list[int]) -> int:
        async with self._database.transaction() as transaction:
            return await remove_rows(transaction, document_ids)

    async def since(self, channel_id: int, revision: int) -> list[int]:
        [(ids,)] = await self._database.read(
            """SELECT json_group_array(value) FROM removals, json_each(documents)
               WHERE channel_id = ? AND revision > ?""",
            channel_id,
            revision,
        )
        return msgspec.json.decode(ids, type=list[int])


async def withdraw_from_models(transaction: Transaction, document_ids: list[int]) -> None:
    """Have models forget rows that stay in the database."""
    ids = as_json(document_ids)
    channels = await transaction.run(f"{_GONE} SELECT DISTINCT channel_id FROM gone", ids)
    await mark_forgot(transaction, [channel_id for (channel_id,) in channels])
    await transaction.run(f"{_GONE} {_LOG}", ids)


async def remove_messages(transaction: Transaction, document_ids: list[int]) -> int:
    """Blank these rows and their copies in every other source. Return how many messages went."""
    rows = document_ids and await with_copies(transaction, document_ids)
    return await remove_rows(transaction, rows)


async def remove_rows(transaction: Transaction, document_ids: list[int]) -> int:
    """Blank just these rows. Return how many messages went, which no other source holds."""
    ids = as_json(document_ids)
    by_source = f"{_GONE} SELECT source_id, channel_id, count(*) FROM gone GROUP BY 1"
    if not (held := document_ids and await transaction.run(by_source, ids)):
        return 0
    source_ids, channel_ids, totals = zip(*held, strict=True)
    still_held = await detach(transaction, document_ids)
    await mark_forgot(transaction, list(channel_ids))
    left = await transaction.run(
        f"""{_GONE} SELECT name_id, documents - sum(total) FROM (
                SELECT source_id AS source, who(author, author_id, service) AS writer,
                       count(*) AS total
                FROM gone WHERE author IS NOT NULL GROUP BY source_id, author, author_id, service)
            CROSS JOIN authors ON source_id = source AND who = writer GROUP BY name_id""",
        ids,
    )
    await set_totals(transaction, left)
    for update in _UPDATES:
        await transaction.run(f"{_GONE} {update}", ids)
    # An upload with nothing left goes too, and its name with it.
    await transaction.run(
        """UPDATE sources SET state = 'stale' FROM source_totals
           WHERE id IN (SELECT value FROM json_each(?)) AND source_id = id
             AND NOT documents AND kind != 'channel'""",
        as_json(source_ids),
    )
    transaction.mark_blanked()
    return max(0, sum(totals) - still_held)
