-- Format 0003 on SQLite: a document, an approved answer, two runs that have ended and one under way.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE approved (
	id TEXT NOT NULL, 
	collection TEXT NOT NULL, 
	state TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	author TEXT NOT NULL, 
	approved_at DOUBLE NOT NULL, 
	run_id TEXT, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	model TEXT, 
	vector BLOB, 
	PRIMARY KEY (id)
);
INSERT INTO "approved" VALUES('52806b6e893c8cccff61b8e2','default','active','','the support desk',1.79818940233010268218e+09,NULL,'Do you ship to Norway?','Yes, within five days.',NULL,NULL);
CREATE TABLE approved_documents (
	approved_id TEXT NOT NULL, 
	collection TEXT NOT NULL, 
	path TEXT NOT NULL, 
	stamp TEXT NOT NULL, 
	PRIMARY KEY (approved_id, collection, path), 
	FOREIGN KEY(approved_id) REFERENCES approved (id) ON DELETE CASCADE
);
CREATE TABLE approved_people (
	approved_id TEXT NOT NULL, 
	person TEXT NOT NULL, 
	wrote TEXT NOT NULL, 
	PRIMARY KEY (approved_id, person, wrote), 
	FOREIGN KEY(approved_id) REFERENCES approved (id) ON DELETE CASCADE
);
CREATE TABLE calls (
	run_id TEXT NOT NULL, 
	called_at DOUBLE NOT NULL, 
	waiting BOOLEAN NOT NULL, 
	notified BOOLEAN NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "calls" VALUES('2e898121f25841f5f759d47e',1.79818940229911708832e+09,1,1);
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	collection TEXT, 
	address TEXT NOT NULL, 
	shelf TEXT NOT NULL, 
	path TEXT NOT NULL, 
	title TEXT NOT NULL, 
	url TEXT, 
	fingerprint TEXT, 
	error TEXT, 
	passages INTEGER NOT NULL, 
	terms INTEGER NOT NULL, 
	indexed_at DOUBLE NOT NULL
);
INSERT INTO "documents" VALUES(1,'default','upload:billing.md/billing.md','upload:billing.md','billing.md','Billing',NULL,'2:f290515cf9d26f139aee505ff3c77db0e1f8c262720b527f4935e455b216895f|1',NULL,1,9,1.79818940081718730921e+09);
CREATE TABLE errands (
	run_id TEXT NOT NULL, 
	part TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	PRIMARY KEY (run_id, part), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
CREATE TABLE gaps (
	run_id TEXT NOT NULL, 
	gap TEXT NOT NULL, 
	state TEXT NOT NULL, 
	private BOOLEAN NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	collections TEXT, 
	model TEXT, 
	vector BLOB, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "gaps" VALUES('2e898121f25841f5f759d47e','350940636aedd562','leads',0,1.79818940214471626286e+09,'["default", "channel:slack:C0GENERAL"]',NULL,NULL);
CREATE TABLE identifies (
	at DOUBLE NOT NULL, 
	PRIMARY KEY (at)
);
CREATE TABLE joined_conversations (
	platform TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	by_staff BOOLEAN NOT NULL, 
	PRIMARY KEY (platform, conversation)
);
CREATE VIRTUAL TABLE keywords USING fts5(heading, body, tokenize="ascii tokenchars '_'");
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777216,'bill refund','annual plan refund within 30 day purchas');
CREATE TABLE leases (
	name TEXT NOT NULL, 
	worker TEXT NOT NULL, 
	PRIMARY KEY (name), 
	FOREIGN KEY(worker) REFERENCES workers (id) ON DELETE CASCADE
);
CREATE TABLE ledger (
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	asker TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	tokens INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger" VALUES('32dc94b777280741d0af5166','run','slack:U0ASKER',1.79818940084213852882e+09,462);
INSERT INTO "ledger" VALUES('2e898121f25841f5f759d47e','run','slack:U0ASKER',1.79818940214471626286e+09,0);
INSERT INTO "ledger" VALUES('bb9e12bf6a36013dbcf9b85d','run','',1.79818940837603664399e+09,49);
CREATE TABLE passages (
	id INTEGER NOT NULL, 
	document BIGINT NOT NULL, 
	digest BIGINT NOT NULL, 
	headings TEXT NOT NULL, 
	place TEXT NOT NULL, 
	fragment TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(document) REFERENCES documents (id)
);
INSERT INTO "passages" VALUES(16777216,1,-8988640925608510394,'Refunds','','refunds','Annual plans can be refunded within 30 days of purchase.');
CREATE TABLE run_authors (
	run_id TEXT NOT NULL, 
	person TEXT NOT NULL, 
	PRIMARY KEY (run_id, person), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "run_authors" VALUES('32dc94b777280741d0af5166','slack:U0ASKER');
INSERT INTO "run_authors" VALUES('2e898121f25841f5f759d47e','slack:U0ASKER');
CREATE TABLE runs (
	id TEXT NOT NULL, 
	delivery TEXT, 
	platform TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	asker TEXT NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	phase TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	cancelled BOOLEAN NOT NULL, 
	retry_of TEXT, 
	outcome TEXT, 
	question TEXT NOT NULL, 
	snapshot TEXT NOT NULL, 
	posted TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (delivery)
);
INSERT INTO "runs" VALUES('32dc94b777280741d0af5166','slack:C0GENERAL:1798189400.834215','slack','C0GENERAL:1798189400.834215','slack:U0ASKER',1.79818940084213852882e+09,'closed',1,0,NULL,'corrected','{"text":"Can annual plans be refunded?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798189400.834215","message":"1798189400.834215","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798189400.834215","after":"1798189400.834215"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":true,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"32dc94b777280741d0af5166","topic":"Can annual plans be refunded?","mode":"answer","stage":"finalize","outcome":"corrected","answer":"Annual plans can be refunded within 30 days of purchase [1].","revisions":1,"max_revisions":2,"sources":[{"text":"Annual plans can be refunded within 30 days of purchase.","number":1,"title":"Billing","location":"Refunds","url":null,"document":"billing.md","collection":"default","kind":"document"}],"cited":[1],"events":[{"stage":"generate_draft","draft":"Annual plans can be refunded within 60 days of purchase [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false},{"stage":"review","draft":null,"decision":"revise","feedback":"The reviewer model passed it, but the checks did not.","findings":[{"check":"facts","quote":"60 days","problem":"The source gives another figure.","evidence":"Billing › Refunds says \"Annual plans can be refunded within 30 days of purchase.\"","fix":"30 days","start":36,"grade":"doubt","strength":0.9}],"checked":["form","citations","figures and names","negations","support by the sources"],"changes":[],"model":"default","cut_off":false},{"stage":"revise","draft":"Annual plans can be refunded within 30 days of purchase [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[{"before":"Annual plans can be refunded within 60 days of purchase [1].","after":"Annual plans can be refunded within 30 days of purchase [1]."}],"model":null,"cut_off":false},{"stage":"review","draft":null,"decision":"pass","feedback":"","findings":[],"checked":["form","citations","figures and names","negations","support by the sources"],"changes":[],"model":"default","cut_off":false},{"stage":"finalize","draft":"Annual plans can be refunded within 30 days of purchase [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":null,"cut_off":false}],"open_findings":[],"reason":"","label":"checked against 1 source","notes":[],"for_customer":false,"clarifying":false,"staffed":true,"amendment":null,"usage":{"input_tokens":449,"output_tokens":13,"calls":3}}','{"address":{"channel":"C0GENERAL","thread":"1798189400.834215","after":"1798189400.834215","ts":"1798189400.884728","run":"32dc94b777280741d0af5166","doubtful":""},"conversation":"C0GENERAL:1798189400.834215"}');
INSERT INTO "runs" VALUES('2e898121f25841f5f759d47e','slack:C0GENERAL:1798189402.127015','slack','C0GENERAL:1798189402.127015','slack:U0ASKER',1.79818940214471626286e+09,'closed',1,0,NULL,'declined','{"text":"Which currencies do you accept?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798189402.127015","message":"1798189402.127015","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798189402.127015","after":"1798189402.127015"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":true,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"2e898121f25841f5f759d47e","topic":"Which currencies do you accept?","mode":"answer","stage":"finalize","outcome":"declined","answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[{"stage":"finalize","draft":"","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":null,"cut_off":false}],"open_findings":[],"reason":"I don''t know: the documents don''t cover this.","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":true,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}}','{"address":{"channel":"C0GENERAL","thread":"1798189402.127015","after":"1798189402.127015","ts":"1798189402.180559","run":"2e898121f25841f5f759d47e","doubtful":""},"conversation":"C0GENERAL:1798189402.127015"}');
INSERT INTO "runs" VALUES('bb9e12bf6a36013dbcf9b85d',NULL,'web','','',1.79818940837603664399e+09,'answering',1,0,NULL,NULL,'{"text":"Why is the sky blue?","origin":{"platform":"web","channel":"","conversation":"","message":"","user":"","name":"","roles":[],"private":false,"address":{}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"bb9e12bf6a36013dbcf9b85d","topic":"Why is the sky blue?","mode":"answer","stage":"review","outcome":null,"answer":"Air scatters blue light.","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[{"stage":"generate_draft","draft":"Air scatters blue light.","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false}],"open_findings":[],"reason":"","label":"","notes":["The documents don''t cover this, so the answer is from general knowledge."],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":45,"output_tokens":4,"calls":1}}',NULL);
CREATE TABLE summaries (
	run_id TEXT NOT NULL, 
	asked_at DOUBLE NOT NULL, 
	day INTEGER NOT NULL, 
	platform TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	mode TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	private BOOLEAN NOT NULL, 
	missed BOOLEAN NOT NULL, 
	tokens INTEGER NOT NULL, 
	seconds DOUBLE NOT NULL, 
	ups INTEGER NOT NULL, 
	downs INTEGER NOT NULL, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	words TEXT NOT NULL, 
	PRIMARY KEY (run_id), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "summaries" VALUES('32dc94b777280741d0af5166',1.79818940084213852882e+09,20812,'slack','C0GENERAL','answer','corrected',0,0,462,1.21017479896545410156e+00,1,0,'Can annual plans be refunded?','Annual plans can be refunded within 30 days of purchase [1].','can annual plans be refunded? refunded within 30 days of purchase [1].');
INSERT INTO "summaries" VALUES('2e898121f25841f5f759d47e',1.79818940214471626286e+09,20812,'slack','C0GENERAL','answer','declined',0,1,0,1.17166280746459960937e-01,0,0,'Which currencies do you accept?','','which currencies do you accept?');
CREATE TABLE vectors (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	model TEXT NOT NULL, 
	digest BIGINT NOT NULL, 
	vector BLOB NOT NULL, 
	UNIQUE (model, digest)
);
CREATE TABLE votes (
	run_id TEXT NOT NULL, 
	person TEXT NOT NULL, 
	up BOOLEAN NOT NULL, 
	reason TEXT NOT NULL, 
	PRIMARY KEY (run_id, person), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "votes" VALUES('32dc94b777280741d0af5166','slack:U0ASKER',1,'');
CREATE TABLE workers (
	id TEXT NOT NULL, 
	beat BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX runs_by_conversation ON runs (platform, conversation);
CREATE INDEX runs_by_time ON runs (asked_at);
CREATE INDEX runs_by_phase ON runs (phase, asker);
CREATE INDEX run_authors_by_person ON run_authors (person);
CREATE INDEX ledger_by_asker ON ledger (asker, at);
CREATE INDEX ledger_by_time ON ledger (at, tokens);
CREATE UNIQUE INDEX documents_by_address ON documents (collection, address);
CREATE INDEX documents_by_collection ON documents (collection, passages, terms);
CREATE INDEX passages_by_document ON passages (document, digest);
CREATE INDEX passages_by_digest ON passages (digest, document);
CREATE INDEX summaries_by_time ON summaries (asked_at);
CREATE INDEX summaries_by_day ON summaries (day, outcome, private, mode, tokens, seconds, ups, downs);
CREATE INDEX gaps_by_gap ON gaps (gap, asked_at, private, run_id);
CREATE INDEX gaps_by_state ON gaps (state, asked_at);
CREATE INDEX approved_by_collection ON approved (collection, state);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',1);
COMMIT;
