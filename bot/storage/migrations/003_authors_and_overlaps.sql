-- Authors by service, messages that several sources hold, links to members, and pooled models.

ALTER TABLE guilds ADD COLUMN allow_slurs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE channels ADD COLUMN promoted_at INTEGER NOT NULL DEFAULT 0; -- a revision

-- A row of users' words may not grow, so an older one takes its service from its source.
ALTER TABLE documents ADD COLUMN service TEXT;
ALTER TABLE source_totals ADD COLUMN service TEXT;

-- The kind 'discord' was any chat that might be from Discord. Its name may show that it is not.
-- One that was credited to a mention of a member gets no service, so that the mention counts.
UPDATE source_totals SET service = CASE
    WHEN kind = 'channel' THEN 'discord'
    WHEN (SELECT author FROM documents WHERE source_id = sources.id LIMIT 1) GLOB '<@*' THEN NULL
    WHEN kind = 'chat' THEN iif(
        (SELECT author_id FROM documents WHERE source_id = sources.id LIMIT 1) IS NULL,
        'whatsapp', 'telegram')
    WHEN kind = 'discord' THEN iif(
        name = 'lighthouse' OR name LIKE '%.jsonl%' OR name LIKE '%.ndjson%' OR name LIKE '%.tsv%',
        'table', 'discord')
END, kind = CASE
    WHEN name IN ('lighthouse', 'cartographer') THEN 'library'
    WHEN kind = 'text' AND documents = 1 AND name GLOB 'pasted text*' THEN 'pasted'
    WHEN kind = 'discord' THEN 'chat'
    ELSE kind
END FROM sources WHERE sources.id = source_id;

-- The authors of uploads are counted again, now that a service and a whole name tell them apart.
ALTER TABLE authors ADD COLUMN service TEXT;
CREATE TEMP TABLE uploads AS SELECT source_id, service FROM source_totals WHERE kind != 'channel';
UPDATE names SET source_id = NULL, name = NULL WHERE source_id IN (SELECT source_id FROM uploads);
DELETE FROM authors WHERE source_id IN (SELECT source_id FROM uploads);
CREATE TEMP TABLE found AS
SELECT source_id, who, service, name, max(last), sum(total) AS total FROM (
    SELECT source_id, who(author, author_id, uploads.service) AS who, uploads.service,
           author AS name, max(id) AS last, count(*) AS total
    FROM uploads JOIN documents USING (source_id) WHERE author IS NOT NULL
    GROUP BY source_id, author, author_id
) GROUP BY source_id, who;
CREATE TEMP TABLE taken AS SELECT coalesce(max(id), 0) AS ids FROM names;
INSERT INTO names SELECT ids + found.rowid, source_id, name FROM found, taken;
INSERT INTO authors SELECT ids + found.rowid, source_id, who, total, service FROM found, taken;

-- Rows that repeat a message of another source in their channel. Models learn only the original.
CREATE TABLE duplicates (
    document_id INTEGER PRIMARY KEY,
    original_id INTEGER NOT NULL,
    source_id   INTEGER NOT NULL, -- of the duplicate
    who         INTEGER NOT NULL  -- likewise
) STRICT;
CREATE INDEX duplicates_by_original ON duplicates (original_id);
CREATE INDEX duplicates_by_source ON duplicates (source_id, who);

-- A moderator's word that an author in a channel's uploads is a member.
CREATE TABLE links (
    channel_id INTEGER NOT NULL,
    who        INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    made_by    INTEGER NOT NULL,
    accepted   INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (channel_id, who)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_user ON links (user_id);

-- The fields are explained in tombstones.py. A digest cannot be made again without its name.
ALTER TABLE tombstones RENAME COLUMN name TO untagged_name;
ALTER TABLE tombstones ADD COLUMN author INTEGER;
ALTER TABLE tombstones ADD COLUMN linked_in INTEGER;
ALTER TABLE tombstones ADD COLUMN last_row INTEGER;

-- Text that was credited to a mention of a member is theirs, and goes if they have left.
INSERT INTO tombstones (guild_id, user_id)
SELECT DISTINCT guild_id, who
FROM found JOIN sources ON sources.id = source_id JOIN channels ON channels.id = channel_id
WHERE who > 0 AND found.name GLOB '<@*' AND guild_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM joined WHERE user_id = who AND guild_id = channels.guild_id)
  AND EXISTS (SELECT 1 FROM tombstones WHERE channel_id IS NULL AND user_id = who
              AND coalesce(guild_id, channels.guild_id) = channels.guild_id);

DROP TABLE uploads;
DROP TABLE found;
DROP TABLE taken;

-- Whether a source counts in pooled models. NULL is a chat that awaits a manager's agreement.
ALTER TABLE source_totals ADD COLUMN pooled INTEGER;
UPDATE source_totals SET pooled = (kind = 'channel') WHERE kind != 'chat';
ALTER TABLE channels ADD COLUMN share INTEGER NOT NULL DEFAULT 1;

-- The channels whose text is in a snapshot. A pool's own `channel_id` is a negative digest of them.
CREATE TABLE snapshot_channels (
    snapshot_id INTEGER NOT NULL,
    channel_id  INTEGER NOT NULL,
    PRIMARY KEY (snapshot_id, channel_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX snapshots_by_member ON snapshot_channels (channel_id);

-- Members who have joined, and how far the search for their earlier messages has got.
CREATE TABLE backfills (
    channel_id INTEGER NOT NULL,
    user_id    INTEGER NOT NULL,
    place_id   INTEGER NOT NULL DEFAULT 0,
    before     INTEGER,
    PRIMARY KEY (channel_id, user_id)
) STRICT, WITHOUT ROWID;

-- Snapshots now call every author by a number.
UPDATE snapshots SET state = 'stale' WHERE state IS NOT NULL;

-- The quiz, as IDs, seeds and numbers. The fields are explained in rounds.py and scores.py.
CREATE TABLE rounds (
    id          INTEGER PRIMARY KEY,
    channel_id  INTEGER NOT NULL,
    guild_id    INTEGER,
    is_pooled   INTEGER NOT NULL,
    asked_at    REAL NOT NULL,
    truth       INTEGER NOT NULL,
    document_id INTEGER,
    author      INTEGER,
    sentence    INTEGER,
    seed        INTEGER,
    checksum    INTEGER,
    guess       INTEGER,
    confidence  REAL NOT NULL,
    day         INTEGER,
    position    INTEGER,
    is_closed   INTEGER NOT NULL,
    place_id    INTEGER,
    message_id  INTEGER,
    choices     TEXT NOT NULL, -- a JSON list of numbers
    UNIQUE (channel_id, day, position)
) STRICT;
CREATE INDEX rounds_by_age ON rounds (asked_at);

CREATE TABLE picks (
    round_id INTEGER NOT NULL,
    user_id  INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    is_own   INTEGER NOT NULL,
    streak   INTEGER,
    PRIMARY KEY (round_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX picks_by_user ON picks (user_id);

-- The messages that have had their turn in a quiz. A later turn has a higher number.
CREATE TABLE asked (
    turn        INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL UNIQUE,
    channel_id  INTEGER NOT NULL
) STRICT;
CREATE INDEX asked_by_channel ON asked (channel_id);

CREATE TABLE scores (
    guild_id    INTEGER NOT NULL,
    user_id     INTEGER NOT NULL,
    played      INTEGER NOT NULL,
    points      INTEGER NOT NULL,
    week        INTEGER NOT NULL,
    week_played INTEGER NOT NULL,
    week_points INTEGER NOT NULL,
    streak      INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    beat_bot    INTEGER NOT NULL,
    lost_to_bot INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX scores_by_user ON scores (user_id);
