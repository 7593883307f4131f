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
INSERT INTO "annotations" VALUES(1,'Book','transcript','page-0001',1,'live',1,'2027-01-02T14:16:56.093622Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 1"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["\u2770\ud808\udc2d\ud808\udc97aba\u2771 \u27c5n.\u27c6 water; rains\n\u2770\u014ba\u0324\u030dko\u2771 \u27c5n.\u27c6 house, \u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd\n\u2770aka\u2771 \u27c5v.\u27c6 eat","\u2770bolo\u2771 \u27c5n.\u27c6 net &amp; <script>1</script>\n\u2770dumi\u2771 \u27c5n.\u27c6 a stone for grin-"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\nColumn 1, line 1: \u201c\u2068\ud808\udc2d\ud808\udc97aba\u2069\u201d \u201c\ud808\udc2d\u201d is a Cuneiform letter in a Latin word"]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:16:56.093563Z","updated_at":"2027-01-02T14:16:56.093622Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(2,'Book','transcript','page-0002',1,'edited',2,'2027-01-02T14:16:56.677900Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reed"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines."]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:16:56.675387Z","updated_at":"2027-01-02T14:16:56.677900Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(3,'Book','transcript','page-0002',1,'edited',2,'2027-01-02T14:16:57.226738Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines."]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:16:56.675387Z","updated_at":"2027-01-02T14:16:57.226738Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(4,'Book','fields','page-0001',1,'live',3,'2027-01-02T14:17:01.169028Z False',0,90.0,'{"result":[{"id":"ebcd98afe73","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":5},"labels":["entry"]}},{"id":"ebcd98afe73-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":5},"labels":["lx"]}},{"id":"ebcd98afe73-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":6,"end":8},"labels":["ps"]}},{"id":"ebcd98afe73-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":9,"end":21},"labels":["ge"]}},{"id":"e729bcf538d","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":22,"end":28},"labels":["entry"]}},{"id":"e729bcf538d-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":22,"end":28},"labels":["lx"]}},{"id":"e729bcf538d-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":29,"end":31},"labels":["ps"]}},{"id":"e729bcf538d-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":32,"end":38},"labels":["ge"]}},{"id":"e729bcf538d-gn-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":46},"labels":["gn"]}},{"id":"ed8872d4198","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":50},"labels":["entry"]}},{"id":"ed8872d4198-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":50},"labels":["lx"]}},{"id":"ed8872d4198-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":51,"end":53},"labels":["ps"]}},{"id":"ed8872d4198-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":54,"end":57},"labels":["ge"]}},{"id":"ebcaeb18766","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":58,"end":62},"labels":["entry"]}},{"id":"ebcaeb18766-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":58,"end":62},"labels":["lx"]}},{"id":"ebcaeb18766-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":63,"end":65},"labels":["ps"]}},{"id":"ebcaeb18766-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":66,"end":75},"labels":["ge"]}},{"id":"ebcaeb18766-et-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":77,"end":85},"labels":["et"]}},{"id":"ebcaeb18766-et-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":86,"end":94},"labels":["et"]}},{"id":"ebcaeb18766-se-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":95,"end":99},"labels":["se"]}},{"id":"ebcaeb18766-ps-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":100,"end":102},"labels":["ps"]}},{"id":"ebcaeb18766-ge-2","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":103,"end":120},"labels":["ge"]}}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:17:01.168999Z","updated_at":"2027-01-02T14:17:01.169028Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(5,'Book','fields','page-0002',2,'live',4,'2027-01-02T14:17:04.676253Z False',0,90.0,'{"result":[{"id":"top-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":0,"end":10},"labels":["ge"]}},{"id":"ef4f4dcae30","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":11,"end":16},"labels":["entry"]}},{"id":"ef4f4dcae30-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":11,"end":16},"labels":["lx"]}},{"id":"ef4f4dcae30-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":17,"end":19},"labels":["ps"]}},{"id":"ef4f4dcae30-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":20,"end":25},"labels":["ge"]}},{"id":"ee6b2cc2ee3","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":26,"end":30},"labels":["entry"]}},{"id":"ee6b2cc2ee3-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":26,"end":30},"labels":["lx"]}},{"id":"ee6b2cc2ee3-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":31,"end":33},"labels":["ps"]}},{"id":"ee6b2cc2ee3-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":34,"end":38},"labels":["ge"]}},{"id":"e40e7bda903","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":43},"labels":["entry"]}},{"id":"e40e7bda903-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":39,"end":43},"labels":["lx"]}},{"id":"e40e7bda903-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":44,"end":46},"labels":["ps"]}},{"id":"e40e7bda903-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":47,"end":61},"labels":["ge"]}},{"id":"e69445aa4a9","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":62,"end":66},"labels":["entry"]}},{"id":"e69445aa4a9-lx-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":62,"end":66},"labels":["lx"]}},{"id":"e69445aa4a9-ps-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":67,"end":69},"labels":["ps"]}},{"id":"e69445aa4a9-ge-1","to_name":"text","from_name":"field","type":"labels","value":{"start":"","end":"","startOffset":0,"endOffset":0,"globalOffsets":{"start":70,"end":75},"labels":["ge"]}},{"id":"notes","from_name":"notes","to_name":"text","type":"textarea","value":{"text":["Column 2, line 2: \u201c\u2068reeds\u2069\u201d was edited: check its label"]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:17:04.676226Z","updated_at":"2027-01-02T14:17:04.676253Z","lead_time":90.0}');
INSERT INTO "annotations" VALUES(6,'Book','transcript','page-0002',1,'live',2,'2027-01-02T14:17:07.276606Z False',0,90.0,'{"result":[{"id":"header","from_name":"header","to_name":"page","type":"textarea","value":{"text":["Guide 2"]}},{"id":"columns","from_name":"columns","to_name":"page","type":"textarea","value":{"text":["ding seeds\n<b>kerna</b> <i>n.</i> cl\u014dud\n<b>lira</b> <i>v.</i> sing","<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"]}},{"id":"footer","from_name":"footer","to_name":"page","type":"textarea","value":{"text":[""]}},{"id":"notes","from_name":"notes","to_name":"page","type":"textarea","value":{"text":["The draft has 6 lines and the scan about 40. Look for skipped or merged lines."]},"readonly":true}],"was_cancelled":false,"ground_truth":false,"completed_by":1,"created_at":"2027-01-02T14:16:56.675387Z","updated_at":"2027-01-02T14:17:07.276606Z","lead_time":90.0}');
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
INSERT INTO "calls" VALUES(1,'Book','5be4efb81a08dfdae754c24bdf4e52039c42d0f944e7405a46c4f2316f8023df','transcript','page-0003','openai:gpt-5.5',1.7988994084057648182e+09,0.14,1.18304,'complete','','',5.08265263300199876539e+00,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(2,'Book','d03fe76b49f9b5551a5b39ea778185edbc0ecbf4387dc8faa13c4b03aaffa254','transcript','page-0001','openai:gpt-5.5',1.79889940851333069802e+09,0.14,1.18304,'complete','','',4.98406730100032291375e+00,3000,0,1000,0.045);
INSERT INTO "calls" VALUES(3,'Book','bcb140836d2efbc55f341b9db99a91cf9fb1600e45880c6bdf79660303dfe5b5','transcript','page-0002','openai:gpt-5.5',1.79889940851516962052e+09,0.14,1.18304,'complete','','',4.98499843800163944251e+00,3000,0,1000,0.045);
CREATE TABLE dictionaries (name TEXT PRIMARY KEY, key TEXT NOT NULL, server TEXT NOT NULL);
INSERT INTO "dictionaries" VALUES('Book','6b2eb046eed1','');
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('local_url','http://127.0.0.1:18080');
INSERT INTO "notes" VALUES('public_url','');
INSERT INTO "notes" VALUES('backend_port','19090');
INSERT INTO "notes" VALUES('Book/screen/rules','50d82c4e77ddefd213a2723dc292eb6246ee1c38e0c4e3aa5bc52e300e4519c7');
INSERT INTO "notes" VALUES('Book/images/fields','workspace/images/Book');
INSERT INTO "notes" VALUES('Book/images/rules','workspace/images/Book');
INSERT INTO "notes" VALUES('Book/images/transcript','workspace/images/Book');
INSERT INTO "notes" VALUES('Book/backend/fields','4b8facafd9dc7a56c5b3aac98aedcce907857f6fa4e9261b645b466ca23805bc');
INSERT INTO "notes" VALUES('Book/backend/rules','4b8facafd9dc7a56c5b3aac98aedcce907857f6fa4e9261b645b466ca23805bc');
INSERT INTO "notes" VALUES('Book/backend/transcript','4b8facafd9dc7a56c5b3aac98aedcce907857f6fa4e9261b645b466ca23805bc');
INSERT INTO "notes" VALUES('Book/sample','page-0001');
INSERT INTO "notes" VALUES('Book/markers','{"lx": "The word that opens an entry; one per entry", "hm": "Tells apart headwords that are spelled alike; digits only", "ph": "How the word is pronounced", "se": "A derived word or phrase that is explained inside the entry", "ps": "The word class, such as n. or v.t.", "sn": "Opens a sense: 1, 2 or 1a", "ge": "A short translation in English", "de": "A longer explanation of the meaning in English", "gn": "A short translation in the national language", "xv": "An example phrase or sentence in the headwords'' language", "xe": "The example''s translation in English", "xn": "The example''s translation in the national language", "ue": "When or by whom the word is used, in English", "sy": "A word with the same meaning", "cf": "Another headword to see or compare", "va": "Another form or spelling of the word", "et": "The older form that the word comes from", "pl": "The plural form", "nt": "A note that fits no other field", "ng": "A note on grammar"}');
INSERT INTO "notes" VALUES('Book/screen/fields','e299adb739fa163990ea756e3156a967e81d932e394c0734c7d121f87838baab');
INSERT INTO "notes" VALUES('Book/letters','a̤̍ ō ŋ וֹ ל ם שָׁ 𒀭 𒂗');
INSERT INTO "notes" VALUES('Book/screen/transcript','440f9d43012ef0707c9191543599e05ee770e8b7ba96a0e4450105582a0abadf');
INSERT INTO "notes" VALUES('backend_url','');
INSERT INTO "notes" VALUES('Book/pulled/fields','["2027-01-02T14:16:55.000000Z", [0, 0, 0]]');
INSERT INTO "notes" VALUES('Book/pulled/rules','["2027-01-02T14:16:55.000000Z", [0, 0, 0]]');
INSERT INTO "notes" VALUES('Book/pulled/transcript','["2027-01-02T14:16:56.000000Z", [0, 0, 0]]');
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
INSERT INTO "pages" VALUES('Book','page-0001',0,'c773f2376d133c0920e9b1b852ee4a5878362a9a5c437af961eec7165dc729f5-0','page-0001.png','',0,1798899416774938603,1798899421645168141,1,0,'',1,0,'{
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
    {"start": 103, "end": 120, "marker": "ge", "id": "ebcaeb18766-ge-2", "text": "a stone for grin-"}
  ],
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
','["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0001\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 1\"\n  ],\n  \"columns\": [\n    [\n      \"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\",\n      \"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\",\n      \"<b>aka</b> <i>v.</i> eat\"\n    ],\n    [\n      \"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\",\n      \"<b>dumi</b> <i>n.</i> a stone for grin-\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 4.984, \"reply\": \"{\\\"header\\\": [\\\"Guide 1\\\"], \\\"columns\\\": [[\\\"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\\\", \\\"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\\\", \\\"<b>aka</b> <i>v.</i> eat\\\"], [\\\"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\\\", \\\"<b>dumi</b> <i>n.</i> a stone for grin-\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0002',0,'843fe87c6c041cfe77427321685f775b370de7875bcf570ffdfe0a3ce504548a-0','page-0002.png','',0,1798899428767307955,1798899428767307955,1,0,'',2,0,'{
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
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 2, "start": 9, "end": 14, "reason": "was edited: check its label"}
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
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
','["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0002\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 2\"\n  ],\n  \"columns\": [\n    [\n      \"ding seeds\",\n      \"<b>kerna</b> <i>n.</i> cloud\",\n      \"<b>lira</b> <i>v.</i> sing\"\n    ],\n    [\n      \"<b>mota</b> <i>n.</i> grinding stone\",\n      \"<b>nuro</b> <i>n.</i> reed\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 6 lines and the scan about 40. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 4.985, \"reply\": \"{\\\"header\\\": [\\\"Guide 2\\\"], \\\"columns\\\": [[\\\"ding seeds\\\", \\\"<b>kerna</b> <i>n.</i> cloud\\\", \\\"<b>lira</b> <i>v.</i> sing\\\"], [\\\"<b>mota</b> <i>n.</i> grinding stone\\\", \\\"<b>nuro</b> <i>n.</i> reed\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
INSERT INTO "pages" VALUES('Book','page-0003',0,'8b6ac031733b51f19ae9ea3372f95c6654e97c777e9e7ef8480e5af754ac1acc-0','page-0003.png','',0,0,0,NULL,0,'',NULL,NULL,NULL,'["{\n  \"format\": \"headword-page\",\n  \"version\": 1,\n  \"id\": \"page-0003\",\n  \"draft\": true,\n  \"header\": [\n    \"Guide 3\"\n  ],\n  \"columns\": [\n    [\n      \"<b>pela</b> <i>n.</i> cloud\",\n      \"<b>ruka</b> <i>v.</i> run\"\n    ],\n    [\n      \"<b>sato</b> <i>n.</i> salt\"\n    ]\n  ],\n  \"footer\": [],\n  \"flags\": [],\n  \"notes\": [\n    \"The draft has 4 lines and the scan about 26. Look for skipped or merged lines.\"\n  ],\n  \"stage1\": {\"model\": \"openai:gpt-5.5\", \"corrected\": false, \"cost\": 0.045, \"seconds\": 5.083, \"reply\": \"{\\\"header\\\": [\\\"Guide 3\\\"], \\\"columns\\\": [[\\\"<b>pela</b> <i>n.</i> cloud\\\", \\\"<b>ruka</b> <i>v.</i> run\\\"], [\\\"<b>sato</b> <i>n.</i> salt\\\"]], \\\"footer\\\": []}\"}\n}\n"]','[]');
CREATE TABLE projects (
    dictionary TEXT NOT NULL,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (dictionary, kind)
);
INSERT INTO "projects" VALUES('Book','fields',1,'2027-01-02T14:16:42.566912Z');
INSERT INTO "projects" VALUES('Book','rules',2,'2027-01-02T14:16:43.121983Z');
INSERT INTO "projects" VALUES('Book','transcript',3,'2027-01-02T14:16:43.818908Z');
CREATE TABLE replaced_pages (
    replacement INTEGER NOT NULL,
    page TEXT NOT NULL,
    old_lines TEXT NOT NULL,
    new_lines TEXT NOT NULL,
    PRIMARY KEY (replacement, page)
);
INSERT INTO "replaced_pages" VALUES(1,'page-0002','["Guide 2", "ding seeds", "<b>kerna</b> <i>n.</i> cloud", "<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reeds"]','["Guide 2", "ding seeds", "<b>kerna</b> <i>n.</i> cl\u014dud", "<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reeds"]');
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
INSERT INTO "replies" VALUES('d03fe76b49f9b5551a5b39ea778185edbc0ecbf4387dc8faa13c4b03aaffa254',2,'{"header": ["Guide 1"], "columns": [["<b>𒀭𒂗aba</b> <i>n.</i> water; rain", "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם", "<b>aka</b> <i>v.</i> eat"], ["<b>bolo</b> <i>n.</i> net &amp; <script>1</script>", "<b>dumi</b> <i>n.</i> a stone for grin-"]], "footer": []}');
INSERT INTO "replies" VALUES('bcb140836d2efbc55f341b9db99a91cf9fb1600e45880c6bdf79660303dfe5b5',3,'{"header": ["Guide 2"], "columns": [["ding seeds", "<b>kerna</b> <i>n.</i> cloud", "<b>lira</b> <i>v.</i> sing"], ["<b>mota</b> <i>n.</i> grinding stone", "<b>nuro</b> <i>n.</i> reed"]], "footer": []}');
INSERT INTO "replies" VALUES('5be4efb81a08dfdae754c24bdf4e52039c42d0f944e7405a46c4f2316f8023df',1,'{"header": ["Guide 3"], "columns": [["<b>pela</b> <i>n.</i> cloud", "<b>ruka</b> <i>v.</i> run"], ["<b>sato</b> <i>n.</i> salt"]], "footer": []}');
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
INSERT INTO "tasks" VALUES('Book','rules','',1,'new',4,'sent','','','{"state": "new", "banner": "", "pages": ["/data/local-files/?d=Book/page-0001.png"]}',1,1,'','',1.0,NULL,'{"text": "# The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.\nmarkers:\n  lx: The word that opens an entry; one per entry\n  hm: Tells apart headwords that are spelled alike; digits only\n  ph: How the word is pronounced\n  se: A derived word or phrase that is explained inside the entry\n  ps: The word class, such as n. or v.t.\n  sn: ''Opens a sense: 1, 2 or 1a''\n  ge: A short translation in English\n  de: A longer explanation of the meaning in English\n  gn: A short translation in the national language\n  xv: An example phrase or sentence in the headwords'' language\n  xe: The example''s translation in English\n  xn: The example''s translation in the national language\n  ue: When or by whom the word is used, in English\n  sy: A word with the same meaning\n  cf: Another headword to see or compare\n  va: Another form or spelling of the word\n  et: The older form that the word comes from\n  pl: The plural form\n  nt: A note that fits no other field\n  ng: A note on grammar\n\n# How to tell the fields apart, in plain sentences. Start each with a dash.\nrules:\n- An entry starts on a new line with its headword.\n- The part of speech stands before the gloss.\n- A bold form inside an entry starts a subentry.\n\n# The book''s abbreviations: as printed, a colon, and the meaning.\nabbreviations:\n  n.: noun\n  v.: verb\n\n# Printed signs that the export spells out, such as\n#   - {printed: \"~\", means: \"{headword}\", markers: [xv, se]}\nvalues:\n\n# Markers to change in every new draft, such as\n#   - {marker: de, becomes: ge}\nrelabel:\n", "notes": []}');
INSERT INTO "tasks" VALUES('Book','transcript','page-0001',1,'new',1,'sent','2027-01-02T14:16:56.136501Z [''1'']','submitted','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0001.png"}',1,1,'063bd5832b4ead99','',7.05185185185185137157e-01,NULL,'{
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
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 4.984, "reply": "{\"header\": [\"Guide 1\"], \"columns\": [[\"<b>𒀭𒂗aba</b> <i>n.</i> water; rain\", \"<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\", \"<b>aka</b> <i>v.</i> eat\"], [\"<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\", \"<b>dumi</b> <i>n.</i> a stone for grin-\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0002',1,'new',2,'sent','2027-01-02T14:17:07.343575Z [''2'']','submitted','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0002.png"}',1,1,'9b75a1f2db952e27','',0.8,NULL,'{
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
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 4.985, "reply": "{\"header\": [\"Guide 2\"], \"columns\": [[\"ding seeds\", \"<b>kerna</b> <i>n.</i> cloud\", \"<b>lira</b> <i>v.</i> sing\"], [\"<b>mota</b> <i>n.</i> grinding stone\", \"<b>nuro</b> <i>n.</i> reed\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','transcript','page-0003',1,'new',3,'sent','','started','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0003.png"}',2,1,'a7f493a24038c7b2','',0.8,NULL,'{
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
  "stage1": {"model": "openai:gpt-5.5", "corrected": false, "cost": 0.045, "seconds": 5.083, "reply": "{\"header\": [\"Guide 3\"], \"columns\": [[\"<b>pela</b> <i>n.</i> cloud\", \"<b>ruka</b> <i>v.</i> run\"], [\"<b>sato</b> <i>n.</i> salt\"]], \"footer\": []}"}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0001',1,'new',5,'sent','2027-01-02T14:17:01.219576Z [''3'']','submitted','{"state": "new", "banner": "", "image": "/data/local-files/?d=Book/page-0001.png", "link": "<a href=\"/projects/3/data?task=1\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'a16664a7d9a6c2f9','',1.0,'{"header": "Guide 1", "columns": ["<b>𒀭𒂗aba</b> <i>n.</i> water; rains\n<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם\n<b>aka</b> <i>v.</i> eat", "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>\n<b>dumi</b> <i>n.</i> a stone for grin-"], "footer": ""}','{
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
  "stage2": {"model": "local", "corrected": false, "seconds": 0.00400646599882748}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',1,'replaced',6,'sent','','','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=2\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'a16664a7d9a6c2f9','',1.0,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reed"], "footer": ""}','{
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
  "stage2": {"model": "local", "corrected": false, "seconds": 0.0009382800017192494}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',2,'replaced',7,'sent','2027-01-02T14:17:09.885857Z [''4'']','submitted','{"state": "replaced", "banner": "A newer task has this page. What you submit here still counts.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=2\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'2ec9adecc177755c','',7.89473684210526327476e-01,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> cloud\n<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"], "footer": ""}','{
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
  "stage1": {"corrected": true},
  "stage2": {"model": "local", "corrected": false, "seconds": 0.0009382800017192494}
}
');
INSERT INTO "tasks" VALUES('Book','fields','page-0002',3,'recheck',8,'sent','','','{"state": "recheck", "banner": "The transcript has changed. The labels were carried over: check any that the notes name.", "image": "/data/local-files/?d=Book/page-0002.png", "link": "<a href=\"/projects/3/data?task=2\" target=\"_blank\">A wrong letter? Correct the transcript.</a>"}',1,1,'keep','',7.89473684210526327476e-01,'{"header": "Guide 2", "columns": ["ding seeds\n<b>kerna</b> <i>n.</i> clōud\n<b>lira</b> <i>v.</i> sing", "<b>mota</b> <i>n.</i> grinding stone\n<b>nuro</b> <i>n.</i> reeds"], "footer": ""}','{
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
      "<b>lira</b> <i>v.</i> sing"
    ],
    [
      "<b>mota</b> <i>n.</i> grinding stone",
      "<b>nuro</b> <i>n.</i> reeds"
    ]
  ],
  "footer": [],
  "flags": [
    {"line": 2, "start": 9, "end": 14, "reason": "was edited: check its label"}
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
  "stage1": {"corrected": true},
  "stage2": {"corrected": true}
}
');
CREATE INDEX calls_by_model ON calls (dictionary, model, task);
CREATE INDEX calls_in_flight ON calls (key) WHERE stop IS NULL;
CREATE INDEX annotations_by_page ON annotations (dictionary, page, kind, round);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('annotations',6);
INSERT INTO "sqlite_sequence" VALUES('replacements',1);
COMMIT;
PRAGMA user_version = 2;
