-- Learning from a channel, and forgetting one document at a time.
--
-- A number that rises would make its row grow, so totals move out of the tables of users' words.
-- Every new table holds only IDs, numbers and digests, except for a server's blocked words.

ALTER TABLE channels ADD COLUMN parent_id INTEGER;                    -- of a private thread
ALTER TABLE channels ADD COLUMN forgot_at INTEGER NOT NULL DEFAULT 0; -- a revision
ALTER TABLE channels ADD COLUMN live_source INTEGER;                  -- holds its own messages
ALTER TABLE channels ADD COLUMN learning INTEGER NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN heard INTEGER NOT NULL DEFAULT 0;     -- the newest message's ID
ALTER TABLE channels ADD COLUMN missed_from INTEGER;                  -- `heard`, on going offline
ALTER TABLE channels ADD COLUMN ngram_order INTEGER;
ALTER TABLE channels ADD COLUMN reply_chance REAL NOT NULL DEFAULT 0;

CREATE TABLE guilds (
    id             INTEGER PRIMARY KEY,
    everyone       INTEGER NOT NULL DEFAULT 0, -- whether members are learned without joining
    blocked        TEXT NOT NULL DEFAULT '[]',
    retention_days INTEGER NOT NULL DEFAULT 0,
    seen_by        INTEGER,                    -- the bot user that was last in it
    removed_at     REAL
) STRICT;

CREATE TABLE source_totals (
    source_id INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    quotable  INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    bytes     INTEGER NOT NULL
) STRICT;
-- Format 1 did not record where a source came from, so any dated one may be from Discord.
INSERT INTO source_totals
SELECT id, iif(dated, 'discord', 'text'), NOT dated, documents, bytes FROM (
    SELECT *, EXISTS (
        SELECT 1 FROM documents WHERE source_id = sources.id AND coalesce(time, stamp) IS NOT NULL
    ) AS dated FROM sources WHERE channel_id IS NOT NULL
);
ALTER TABLE sources DROP COLUMN documents;
ALTER TABLE sources DROP COLUMN bytes;

CREATE TABLE names (
    id        INTEGER PRIMARY KEY,
    source_id INTEGER,
    name      TEXT
) STRICT;
CREATE INDEX names_by_source ON names (source_id) WHERE source_id IS NOT NULL;

DROP TABLE authors;
CREATE TABLE authors (
    name_id   INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    who       INTEGER NOT NULL, -- see identity.py
    documents INTEGER NOT NULL
) STRICT;
CREATE INDEX authors_by_source ON authors (source_id, who);
CREATE INDEX authors_by_who ON authors (who);

CREATE TEMP TABLE found AS
SELECT source_id, who, name, max(last), sum(total) AS total FROM (
    SELECT source_id, who(author, author_id) AS who, author AS name, max(id) AS last,
           count(*) AS total
    FROM documents WHERE source_id IS NOT NULL AND author IS NOT NULL
    GROUP BY source_id, author, author_id
) GROUP BY source_id, who, iif(who < 0, name, NULL);
INSERT INTO names SELECT rowid, source_id, name FROM found;
INSERT INTO authors SELECT rowid, source_id, who, total FROM found;
DROP TABLE found;

CREATE INDEX documents_by_message ON documents (CAST(message_id AS INTEGER))
WHERE length(message_id) >= 17;

-- A channel's messages that are learned, or that were edited or deleted.
CREATE TABLE messages (
    source_id INTEGER NOT NULL,
    id        INTEGER NOT NULL,
    place_id  INTEGER NOT NULL, -- the channel or thread
    version   REAL NOT NULL,    -- 0, the time of its last edit, or 1e15 once deleted
    PRIMARY KEY (source_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX messages_by_place ON messages (source_id, place_id, id);
CREATE INDEX messages_changed ON messages (source_id, id) WHERE version > 0;

-- Tells a model in memory which documents have gone since its revision.
CREATE TABLE removals (
    channel_id INTEGER NOT NULL,
    revision   INTEGER NOT NULL,
    documents  TEXT NOT NULL,
    PRIMARY KEY (channel_id, revision)
) STRICT;

CREATE TABLE joined (
    user_id  INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id)
) STRICT, WITHOUT ROWID;

-- What must not come back. One with no channel is a member who left; with no server, everywhere.
CREATE TABLE tombstones (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id   INTEGER,
    channel_id INTEGER,
    user_id    INTEGER,
    name       INTEGER,
    phrase     TEXT,
    since      INTEGER, -- both are snowflakes
    until      INTEGER,
    swept      INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX tombstones_by_place ON tombstones (channel_id, user_id);
CREATE INDEX tombstones_unswept ON tombstones (id) WHERE NOT swept;

CREATE TABLE history_jobs (
    channel_id INTEGER PRIMARY KEY,
    job        TEXT NOT NULL
) STRICT;

CREATE TABLE commands (digest BLOB NOT NULL) STRICT; -- of those last sent to Discord

-- Shared by a database and its backups, whose rows then have the same IDs.
CREATE TABLE lineage (id BLOB NOT NULL) STRICT;
INSERT INTO lineage VALUES (randomblob(16));

-- Snapshots now number documents by their rows.
UPDATE snapshots SET state = 'stale' WHERE state IS NOT NULL;
