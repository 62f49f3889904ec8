import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, linkSync, readdirSync, readFileSync, readlinkSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { assertFails, runLimited, salesBox, sqlite } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { unlessGone, until } from './support/watch.mjs';

const many = (rows) => `SELECT i AS n, md5(i::VARCHAR) AS s FROM range(${rows}) t(i)`;
const isLocked = (path) => readFileSync('/proc/locks', 'utf8').includes(`:${statSync(path).ino} `);

function command(box, query, name, mode, flags = []) {
  const args = { path: box.at('sales.csv'), query, write_to: { path: box.at(name), table: 't', mode } };
  return ['call', 'run_sql', JSON.stringify(args), ...box.grants, ...flags];
}

for (const name of ['out.duckdb', 'out.sqlite']) {
  describe(name, () => {
    test('create, append and replace, and what each refuses', async (t) => {
      const box = salesBox(t);
      const server = await mcp(box, box.grants);
      const store = (query, mode, path = box.at('sales.csv')) => server.call('run_sql', { path, query, write_to: { path: box.at(name), table: 't', mode } });
      const rows = async () => (await server.call('run_sql', { path: box.at(name), query: 'FROM data' })).result.rows;

      assertFails(await store('FROM data', 'append'), 'write/refused', /no table t/);
      assertFails(await store('DELETE FROM data'), 'query/refused');
      assertFails(await store("SELECT error('late' || i) FROM range(9) t(i)"), 'query/failed', /late/);
      assert.deepEqual(readdirSync(box.data), ['sales.csv']);

      const made = await store('SELECT region, amount FROM data WHERE cid = 1');
      assert.deepEqual(made, { notes: [], kind: 'write_back', rows_written: 2, created_schema: false, target: `${box.at(name)} | main.t` });
      assert.equal((await store("SELECT 3 AS AMOUNT, 'west' AS region", 'append')).rows_written, 1);
      assertFails(await store('FROM data'), 'write/refused', /already exists/);
      assertFails(await store('SELECT region, cid FROM data', 'append'), 'write/refused', /result: cid\. .* t: amount\./);
      assertFails(await store("SELECT region, '007' AS amount FROM data", 'append'), 'write/refused', /amount is VARCHAR/);
      assert.deepEqual(await rows(), [['north', 10], ['north', 7], ['west', 3]]);

      assert.equal((await store('SELECT sum(amount) FROM data', 'replace', box.at(name))).rows_written, 1);
      assert.deepEqual(await rows(), [[20]]);
      assert.deepEqual(readdirSync(box.data).sort(), [name, 'sales.csv']);
      await server.close();
    });

    test('calls that make the same file at once all land', async (t) => {
      const box = salesBox(t);
      const server = await mcp(box, box.grants);
      const store = (table) => server.call('run_sql', { path: 'sales.csv', query: 'FROM data', write_to: { path: box.at(name), table } });
      const replies = await Promise.all(['a', 'b'].map(store));
      assert.deepEqual(replies.map((reply) => reply.error ?? reply.rows_written), [4, 4]);
      assert.deepEqual(box.select('SELECT count(*) FROM db.a, db.b', { attach: [{ alias: 'db', path: box.at(name) }] }), [[16]]);
      await server.close();
    });

    test('a full disk leaves it whole', (t) => {
      const box = salesBox(t);
      const limited = (bytes, rows, mode) => JSON.parse(runLimited(box, bytes, command(box, many(rows), name, mode)).stdout);
      assertFails(limited(1e6, 150000, 'create'), 'write/failed', /too large/);
      assert.deepEqual(readdirSync(box.data), ['sales.csv']);

      box.store(many(200000), name);
      // The staged rows fit, and the target can hardly grow.
      const room = statSync(box.at(name)).size + 20000;
      assertFails(limited(room, 150000, 'append'), 'write/failed', /too large/);
      assert.deepEqual(box.stored(name, 'SELECT count(*), count(DISTINCT s) FROM data'), [[200000, 200000]]);
      assert.equal(box.store(many(1), name, { mode: 'append' }).rows_written, 1);
    });

    test('a kill in the middle of a replace leaves it whole', async (t) => {
      const box = salesBox(t);
      box.store('SELECT 42 AS n', name);
      const size = statSync(box.at(name)).size;
      const child = box.start(command(box, many(2000000), name, 'replace', ['--set', 'memory_mb=128', '--set', 'timeout_s=0']));
      await until(() => statSync(box.at(name)).size > size + 1e6, 'the target grow', 3);
      child.kill('SIGKILL');
      assert.deepEqual(await once(child, 'close'), [null, 'SIGKILL']);
      await until(() => !isLocked(box.at(name)), 'the writer end');
      assert.deepEqual(box.stored(name), [[42]]);
      assert.equal(box.store('SELECT 43 AS n', name, { mode: 'append' }).rows_written, 1);
      if (name.endsWith('sqlite')) assert.equal(sqlite(box.at(name), 'PRAGMA integrity_check'), 'ok');
      assert.deepEqual([box.stored(name), readdirSync(box.data).sort()], [[[42], [43]], [name, 'sales.csv']]);
    });

    test('it is known by its bytes, whatever its name', (t) => {
      const box = salesBox(t);
      const other = name.endsWith('sqlite') ? 'other.duckdb' : 'other.db';
      box.store('SELECT 1 AS n', name);
      renameSync(box.at(name), box.at(other));
      assert.equal(box.store('SELECT 2 AS n', other, { mode: 'append' }).rows_written, 1);
      assert.deepEqual(box.stored(other), [[1], [2]]);
    });

    test('a file that is locked, or is no database, is a clear error', async (t) => {
      const box = salesBox(t, { [`not-${name}`]: 'Dear diary, '.repeat(2000) });
      assertFails(box.store('FROM data', `not-${name}`), 'write/failed', /not a (valid DuckDB )?database/);
      assert.equal(readFileSync(box.at(`not-${name}`), 'utf8'), 'Dear diary, '.repeat(2000));

      box.store('SELECT 1 AS n', name);
      // A write lock on the whole file, as DuckDB takes it, covers SQLite's locks too.
      const lock = 'open F, "+<", $ARGV[0]; $range = pack "sx30", F_WRLCK; fcntl F, F_SETLK, $range or die; sleep';
      const holder = spawn('perl', ['-MFcntl', '-e', lock, box.at(name)]);
      t.after(() => holder.kill('SIGKILL'));
      await until(() => isLocked(box.at(name)), 'the lock');
      assertFails(box.store('SELECT 2 AS n', name, { mode: 'append' }), 'write/failed', /locked by another program/);
    });
  });
}

test('a reader of a SQLite file keeps no empty journal beside it', (t) => {
  const box = salesBox(t);
  box.store('SELECT 1 AS n', 'out.sqlite');
  const reader = new DatabaseSync(box.at('out.sqlite'));
  t.after(() => reader.close());
  reader.exec('BEGIN; SELECT * FROM t');
  assertFails(box.store('SELECT 2 AS n', 'out.sqlite', { mode: 'append' }), 'write/failed', /locked by another program/);
  assert.deepEqual(readdirSync(box.data).sort(), ['out.sqlite', 'sales.csv']);
});

test('DuckDB keeps types, makes a schema when asked, and rounds nothing', (t) => {
  const box = salesBox(t);
  const totals = 'SELECT region, SUM(amount) AS total FROM data GROUP BY region';
  const report = { schema: 'reports', table: 'q4_summary', mode: 'create' };
  assertFails(box.store(totals, 'analytics.ddb', report), 'write/refused', /create_schema_if_missing/);
  assert.deepEqual(box.store(totals, 'analytics.ddb', { ...report, create_schema_if_missing: true }), {
    notes: [], kind: 'write_back', rows_written: 3, created_schema: true, target: `${box.at('analytics.ddb')} | reports.q4_summary`,
  });
  assert.equal(box.store(totals, 'analytics.ddb', { ...report, table: 'again', create_schema_if_missing: true }).created_schema, false);
  assertFails(box.store("SELECT 'x' AS region, 1.5 AS total", 'analytics.ddb', { ...report, mode: 'append' }), 'write/refused', /total/);

  const values = "SELECT 12345678901234567890123.5 AS d, [1, NULL] AS l, DATE '2024-02-29' AS day";
  box.store(values, 'analytics.ddb');
  assert.deepEqual(box.sql('FROM data', { path: box.at('analytics.ddb'), table: 't' }).result, box.sql(values).result);
});

test('SQLite gets each value unchanged, and names stay names', (t) => {
  const box = salesBox(t);
  const values = `SELECT 9007199254740993 AS "a""; DROP", 0.1e0 + 0.2e0, 1.25, 12345678901234567890123.5, 2::HUGEINT << 70, true,
    '007', '', NULL, '\\x00\\xFF'::BLOB, 'nan'::DOUBLE, DATE '2024-02-29', TIMESTAMP '2024-02-29 01:02:03', {'k': [1]}`;
  assert.equal(box.store(values, 'out.db', { table: 'x"; DROP TABLE y', schema: 'main', create_schema_if_missing: true }).created_schema, false);
  const [big, sum, ...rest] = sqlite(box.at('out.db'), 'SELECT * FROM "x""; DROP TABLE y"', '-quote').split(',');
  assert.deepEqual([big, Number(sum)], ['9007199254740993', 0.1 + 0.2]);
  assert.equal(rest.join(), `1.25,'12345678901234567890123.5','2361183241434822606848',1,'007','',NULL,X'00ff','NaN','2024-02-29','2024-02-29 01:02:03','{"k":[1]}'`);
  assertFails(box.store('FROM data', 'out.db', { schema: 'reports' }), 'input/invalid', /no schemas/);
});

test('an append to SQLite leaves defaults to the table, and a broken constraint undoes it all', (t) => {
  const box = salesBox(t);
  const path = box.at('app.sqlite');
  sqlite(path, "PRAGMA journal_mode = WAL; CREATE TABLE t(id INTEGER PRIMARY KEY, region TEXT UNIQUE ON CONFLICT IGNORE, by TEXT DEFAULT 'me')");
  assertFails(box.store('SELECT region FROM data', 'app.sqlite', { mode: 'append' }), 'write/failed', /UNIQUE/);
  assert.equal(box.store('SELECT min(region) AS region FROM data', 'app.sqlite', { mode: 'append' }).rows_written, 1);
  assert.equal(sqlite(path, 'SELECT * FROM t'), '1|east|me');
});

test('an append to SQLite changes no value, or is refused', (t) => {
  const box = salesBox(t);
  const path = box.at('app.sqlite');
  const kept = [['REAL', '9007199254740992', '9007199254740992.0'], ['TEXT', '0.1e0 + 0.2e0', "'0.30000000000000004'"], ['DATE', "'soon'", "'soon'"],
    ['DATE', "DATE '2024-02-29'", "'2024-02-29'"], ['', "'007'", "'007'"], ['INT', "'7'", '7'], ['INT', '2.5', '2.5']];
  const refused = [['REAL', '9007199254740993'], ['REAL', "'9007199254740993'"], ['DATE', "'1e3'"], ['BOOLEAN', "' 1'"], ['STRING', "'1.10'"],
    ['NUMERIC', '12345678901234567890123.5']];
  for (const [index, [type, value, stored]] of [...kept, ...refused].entries()) {
    sqlite(path, `CREATE TABLE t${index}(v ${type})`);
    const reply = box.store(`SELECT ${value} AS v`, 'app.sqlite', { table: `t${index}`, mode: 'append' });
    if (stored === undefined) assertFails(reply, 'write/refused', /unchanged/);
    assert.equal(sqlite(path, `SELECT count(*) FROM t${index} WHERE v IS ${stored ?? 'v'} AND typeof(v) = typeof(${stored ?? 'v'})`), stored ? '1' : '0', value);
  }
});

test('a replace in SQLite keeps keys, constraints, indexes and triggers, or is refused', (t) => {
  const box = salesBox(t);
  const path = box.at('app.sqlite');
  sqlite(path, `CREATE TABLE t(id INTEGER PRIMARY KEY, version TEXT NOT NULL CHECK (version <> '')); CREATE INDEX by_version ON t(version);
    CREATE TABLE child(t REFERENCES t ON DELETE CASCADE); CREATE TABLE audit(id); INSERT INTO t VALUES (1, '1.1'), (2, '1.10'), (3, '2.0');
    INSERT INTO child VALUES (2); CREATE TRIGGER logged AFTER INSERT ON t BEGIN INSERT INTO audit VALUES (new.id); END;
    CREATE TABLE checked(n CHECK (n > 0)); CREATE TABLE "plain"("check" INT, b); CREATE VIEW bs AS SELECT b FROM plain;
    CREATE TABLE parent(n); CREATE TRIGGER sweep AFTER DELETE ON parent BEGIN DELETE FROM child; END`);
  const schema = sqlite(path, '.schema');
  const replace = (query, table = 't') => box.sql(query, { path, table: 't', write_to: { path, table, mode: 'replace' } });
  assertFails(replace('SELECT version FROM data'), 'write/refused', /Only in the table t: id.*keys/);
  assertFails(replace('FROM data WHERE id <> 2'), 'write/refused', /foreign key/);
  assertFails(replace("SELECT id, '' AS version FROM data"), 'write/failed', /CHECK/);
  assertFails(replace('SELECT 1 AS m', 'checked'), 'write/refused', /constraints/);
  assertFails(replace('SELECT 1 AS n', 'parent'), 'write/refused', /trigger sweep/);
  assertFails(replace('SELECT 1 AS a', 'plain'), 'write/refused', /view/);
  assert.equal(replace('FROM data WHERE id < 3').rows_written, 2);
  assert.equal(sqlite(path, '.schema'), schema);
  assert.equal(sqlite(path, 'SELECT * FROM t; SELECT * FROM child; SELECT count(*) FROM audit'), '1|1.1\n2|1.10\n2\n2');
  assert.equal(replace('SELECT 1 AS b', 'plain').rows_written, 1);
});

test('an excluded table is not written to', (t) => {
  const box = salesBox(t, { '_smew/tables.ini': '[app_salaries]\nexclude = true\n' });
  sqlite(box.at('app.sqlite'), 'CREATE TABLE salaries AS SELECT 1 AS pay; CREATE TABLE t(n)');
  for (const mode of ['replace', 'append']) assertFails(box.store('SELECT 1 AS n', 'app.sqlite', { table: 'SALARIES', mode }), 'write/refused', /is excluded/);
  assert.equal(box.store('SELECT 1 AS n', 'app.sqlite', { mode: 'append' }).rows_written, 1);
});

test('rows that a trigger passes over are not counted as written', (t) => {
  const box = salesBox(t);
  sqlite(box.at('app.sqlite'), 'CREATE TABLE t(cid); CREATE TRIGGER skip BEFORE INSERT ON t WHEN new.cid = 1 BEGIN SELECT raise(IGNORE); END');
  const reply = box.store('SELECT cid FROM data', 'app.sqlite', { mode: 'append' });
  assert.deepEqual([reply.rows_written, reply.notes[0].code], [2, 'rows_skipped']);
});

const ENDLESS = `CREATE TABLE t(n INT, s TEXT); CREATE VIEW endless AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r;
  CREATE TRIGGER stall AFTER INSERT ON t BEGIN SELECT * FROM endless; END`;

test('a trigger that never ends meets the time limit, and nothing is written', (t) => {
  const box = salesBox(t);
  sqlite(box.at('app.sqlite'), ENDLESS);
  assertFails(box.store(many(3), 'app.sqlite', { mode: 'append' }, ['--set', 'timeout_s=2']), 'query/timeout', /^Nothing was written/);
  assert.deepEqual(readdirSync(box.data).sort(), ['app.sqlite', 'sales.csv']);
  assert.equal(sqlite(box.at('app.sqlite'), 'BEGIN EXCLUSIVE; SELECT count(*) FROM t'), '0');
});

test('the writer is granted its target and that log, and not their folder', async (t) => {
  const box = salesBox(t);
  const path = box.at('app.sqlite');
  sqlite(path, ENDLESS);
  box.start(command(box, many(3), 'app.sqlite', 'append'));
  await until(() => isLocked(path), 'the lock');
  const lock = readFileSync('/proc/locks', 'utf8').split('\n').find((line) => line.includes(`:${statSync(path).ino} `));
  const pid = lock.split(/\s+/)[4];
  const held = readdirSync(`/proc/${pid}/fd`).map((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
  assert.deepEqual([...new Set(held.filter((link) => link && link.startsWith(box.data)))].sort(), [path, `${path}-journal`]);
});

for (const mode of ['DELETE', 'WAL']) {
  test(`a write lands beside a program that keeps committing in ${mode} mode`, async (t) => {
    const box = salesBox(t);
    const path = box.at('app.sqlite');
    sqlite(path, `PRAGMA journal_mode = ${mode}; CREATE TABLE t(n INT, s TEXT); CREATE TABLE other(n)`);
    let commits = 0;
    const writer = setInterval(() => {
      const db = new DatabaseSync(path);
      db.exec(`PRAGMA busy_timeout = 20000; INSERT INTO other VALUES (${++commits})`);
      db.close();
    }, 50);
    const replies = [];
    for (let i = 0; i < 3; i++) replies.push(JSON.parse(await text(box.start(command(box, many(100), 'app.sqlite', 'append')).stdout)));
    clearInterval(writer);
    assert.deepEqual(replies.map((reply) => reply.error ?? reply.rows_written), [100, 100, 100]);
    assert.equal(sqlite(path, 'PRAGMA integrity_check; SELECT count(*) FROM t; SELECT count(*) FROM other'), `ok\n300\n${commits}`);
  });
}

test('a cancelled write to SQLite is rolled back at once', async (t) => {
  const box = salesBox(t);
  const path = box.at('app.sqlite');
  sqlite(path, `CREATE TABLE t(n INT, s TEXT); CREATE VIEW endless AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r;
    CREATE TRIGGER stall AFTER INSERT ON t WHEN new.n = 499999 BEGIN SELECT * FROM endless; END`);
  const before = readFileSync(path);
  const child = box.start(command(box, many(500000), 'app.sqlite', 'append', ['--set', 'memory_mb=64', '--set', 'timeout_s=0']));
  await until(() => statSync(path).size > before.length, 'the target grow');
  child.kill('SIGINT');
  await once(child, 'close');
  assert.deepEqual([readFileSync(path), existsSync(`${path}-journal`)], [before, false]);
});

test('only write_dirs and the workspace are written, and no link is followed', (t) => {
  const box = salesBox(t, { 'gone.duckdb.wal': 'x' });
  const outside = join(box.root, 'outside.sqlite');
  sqlite(outside, 'CREATE TABLE kept(a)');
  const before = readFileSync(outside);
  symlinkSync(outside, box.at('soft.sqlite'));
  linkSync(outside, box.at('hard.sqlite'));
  box.store('FROM data', 'logged.duckdb');
  symlinkSync(outside, box.at('logged.duckdb.wal'));
  for (const name of ['../outside.sqlite', 'soft.sqlite', 'hard.sqlite', 'logged.duckdb', 'gone.duckdb', '.env'])
    assertFails(box.store('FROM data', name, { mode: 'replace' }), 'write/refused');
  assert.deepEqual(readFileSync(outside), before);

  const ungranted = (path) => box.call('run_sql', { path: 'sales.csv', query: 'FROM data', write_to: { path, table: 't' } });
  assertFails(ungranted(box.at('new.duckdb')), 'write/refused', /write_dirs/);
  const [path] = ungranted('new.sqlite').target.split(' | ');
  assert.ok(path.startsWith(box.home));
  assert.equal(sqlite(path, 'SELECT count(*) FROM t'), '4');
});
