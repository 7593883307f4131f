-- One row for each try at a model. `stop` is NULL while it is in flight, `cost` where nobody knows it.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    dictionary TEXT NOT NULL,
    key TEXT NOT NULL,
    task TEXT NOT NULL,
    name TEXT NOT NULL,
    model TEXT NOT NULL,
    started REAL NOT NULL,
    expected_cost REAL,
    highest_cost REAL NOT NULL,
    stop TEXT,
    detail TEXT NOT NULL DEFAULT '',
    rejection TEXT NOT NULL DEFAULT '',
    seconds REAL NOT NULL DEFAULT 0,
    input_tokens INTEGER NOT NULL DEFAULT 0,
    cached_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    cost REAL
);
CREATE INDEX calls_by_model ON calls (dictionary, model, task);
CREATE INDEX calls_in_flight ON calls (key) WHERE stop IS NULL;
-- The latest final answer to each request.
CREATE TABLE replies (
    key TEXT PRIMARY KEY,
    call INTEGER NOT NULL REFERENCES calls (id),
    text TEXT NOT NULL
);
