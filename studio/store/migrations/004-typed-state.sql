-- What the table `notes` held under string keys gets columns of its own.
CREATE TABLE workspace (
    id TEXT NOT NULL,
    folder TEXT NOT NULL,
    local_url TEXT NOT NULL,
    public_url TEXT NOT NULL,
    backend_port INTEGER NOT NULL,
    backend_url TEXT NOT NULL,
    studio_links TEXT NOT NULL,
    stopped_cleanly INTEGER NOT NULL
);
INSERT INTO workspace VALUES (
    lower(hex(randomblob(8))),
    '',
    coalesce((SELECT value FROM notes WHERE key = 'local_url'), ''),
    coalesce((SELECT value FROM notes WHERE key = 'public_url'), ''),
    coalesce((SELECT value FROM notes WHERE key = 'backend_port'), 0),
    coalesce((SELECT value FROM notes WHERE key = 'backend_url'), ''),
    coalesce((SELECT value FROM notes WHERE key = 'studio_links'), ''),
    EXISTS (SELECT 1 FROM notes WHERE key = 'stopped' AND value != '')
);

ALTER TABLE dictionaries ADD COLUMN moved_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dictionaries ADD COLUMN renumbered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dictionaries ADD COLUMN sample_page TEXT NOT NULL DEFAULT '';
ALTER TABLE dictionaries ADD COLUMN typed_letters TEXT NOT NULL DEFAULT '';
ALTER TABLE dictionaries ADD COLUMN markers TEXT NOT NULL DEFAULT '{}';
ALTER TABLE dictionaries ADD COLUMN markers_revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dictionaries ADD COLUMN imported_rules TEXT NOT NULL DEFAULT '';
ALTER TABLE dictionaries ADD COLUMN handled_rules TEXT NOT NULL DEFAULT '';
ALTER TABLE dictionaries ADD COLUMN settings_text TEXT NOT NULL DEFAULT '';
UPDATE dictionaries SET
    moved_after = coalesce((SELECT value FROM notes WHERE notes.key = name || '/moved after'), 0),
    sample_page = coalesce((SELECT value FROM notes WHERE notes.key = name || '/sample'), ''),
    markers = coalesce((SELECT value FROM notes WHERE notes.key = name || '/markers'), '{}'),
    imported_rules = coalesce((SELECT value FROM notes WHERE notes.key = name || '/given rules'), ''),
    handled_rules = coalesce((SELECT value FROM notes WHERE notes.key = name || '/rules'), '');

-- All of these start empty, so the next sync sets the project up again and lists every task.
ALTER TABLE projects ADD COLUMN screen_digest TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN lists_digest TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN backend_digest TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN images_folder TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN last_pull TEXT NOT NULL DEFAULT '';

CREATE TABLE halts (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (dictionary, kind)
);
INSERT INTO halts SELECT dictionary, kind, value FROM projects
    JOIN notes ON notes.key = dictionary || '/halt/' || kind WHERE value != '';

DROP TABLE notes;

-- Three tables are made anew, since their large columns must stay last.
CREATE TABLE new_tasks (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    page TEXT NOT NULL,
    round INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    remote INTEGER,
    delivery TEXT NOT NULL DEFAULT 'unsent',
    signature TEXT NOT NULL DEFAULT '',
    work TEXT NOT NULL DEFAULT '',
    started_by TEXT NOT NULL DEFAULT '',
    sent_data TEXT NOT NULL DEFAULT '',
    draft_kind TEXT NOT NULL DEFAULT 'none',
    version INTEGER NOT NULL DEFAULT 0,
    sent_version INTEGER NOT NULL DEFAULT 0,
    digest TEXT NOT NULL DEFAULT '',
    failure TEXT NOT NULL DEFAULT '',
    score REAL NOT NULL DEFAULT 0,
    sound INTEGER NOT NULL DEFAULT 0,
    text TEXT,
    draft TEXT,
    PRIMARY KEY (dictionary, kind, page, round)
);
INSERT INTO new_tasks SELECT
    dictionary, kind, page, round, purpose, remote, link, seen, work, '', sent_data,
    CASE
        WHEN version = 0 THEN 'none'
        WHEN failure != '' THEN 'failure'
        WHEN basis != 'keep' THEN 'model'
        WHEN json_extract(draft, iif(kind = 'fields', '$.stage2.corrected', '$.stage1.corrected')) THEN 'submitted'
        ELSE 'imported'
    END,
    version, sent_version, iif(basis = 'keep', '', basis), failure, score, 0, text, draft
FROM tasks;
-- A voter's draft used to hide that the main model had failed.
UPDATE new_tasks SET failure = coalesce((
    SELECT json_extract(json_extract(readings, '$[0]'), '$.stage1.failure') FROM pages
    WHERE pages.dictionary = new_tasks.dictionary AND id = page
), '') WHERE kind = 'transcript' AND draft_kind = 'model';
DROP TABLE tasks;
ALTER TABLE new_tasks RENAME TO tasks;
CREATE INDEX tasks_by_remote ON tasks (dictionary, kind, remote);
CREATE INDEX tasks_by_delivery ON tasks (dictionary, kind, delivery);

CREATE TABLE new_pages (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    id TEXT NOT NULL,
    introduction INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    file TEXT NOT NULL,
    url TEXT NOT NULL DEFAULT '',
    changed INTEGER NOT NULL DEFAULT 0,
    transcript_revision INTEGER NOT NULL DEFAULT 0,
    fields_revision INTEGER NOT NULL DEFAULT 0,
    winning_round INTEGER,
    no_text INTEGER NOT NULL DEFAULT 0,
    accepted INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',
    transcript_edits INTEGER,
    field_edits INTEGER,
    disputed INTEGER,
    corrected TEXT,
    readings TEXT,
    geometry TEXT,
    text_layer TEXT NOT NULL,
    UNIQUE (dictionary, id)
);
-- Each annotated page counts as changed, so that it is worked out again from its annotations.
INSERT INTO new_pages SELECT
    NULL, dictionary, id, introduction, fingerprint, file, url,
    changed OR (dictionary, id) IN (SELECT dictionary, page FROM annotations),
    transcript_revision, fields_revision, winning_round, no_text, 0, problem, transcript_edits, field_edits,
    NULL, corrected, readings, NULL, text_layer
FROM pages;
DROP TABLE pages;
ALTER TABLE new_pages RENAME TO pages;
CREATE INDEX pages_by_part ON pages (dictionary, introduction, no_text);
CREATE INDEX pages_by_transcript_revision ON pages (dictionary, transcript_revision, accepted);
CREATE INDEX pages_by_fields_revision ON pages (dictionary, fields_revision);

-- `author` is NULL until the name behind `author_id` has been looked up.
CREATE TABLE new_annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    page TEXT NOT NULL,
    round INTEGER NOT NULL,
    state TEXT NOT NULL,
    delivery TEXT NOT NULL,
    remote INTEGER,
    stamp TEXT NOT NULL,
    provenance TEXT NOT NULL,
    author_id INTEGER,
    author TEXT,
    skipped INTEGER NOT NULL,
    seconds REAL NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO new_annotations SELECT
    id, dictionary, kind, page, round, state,
    CASE
        WHEN annotations.remote IS NOT NULL THEN 'sent'
        WHEN tasks.delivery = 'unsent' THEN 'unsent'
        ELSE 'sending'
    END,
    annotations.remote, stamp,
    iif(json_extract(body, '$.completed_by') IS NULL, 'imported', 'submitted'),
    iif(id > moved_after, json_extract(body, '$.completed_by'), NULL),
    iif(id > moved_after AND json_extract(body, '$.completed_by') IS NOT NULL, NULL, ''),
    skipped, seconds, body
FROM annotations
    LEFT JOIN tasks USING (dictionary, kind, page, round)
    LEFT JOIN dictionaries ON name = dictionary;
ALTER TABLE dictionaries DROP COLUMN moved_after;
DROP TABLE annotations;
ALTER TABLE new_annotations RENAME TO annotations;
CREATE INDEX annotations_by_page ON annotations (dictionary, page, kind, round);
CREATE INDEX annotations_by_delivery ON annotations (dictionary, state, delivery);
CREATE INDEX annotations_unnamed ON annotations (dictionary) WHERE author IS NULL;

-- One that came with an `annotation` has that one's author.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    page TEXT NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER,
    quote TEXT NOT NULL,
    author TEXT NOT NULL,
    asked TEXT NOT NULL,
    closed_by TEXT,
    annotation INTEGER,
    text TEXT NOT NULL
);
CREATE INDEX questions_by_page ON questions (dictionary, page);

CREATE TABLE answers (
    question INTEGER NOT NULL REFERENCES questions (id),
    author TEXT NOT NULL,
    answered TEXT NOT NULL,
    text TEXT NOT NULL
);
