CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE dictionaries (name TEXT PRIMARY KEY, key TEXT NOT NULL, server TEXT NOT NULL);

CREATE TABLE projects (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (dictionary, kind)
);

-- In each table the large columns come last, so that listing the others stays quick.
CREATE TABLE pages (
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
    problem TEXT NOT NULL DEFAULT '',
    transcript_edits INTEGER,
    field_edits INTEGER,
    corrected TEXT,
    readings TEXT,
    text_layer TEXT NOT NULL,
    PRIMARY KEY (dictionary, id)
);

CREATE TABLE tasks (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    page TEXT NOT NULL,
    round INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    remote INTEGER,
    link TEXT NOT NULL DEFAULT 'unsent',
    seen TEXT NOT NULL DEFAULT '',
    work TEXT NOT NULL DEFAULT '',
    sent_data TEXT NOT NULL DEFAULT '',
    version INTEGER NOT NULL DEFAULT 0,
    sent_version INTEGER NOT NULL DEFAULT 0,
    basis TEXT NOT NULL DEFAULT '',
    failure TEXT NOT NULL DEFAULT '',
    score REAL NOT NULL DEFAULT 0,
    text TEXT,
    draft TEXT,
    PRIMARY KEY (dictionary, kind, page, round)
);

CREATE TABLE annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    page TEXT NOT NULL,
    round INTEGER NOT NULL,
    state TEXT NOT NULL,
    remote INTEGER,
    stamp TEXT NOT NULL,
    skipped INTEGER NOT NULL,
    seconds REAL NOT NULL,
    body TEXT NOT NULL
);

CREATE INDEX annotations_by_page ON annotations (dictionary, page, kind, round);

CREATE TABLE replacements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    rule TEXT NOT NULL
);

-- The way back: a page's lines before and after a replacement, until it is undone there.
CREATE TABLE replaced_pages (
    replacement INTEGER NOT NULL,
    page TEXT NOT NULL,
    old_lines TEXT NOT NULL,
    new_lines TEXT NOT NULL,
    PRIMARY KEY (replacement, page)
);
