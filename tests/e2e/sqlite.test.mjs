import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { sqlite } from './support/databases.mjs';
import { noteCodes, scratch } from './support/smew.mjs';

/** A scratch folder with app.db, which stays open until the test ends. */
function withDatabase(t, sql) {
  const box = scratch(t);
  const path = join(box.data, 'app.db');
  const db = new DatabaseSync(path);
  t.after(() => db.close());
  db.exec(`PRAGMA synchronous = OFF; ${sql}`);
  return { ...box, path, db, query: (query) => box.call('data_query', { sql: query }) };
}

const types = (reply) => reply.result.schema.map(({ type }) => type).join(' ');

function failure(box, path) {
  const { error } = box.call('data_query', { sql: 'FROM data' }, [path]);
  assert.equal(error?.code, 'source/unreadable');
  return error.message;
}

test('values that differ from the declared type are kept, and so is every row', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE t(hours INTEGER, room INTEGER, big INTEGER, day DATE, zip TEXT, bytes BLOB, unused REAL);
     INSERT INTO t VALUES (8, 101, 9223372036854775807, '2024-02-29', '00501', x'00ff', NULL),
       (NULL, NULL, NULL, NULL, NULL, NULL, NULL), (2.5, 'Total', -1, '2024-03-01', '', NULL, NULL),
       ('', 7, 0, NULL, '90210', NULL, NULL)`,
  );
  const reply = box.query('SELECT * REPLACE (hex(bytes) AS bytes) FROM data');
  assert.equal(types(box.query('FROM data')), 'DOUBLE VARCHAR BIGINT DATE VARCHAR BLOB DOUBLE');
  assert.deepEqual(reply.result.rows, [
    [8, '101', '9223372036854775807', '2024-02-29', '00501', '00FF', null],
    [null, null, null, null, null, null, null],
    [2.5, 'Total', -1, '2024-03-01', '', null, null],
    [null, '7', 0, null, '90210', null, null],
  ]);
});

test('an empty table has its declared types, and text that is not UTF-8 is kept as bytes', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE empty(a INT, b VARCHAR(9), c DATETIME, d);
     CREATE TABLE latin(word TEXT); INSERT INTO latin VALUES (CAST(x'63e9' AS TEXT))`,
  );
  assert.equal(types(box.query('FROM app_empty')), 'BIGINT VARCHAR TIMESTAMP VARCHAR');
  const latin = box.query('SELECT hex(word) FROM app_latin');
  assert.deepEqual([latin.result.rows, noteCodes(latin)], [[['63E9']], ['encoding']]);
});

test('tables and views are listed with their declared keys, and inner tables are not', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE people(code INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT);
     CREATE TABLE "odd ""name"(buyer REFERENCES People, amount REAL);
     CREATE VIEW totals AS SELECT buyer, sum(amount) AS spent FROM "odd ""name" GROUP BY 1;
     CREATE VIRTUAL TABLE search USING fts5(body);
     INSERT INTO people VALUES (70, 'Ada'); INSERT INTO "odd ""name" VALUES (70, 1.5), (70, 2)`,
  );
  const { sources, references } = box.call('data_sources');
  assert.deepEqual(sources.map(({ name }) => name).sort(), ['app_odd_name', 'app_people', 'app_search', 'app_totals']);
  assert.deepEqual(
    references.filter(({ table }) => table === 'app_odd_name'),
    [{ table: 'app_odd_name', column: 'buyer', references: { table: 'app_people', column: 'code' } }],
  );
  assert.deepEqual(box.rows('FROM app_totals'), [[70, 3.5]]);
});

test('nothing of an excluded table shows through a view or a search index', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE staff(id INTEGER PRIMARY KEY); CREATE TABLE Salaries(id INTEGER PRIMARY KEY, pay TEXT);
     INSERT INTO staff VALUES (1), (2); INSERT INTO salaries VALUES (1, 'secret'); CREATE INDEX by_pay ON salaries(pay);
     CREATE VIEW direct AS SELECT pay FROM SALARIES; CREATE VIEW nested AS SELECT * FROM direct;
     CREATE VIEW counted AS SELECT count(*) AS n FROM salaries; CREATE VIEW joined AS SELECT staff.id FROM staff JOIN salaries USING (id);
     CREATE VIRTUAL TABLE search USING fts5(pay, content = salaries, content_rowid = id); INSERT INTO search(search) VALUES ('rebuild');
     CREATE VIRTUAL TABLE words USING fts5vocab(search, row); CREATE VIEW inner_storage AS SELECT * FROM search_data;
     ANALYZE; CREATE VIEW statistics AS SELECT * FROM sqlite_stat1; CREATE VIEW fine AS SELECT id FROM staff`,
  );
  box.write('_smew/tables.ini', '[app_salaries]\nexclude = true\n');
  assert.deepEqual(box.call('data_sources').sources.map(({ name }) => name).sort(), ['app_fine', 'app_staff']);
  for (const table of ['direct', 'nested', 'counted', 'joined', 'search', 'words', 'inner_storage', 'statistics']) {
    const byPath = box.call('run_sql', { path: box.path, table, query: 'FROM data' });
    const attached = box.call('run_sql', { path: box.path, query: `FROM db.${table}`, attach: [{ alias: 'db', path: box.path }] });
    for (const reply of [box.query(`FROM app_${table}`), byPath, attached]) assert.ok(reply.error, table);
  }
  assert.deepEqual(box.rows('FROM app_fine'), [[1], [2]]);
});

test('texts that differ stay different', (t) => {
  const box = withDatabase(t, "CREATE TABLE t(version TEXT); INSERT INTO t VALUES ('1.1'), ('1.10')");
  assert.deepEqual(box.rows('FROM data'), [['1.1'], ['1.10']]);
});

test('a broken view names its cause, and the tables still work', (t) => {
  const box = withDatabase(t, 'CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS SELECT * FROM gone');
  assert.match(box.query('FROM app_v').error.message, /view "v" of app.db.*no such table/);
  assert.deepEqual(box.rows('FROM app_t'), [[1]]);
});

test('committed rows in the -wal file count, at each query, and nothing is written', (t) => {
  const box = withDatabase(t, 'PRAGMA journal_mode = WAL; CREATE TABLE t(n); INSERT INTO t VALUES (1)');
  assert.deepEqual(box.rows('FROM data'), [[1]]);
  box.db.exec('INSERT INTO t VALUES (2); BEGIN; INSERT INTO t VALUES (3)');
  assert.deepEqual(box.rows('FROM data'), [[1], [2]]);

  const copy = scratch(t);
  const names = ['app.db', 'app.db-wal'];
  for (const name of names) copyFileSync(join(box.data, name), join(copy.data, name));
  assert.deepEqual(copy.rows('FROM data'), [[1], [2]]);
  assert.deepEqual(readdirSync(copy.data).sort(), names);
  for (const name of names) assert.deepEqual(readFileSync(join(copy.data, name)), readFileSync(join(box.data, name)));
});

test('a writer that never rests does not keep a query from one whole version', async (t) => {
  const box = withDatabase(
    t,
    `PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; CREATE TABLE t AS
     WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 50000) SELECT 0 AS v FROM r`,
  );
  const transfer = `BEGIN; UPDATE t SET v = v + 1 WHERE rowid = 1;
    UPDATE t SET v = v - 1 WHERE rowid = 50000; COMMIT`;
  const writer = setInterval(() => box.db.exec(transfer), 2);
  const printed = await text(box.start(['query', 'SELECT count(*) AS n, sum(v) AS total FROM data']).stdout);
  clearInterval(writer);
  assert.equal(printed, 'n,total\n50000,0\n');
});

test('a database in WAL mode needs no -wal file, and may be in UTF-16', (t) => {
  const box = withDatabase(
    t,
    `PRAGMA encoding = 'UTF-16le'; PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 'Zoë' AS name;
     PRAGMA wal_checkpoint(TRUNCATE)`,
  );
  assert.deepEqual(scratch(t, { 'alone.sqlite': readFileSync(box.path) }).rows('FROM data'), [['Zoë']]);
});

test('a write that was cut off is read as of its last commit, and the file is left as it is', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE t AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 20000)
     SELECT 1 AS v, printf('%.40c', 'x') AS pad FROM r; PRAGMA cache_size = 5; PRAGMA synchronous = NORMAL`,
  );
  for (const write of ['UPDATE t SET v = 2', 'INSERT INTO t SELECT * FROM t', 'DROP TABLE t; CREATE TABLE u AS SELECT zeroblob(3e6)']) {
    box.db.exec(`BEGIN; ${write}`);
    const left = Object.fromEntries(['app.db', 'app.db-journal'].map((name) => [name, readFileSync(join(box.data, name))]));
    box.db.exec('ROLLBACK');
    const crashed = scratch(t, left);
    const reply = crashed.call('data_query', { sql: 'SELECT count(*), sum(v) FROM data' });
    assert.deepEqual([reply.error, reply.result?.rows], [undefined, [[20000, 20000]]]);
    assert.deepEqual(noteCodes(crashed.call('data_schema', { source: 'data' })), ['unfinished_write']);
    for (const name in left) assert.deepEqual(readFileSync(join(crashed.data, name)), left[name]);
  }
});

test('the journal of a running or a finished writer changes nothing', (t) => {
  const box = withDatabase(t, 'PRAGMA journal_mode = PERSIST; CREATE TABLE t AS SELECT 1 AS n');
  for (const write of ['', 'BEGIN; UPDATE t SET n = 2']) {
    box.db.exec(write);
    const reply = box.query('FROM data');
    assert.deepEqual([reply.result.rows, reply.notes], [[[1]], []]);
  }
});

test('a definition in SQL of a later version costs only that view', (t) => {
  const box = withDatabase(
    t,
    `CREATE TABLE t AS SELECT 1 AS n; CREATE VIEW v AS SELECT n FROM t; CREATE TABLE later AS SELECT 2 AS n`,
  );
  sqlite(box.path, `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE VIEW v AS FROM t |> SELECT n' WHERE name = 'v'`);
  assert.deepEqual(box.rows('FROM app_t, app_later'), [[1, 2]]);
  assert.match(box.query('FROM app_v').error.message, /view "v" of app.db.*later version/);
});

for (const mode of ['WAL', 'DELETE']) {
  test(`a join reads all its tables from one commit, in ${mode} mode`, async (t) => {
    const box = withDatabase(
      t,
      `PRAGMA journal_mode = ${mode}; PRAGMA busy_timeout = 20000; CREATE TABLE a AS WITH RECURSIVE r(n) AS
       (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 30000) SELECT n FROM r; CREATE TABLE b AS SELECT n FROM a`,
    );
    const writer = setInterval(() => box.db.exec('BEGIN; INSERT INTO a VALUES (0); INSERT INTO b VALUES (0); COMMIT'), 10);
    const gaps = [];
    for (let i = 0; i < 5; i++)
      gaps.push(await text(box.start(['query', 'SELECT (SELECT count(*) FROM app_a) - (SELECT count(*) FROM app_b) AS gap']).stdout));
    clearInterval(writer);
    assert.deepEqual(gaps, Array(5).fill('gap\n0\n'));
  });
}

test('a locked, damaged or encrypted database gets an error that names the cause', (t) => {
  const box = withDatabase(t, 'CREATE TABLE t AS SELECT zeroblob(20000) AS b');
  const cut = box.write('cut.db', readFileSync(box.path));
  truncateSync(cut, 9000);
  assert.match(failure(box, cut), /cut.db is damaged/);
  assert.match(failure(box, box.write('secret.db', Buffer.alloc(4096, 'cipher'))), /secret.db.*password/);
  box.db.exec('BEGIN EXCLUSIVE');
  assert.match(failure(box, box.path), /app.db is locked/);
});
