-- Format 0003 on SQLite: a handbook, and six runs in Slack and Discord that were killed under way.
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
INSERT INTO "documents" VALUES(1,'default','upload:handbook.md/handbook.md','upload:handbook.md','handbook.md','Handbook',NULL,'2:c8ab2dfcb989af29f1350df0191357a7dfacfad3800176303888860e3243612c|1',NULL,5,32,1.79822006617291593548e+09);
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
CREATE TABLE identifies (
	at DOUBLE NOT NULL, 
	PRIMARY KEY (at)
);
INSERT INTO "identifies" VALUES(1.79822006614006304741e+09);
CREATE TABLE joined_conversations (
	platform TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	by_staff BOOLEAN NOT NULL, 
	PRIMARY KEY (platform, conversation)
);
CREATE VIRTUAL TABLE keywords USING fts5(heading, body, tokenize="ascii tokenchars '_'");
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777216,'handbook ship','parcel ship rail');
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777217,'handbook password','password reset profil page');
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777218,'handbook invoic','invoic sent email post');
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777219,'handbook support','support open weekday saturday');
INSERT INTO "keywords"(rowid, heading, body) VALUES(16777220,'handbook refund','annual plan refund within 30 day purchas');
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
INSERT INTO "ledger" VALUES('361143a4d3bc2d004d13b632','run','slack:U0ASKER',1.7982200661847624779e+09,0);
INSERT INTO "ledger" VALUES('386de8761ca0ee83cce9b4ed','run','slack:U0ASKER',1.7982200671985378265e+09,117);
INSERT INTO "ledger" VALUES('791f3424e29146cd11d44b05','run','discord:1586074639392571396',1.79822006731598830228e+09,267);
INSERT INTO "ledger" VALUES('ef6629676ff2cc764d26cb25','run','slack:U0ASKER',1.79822006741820931432e+09,398);
INSERT INTO "ledger" VALUES('b4353072f4dfdb42f8bca2df','run','slack:U0ASKER',1.79822006754524159428e+09,313);
INSERT INTO "ledger" VALUES('4582f73cfda8834ca6a786a7','run','slack:U0ASKER',1.79822006768015289299e+09,53);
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
INSERT INTO "passages" VALUES(16777216,1,1174888170054518223,'Shipping','','shipping','Parcels are shipped by rail.');
INSERT INTO "passages" VALUES(16777217,1,1941690149936510902,'Passwords','','passwords','Passwords are reset on the profile page.');
INSERT INTO "passages" VALUES(16777218,1,8953940925088319699,'Invoices','','invoices','Invoices are sent by email and by post.');
INSERT INTO "passages" VALUES(16777219,1,-66097669575924934,'Support','','support','Support is open on weekdays and on Saturdays.');
INSERT INTO "passages" VALUES(16777220,1,-2006660953489207482,'Refunds','','refunds','Annual plans can be refunded within 30 days of purchase.');
CREATE TABLE run_authors (
	run_id TEXT NOT NULL, 
	person TEXT NOT NULL, 
	PRIMARY KEY (run_id, person), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "run_authors" VALUES('361143a4d3bc2d004d13b632','slack:U0ASKER');
INSERT INTO "run_authors" VALUES('386de8761ca0ee83cce9b4ed','slack:U0ASKER');
INSERT INTO "run_authors" VALUES('791f3424e29146cd11d44b05','discord:1586074639392571396');
INSERT INTO "run_authors" VALUES('ef6629676ff2cc764d26cb25','slack:U0ASKER');
INSERT INTO "run_authors" VALUES('b4353072f4dfdb42f8bca2df','slack:U0ASKER');
INSERT INTO "run_authors" VALUES('4582f73cfda8834ca6a786a7','slack:U0ASKER');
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
INSERT INTO "runs" VALUES('361143a4d3bc2d004d13b632','slack:C0GENERAL:1798220066.180533','slack','C0GENERAL:1798220066.180533','slack:U0ASKER',1.7982200661847624779e+09,'answering',1,0,NULL,NULL,'{"text":"How are parcels shipped?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220066.180533","message":"1798220066.180533","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220066.180533","after":"1798220066.180533"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"361143a4d3bc2d004d13b632","topic":"How are parcels shipped?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}}','{"address":{"channel":"C0GENERAL","thread":"1798220066.180533","after":"1798220066.180533","ts":"1798220066.211690","run":"361143a4d3bc2d004d13b632","doubtful":""},"conversation":"C0GENERAL:1798220066.180533"}');
INSERT INTO "runs" VALUES('386de8761ca0ee83cce9b4ed','slack:C0GENERAL:1798220067.194935','slack','C0GENERAL:1798220067.194935','slack:U0ASKER',1.7982200671985378265e+09,'answering',2,0,NULL,NULL,'{"text":"Where are passwords reset?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.194935","message":"1798220067.194935","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.194935","after":"1798220067.194935"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"386de8761ca0ee83cce9b4ed","topic":"Where are passwords reset?","mode":"answer","stage":"review","outcome":null,"answer":"Passwords are reset on the profile page [1].","revisions":0,"max_revisions":2,"sources":[{"text":"Passwords are reset on the profile page.","number":1,"title":"Handbook","location":"Passwords","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"cited":[],"events":[{"stage":"generate_draft","draft":"Passwords are reset on the profile page [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false}],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":109,"output_tokens":8,"calls":1}}','{"address":{"channel":"C0GENERAL","thread":"1798220067.194935","after":"1798220067.194935","ts":"1798220067.215304","run":"386de8761ca0ee83cce9b4ed","doubtful":""},"conversation":"C0GENERAL:1798220067.194935"}');
INSERT INTO "runs" VALUES('791f3424e29146cd11d44b05','discord:1586074639392571394:1586074662213779456','discord','1586074662268305408','discord:1586074639392571396',1.79822006731598830228e+09,'answering',1,0,NULL,NULL,'{"text":"How are invoices sent?","origin":{"platform":"discord","channel":"1586074639392571394","conversation":"1586074662213779456","message":"1586074662213779456","user":"1586074639392571396","name":"alice","roles":[],"private":false,"address":{"kind":"channel","channel":"1586074639392571394"}},"mode":"answer","files":[],"collections":["default","channel:discord:1586074639392571394"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"791f3424e29146cd11d44b05","topic":"How are invoices sent?","mode":"answer","stage":"revise","outcome":null,"answer":"Invoices are sent by email [1].","revisions":0,"max_revisions":2,"sources":[{"text":"Invoices are sent by email and by post.","number":1,"title":"Handbook","location":"Invoices","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"cited":[],"events":[{"stage":"generate_draft","draft":"Invoices are sent by email [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false},{"stage":"review","draft":null,"decision":"revise","feedback":"It leaves out the post.","findings":[{"check":"reviewer","quote":"","problem":"It leaves out the post.","evidence":"","fix":null,"start":null,"grade":"doubt","strength":1.0}],"checked":["form","citations","figures and names","negations","support by the sources"],"changes":[],"model":"default","cut_off":false}],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":253,"output_tokens":14,"calls":2}}','{"address":{"message":"1586074662268305408"},"conversation":"1586074662268305408"}');
INSERT INTO "runs" VALUES('ef6629676ff2cc764d26cb25','slack:C0GENERAL:1798220067.414303','slack','C0GENERAL:1798220067.414303','slack:U0ASKER',1.79822006741820931432e+09,'answering',3,0,NULL,NULL,'{"text":"When is support open?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.414303","message":"1798220067.414303","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.414303","after":"1798220067.414303"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"ef6629676ff2cc764d26cb25","topic":"When is support open?","mode":"answer","stage":"review","outcome":null,"answer":"Support is open on weekdays and on Saturdays [1].","revisions":1,"max_revisions":2,"sources":[{"text":"Support is open on weekdays and on Saturdays.","number":1,"title":"Handbook","location":"Support","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"cited":[],"events":[{"stage":"generate_draft","draft":"Support is open on weekdays [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false},{"stage":"review","draft":null,"decision":"revise","feedback":"It leaves out Saturdays.","findings":[{"check":"reviewer","quote":"","problem":"It leaves out Saturdays.","evidence":"","fix":null,"start":null,"grade":"doubt","strength":1.0}],"checked":["form","citations","figures and names","negations","support by the sources"],"changes":[],"model":"default","cut_off":false},{"stage":"revise","draft":"Support is open on weekdays and on Saturdays [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[{"before":"Support is open on weekdays [1].","after":"Support is open on weekdays and on Saturdays [1]."}],"model":"default","cut_off":false}],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":376,"output_tokens":22,"calls":3}}','{"address":{"channel":"C0GENERAL","thread":"1798220067.414303","after":"1798220067.414303","ts":"1798220067.430173","run":"ef6629676ff2cc764d26cb25","doubtful":""},"conversation":"C0GENERAL:1798220067.414303"}');
INSERT INTO "runs" VALUES('b4353072f4dfdb42f8bca2df','slack:C0GENERAL:1798220067.540587','slack','C0GENERAL:1798220067.540587','slack:U0ASKER',1.79822006754524159428e+09,'answering',4,0,NULL,NULL,'{"text":"Can annual plans be refunded?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.540587","message":"1798220067.540587","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.540587","after":"1798220067.540587"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"b4353072f4dfdb42f8bca2df","topic":"Can annual plans be refunded?","mode":"answer","stage":"review","outcome":null,"answer":"Annual plans can be refunded within 30 days of purchase [1].","revisions":1,"max_revisions":2,"sources":[{"text":"Annual plans can be refunded within 30 days of purchase.","number":1,"title":"Handbook","location":"Refunds","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"cited":[],"events":[{"stage":"generate_draft","draft":"Annual plans can be refunded within 60 days of purchase [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false},{"stage":"review","draft":null,"decision":"revise","feedback":"The reviewer model passed it, but the checks did not.","findings":[{"check":"facts","quote":"60 days","problem":"The source gives another figure.","evidence":"Handbook › Refunds says \"Annual plans can be refunded within 30 days of purchase.\"","fix":"30 days","start":36,"grade":"doubt","strength":0.9}],"checked":["form","citations","figures and names","negations","support by the sources"],"changes":[],"model":"default","cut_off":false},{"stage":"revise","draft":"Annual plans can be refunded within 30 days of purchase [1].","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[{"before":"Annual plans can be refunded within 60 days of purchase [1].","after":"Annual plans can be refunded within 30 days of purchase [1]."}],"model":null,"cut_off":false}],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":298,"output_tokens":15,"calls":2}}','{"address":{"channel":"C0GENERAL","thread":"1798220067.540587","after":"1798220067.540587","ts":"1798220067.559548","run":"b4353072f4dfdb42f8bca2df","doubtful":""},"conversation":"C0GENERAL:1798220067.540587"}');
INSERT INTO "runs" VALUES('4582f73cfda8834ca6a786a7','slack:C0GENERAL:1798220067.677569','slack','C0GENERAL:1798220067.677569','slack:U0ASKER',1.79822006768015289299e+09,'answering',5,0,NULL,NULL,'{"text":"When was the Eiffel Tower completed?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.677569","message":"1798220067.677569","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.677569","after":"1798220067.677569"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]}','{"id":"4582f73cfda8834ca6a786a7","topic":"When was the Eiffel Tower completed?","mode":"answer","stage":"review","outcome":null,"answer":"The Eiffel Tower was completed in 1889.","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[{"stage":"generate_draft","draft":"The Eiffel Tower was completed in 1889.","decision":null,"feedback":null,"findings":[],"checked":[],"changes":[],"model":"default","cut_off":false}],"open_findings":[],"reason":"","label":"","notes":["The documents don''t cover this, so the answer is from general knowledge."],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":46,"output_tokens":7,"calls":1}}','{"address":{"channel":"C0GENERAL","thread":"1798220067.677569","after":"1798220067.677569","ts":"1798220067.690216","run":"4582f73cfda8834ca6a786a7","doubtful":""},"conversation":"C0GENERAL:1798220067.677569"}');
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
