"""Messages that several of a channel's sources hold.

Each source stores all of its own rows. One row of a message is the original, which models learn,
and the rest point to it. When the original's source goes, a duplicate takes its place.
The channel's own row is always the original: it has its author's ID, and always counts in pools.
"""

import msgspec

from bot.storage.database import Database, Transaction, as_json
from bot.storage.tables.channels import mark_promoted
from bot.storage.tables.columns import WHO

_GIVEN = "(SELECT value FROM json_each(?1))"
_ORIGINALS = """SELECT coalesce(original_id, value)
                FROM json_each(?1) LEFT JOIN duplicates ON document_id = value"""


class Duplicates:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def originals(self, document_ids: list[int]) -> list[int]:
        """Return each row's original, or else the row itself."""
        [(ids,)] = await self._database.read(
            f"""WITH found (id) AS ({_ORIGINALS} ORDER BY key)
                SELECT json_group_array(id) FROM found""",
            as_json(document_ids),
        )
        return msgspec.json.decode(ids, type=list[int])

    async def count(self, source_ids: list[int]) -> int:
        [(total,)] = await self._database.read(
            f"SELECT count(*) FROM duplicates WHERE source_id IN {_GIVEN}", as_json(source_ids)
        )
        return int(total)

    async def also_held(self, source_ids: list[int], other_ids: list[int], last_row: int) -> int:
        """Count the originals in some sources that have a duplicate in one of some others."""
        [(total,)] = await self._database.read(
            f"""SELECT count(DISTINCT original_id)
                FROM duplicates CROSS JOIN documents ON documents.id = original_id
                WHERE duplicates.source_id IN (SELECT value FROM json_each(?2))
                  AND +documents.source_id IN {_GIVEN} AND +original_id <= ?3""",
            *(as_json(source_ids), as_json(other_ids), last_row),
        )
        return int(total)


async def mark_duplicates(transaction: Transaction, pairs: list[tuple[int, int]]) -> None:
    """Each pair is a new row and an earlier one of the same message, which may have gone since."""
    if pairs:
        await transaction.run(
            f"""INSERT OR IGNORE INTO duplicates
                SELECT documents.id, coalesce(original_id, value ->> 1), documents.source_id, {WHO}
                FROM jsonb_each(?) CROSS JOIN documents ON documents.id = value ->> 0
                JOIN source_totals ON source_totals.source_id = documents.source_id
                LEFT JOIN duplicates ON document_id = value ->> 1
                WHERE (SELECT source_id FROM documents WHERE id = value ->> 1) IS NOT NULL""",
            as_json(pairs),
        )


async def make_originals(transaction: Transaction, pairs: list[tuple[int, int]]) -> list[int]:
    """The same, but each new row takes over as the original. Return the rows that no longer are."""
    await mark_duplicates(transaction, pairs)
    [(swaps,)] = await transaction.run(
        f"""SELECT json_group_array(json_array(original_id, document_id)) FROM duplicates
            WHERE document_id IN {_GIVEN}""",
        as_json([row for row, _ in pairs]),
    )
    await _hand_over(transaction, swaps)
    former = msgspec.json.decode(swaps, type=list[tuple[int, int]])
    await mark_duplicates(transaction, former)
    return [row for row, _ in former]


async def with_copies(transaction: Transaction, document_ids: list[int]) -> list[int]:
    """Return every row of the messages that these rows are."""
    [(ids,)] = await transaction.run(
        f"""WITH originals (id) AS MATERIALIZED ({_ORIGINALS})
            SELECT json_group_array(id) FROM (
                SELECT id FROM originals
                UNION SELECT document_id FROM duplicates WHERE original_id IN originals)""",
        as_json(document_ids),
    )
    return msgspec.json.decode(ids, type=list[int])


async def detach(transaction: Transaction, document_ids: list[int]) -> int:
    """Prepare rows to be blanked. Return how many of them leave their message to another row."""
    ids = as_json(document_ids)
    [(dropped,)] = await transaction.run(
        f"SELECT count(*) FROM duplicates WHERE document_id IN {_GIVEN}", ids
    )
    if dropped:
        await transaction.run(f"DELETE FROM duplicates WHERE document_id IN {_GIVEN}", ids)
    # A source that is not ready is the last choice. It passes the message on again if it goes.
    [(heirs, channel_ids, promoted)] = await transaction.run(
        f"""SELECT json_group_array(json_array(original_id, document_id)),
                   json_group_array(DISTINCT channel_id), count(*) FROM (
                SELECT original_id, document_id, channel_id,
                       min(format('%d%020d', state != 'ready', document_id))
                FROM duplicates JOIN sources ON sources.id = source_id
                WHERE original_id IN {_GIVEN} GROUP BY original_id)""",
        ids,
    )
    if promoted:
        await _hand_over(transaction, heirs)
        await mark_promoted(transaction, msgspec.json.decode(channel_ids))
    return int(dropped + promoted)


async def _hand_over(transaction: Transaction, pairs: str) -> None:
    """Each pair, in JSON, is an original and the duplicate that replaces it."""
    heirs = """WITH heirs (old, new) AS MATERIALIZED (
                   SELECT value ->> 0, value ->> 1 FROM jsonb_each(?))"""
    for statement in (
        "DELETE FROM duplicates WHERE document_id IN (SELECT new FROM heirs)",
        "UPDATE duplicates SET original_id = new FROM heirs WHERE original_id = old",
    ):
        await transaction.run(f"{heirs} {statement}", pairs)
