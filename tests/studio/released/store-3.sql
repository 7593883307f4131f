BEGIN TRANSACTION;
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
INSERT INTO "annotations" VALUES(1,'Book','rules','',1,'live',1,'2027-01-02T18:18:12.202167Z False',0,90.0,'{"result":[{"id":"rules","from_name":"rules","to_name":"pages","type":"textarea","value":{"text":["# The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.\nmarkers:\n  lx: The word that opens an entry; one per entry\n  hm: Tells apart headwords that are spelled alike; digits only\n  ph: How the word is pronounced\n  se: A derived word or phrase that is explained inside the entry\n  ps: The word class, such as n. or v.t.\n  sn: ''Opens a sense: 1, 2 or 1a''\n  ge: A short translation in English\n  de: A longer explanation of the meaning in English\n  gn: A short translation in the national language\n  xv: An example phrase or sentence in the headwords'' language\n  xe: The example''s translation in English\n  xn: The example''s translation in the national language\n  ue: When or by whom the word is used, in English\n  sy: A word with the same meaning\n  cf: Another headword to see or compare\n  va: Another form or spelling of the word\n  et: The older form that the word comes from\n  pl: The plural form\n  nt: A note that fits no other field\n  ng: A note on grammar\n\n# How to tell the fields apart, in plain sentences. Start each with a dash.\nrules:\n- An entry starts on a new line with its headword.\n- The part of speech stands before the gloss.\n- A bold form inside an entry starts a subentry.\n\n# The book''s abbreviations: as printed, a colon, and the meaning.\nabbreviations:\n  n.: noun\n  v.: verb\n\n# Printed signs that the export spells out, such as\n#   - {printed: \"~\", means: \"{headword}\", markers: [xv, se]}\nvalues:\n\n# Markers to change in every new draft, such as\n#   - {marker: de, becomes: ge}\nrelabel:\n"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:12.202121Z","updated_at":"2027-01-02T18:18:12.202167Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(2,'Book','transcript','page-0001',1,'live',2,'2027-01-02T18:18:12.938055Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 1"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["\u2770\ud808\udc2d\ud808\udc97aba\u2771 \u27c5n.\u27c6 water; rains\n\u2770\u014ba\u0324\u030dko\u2771 \u27c5n.\u27c6 house, \u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd\n\u2770aka\u2771 \u27c5v.\u27c6 eat","\u2770bolo\u2771 \u27c5n.\u27c6 net &amp; <script>1</script>\n\u2770dumi\u2771 \u27c5n.\u27c6 a stone for grin-"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\nColumn 1, line 1: \u201c\u2068\ud808\udc2d\ud808\udc97aba\u2069\u201d \u201c\ud808\udc2d\u201d is a Cuneiform letter in a Latin word"]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:12.937983Z","updated_at":"2027-01-02T18:18:12.938055Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(3,'Book','transcript','page-0002',1,'edited',3,'2027-01-02T18:18:13.837107Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reed"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines."]},"readonly":true},{"id":"c","from_name":"comment","to_name":"page","type":"textarea","value":{"text":["Is nuro right?"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:13.837065Z","updated_at":"2027-01-02T18:18:13.837107Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(4,'Book','transcript','page-0002',1,'live',3,'2027-01-02T18:18:17.684081Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines."]},"readonly":true},{"id":"c","from_name":"comment","to_name":"page","type":"textarea","value":{"text":["Is nuro right?"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:13.837065Z","updated_at":"2027-01-02T18:18:17.684081Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(5,'Book','fields','page-0001',1,'live',4,'2027-01-02T18:18:22.720563Z False',0,90.0,'{"result":[{"id":"ebcd98afe73","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":5},"labels":["entry"]}},{"id":"ebcd98afe73-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":5},"labels":["lx"]}},{"id":"ebcd98afe73-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":6,"end":8},"labels":["ps"]}},{"id":"ebcd98afe73-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":9,"end":21},"labels":["ge"]}},{"id":"e729bcf538d","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":22,"end":28},"labels":["entry"]}},{"id":"e729bcf538d-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":22,"end":28},"labels":["lx"]}},{"id":"e729bcf538d-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":29,"end":31},"labels":["ps"]}},{"id":"e729bcf538d-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":32,"end":38},"labels":["ge"]}},{"id":"e729bcf538d-gn-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":46},"labels":["gn"]}},{"id":"ed8872d4198","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":50},"labels":["entry"]}},{"id":"ed8872d4198-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":50},"labels":["lx"]}},{"id":"ed8872d4198-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":51,"end":53},"labels":["ps"]}},{"id":"ed8872d4198-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":54,"end":57},"labels":["ge"]}},{"id":"ebcaeb18766","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":58,"end":62},"labels":["entry"]}},{"id":"ebcaeb18766-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":58,"end":62},"labels":["lx"]}},{"id":"ebcaeb18766-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":63,"end":65},"labels":["ps"]}},{"id":"ebcaeb18766-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":66,"end":75},"labels":["ge"]}},{"id":"ebcaeb18766-et-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":77,"end":85},"labels":["et"]}},{"id":"ebcaeb18766-et-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":86,"end":94},"labels":["et"]}},{"id":"ebcaeb18766-se-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":95,"end":99},"labels":["se"]}},{"id":"ebcaeb18766-ps-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":100,"end":102},"labels":["ps"]}},{"id":"ebcaeb18766-ge-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":103,"end":120},"labels":["de"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:22.720523Z","updated_at":"2027-01-02T18:18:22.720563Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(6,'Book','fields','page-0002',2,'live',5,'2027-01-02T18:18:24.064637Z False',0,90.0,'{"result":[{"id":"top-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":10},"labels":["ge"]}},{"id":"ef4f4dcae30","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":11,"end":16},"labels":["entry"]}},{"id":"ef4f4dcae30-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":11,"end":16},"labels":["lx"]}},{"id":"ef4f4dcae30-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":17,"end":19},"labels":["ps"]}},{"id":"ef4f4dcae30-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":20,"end":25},"labels":["ge"]}},{"id":"ee6b2cc2ee3","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":26,"end":30},"labels":["entry"]}},{"id":"ee6b2cc2ee3-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":26,"end":30},"labels":["lx"]}},{"id":"ee6b2cc2ee3-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":31,"end":33},"labels":["ps"]}},{"id":"ee6b2cc2ee3-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":34,"end":38},"labels":["ge"]}},{"id":"e40e7bda903","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":43},"labels":["entry"]}},{"id":"e40e7bda903-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":43},"labels":["lx"]}},{"id":"e40e7bda903-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":44,"end":46},"labels":["ps"]}},{"id":"e40e7bda903-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":61},"labels":["ge"]}},{"id":"e69445aa4a9","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":62,"end":66},"labels":["entry"]}},{"id":"e69445aa4a9-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":62,"end":66},"labels":["lx"]}},{"id":"e69445aa4a9-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":67,"end":69},"labels":["ps"]}},{"id":"e69445aa4a9-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":70,"end":75},"labels":["de"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T18:18:24.064607Z","updated_at":"2027-01-02T18:18:24.064637Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(7,'Book','transcript','page-0002',2,'edited',6,'2027-01-02T18:18:29.597045Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> song","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}}],"was_cancelled":false,"ground_truth":false,"completed_by":2,"created_at":"2027-01-02T18:18:29.596998Z","updated_at":"2027-01-02T18:18:29.597045Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(8,'Book','transcript','page-0002',2,'live',6,'2027-01-02T18:18:38.787310Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cl\u014dud\n<b>lira</b> <i>v.</i> song","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}}],"was_cancelled":false,"ground_truth":false,"completed_by":2,"created_at":"2027-01-02T18:18:29.596998Z","updated_at":"2027-01-02T18:18:38.787310Z","lead_time":90.0}');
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
INSERT INTO "calls" VALUES(1,'Book','5be4efb81a08dfdae754c24bdf4e52039c42d0f944e7405a46c4f2316f8023df','transcript','page-0003','openai:gpt-5.5',1.7989138861610808372e+09,0.14,1.18304,'complete','','',2.80215486100041744066e+00,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(2,'Book','bcb140836d2efbc55f341b9db99a91cf9fb1600e45880c6bdf79660303dfe5b5','transcript','page-0002','openai:gpt-5.5',1.79891388621140718455e+09,0.14,1.18304,'complete','','',2.76753658699999505188e+00,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(3,'Book','d03fe76b49f9b5551a5b39ea778185edbc0ecbf4387dc8faa13c4b03aaffa254','transcript','page-0001','openai:gpt-5.5',1.79891388649645614624e+09,0.14,1.18304,'complete','','',2.50127473200018357601e+00,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(4,'Book','1704c7baa314a13bbbf7feeeb1f082caab09336f093d1cf3d8c730c92cef3d79','transcript','page-0005','openai:gpt-5.5',1.79891392889460611341e+09,4.50000000000000052735e-02,1.18304,'blocked','content_filter','',2.94077639996430661994e-02,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(5,'Book','0376a58f5ef9f7c1a072f0a94e13b55ad2ff748c67920aedef6985e5624c80e8','transcript','page-0005-column-1','openai:gpt-5.5',1.79891392946345233918e+09,0.045,1.18304,'blocked','content_filter','',3.3260678000260668341e-02,3000,0,1000,0.045);
CREATE TABLE dictionaries (name TEXT PRIMARY KEY, key TEXT NOT NULL, server TEXT NOT NULL);
INSERT INTO "dictionaries" VALUES('Book','71c98ab631d5','');
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('local_url','http://127.0.0.1:46495');
INSERT INTO "notes" VALUES('public_url','');
INSERT INTO "notes" VALUES('backend_port','37757');
INSERT INTO "notes" VALUES('studio_links','');
INSERT INTO "notes" VALUES('Book/screen/fields','63e0c3752ef8722e255370dbc2557751dd3be3cb3d94a83ce5d19b34a3b73ed3');
INSERT INTO "notes" VALUES('Book/screen/rules','ad4f53468c997ded9d365780609c79b9afcef1ec3d06b1c600c5ac1d31d70985');
INSERT INTO "notes" VALUES('Book/images/fields','/tmp/headword-workspace/images/Book');
INSERT INTO "notes" VALUES('Book/images/rules','/tmp/headword-workspace/images/Book');
INSERT INTO "notes" VALUES('Book/images/transcript','/tmp/headword-workspace/images/Book');
INSERT INTO "notes" VALUES('Book/backend/fields','ca6bf202e8bf90c72197ea3707c26144efbae20a8b2059b38856d1c94b201b1b');
INSERT INTO "notes" VALUES('Book/backend/rules','ca6bf202e8bf90c72197ea3707c26144efbae20a8b2059b38856d1c94b201b1b');
INSERT INTO "notes" VALUES('Book/backend/transcript','ca6bf202e8bf90c72197ea3707c26144efbae20a8b2059b38856d1c94b201b1b');
INSERT INTO "notes" VALUES('Book/sample','page-0001');
INSERT INTO "notes" VALUES('Book/markers','{"lx": "The word that opens an entry; one per entry", "hm": "Tells apart headwords that are spelled alike; digits only", "ph": "How the word is pronounced", "se": "A derived word or phrase that is explained inside the entry", "ps": "The word class, such as n. or v.t.", "sn": "Opens a sense: 1, 2 or 1a", "ge": "A short translation in English", "de": "A longer explanation of the meaning in English", "gn": "A short translation in the national language", "xv": "An example phrase or sentence in the headwords'' language", "xe": "The example''s translation in English", "xn": "The example''s translation in the national language", "ue": "When or by whom the word is used, in English", "sy": "A word with the same meaning", "cf": "Another headword to see or compare", "va": "Another form or spelling of the word", "et": "The older form that the word comes from", "pl": "The plural form", "nt": "A note that fits no other field", "ng": "A note on grammar"}');
INSERT INTO "notes" VALUES('Book/rules','# The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.
markers:
  lx: The word that opens an entry; one per entry
  hm: Tells apart headwords that are spelled alike; digits only
  ph: How the word is pronounced
  se: A derived word or phrase that is explained inside the entry
  ps: The word class, such as n. or v.t.
  sn: ''Opens a sense: 1, 2 or 1a''
  ge: A short translation in English
  de: A longer explanation of the meaning in English
  gn: A short translation in the national language
  xv: An example phrase or sentence in the headwords'' language
  xe: The example''s translation in English
  xn: The example''s translation in the national language
  ue: When or by whom the word is used, in English
  sy: A word with the same meaning
  cf: Another headword to see or compare
  va: Another form or spelling of the word
  et: The older form that the word comes from
  pl: The plural form
  nt: A note that fits no other field
  ng: A note on grammar

# How to tell the fields apart, in plain sentences. Start each with a dash.
rules:
- An entry starts on a new line with its headword.
- The part of speech stands before the gloss.
- A bold form inside an entry starts a subentry.

# The book''s abbreviations: as printed, a colon, and the meaning.
abbreviations:
  n.: noun
  v.: verb

# Printed signs that the export spells out, such as
#   - {printed: "~", means: "{headword}", markers: [xv, se]}
values:

# Markers to change in every new draft, such as
#   - {marker: de, becomes: ge}
relabel:
');
INSERT INTO "notes" VALUES('Book/pulled/rules','["2027-01-02T18:18:12.301902Z", [0, 0, 0]]');
INSERT INTO "notes" VALUES('Book/letters','a̤̍ ō ŋ וֹ ל ם שָׁ 𒀭 𒂗');
INSERT INTO "notes" VALUES('Book/markers as of','1798913920551931105');
INSERT INTO "notes" VALUES('Book/screen/transcript','4376aa49b32da3854cd60430deaf4d70b5583cd740f9920cd002794233337ed9');
INSERT INTO "notes" VALUES('backend_url','');
INSERT INTO "notes" VALUES('Book/pulled/fields','["2027-01-02T18:18:35.000000Z", [0, 0, 0]]');
INSERT INTO "notes" VALUES('Book/pulled/transcript','["2027-01-02T18:18:35.000000Z", [0, 0, 0]]');
INSERT INTO "notes" VALUES('stopped','cleanly');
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
INSERT INTO "pages" VALUES('Book','introduction-intro-0001',1,'9445a66c4034d0a620121bee04cbbd9c2539ef215db092c8ebca4cf92ed1a262-0','introduction-intro-0001.png','',0,0,0,NULL,0,'',NULL,NULL,NULL,NULL,'[]');
INSERT INTO "pages" VALUES('Book','page-0001',0,'c773f2376d133c0920e9b1b852ee4a5878362a9a5c437af961eec7165dc729f5-0','page-0001.png','',0,1798913893901115963,1798913903910437825,1,0,'',1,1,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0001",
  "draft": false,
  "header": [
    "Guide 1"
  ],
  "columns": [
    [
      "<b>𒀭𒂗aba</b> <i>n.</i> water; rains",
      "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם",
      "<b>aka</b> <i>v.</i> eat"
    ],
    [
      "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>",
      "<b>dumi</b> <i>n.</i> a stone for grin-"
    ]
  ],
  "footer": [],
  "flags": [],
  "spans": [
    {"start": 0, "end": 5, "marker": "entry", "id": "ebcd98afe73", "text": "𒀭𒂗aba"},
    {"start": 0, "end": 5, "marker": "lx", "id": "ebcd98afe73-lx-1", "text": "𒀭𒂗aba"},
    {"start": 6, "end": 8, "marker": "ps", "id": "ebcd98afe73-ps-1", "text": "n."},
    {"start": 9, "end": 21, "marker": "ge", "id": "ebcd98afe73-ge-1", "text": "water; rains"},
    {"start": 22, "end": 28, "marker": "entry", "id": "e729bcf538d", "text": "ŋa̤̍ko"},
    {"start": 22, "end": 28, "marker": "lx", "id": "e729bcf538d-lx-1", "text": "ŋa̤̍ko"},
    {"start": 29, "end": 31, "marker": "ps", "id": "e729bcf538d-ps-1", "text": "n."},
    {"start": 32, "end": 38, "marker": "ge", "id": "e729bcf538d-ge-1", "text": "house,"},
    {"start": 39, "end": 46, "marker": "gn", "id": "e729bcf538d-gn-1", "text": "שָׁלוֹם"},
    {"start": 47, "end": 50, "marker": "entry", "id": "ed8872d4198", "text": "aka"},
    {"start": 47, "end": 50, "marker": "lx", "id": "ed8872d4198-lx-1", "text": "aka"},
    {"start": 51, "end": 53, "marker": "ps", "id": "ed8872d4198-ps-1", "text": "v."},
    {"start": 54, "end": 57, "marker": "ge", "id": "ed8872d4198-ge-1", "text": "eat"},
    {"start": 58, "end": 62, "marker": "entry", "id": "ebcaeb18766", "text": "bolo"},
    {"start": 58, "end": 62, "marker": "lx", "id": "ebcaeb18766-lx-1", "text": "bolo"},
    {"start": 63, "end": 65, "marker": "ps", "id": "ebcaeb18766-ps-1", "text": "n."},
    {"start": 66, "end": 75, "marker": "ge", "id": "ebcaeb18766-ge-1", "text": "net &amp;"},
    {"start": 77, "end": 85, "marker": "et", "id": "ebcaeb18766-et-1", "text": "script>1"},
    {"start": 86, "end": 94, "marker": "et", "id": "ebcaeb18766-et-2", "text": "/script>"},
    {"start": 95, "end": 99, "marker": "se", "id": "ebcaeb18766-se-1", "text": "dumi"},
    {"start": 100, "end": 102, "marker": "ps", "id": "ebcaeb18766-ps-2", "text": "n."},
    {"start": 103, "end": 120, "marker": "de", "id": "ebcaeb18766-ge-2", "text": "a stone for grin-"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
','["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0001\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 1\"\n  ],\n  \"columns\": [\n    [\n      \"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\",\n      \"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\",\n      \"<b>aka</b> <i>v.</i> eat\"\n    ],\n    [\n      \"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\",\n      \"<b>dumi</b> <i>n.</i> a stone for grin-\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 2.501, \"reply\": \"{\\\"header\\\": [\\\"Guide 1\\\"], \\\"columns\\\": [[\\\"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\\\", \\\"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\\\", \\\"<b>aka</b> <i>v.</i> eat\\\"], [\\\"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\\\", \\\"<b>dumi</b> <i>n.</i> a stone for grin-\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0002',0,'843fe87c6c041cfe77427321685f775b370de7875bcf570ffdfe0a3ce504548a-0','page-0002.png','',0,1798913920551931105,1798913920551931105,2,0,'',3,1,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": false,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> clōud",
      "<b>lira</b> <i>v.</i> song"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 2, "start": 9, "end": 14, "reason": "was edited: check its label"},
    {"line": 3, "start": 8, "end": 12, "reason": "was edited: check its label"}
  ],
  "spans": [
    {"start": 0, "end": 10, "marker": "ge", "id": "top-ge-1", "text": "ding seeds"},
    {"start": 11, "end": 16, "marker": "entry", "id": "ef4f4dcae30", "text": "kerna"},
    {"start": 11, "end": 16, "marker": "lx", "id": "ef4f4dcae30-lx-1", "text": "kerna"},
    {"start": 17, "end": 19, "marker": "ps", "id": "ef4f4dcae30-ps-1", "text": "n."},
    {"start": 20, "end": 25, "marker": "ge", "id": "ef4f4dcae30-ge-1", "text": "clōud"},
    {"start": 26, "end": 30, "marker": "entry", "id": "ee6b2cc2ee3", "text": "lira"},
    {"start": 26, "end": 30, "marker": "lx", "id": "ee6b2cc2ee3-lx-1", "text": "lira"},
    {"start": 31, "end": 33, "marker": "ps", "id": "ee6b2cc2ee3-ps-1", "text": "v."},
    {"start": 34, "end": 38, "marker": "ge", "id": "ee6b2cc2ee3-ge-1", "text": "song"},
    {"start": 39, "end": 43, "marker": "entry", "id": "e40e7bda903", "text": "mota"},
    {"start": 39, "end": 43, "marker": "lx", "id": "e40e7bda903-lx-1", "text": "mota"},
    {"start": 44, "end": 46, "marker": "ps", "id": "e40e7bda903-ps-1", "text": "n."},
    {"start": 47, "end": 61, "marker": "ge", "id": "e40e7bda903-ge-1", "text": "grinding stone"},
    {"start": 62, "end": 66, "marker": "entry", "id": "e69445aa4a9", "text": "nuro"},
    {"start": 62, "end": 66, "marker": "lx", "id": "e69445aa4a9-lx-1", "text": "nuro"},
    {"start": 67, "end": 69, "marker": "ps", "id": "e69445aa4a9-ps-1", "text": "n."},
    {"start": 70, "end": 75, "marker": "de", "id": "e69445aa4a9-ge-1", "text": "reeds"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
','["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0002\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 2\"\n  ],\n  \"columns\": [\n    [\n      \"ding seeds\",\n      \"<b>kerna</b> <i>n.</i> cloud\",\n      \"<b>lira</b> <i>v.</i> sing\"\n    ],\n    [\n      \"<b>mota</b> <i>n.</i> grinding stone\",\n      \"<b>nuro</b> <i>n.</i> reed\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 2.768, \"reply\": \"{\\\"header\\\": [\\\"Guide 2\\\"], \\\"columns\\\": [[\\\"ding seeds\\\", \\\"<b>kerna</b> <i>n.</i> cloud\\\", \\\"<b>lira</b> <i>v.</i> sing\\\"], [\\\"<b>mota</b> <i>n.</i> grinding stone\\\", \\\"<b>nuro</b> <i>n.</i> reed\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0003',0,'8b6ac031733b51f19ae9ea3372f95c6654e97c777e9e7ef8480e5af754ac1acc-0','page-0003.png','',0,0,0,NULL,0,'',NULL,NULL,NULL,'["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0003\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 3\"\n  ],\n  \"columns\": [\n    [\n      \"<b>pela</b> <i>n.</i> cloud\",\n      \"<b>ruka</b> <i>v.</i> run\"\n    ],\n    [\n      \"<b>sato</b> <i>n.</i> salt\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 4 lines and the scan about 26. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 2.802, \"reply\": \"{\\\"header\\\": [\\\"Guide 3\\\"], \\\"columns\\\": [[\\\"<b>pela</b> <i>n.</i> cloud\\\", \\\"<b>ruka</b> <i>v.</i> run\\\"], [\\\"<b>sato</b> <i>n.</i> salt\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0004',0,'c8cfa2cec81057dc2e9905c111193cfd24171ce11f68ce87fb14b459780b5e06-0','page-0004.png','',0,0,0,NULL,0,'',NULL,NULL,NULL,'["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0004\",\n  \"draft\": true,\n  \"header\": [],\n  \"columns\": [\n    [\n      \"<b>tamu</b> <i>n.</i> cloud\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"stage1\": {\"model\": \"imported\", \"corrected\": false},\n  \"stage2\": {\"model\": \"imported\", \"corrected\": false}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0005',0,'9d773779b7d9298700b753ad4d362e4a1e14d90ecf94d46880893bb19a268414-0','page-0005.png','',0,0,0,NULL,0,'',NULL,NULL,NULL,'["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0005\",\n  \"draft\": true,\n  \"header\": [],\n  \"columns\": [],\n  \"footer\": [],\n  \"flags\": [],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"failure\": \"blocked: content_filter; then column 1, blocked: content_filter\", \"cost\": 0.09, \"seconds\": 0.063}\n}\n"]','[]');
CREATE TABLE projects (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (dictionary, kind)
);
INSERT INTO "projects" VALUES('Book','fields',1,'2027-01-02T18:18:01.449320Z');
INSERT INTO "projects" VALUES('Book','rules',2,'2027-01-02T18:18:01.904467Z');
INSERT INTO "projects" VALUES('Book','transcript',3,'2027-01-02T18:18:02.388396Z');
CREATE TABLE replaced_pages (
    replacement INTEGER NOT NULL,
    page TEXT NOT NULL,
    old_lines TEXT NOT NULL,
    new_lines TEXT NOT NULL,
    PRIMARY KEY (replacement, page)
);
INSERT INTO "replaced_pages" VALUES(1,'page-0002','["Guide 2", "ding seeds", "<b>kerna</b> <i>n.</i> cloud", "<b>lira</b> <i>v.</i> song", "<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reeds"]','["Guide 2", "ding seeds", "<b>kerna</b> <i>n.</i> cl\u014dud", "<b>lira</b> <i>v.</i> song", "<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reeds"]');
CREATE TABLE replacements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dictionary TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    rule TEXT NOT NULL
);
INSERT INTO "replacements" VALUES(1,'Book',0,'{"read":"cloud","printed":"clōud","whole_word":false}');
CREATE TABLE replies (
    key TEXT PRIMARY KEY,
    call INTEGER NOT NULL REFERENCES calls (id),
    text TEXT NOT NULL
);
INSERT INTO "replies" VALUES('5be4efb81a08dfdae754c24bdf4e52039c42d0f944e7405a46c4f2316f8023df',1,'{"header": ["Guide 3"], "columns": [["<b>pela</b> <i>n.</i> cloud", "<b>ruka</b> <i>v.</i> run"], ["<b>sato</b> <i>n.</i> salt"]], "footer": []}');
INSERT INTO "replies" VALUES('bcb140836d2efbc55f341b9db99a91cf9fb1600e45880c6bdf79660303dfe5b5',2,'{"header": ["Guide 2"], "columns": [["ding seeds", "<b>kerna</b> <i>n.</i> cloud", "<b>lira</b> <i>v.</i> sing"], ["<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reed"]], "footer": []}');
INSERT INTO "replies" VALUES('d03fe76b49f9b5551a5b39ea778185edbc0ecbf4387dc8faa13c4b03aaffa254',3,'{"header": ["Guide 1"], "columns": [["<b>𒀭𒂗aba</b> <i>n.</i> water; rain", "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם", "<b>aka</b> <i>v.</i> eat"], ["<b>bolo</b> <i>n.</i> net &amp; <script>1</script>", "<b>dumi</b> <i>n.</i> a stone for grin-"]], "footer": []}');
INSERT INTO "replies" VALUES('1704c7baa314a13bbbf7feeeb1f082caab09336f093d1cf3d8c730c92cef3d79',4,'');
INSERT INTO "replies" VALUES('0376a58f5ef9f7c1a072f0a94e13b55ad2ff748c67920aedef6985e5624c80e8',5,'');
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
INSERT INTO "tasks" VALUES('Book','rules','',1,'new',4,'sent','2027-01-02T18:18:12.301902Z [''1'']','submitted','{"state": "new", "banner": "", "pages": ["/data/local-files/?d=Book/introduction-intro-0001.png", "/data/local-files/?d=Book/page-0001.png"]}',1,1,'','',1.0,NULL,'{"text": "# The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.\nmarkers:\n  lx: The word that opens an entry; one per entry\n  hm: Tells apart headwords that are spelled alike; digits only\n  ph: How the word is pronounced\n  se: A derived word or phrase that is explained inside the entry\n  ps: The word class, such as n. or v.t.\n  sn: ''Opens a sense: 1, 2 or 1a''\n  ge: A short translation in English\n  de: A longer explanation of the meaning in English\n  gn: A short translation in the national language\n  xv: An example phrase or sentence in the headwords'' language\n  xe: The example''s translation in English\n  xn: The example''s translation in the national language\n  ue: When or by whom the word is used, in English\n  sy: A word with the same meaning\n  cf: Another headword to see or compare\n  va: Another form or spelling of the word\n  et: The older form that the word comes from\n  pl: The plural form\n  nt: A note that fits no other field\n  ng: A note on grammar\n\n# How to tell the fields apart, in plain sentences. Start each with a dash.\nrules:\n- An entry starts on a new line with its headword.\n- The part of speech stands before the gloss.\n- A bold form inside an entry starts a subentry.\n\n# The book''s abbreviations: as printed, a colon, and the meaning.\nabbreviations:\n  n.: noun\n  v.: verb\n\n# Printed signs that the export spells out, such as\n#   - {printed: \"~\", means: \"{headword}\", markers: [xv, se]}\nvalues:\n\n# Markers to change in every new draft, such as\n#   - {marker: de, becomes: ge}\nrelabel:\n", "notes": []}');
INSERT INTO "tasks" VALUES('Book','transcript','page-0001',1,'new',1,'sent','2027-01-02T18:18:13.059387Z [''2'']','submitted','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0001.png"}',1,1,'21d2f8cf08258acf','',7.05185185185185137157e-01,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0001",
  "draft": true,
  "header": [
    "Guide 1"
  ],
  "columns": [
    [
      "<b>𒀭𒂗aba</b> <i>n.</i> water; rain",
      "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם",
      "<b>aka</b> <i>v.</i> eat"
    ],
    [
      "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>",
      "<b>dumi</b> <i>n.</i> a stone for grin-"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 1, "start": 0, "end": 5, "reason": "“𒀭” is a Cuneiform letter in a Latin word"}
  ],
  "notes": [
    "The draft has 6 lines and the scan about 40. Look for skipped or merged lines."
  ],
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 2.501, "reply": "{\"header\": [\"Guide 1\"], \"columns\": [[\"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\", \"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\", \"<b>aka</b> <i>v.</i> eat\"], [\"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\", \"<b>dumi</b> <i>n.</i> a stone for grin-\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0002',1,'replaced',2,'sent','2027-01-02T18:18:27.646789Z [''3'']','submitted','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png"}',1,1,'1ccc7928b14a618f','',0.8,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": true,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> cloud",
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reed"
    ]
  ],
  "footer": [],
  "flags": [],
  "notes": [
    "The draft has 6 lines and the scan about 40. Look for skipped or merged lines."
  ],
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 2.768, "reply": "{\"header\": [\"Guide 2\"], \"columns\": [[\"ding seeds\", \"<b>kerna</b> <i>n.</i> cloud\", \"<b>lira</b> <i>v.</i> sing\"], [\"<b>mota</b> <i>n.</i> grinding stone\", \"<b>nuro</b> <i>n.</i> reed\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0003',1,'new',3,'sent','','','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0003.png"}',2,2,'916af3d7f77abcb8','',0.8,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0003",
  "draft": true,
  "header": [
    "Guide 3"
  ],
  "columns": [
    [
      "<b>pela</b> <i>n.</i> clōud",
      "<b>ruka</b> <i>v.</i> run"
    ],
    [
      "<b>sato</b> <i>n.</i> salt"
    ]
  ],
  "footer": [],
  "flags": [],
  "notes": [
    "The draft has 4 lines and the scan about 26. Look for skipped or merged lines."
  ],
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 2.802, "reply": "{\"header\": [\"Guide 3\"], \"columns\": [[\"<b>pela</b> <i>n.</i> cloud\", \"<b>ruka</b> <i>v.</i> run\"], [\"<b>sato</b> <i>n.</i> salt\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0001',1,'replaced',5,'sent','2027-01-02T18:18:46.567504Z [''4'']','submitted','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0001.png", "link": "<a href=\"/projects/3/data?task=1\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'85c88cbd2fb42e71','',1.0,'{"header": "Guide 1", "columns": ["<b>𒀭𒂗aba</b> <i>n.</i> water; rains\n<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\n<b>aka</b> <i>v.</i> eat", "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\n<b>dumi</b> <i>n.</i> a stone for grin-"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0001",
  "draft": true,
  "header": [
    "Guide 1"
  ],
  "columns": [
    [
      "<b>𒀭𒂗aba</b> <i>n.</i> water; rains",
      "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם",
      "<b>aka</b> <i>v.</i> eat"
    ],
    [
      "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>",
      "<b>dumi</b> <i>n.</i> a stone for grin-"
    ]
  ],
  "footer": [],
  "flags": [],
  "spans": [
    {"start": 0, "end": 5, "marker": "entry", "id": "ebcd98afe73", "text": "𒀭𒂗aba"},
    {"start": 0, "end": 5, "marker": "lx", "id": "ebcd98afe73-lx-1", "text": "𒀭𒂗aba"},
    {"start": 6, "end": 8, "marker": "ps", "id": "ebcd98afe73-ps-1", "text": "n."},
    {"start": 9, "end": 21, "marker": "ge", "id": "ebcd98afe73-ge-1", "text": "water; rains"},
    {"start": 22, "end": 28, "marker": "entry", "id": "e729bcf538d", "text": "ŋa̤̍ko"},
    {"start": 22, "end": 28, "marker": "lx", "id": "e729bcf538d-lx-1", "text": "ŋa̤̍ko"},
    {"start": 29, "end": 31, "marker": "ps", "id": "e729bcf538d-ps-1", "text": "n."},
    {"start": 32, "end": 38, "marker": "ge", "id": "e729bcf538d-ge-1", "text": "house,"},
    {"start": 39, "end": 46, "marker": "gn", "id": "e729bcf538d-gn-1", "text": "שָׁלוֹם"},
    {"start": 47, "end": 50, "marker": "entry", "id": "ed8872d4198", "text": "aka"},
    {"start": 47, "end": 50, "marker": "lx", "id": "ed8872d4198-lx-1", "text": "aka"},
    {"start": 51, "end": 53, "marker": "ps", "id": "ed8872d4198-ps-1", "text": "v."},
    {"start": 54, "end": 57, "marker": "ge", "id": "ed8872d4198-ge-1", "text": "eat"},
    {"start": 58, "end": 62, "marker": "entry", "id": "ebcaeb18766", "text": "bolo"},
    {"start": 58, "end": 62, "marker": "lx", "id": "ebcaeb18766-lx-1", "text": "bolo"},
    {"start": 63, "end": 65, "marker": "ps", "id": "ebcaeb18766-ps-1", "text": "n."},
    {"start": 66, "end": 75, "marker": "ge", "id": "ebcaeb18766-ge-1", "text": "net &amp;"},
    {"start": 77, "end": 85, "marker": "et", "id": "ebcaeb18766-et-1", "text": "script>1"},
    {"start": 86, "end": 94, "marker": "et", "id": "ebcaeb18766-et-2", "text": "/script>"},
    {"start": 95, "end": 99, "marker": "se", "id": "ebcaeb18766-se-1", "text": "dumi"},
    {"start": 100, "end": 102, "marker": "ps", "id": "ebcaeb18766-ps-2", "text": "n."},
    {"start": 103, "end": 120, "marker": "ge", "id": "ebcaeb18766-ge-2", "text": "a stone for grin-"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"model": "local", "corrected": false, "seconds": 0.013228105000052892}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',1,'replaced',6,'sent','','','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=8\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'85c88cbd2fb42e71','',1.0,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reed"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": true,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> cloud",
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reed"
    ]
  ],
  "footer": [],
  "flags": [],
  "spans": [
    {"start": 0, "end": 10, "marker": "ge", "id": "top-ge-1", "text": "ding seeds"},
    {"start": 11, "end": 16, "marker": "entry", "id": "ef4f4dcae30", "text": "kerna"},
    {"start": 11, "end": 16, "marker": "lx", "id": "ef4f4dcae30-lx-1", "text": "kerna"},
    {"start": 17, "end": 19, "marker": "ps", "id": "ef4f4dcae30-ps-1", "text": "n."},
    {"start": 20, "end": 25, "marker": "ge", "id": "ef4f4dcae30-ge-1", "text": "cloud"},
    {"start": 26, "end": 30, "marker": "entry", "id": "ee6b2cc2ee3", "text": "lira"},
    {"start": 26, "end": 30, "marker": "lx", "id": "ee6b2cc2ee3-lx-1", "text": "lira"},
    {"start": 31, "end": 33, "marker": "ps", "id": "ee6b2cc2ee3-ps-1", "text": "v."},
    {"start": 34, "end": 38, "marker": "ge", "id": "ee6b2cc2ee3-ge-1", "text": "sing"},
    {"start": 39, "end": 43, "marker": "entry", "id": "e40e7bda903", "text": "mota"},
    {"start": 39, "end": 43, "marker": "lx", "id": "e40e7bda903-lx-1", "text": "mota"},
    {"start": 44, "end": 46, "marker": "ps", "id": "e40e7bda903-ps-1", "text": "n."},
    {"start": 47, "end": 61, "marker": "ge", "id": "e40e7bda903-ge-1", "text": "grinding stone"},
    {"start": 62, "end": 66, "marker": "entry", "id": "e69445aa4a9", "text": "nuro"},
    {"start": 62, "end": 66, "marker": "lx", "id": "e69445aa4a9-lx-1", "text": "nuro"},
    {"start": 67, "end": 69, "marker": "ps", "id": "e69445aa4a9-ps-1", "text": "n."},
    {"start": 70, "end": 74, "marker": "ge", "id": "e69445aa4a9-ge-1", "text": "reed"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"model": "local", "corrected": false, "seconds": 0.01128268599995863}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',2,'replaced',7,'sent','2027-01-02T18:18:31.538015Z [''5'']','submitted','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=8\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'45dcb6b7d1692a1e','',7.89473684210526327476e-01,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": true,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> cloud",
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 5, "start": 8, "end": 13, "reason": "was edited: check its label"}
  ],
  "spans": [
    {"start": 0, "end": 10, "marker": "ge", "id": "top-ge-1", "text": "ding seeds"},
    {"start": 11, "end": 16, "marker": "entry", "id": "ef4f4dcae30", "text": "kerna"},
    {"start": 11, "end": 16, "marker": "lx", "id": "ef4f4dcae30-lx-1", "text": "kerna"},
    {"start": 17, "end": 19, "marker": "ps", "id": "ef4f4dcae30-ps-1", "text": "n."},
    {"start": 20, "end": 25, "marker": "ge", "id": "ef4f4dcae30-ge-1", "text": "cloud"},
    {"start": 26, "end": 30, "marker": "entry", "id": "ee6b2cc2ee3", "text": "lira"},
    {"start": 26, "end": 30, "marker": "lx", "id": "ee6b2cc2ee3-lx-1", "text": "lira"},
    {"start": 31, "end": 33, "marker": "ps", "id": "ee6b2cc2ee3-ps-1", "text": "v."},
    {"start": 34, "end": 38, "marker": "ge", "id": "ee6b2cc2ee3-ge-1", "text": "sing"},
    {"start": 39, "end": 43, "marker": "entry", "id": "e40e7bda903", "text": "mota"},
    {"start": 39, "end": 43, "marker": "lx", "id": "e40e7bda903-lx-1", "text": "mota"},
    {"start": 44, "end": 46, "marker": "ps", "id": "e40e7bda903-ps-1", "text": "n."},
    {"start": 47, "end": 61, "marker": "ge", "id": "e40e7bda903-ge-1", "text": "grinding stone"},
    {"start": 62, "end": 66, "marker": "entry", "id": "e69445aa4a9", "text": "nuro"},
    {"start": 62, "end": 66, "marker": "lx", "id": "e69445aa4a9-lx-1", "text": "nuro"},
    {"start": 67, "end": 69, "marker": "ps", "id": "e69445aa4a9-ps-1", "text": "n."},
    {"start": 70, "end": 75, "marker": "ge", "id": "e69445aa4a9-ge-1", "text": "reeds"}
  ],
  "comments": [
    "Is nuro right?"
  ],
  "stage1": {"corrected": true},
  "stage2": {"model": "local", "corrected": false, "seconds": 0.01128268599995863}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0002',2,'second reading',8,'sent','2027-01-02T18:18:39.090082Z [''6'']','submitted','{"state": "second reading", "banner": "Second reading: someone has corrected this page. Please check their work.", "image": "/data/local-files/?d=Book/page-0002.png"}',1,1,'keep','',1.0,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": false,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> cloud",
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [],
  "stage1": {"corrected": true}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',3,'replaced',9,'sent','','','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=8\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'keep','',7.89473684210526327476e-01,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> song", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": false,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> cloud",
      "<b>lira</b> <i>v.</i> song"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 3, "start": 8, "end": 12, "reason": "was edited: check its label"}
  ],
  "spans": [
    {"start": 0, "end": 10, "marker": "ge", "id": "top-ge-1", "text": "ding seeds"},
    {"start": 11, "end": 16, "marker": "entry", "id": "ef4f4dcae30", "text": "kerna"},
    {"start": 11, "end": 16, "marker": "lx", "id": "ef4f4dcae30-lx-1", "text": "kerna"},
    {"start": 17, "end": 19, "marker": "ps", "id": "ef4f4dcae30-ps-1", "text": "n."},
    {"start": 20, "end": 25, "marker": "ge", "id": "ef4f4dcae30-ge-1", "text": "cloud"},
    {"start": 26, "end": 30, "marker": "entry", "id": "ee6b2cc2ee3", "text": "lira"},
    {"start": 26, "end": 30, "marker": "lx", "id": "ee6b2cc2ee3-lx-1", "text": "lira"},
    {"start": 31, "end": 33, "marker": "ps", "id": "ee6b2cc2ee3-ps-1", "text": "v."},
    {"start": 34, "end": 38, "marker": "ge", "id": "ee6b2cc2ee3-ge-1", "text": "song"},
    {"start": 39, "end": 43, "marker": "entry", "id": "e40e7bda903", "text": "mota"},
    {"start": 39, "end": 43, "marker": "lx", "id": "e40e7bda903-lx-1", "text": "mota"},
    {"start": 44, "end": 46, "marker": "ps", "id": "e40e7bda903-ps-1", "text": "n."},
    {"start": 47, "end": 61, "marker": "ge", "id": "e40e7bda903-ge-1", "text": "grinding stone"},
    {"start": 62, "end": 66, "marker": "entry", "id": "e69445aa4a9", "text": "nuro"},
    {"start": 62, "end": 66, "marker": "lx", "id": "e69445aa4a9-lx-1", "text": "nuro"},
    {"start": 67, "end": 69, "marker": "ps", "id": "e69445aa4a9-ps-1", "text": "n."},
    {"start": 70, "end": 75, "marker": "de", "id": "e69445aa4a9-ge-1", "text": "reeds"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',4,'recheck',10,'sent','','','{"state": "recheck", "banner": "The transcript has changed. The labels were carried over: check any that the notes name.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=8\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'keep','',6.52173913043478270523e-01,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> clōud\n<b>lira</b> <i>v.</i> song", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0002",
  "draft": false,
  "header": [
    "Guide 2"
  ],
  "columns": [
    [
      "ding seeds",
      "<b>kerna</b> <i>n.</i> clōud",
      "<b>lira</b> <i>v.</i> song"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 2, "start": 9, "end": 14, "reason": "was edited: check its label"},
    {"line": 3, "start": 8, "end": 12, "reason": "was edited: check its label"}
  ],
  "spans": [
    {"start": 0, "end": 10, "marker": "ge", "id": "top-ge-1", "text": "ding seeds"},
    {"start": 11, "end": 16, "marker": "entry", "id": "ef4f4dcae30", "text": "kerna"},
    {"start": 11, "end": 16, "marker": "lx", "id": "ef4f4dcae30-lx-1", "text": "kerna"},
    {"start": 17, "end": 19, "marker": "ps", "id": "ef4f4dcae30-ps-1", "text": "n."},
    {"start": 20, "end": 25, "marker": "ge", "id": "ef4f4dcae30-ge-1", "text": "clōud"},
    {"start": 26, "end": 30, "marker": "entry", "id": "ee6b2cc2ee3", "text": "lira"},
    {"start": 26, "end": 30, "marker": "lx", "id": "ee6b2cc2ee3-lx-1", "text": "lira"},
    {"start": 31, "end": 33, "marker": "ps", "id": "ee6b2cc2ee3-ps-1", "text": "v."},
    {"start": 34, "end": 38, "marker": "ge", "id": "ee6b2cc2ee3-ge-1", "text": "song"},
    {"start": 39, "end": 43, "marker": "entry", "id": "e40e7bda903", "text": "mota"},
    {"start": 39, "end": 43, "marker": "lx", "id": "e40e7bda903-lx-1", "text": "mota"},
    {"start": 44, "end": 46, "marker": "ps", "id": "e40e7bda903-ps-1", "text": "n."},
    {"start": 47, "end": 61, "marker": "ge", "id": "e40e7bda903-ge-1", "text": "grinding stone"},
    {"start": 62, "end": 66, "marker": "entry", "id": "e69445aa4a9", "text": "nuro"},
    {"start": 62, "end": 66, "marker": "lx", "id": "e69445aa4a9-lx-1", "text": "nuro"},
    {"start": 67, "end": 69, "marker": "ps", "id": "e69445aa4a9-ps-1", "text": "n."},
    {"start": 70, "end": 75, "marker": "de", "id": "e69445aa4a9-ge-1", "text": "reeds"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0001',2,'second reading',11,'sent','','','{"state": "second reading", "banner": "Second reading: someone has corrected this page. Please check their work.", "image": "/data/local-files/?d=Book/page-0001.png", "link": "<a href=\"/projects/3/data?task=1\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'keep','',1.0,'{"header": "Guide 1", "columns": ["<b>𒀭𒂗aba</b> <i>n.</i> water; rains\n<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\n<b>aka</b> <i>v.</i> eat", "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\n<b>dumi</b> <i>n.</i> a stone for grin-"], "footer": ""}','{
  "format": "headword-page",
  "version": 1,
  "id": "page-0001",
  "draft": false,
  "header": [
    "Guide 1"
  ],
  "columns": [
    [
      "<b>𒀭𒂗aba</b> <i>n.</i> water; rains",
      "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם",
      "<b>aka</b> <i>v.</i> eat"
    ],
    [
      "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>",
      "<b>dumi</b> <i>n.</i> a stone for grin-"
    ]
  ],
  "footer": [],
  "flags": [],
  "spans": [
    {"start": 0, "end": 5, "marker": "entry", "id": "ebcd98afe73", "text": "𒀭𒂗aba"},
    {"start": 0, "end": 5, "marker": "lx", "id": "ebcd98afe73-lx-1", "text": "𒀭𒂗aba"},
    {"start": 6, "end": 8, "marker": "ps", "id": "ebcd98afe73-ps-1", "text": "n."},
    {"start": 9, "end": 21, "marker": "ge", "id": "ebcd98afe73-ge-1", "text": "water; rains"},
    {"start": 22, "end": 28, "marker": "entry", "id": "e729bcf538d", "text": "ŋa̤̍ko"},
    {"start": 22, "end": 28, "marker": "lx", "id": "e729bcf538d-lx-1", "text": "ŋa̤̍ko"},
    {"start": 29, "end": 31, "marker": "ps", "id": "e729bcf538d-ps-1", "text": "n."},
    {"start": 32, "end": 38, "marker": "ge", "id": "e729bcf538d-ge-1", "text": "house,"},
    {"start": 39, "end": 46, "marker": "gn", "id": "e729bcf538d-gn-1", "text": "שָׁלוֹם"},
    {"start": 47, "end": 50, "marker": "entry", "id": "ed8872d4198", "text": "aka"},
    {"start": 47, "end": 50, "marker": "lx", "id": "ed8872d4198-lx-1", "text": "aka"},
    {"start": 51, "end": 53, "marker": "ps", "id": "ed8872d4198-ps-1", "text": "v."},
    {"start": 54, "end": 57, "marker": "ge", "id": "ed8872d4198-ge-1", "text": "eat"},
    {"start": 58, "end": 62, "marker": "entry", "id": "ebcaeb18766", "text": "bolo"},
    {"start": 58, "end": 62, "marker": "lx", "id": "ebcaeb18766-lx-1", "text": "bolo"},
    {"start": 63, "end": 65, "marker": "ps", "id": "ebcaeb18766-ps-1", "text": "n."},
    {"start": 66, "end": 75, "marker": "ge", "id": "ebcaeb18766-ge-1", "text": "net &amp;"},
    {"start": 77, "end": 85, "marker": "et", "id": "ebcaeb18766-et-1", "text": "script>1"},
    {"start": 86, "end": 94, "marker": "et", "id": "ebcaeb18766-et-2", "text": "/script>"},
    {"start": 95, "end": 99, "marker": "se", "id": "ebcaeb18766-se-1", "text": "dumi"},
    {"start": 100, "end": 102, "marker": "ps", "id": "ebcaeb18766-ps-2", "text": "n."},
    {"start": 103, "end": 120, "marker": "de", "id": "ebcaeb18766-ge-2", "text": "a stone for grin-"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0004',1,'new',12,'sent','','','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0004.png"}',1,1,'keep','',1.0,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0004",
  "draft": true,
  "header": [],
  "columns": [
    [
      "<b>tamu</b> <i>n.</i> cloud"
    ]
  ],
  "footer": [],
  "flags": [],
  "stage1": {"model": "imported", "corrected": false}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0005',1,'new',13,'sent','','','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0005.png"}',1,1,'916af3d7f77abcb8','blocked: content_filter; then column 1, blocked: content_filter',0.0,NULL,'{
  "format": "headword-page",
  "version": 1,
  "id": "page-0005",
  "draft": true,
  "header": [],
  "columns": [],
  "footer": [],
  "flags": [],
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "failure": "blocked: content_filter; then column 1, blocked: content_filter", "cost": 0.09, "seconds": 0.063}
}
');
CREATE INDEX calls_by_model ON calls (dictionary, model, task);
CREATE INDEX calls_in_flight ON calls (key) WHERE stop IS NULL;
CREATE INDEX annotations_by_page ON annotations (dictionary, page, kind, round);
CREATE INDEX pages_by_part ON pages (dictionary, introduction, id);
CREATE INDEX pages_by_transcript_revision ON pages (dictionary, transcript_revision);
CREATE INDEX pages_by_fields_revision ON pages (dictionary, fields_revision);
CREATE INDEX tasks_by_remote ON tasks (dictionary, kind, remote);
CREATE INDEX tasks_by_link ON tasks (dictionary, kind, link);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('annotations',8);
INSERT INTO "sqlite_sequence" VALUES('replacements',1);
COMMIT;
PRAGMA user_version = 3;
