-- One dialect for SQLite and PostgreSQL: only TEXT and BIGINT. Times are RFC 3339 of a fixed width, so they sort.
-- A column that ends in _json holds JSON, and one that begins with is_ holds 0 or 1.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A row for each project, and one with an empty scope for the studio. Raising it numbers events and orders writers.
CREATE TABLE counters (scope TEXT PRIMARY KEY, value BIGINT NOT NULL);

CREATE TABLE events (
    scope TEXT NOT NULL,
    number BIGINT NOT NULL,
    at TEXT NOT NULL,
    author TEXT,
    person TEXT,
    topic TEXT NOT NULL,
    revision TEXT,
    text TEXT NOT NULL,
    PRIMARY KEY (scope, number)
);
CREATE INDEX events_by_people ON events (scope, number) WHERE author IS NOT NULL;

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    studio TEXT
);

CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    rules TEXT NOT NULL DEFAULT '',
    rules_version BIGINT NOT NULL DEFAULT 0
);

-- Projects whose files may still be in storage.
CREATE TABLE deleted_projects (id TEXT PRIMARY KEY, at TEXT NOT NULL);

CREATE TABLE memberships (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    role TEXT NOT NULL,
    PRIMARY KEY (person, project)
);

-- Sessions, API tokens and one-time links. The person of an invitation is the one who made it.
CREATE TABLE secrets (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    purpose TEXT NOT NULL,
    person TEXT REFERENCES people ON DELETE CASCADE,
    project TEXT REFERENCES projects ON DELETE CASCADE,
    label TEXT NOT NULL,
    access_json TEXT,
    created_at TEXT NOT NULL,
    expires_at TEXT,
    used_at TEXT
);
CREATE INDEX secrets_of_person ON secrets (person);

-- From revision to wait, a copy of what its latest revision says, so that lists need no join.
CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    plan_fit_json TEXT,
    trend_json TEXT NOT NULL DEFAULT '[]',
    updated_at TEXT NOT NULL,
    revision TEXT NOT NULL DEFAULT '',
    number BIGINT NOT NULL DEFAULT 0,
    gate TEXT NOT NULL DEFAULT 'pending',
    errors BIGINT NOT NULL DEFAULT 0,
    warnings BIGINT NOT NULL DEFAULT 0,
    outcome TEXT,
    client_outcome TEXT,
    thumbnail TEXT,
    wait TEXT,
    UNIQUE (project, name_key)
);
CREATE INDEX rooms_by_gate ON rooms (project, gate);
CREATE INDEX rooms_by_outcome ON rooms (project, outcome);
CREATE INDEX rooms_pictured ON rooms (project, name_key) WHERE thumbnail IS NOT NULL;
CREATE INDEX rooms_waiting ON rooms (project) WHERE wait IS NOT NULL;

-- The columns up to rules never change.
CREATE TABLE revisions (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    number BIGINT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    created_at TEXT NOT NULL,
    files_json TEXT NOT NULL,
    rules TEXT NOT NULL,
    exported TEXT,
    export_notes_json TEXT NOT NULL DEFAULT '[]',
    check_run TEXT,
    checked_at TEXT NOT NULL DEFAULT '',
    gate TEXT NOT NULL DEFAULT 'pending',
    errors BIGINT NOT NULL DEFAULT 0,
    warnings BIGINT NOT NULL DEFAULT 0,
    outcome TEXT,
    gate_at_verdict TEXT,
    client_outcome TEXT,
    is_client_answered BIGINT NOT NULL DEFAULT 0,
    thumbnail TEXT,
    UNIQUE (room, number)
);

CREATE TABLE nights (
    id TEXT PRIMARY KEY,
    due_at TEXT NOT NULL UNIQUE,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    problems_json TEXT NOT NULL,
    undelivered_json TEXT NOT NULL,
    deliver_at TEXT,
    deliveries BIGINT NOT NULL DEFAULT 0,
    delivery_error TEXT
);

-- Also the outbox of the job queue. attempts fences a worker's writes, and lease_until says when it is given up for lost.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    room TEXT NOT NULL,
    revision TEXT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    kind TEXT NOT NULL,
    against TEXT,
    night TEXT REFERENCES nights,
    state TEXT NOT NULL DEFAULT 'queued',
    handed_at TEXT NOT NULL DEFAULT '',
    attempts BIGINT NOT NULL DEFAULT 0,
    lease_until TEXT,
    progress BIGINT NOT NULL DEFAULT 0,
    error TEXT,
    gate TEXT,
    output TEXT,
    rules TEXT,
    basis TEXT,
    result_json TEXT,
    queued_at TEXT NOT NULL,
    started_at TEXT,
    finished_at TEXT
);
CREATE INDEX runs_of_revision ON runs (revision, kind, queued_at);
CREATE INDEX runs_of_room ON runs (room, kind, queued_at);
CREATE INDEX runs_by_state ON runs (state, handed_at);
CREATE INDEX runs_of_night ON runs (night, state);

CREATE TABLE decisions (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    finding TEXT NOT NULL,
    ruling TEXT NOT NULL,
    reason TEXT NOT NULL,
    measured_mm_json TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (room, finding)
);

-- One that is taken back is kept, since a pulled file may still hold it.
CREATE TABLE corrections (
    id TEXT PRIMARY KEY,
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    group_json TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    is_undone BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX corrections_of_room ON corrections (room);

CREATE TABLE shares (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    hash TEXT NOT NULL,
    title TEXT NOT NULL,
    message TEXT NOT NULL,
    rooms_json TEXT NOT NULL,
    author TEXT NOT NULL,
    person TEXT,
    created_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    is_revoked BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX shares_of_project ON shares (project, created_at);

-- share is set on what a client said.
CREATE TABLE comments (
    id TEXT PRIMARY KEY,
    revision TEXT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    share TEXT,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    text TEXT NOT NULL,
    pin_json TEXT,
    picture TEXT,
    is_for_client BIGINT NOT NULL DEFAULT 0,
    is_resolved BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX comments_of_revision ON comments (revision, at);

CREATE TABLE assessments (
    revision TEXT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    assessment_json TEXT NOT NULL,
    PRIMARY KEY (revision, person)
);

CREATE TABLE verdicts (
    id TEXT PRIMARY KEY,
    revision TEXT NOT NULL REFERENCES revisions ON DELETE CASCADE,
    number BIGINT NOT NULL,
    share TEXT,
    outcome TEXT NOT NULL,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    at TEXT NOT NULL,
    check_run TEXT,
    UNIQUE (revision, number)
);
