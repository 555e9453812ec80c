-- The engine's records of the runs in 0003.chat.sql. tests/test_upgrade.py says where each stood.
BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('9972dd1c-cc6b-47d9-bfd0-32bbf9960f78','1',1798220066000,1798220066000,'redraft');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('361143a4d3bc2d004d13b632:open',1,'post','1',NULL,NULL,1798220066199,1798220066215,'portable_json','redraft',1798220066000);
INSERT INTO "operation_outputs" VALUES('361143a4d3bc2d004d13b632:open',2,'part_of_a_run',NULL,NULL,'361143a4d3bc2d004d13b632:answer',1798220066222,1798220066226,NULL,'redraft',1798220066000);
INSERT INTO "operation_outputs" VALUES('386de8761ca0ee83cce9b4ed:open',1,'post','2',NULL,NULL,1798220067210,1798220067218,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('386de8761ca0ee83cce9b4ed:open',2,'part_of_a_run',NULL,NULL,'386de8761ca0ee83cce9b4ed:answer',1798220067221,1798220067224,NULL,'redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('386de8761ca0ee83cce9b4ed:answer',1,'page','[{"begin":[{"question":{"text":"Where are passwords reset?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.194935","message":"1798220067.194935","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.194935","after":"1798220067.194935"}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"run":{"id":"386de8761ca0ee83cce9b4ed","topic":"Where are passwords reset?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}},"asked_at":1798220067.1985378,"phase":"answering","priority":2,"cancelled":false,"posted":{"address":{"channel":"C0GENERAL","thread":"1798220067.194935","after":"1798220067.194935","ts":"1798220067.215304","run":"386de8761ca0ee83cce9b4ed","doubtful":""},"conversation":"C0GENERAL:1798220067.194935"},"retry_of":null},{"question":{"text":"Where are passwords reset?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.194935","message":"1798220067.194935","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.194935","after":"1798220067.194935"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"mode":{"name":"answer","description":"A direct answer, from the documents where they cover the question","writer":"Answer the question directly and completely, without padding, in the language of the question. Compare like with like. If it is too vague to answer, ask one clarifying question instead.","reviewer":"Judge three things only. Factual accuracy. Logical consistency: like is compared with like, so never one city''s metro area with another''s city limits. Completeness: every part of the question is answered, in the language of the question. Style is no reason to revise.","searches":true,"verifies":true,"for_customer":false,"checks":["form","rules","arithmetic","comparisons","dates","chemistry","citations","facts","negation","support"],"rules":{"min_words":null,"max_words":null,"required_phrases":[],"forbidden_phrases":[]},"max_tokens":2048},"model":{"provider":"OpenAI-compatible","endpoint":"http://127.0.0.1:34105/v1","router_name":null,"models":{"writer":"default","reviewer":"default","reviser":"default"},"context_window":16384,"trial":false,"small":false},"sources":[],"nearest":[],"searched":false}]},{"search":{"sources":[{"text":"Passwords are reset on the profile page.","number":0,"title":"Handbook","location":"Passwords","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"covered":true,"searched":true}},{"writer":{"text":"Passwords are reset on the profile page [1].","model":"default","cut_off":false,"usage":{"input_tokens":109,"output_tokens":8,"calls":1}}}]',NULL,NULL,1798220067238,1798220067267,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('791f3424e29146cd11d44b05:open',1,'post','1',NULL,NULL,1798220067321,1798220067332,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('791f3424e29146cd11d44b05:open',2,'part_of_a_run',NULL,NULL,'791f3424e29146cd11d44b05:answer',1798220067335,1798220067339,NULL,'redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('791f3424e29146cd11d44b05:answer',1,'page','[{"begin":[{"question":{"text":"How are invoices sent?","origin":{"platform":"discord","channel":"1586074639392571394","conversation":"1586074662213779456","message":"1586074662213779456","user":"1586074639392571396","name":"alice","roles":[],"private":false,"address":{"kind":"channel","channel":"1586074639392571394"}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"run":{"id":"791f3424e29146cd11d44b05","topic":"How are invoices sent?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}},"asked_at":1798220067.3159883,"phase":"answering","priority":1,"cancelled":false,"posted":{"address":{"message":"1586074662268305408"},"conversation":"1586074662268305408"},"retry_of":null},{"question":{"text":"How are invoices sent?","origin":{"platform":"discord","channel":"1586074639392571394","conversation":"1586074662213779456","message":"1586074662213779456","user":"1586074639392571396","name":"alice","roles":[],"private":false,"address":{"kind":"channel","channel":"1586074639392571394"}},"mode":"answer","files":[],"collections":["default","channel:discord:1586074639392571394"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"mode":{"name":"answer","description":"A direct answer, from the documents where they cover the question","writer":"Answer the question directly and completely, without padding, in the language of the question. Compare like with like. If it is too vague to answer, ask one clarifying question instead.","reviewer":"Judge three things only. Factual accuracy. Logical consistency: like is compared with like, so never one city''s metro area with another''s city limits. Completeness: every part of the question is answered, in the language of the question. Style is no reason to revise.","searches":true,"verifies":true,"for_customer":false,"checks":["form","rules","arithmetic","comparisons","dates","chemistry","citations","facts","negation","support"],"rules":{"min_words":null,"max_words":null,"required_phrases":[],"forbidden_phrases":[]},"max_tokens":2048},"model":{"provider":"OpenAI-compatible","endpoint":"http://127.0.0.1:34105/v1","router_name":null,"models":{"writer":"default","reviewer":"default","reviser":"default"},"context_window":16384,"trial":false,"small":false},"sources":[],"nearest":[],"searched":false}]},{"search":{"sources":[{"text":"Invoices are sent by email and by post.","number":0,"title":"Handbook","location":"Invoices","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"covered":true,"searched":true}},{"writer":{"text":"Invoices are sent by email [1].","model":"default","cut_off":false,"usage":{"input_tokens":110,"output_tokens":6,"calls":1}}}]',NULL,NULL,1798220067353,1798220067382,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('791f3424e29146cd11d44b05:answer',2,'page','[{"check":[]},{"reviewer":{"text":"{\"decision\": \"revise\", \"feedback\": \"It leaves out the post.\"}","model":"default","cut_off":false,"usage":{"input_tokens":143,"output_tokens":8,"calls":1}}}]',NULL,NULL,1798220067385,1798220067401,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('ef6629676ff2cc764d26cb25:open',1,'post','3',NULL,NULL,1798220067426,1798220067433,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('ef6629676ff2cc764d26cb25:open',2,'part_of_a_run',NULL,NULL,'ef6629676ff2cc764d26cb25:answer',1798220067436,1798220067439,NULL,'redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('ef6629676ff2cc764d26cb25:answer',1,'page','[{"begin":[{"question":{"text":"When is support open?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.414303","message":"1798220067.414303","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.414303","after":"1798220067.414303"}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"run":{"id":"ef6629676ff2cc764d26cb25","topic":"When is support open?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}},"asked_at":1798220067.4182093,"phase":"answering","priority":3,"cancelled":false,"posted":{"address":{"channel":"C0GENERAL","thread":"1798220067.414303","after":"1798220067.414303","ts":"1798220067.430173","run":"ef6629676ff2cc764d26cb25","doubtful":""},"conversation":"C0GENERAL:1798220067.414303"},"retry_of":null},{"question":{"text":"When is support open?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.414303","message":"1798220067.414303","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.414303","after":"1798220067.414303"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"mode":{"name":"answer","description":"A direct answer, from the documents where they cover the question","writer":"Answer the question directly and completely, without padding, in the language of the question. Compare like with like. If it is too vague to answer, ask one clarifying question instead.","reviewer":"Judge three things only. Factual accuracy. Logical consistency: like is compared with like, so never one city''s metro area with another''s city limits. Completeness: every part of the question is answered, in the language of the question. Style is no reason to revise.","searches":true,"verifies":true,"for_customer":false,"checks":["form","rules","arithmetic","comparisons","dates","chemistry","citations","facts","negation","support"],"rules":{"min_words":null,"max_words":null,"required_phrases":[],"forbidden_phrases":[]},"max_tokens":2048},"model":{"provider":"OpenAI-compatible","endpoint":"http://127.0.0.1:34105/v1","router_name":null,"models":{"writer":"default","reviewer":"default","reviser":"default"},"context_window":16384,"trial":false,"small":false},"sources":[],"nearest":[],"searched":false}]},{"search":{"sources":[{"text":"Support is open on weekdays and on Saturdays.","number":0,"title":"Handbook","location":"Support","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"covered":true,"searched":true}},{"writer":{"text":"Support is open on weekdays [1].","model":"default","cut_off":false,"usage":{"input_tokens":110,"output_tokens":6,"calls":1}}}]',NULL,NULL,1798220067454,1798220067479,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('ef6629676ff2cc764d26cb25:answer',2,'page','[{"check":[]},{"reviewer":{"text":"{\"decision\": \"revise\", \"feedback\": \"It leaves out Saturdays.\"}","model":"default","cut_off":false,"usage":{"input_tokens":143,"output_tokens":7,"calls":1}}}]',NULL,NULL,1798220067482,1798220067502,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('ef6629676ff2cc764d26cb25:answer',3,'page','[{"reviser":{"text":"Support is open on weekdays and on Saturdays [1].","model":"default","cut_off":false,"usage":{"input_tokens":123,"output_tokens":9,"calls":1}}}]',NULL,NULL,1798220067506,1798220067518,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('b4353072f4dfdb42f8bca2df:open',1,'post','4',NULL,NULL,1798220067554,1798220067563,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('b4353072f4dfdb42f8bca2df:open',2,'part_of_a_run',NULL,NULL,'b4353072f4dfdb42f8bca2df:answer',1798220067566,1798220067571,NULL,'redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('b4353072f4dfdb42f8bca2df:answer',1,'page','[{"begin":[{"question":{"text":"Can annual plans be refunded?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.540587","message":"1798220067.540587","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.540587","after":"1798220067.540587"}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"run":{"id":"b4353072f4dfdb42f8bca2df","topic":"Can annual plans be refunded?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}},"asked_at":1798220067.5452416,"phase":"answering","priority":4,"cancelled":false,"posted":{"address":{"channel":"C0GENERAL","thread":"1798220067.540587","after":"1798220067.540587","ts":"1798220067.559548","run":"b4353072f4dfdb42f8bca2df","doubtful":""},"conversation":"C0GENERAL:1798220067.540587"},"retry_of":null},{"question":{"text":"Can annual plans be refunded?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.540587","message":"1798220067.540587","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.540587","after":"1798220067.540587"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"mode":{"name":"answer","description":"A direct answer, from the documents where they cover the question","writer":"Answer the question directly and completely, without padding, in the language of the question. Compare like with like. If it is too vague to answer, ask one clarifying question instead.","reviewer":"Judge three things only. Factual accuracy. Logical consistency: like is compared with like, so never one city''s metro area with another''s city limits. Completeness: every part of the question is answered, in the language of the question. Style is no reason to revise.","searches":true,"verifies":true,"for_customer":false,"checks":["form","rules","arithmetic","comparisons","dates","chemistry","citations","facts","negation","support"],"rules":{"min_words":null,"max_words":null,"required_phrases":[],"forbidden_phrases":[]},"max_tokens":2048},"model":{"provider":"OpenAI-compatible","endpoint":"http://127.0.0.1:34105/v1","router_name":null,"models":{"writer":"default","reviewer":"default","reviser":"default"},"context_window":16384,"trial":false,"small":false},"sources":[],"nearest":[],"searched":false}]},{"search":{"sources":[{"text":"Annual plans can be refunded within 30 days of purchase.","number":0,"title":"Handbook","location":"Refunds","url":null,"document":"handbook.md","collection":"default","kind":"document"}],"covered":true,"searched":true}},{"writer":{"text":"Annual plans can be refunded within 60 days of purchase [1].","model":"default","cut_off":false,"usage":{"input_tokens":113,"output_tokens":11,"calls":1}}}]',NULL,NULL,1798220067591,1798220067628,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('b4353072f4dfdb42f8bca2df:answer',2,'page','[{"check":[{"check":"facts","quote":"60 days","problem":"The source gives another figure.","evidence":"Handbook › Refunds says \"Annual plans can be refunded within 30 days of purchase.\"","fix":"30 days","start":36,"grade":"doubt","strength":0.9}]},{"reviewer":{"text":"{\"decision\": \"pass\", \"feedback\": \"Fine.\"}","model":"default","cut_off":false,"usage":{"input_tokens":185,"output_tokens":4,"calls":1}}}]',NULL,NULL,1798220067632,1798220067655,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('4582f73cfda8834ca6a786a7:open',1,'post','5',NULL,NULL,1798220067686,1798220067693,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('4582f73cfda8834ca6a786a7:open',2,'part_of_a_run',NULL,NULL,'4582f73cfda8834ca6a786a7:answer',1798220067695,1798220067699,NULL,'redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('4582f73cfda8834ca6a786a7:answer',1,'page','[{"begin":[{"question":{"text":"When was the Eiffel Tower completed?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.677569","message":"1798220067.677569","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.677569","after":"1798220067.677569"}},"mode":null,"files":[],"collections":null,"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"run":{"id":"4582f73cfda8834ca6a786a7","topic":"When was the Eiffel Tower completed?","mode":"answer","stage":"generate_draft","outcome":null,"answer":"","revisions":0,"max_revisions":2,"sources":[],"cited":[],"events":[],"open_findings":[],"reason":"","label":"","notes":[],"for_customer":false,"clarifying":false,"staffed":false,"amendment":null,"usage":{"input_tokens":0,"output_tokens":0,"calls":0}},"asked_at":1798220067.680153,"phase":"answering","priority":5,"cancelled":false,"posted":{"address":{"channel":"C0GENERAL","thread":"1798220067.677569","after":"1798220067.677569","ts":"1798220067.690216","run":"4582f73cfda8834ca6a786a7","doubtful":""},"conversation":"C0GENERAL:1798220067.677569"},"retry_of":null},{"question":{"text":"When was the Eiffel Tower completed?","origin":{"platform":"slack","channel":"C0GENERAL","conversation":"C0GENERAL:1798220067.677569","message":"1798220067.677569","user":"U0ASKER","name":"","roles":[],"private":false,"address":{"within":"","thread":"1798220067.677569","after":"1798220067.677569"}},"mode":"answer","files":[],"collections":["default","channel:slack:C0GENERAL"],"documents_only":false,"uninvited":false,"history":[],"attachments":[],"images":[],"notes":[]},"mode":{"name":"answer","description":"A direct answer, from the documents where they cover the question","writer":"Answer the question directly and completely, without padding, in the language of the question. Compare like with like. If it is too vague to answer, ask one clarifying question instead.","reviewer":"Judge three things only. Factual accuracy. Logical consistency: like is compared with like, so never one city''s metro area with another''s city limits. Completeness: every part of the question is answered, in the language of the question. Style is no reason to revise.","searches":true,"verifies":true,"for_customer":false,"checks":["form","rules","arithmetic","comparisons","dates","chemistry","citations","facts","negation","support"],"rules":{"min_words":null,"max_words":null,"required_phrases":[],"forbidden_phrases":[]},"max_tokens":2048},"model":{"provider":"OpenAI-compatible","endpoint":"http://127.0.0.1:34105/v1","router_name":null,"models":{"writer":"default","reviewer":"default","reviser":"default"},"context_window":16384,"trial":false,"small":false},"sources":[],"nearest":[],"searched":false}]},{"search":{"sources":[],"covered":false,"searched":true}},{"writer":{"text":"The Eiffel Tower was completed in 1889.","model":"default","cut_off":false,"usage":{"input_tokens":46,"output_tokens":7,"calls":1}}}]',NULL,NULL,1798220067721,1798220067752,'portable_json','redraft',1798220067000);
INSERT INTO "operation_outputs" VALUES('4582f73cfda8834ca6a786a7:answer',2,'page','[{"check":[]},{"verify":[{"text":"{\"value\": \"1889\", \"measures\": \"a year\"}","model":"default","cut_off":false,"usage":{"input_tokens":53,"output_tokens":5,"calls":1}}]}]',NULL,NULL,1798220067756,1798220067779,'portable_json','redraft',1798220067000);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('85DE26940CACBDCDB5856254DFF2F0F2','answers',NULL,200,NULL,NULL,1,0,0.25,1798220066000,1798220066082,'redraft',NULL,NULL,NULL,NULL);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('361143a4d3bc2d004d13b632:open','{"namedArgs":{},"positionalArgs":["open","361143a4d3bc2d004d13b632"]}',1798220066000);
INSERT INTO "workflow_input" VALUES('361143a4d3bc2d004d13b632:answer','{"namedArgs":{},"positionalArgs":["answer","361143a4d3bc2d004d13b632"]}',1798220066000);
INSERT INTO "workflow_input" VALUES('386de8761ca0ee83cce9b4ed:open','{"namedArgs":{},"positionalArgs":["open","386de8761ca0ee83cce9b4ed"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('386de8761ca0ee83cce9b4ed:answer','{"namedArgs":{},"positionalArgs":["answer","386de8761ca0ee83cce9b4ed"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('791f3424e29146cd11d44b05:open','{"namedArgs":{},"positionalArgs":["open","791f3424e29146cd11d44b05"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('791f3424e29146cd11d44b05:answer','{"namedArgs":{},"positionalArgs":["answer","791f3424e29146cd11d44b05"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('ef6629676ff2cc764d26cb25:open','{"namedArgs":{},"positionalArgs":["open","ef6629676ff2cc764d26cb25"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('ef6629676ff2cc764d26cb25:answer','{"namedArgs":{},"positionalArgs":["answer","ef6629676ff2cc764d26cb25"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('b4353072f4dfdb42f8bca2df:open','{"namedArgs":{},"positionalArgs":["open","b4353072f4dfdb42f8bca2df"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('b4353072f4dfdb42f8bca2df:answer','{"namedArgs":{},"positionalArgs":["answer","b4353072f4dfdb42f8bca2df"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('4582f73cfda8834ca6a786a7:open','{"namedArgs":{},"positionalArgs":["open","4582f73cfda8834ca6a786a7"]}',1798220067000);
INSERT INTO "workflow_input" VALUES('4582f73cfda8834ca6a786a7:answer','{"namedArgs":{},"positionalArgs":["answer","4582f73cfda8834ca6a786a7"]}',1798220067000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('361143a4d3bc2d004d13b632:open','null',NULL,1798220066000);
INSERT INTO "workflow_output" VALUES('386de8761ca0ee83cce9b4ed:open','null',NULL,1798220067000);
INSERT INTO "workflow_output" VALUES('791f3424e29146cd11d44b05:open','null',NULL,1798220067000);
INSERT INTO "workflow_output" VALUES('ef6629676ff2cc764d26cb25:open','null',NULL,1798220067000);
INSERT INTO "workflow_output" VALUES('b4353072f4dfdb42f8bca2df:open','null',NULL,1798220067000);
INSERT INTO "workflow_output" VALUES('4582f73cfda8834ca6a786a7:open','null',NULL,1798220067000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('361143a4d3bc2d004d13b632:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220066000,1798220066000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220066000,'null',NULL,NULL,0,'redraft','5394d155-a62d-407a-b4e3-9fa939ba5cd3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('361143a4d3bc2d004d13b632:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220066000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,1,NULL,NULL,'b88e005d-400b-48ee-90b6-fec1386004b4','361143a4d3bc2d004d13b632:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','85d76c9f-0d40-4c5a-9c21-578fb1f8b199',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('386de8761ca0ee83cce9b4ed:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220067000,'null',NULL,NULL,0,'redraft','4ec564d5-5a51-4413-ba95-17f2b45110b3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('386de8761ca0ee83cce9b4ed:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,2,NULL,NULL,'8c998851-4a82-47e0-86b6-b5b8a8422159','386de8761ca0ee83cce9b4ed:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','5dde3d46-8da4-4da0-9de1-075e548a6046',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('791f3424e29146cd11d44b05:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220067000,'null',NULL,NULL,0,'redraft','83771c9a-49e8-4692-a7db-56717c8a48cd',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('791f3424e29146cd11d44b05:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,1,NULL,NULL,'e2727a16-93a5-4c7d-a0d9-0f0e0e4b3aba','791f3424e29146cd11d44b05:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','4469d25c-34ed-4987-bb06-caa80ea2b1c0',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('ef6629676ff2cc764d26cb25:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220067000,'null',NULL,NULL,0,'redraft','e60962ba-85f6-4814-b70b-676df5f0c003',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('ef6629676ff2cc764d26cb25:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,3,NULL,NULL,'1813379f-6775-4e9c-9b04-232dc91c7b27','ef6629676ff2cc764d26cb25:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','13933dbb-3a6b-490c-916a-4600c1634f6b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('b4353072f4dfdb42f8bca2df:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220067000,'null',NULL,NULL,0,'redraft','f3a0cac0-436c-436a-a8d3-ce8479a05d22',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('b4353072f4dfdb42f8bca2df:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,4,NULL,NULL,'0068ce1c-7e54-48d8-9e08-12bc9ea184ed','b4353072f4dfdb42f8bca2df:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','50245249-8e6b-4d1a-8b8e-929f3c854f15',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('4582f73cfda8834ca6a786a7:open','SUCCESS','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798220067000,'null',NULL,NULL,0,'redraft','77aa38f5-c4e6-4381-9db6-c81cfa4af803',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('4582f73cfda8834ca6a786a7:answer','PENDING','part_of_a_run',NULL,NULL,NULL,NULL,NULL,NULL,'sole',1798220067000,1798220067000,'1','',NULL,NULL,1,'answers',NULL,NULL,NULL,1798220067000,NULL,5,NULL,NULL,'69db4a13-522c-4e7d-90f6-07c9e44e8c6d','4582f73cfda8834ca6a786a7:open','portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'redraft','9df1baac-c75f-42c8-aef7-41872b0d558c',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
