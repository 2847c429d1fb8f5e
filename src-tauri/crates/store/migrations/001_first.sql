-- The truth. Rows are only ever added; a purge may rewrite a body, and says so in a record of its own.
CREATE TABLE records (
    position INTEGER PRIMARY KEY, -- order of arrival in this store
    id TEXT NOT NULL,
    origin TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    previous TEXT,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    rank INTEGER NOT NULL, -- above that of every record which its writer knew
    at INTEGER NOT NULL,
    body_digest TEXT NOT NULL,
    hash TEXT NOT NULL,
    body TEXT, -- null where only the link was imported
    attempt TEXT,
    UNIQUE (origin, sequence)
) STRICT;
CREATE INDEX records_by_attempt ON records (attempt) WHERE attempt IS NOT NULL;
CREATE INDEX purges ON records (rank) WHERE kind = 'purged';

-- The end of each origin's chain, so that a removed last record is noticed.
CREATE TABLE origins (
    id TEXT PRIMARY KEY,
    sequence INTEGER NOT NULL,
    hash TEXT,
    rank INTEGER NOT NULL DEFAULT 0,
    home TEXT UNIQUE -- the database file that writes this chain; null for imported ones
) STRICT, WITHOUT ROWID;

CREATE TABLE blobs (
    digest TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    compressed INTEGER NOT NULL,
    data BLOB -- null where it is a file under blobs/
) STRICT;

-- Everything below is a view of the records, and can be rebuilt from them.

-- Which build's rules they were derived by. Opening the store rebuilds them if those are older than its own.
CREATE TABLE views_version (version INTEGER NOT NULL) STRICT;
INSERT INTO views_version VALUES (0);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    record INTEGER NOT NULL,
    sharded INTEGER NOT NULL,
    stop_requested INTEGER NOT NULL DEFAULT 0,
    ended INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX open_runs ON runs (id) WHERE NOT ended;
CREATE INDEX sharded_runs ON runs (record) WHERE sharded;

CREATE TABLE round_records (
    record INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    enrols INTEGER NOT NULL,
    signs INTEGER NOT NULL
) STRICT;
CREATE INDEX round_records_by_name ON round_records (name);

CREATE TABLE attempts (
    position INTEGER PRIMARY KEY, -- of its `queued` record
    id TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    run TEXT NOT NULL,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    retries TEXT,
    folder TEXT NOT NULL, -- with lineage, the id of its worktree
    lineage TEXT NOT NULL,
    branch TEXT,
    round TEXT,
    environment TEXT,
    queued_at INTEGER NOT NULL,
    latest INTEGER NOT NULL DEFAULT 1, -- no later attempt has taken its place
    repeated INTEGER NOT NULL DEFAULT 0, -- its worktree tried again, so it can never be the latest
    task_id TEXT,
    file TEXT,
    status TEXT,
    state TEXT,
    live INTEGER, -- unfinished, or a runner waits for its answers
    needs_person INTEGER,
    reviewer TEXT,
    decided_at INTEGER,
    summary TEXT
) STRICT;
CREATE INDEX attempts_by_key ON attempts (key);
CREATE INDEX attempts_by_branch ON attempts (branch) WHERE branch IS NOT NULL;
CREATE INDEX attempts_by_reviewer ON attempts (reviewer) WHERE reviewer IS NOT NULL;
CREATE INDEX attempts_by_run ON attempts (run);
-- These two hold all that their queries ask about, so that a search which finds nothing reads no row.
CREATE INDEX attempts_by_place ON attempts (key, origin, sequence, text, folder, lineage, round, environment);
CREATE INDEX history ON attempts (
    position, state, status, reviewer, branch, round, environment, queued_at, task_id, file, key
);
CREATE INDEX attempts_in_rounds ON attempts (key, round, environment, origin, sequence) WHERE round IS NOT NULL;
CREATE INDEX rejected_attempts ON attempts (key, round, environment) WHERE state = 'rejected';
CREATE INDEX contenders ON attempts (key) WHERE NOT repeated;
CREATE INDEX attempts_by_retries ON attempts (retries) WHERE retries IS NOT NULL;
CREATE INDEX latest_attempts ON attempts (key) WHERE latest;
CREATE INDEX live_attempts ON attempts (run) WHERE live;
CREATE INDEX inbox ON attempts (position) WHERE needs_person AND (latest OR live);
CREATE INDEX reviewed_attempts ON attempts (key, origin, sequence) WHERE reviewer IS NOT NULL;
CREATE INDEX attempts_by_decision_time ON attempts (decided_at) WHERE state != 'waiting' AND decided_at IS NOT NULL;

CREATE TABLE successions (
    record INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    earlier_origin TEXT NOT NULL,
    earlier_sequence INTEGER NOT NULL,
    later_origin TEXT NOT NULL,
    later_sequence INTEGER NOT NULL
) STRICT;
CREATE INDEX successions_by_key ON successions (key);

CREATE TABLE chunks (
    record INTEGER PRIMARY KEY,
    attempt TEXT NOT NULL,
    step INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    line_count INTEGER NOT NULL,
    size INTEGER NOT NULL,
    indexed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX chunks_by_line ON chunks (attempt, first_line);

-- A row's id is its record's position. The text itself is not kept a second time.
CREATE VIRTUAL TABLE search USING fts5(text, content = '', tokenize = 'unicode61 remove_diacritics 0');
CREATE TABLE search_progress (indexed_up_to INTEGER NOT NULL) STRICT;
INSERT INTO search_progress VALUES (0);
