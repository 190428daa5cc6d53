-- Every table that holds users' words is append-only: a row is never deleted and never grows, and
-- no index covers the words. SQLite then never moves a row, so blanking it with secure_delete on
-- leaves no copy in the file. DELETE rebalances pages and does leave copies.
--
-- `state` goes 'loading' -> 'ready' -> 'stale' -> NULL. Only 'ready' rows are ever read, and NULL
-- means that the row and everything under it has been blanked.

CREATE TABLE channels (
    id       INTEGER PRIMARY KEY,
    guild_id INTEGER,                   -- NULL in a DM
    revision INTEGER NOT NULL DEFAULT 0 -- rises whenever the channel learns or forgets
) STRICT;
CREATE INDEX channels_by_guild ON channels (guild_id);

CREATE TABLE sources (
    id         INTEGER PRIMARY KEY,
    channel_id INTEGER,
    state      TEXT,
    name       TEXT,
    digest     BLOB,
    documents  INTEGER,
    bytes      INTEGER,
    added_at   INTEGER
) STRICT;
CREATE INDEX sources_by_channel ON sources (channel_id) WHERE channel_id IS NOT NULL;

CREATE TABLE documents (
    id         INTEGER PRIMARY KEY,
    source_id  INTEGER,
    text       TEXT,
    author     TEXT,
    time       REAL,
    message_id TEXT,
    author_id  TEXT,
    stamp      TEXT -- the time as it was written, if that could not be read
) STRICT;
CREATE INDEX documents_by_source ON documents (source_id) WHERE source_id IS NOT NULL;

-- A summary of documents, so that autocomplete never has to load a model.
CREATE TABLE authors (
    id        INTEGER PRIMARY KEY,
    source_id INTEGER,
    name      TEXT,
    documents INTEGER
) STRICT;
CREATE INDEX authors_by_source ON authors (source_id) WHERE source_id IS NOT NULL;

CREATE TABLE snapshots (
    id         INTEGER PRIMARY KEY,
    channel_id INTEGER,
    state      TEXT,
    revision   INTEGER
) STRICT;
CREATE INDEX snapshots_by_channel ON snapshots (channel_id) WHERE channel_id IS NOT NULL;

CREATE TABLE snapshot_chunks (
    id          INTEGER PRIMARY KEY,
    snapshot_id INTEGER,
    data        BLOB
) STRICT;
CREATE INDEX chunks_by_snapshot ON snapshot_chunks (snapshot_id) WHERE snapshot_id IS NOT NULL;
