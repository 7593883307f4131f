-- These are asked for once a page, so none may go through the whole book.
CREATE INDEX pages_by_part ON pages (dictionary, introduction, id);

CREATE INDEX pages_by_transcript_revision ON pages (dictionary, transcript_revision);

CREATE INDEX pages_by_fields_revision ON pages (dictionary, fields_revision);

CREATE INDEX tasks_by_remote ON tasks (dictionary, kind, remote);

CREATE INDEX tasks_by_link ON tasks (dictionary, kind, link);
