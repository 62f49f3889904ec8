// Connections, against a real PostgreSQL. Unless a test says otherwise, smew is its superuser.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { finished, mockModel, toolAnswers } from './support/model.mjs';
import { certificate, freePort, startPostgresql, until } from './support/postgresql.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';

const PASSWORD = 'pa55-w0rd';
const SHOP = `
  CREATE EXTENSION dblink;
  CREATE TYPE tier AS ENUM ('gold', 'silver');
  CREATE TABLE customers (id int PRIMARY KEY, name text, tier tier, code char(4));
  INSERT INTO customers VALUES (1, 'Ada', 'gold', 'a'), (2, 'Bo', 'silver', 'b'), (3, 'Cy', NULL, NULL);
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, region text, amount numeric(9,2), day date);
  INSERT INTO orders VALUES (1, 1, 'North', 10.10, '2025-01-05'), (2, 1, 'South', 25.25, '2025-02-01'), (3, 2, 'North', 7, '2025-02-09');
  COMMENT ON TABLE orders IS 'One row for each paid order';
  COMMENT ON COLUMN orders.amount IS 'In euros, without tax';
  CREATE UNLOGGED TABLE events AS SELECT n AS id, n % 1000 AS kind, 'note' AS remark FROM generate_series(1, 1000100) AS n;
  CREATE SCHEMA hr;
  CREATE TABLE hr."Pay" (who text, salary int);
  INSERT INTO hr."Pay" VALUES ('Ada', 9000);
  CREATE VIEW well_paid AS SELECT who FROM hr."Pay";
  CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(60);
  CREATE SEQUENCE counter;
  CREATE VIEW counting AS SELECT nextval('counter') AS n;
  CREATE FUNCTION initcap(int) RETURNS int VOLATILE LANGUAGE sql AS 'SELECT 1';
  CREATE ROLE reader LOGIN PASSWORD '${PASSWORD}';
  GRANT SELECT ON orders TO reader;
  GRANT SELECT (id, name) ON customers TO reader;
  ANALYZE`;

let server, url;
before(async () => {
  server = await startPostgresql();
  server.psql('CREATE DATABASE shop');
  server.psql(SHOP, 'shop');
  url = server.url('shop');
});
after(() => server.stop());

const running = () => server.psql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'smew' AND state = 'active'");

/** One `smew mcp` over the data folder and the connection. */
async function open(t, files = {}, flags = [url]) {
  const box = scratch(t, files);
  const client = await mcp(box, [box.data, '--set', 'timezone=Europe/Berlin', ...flags]);
  async function call(name, args = {}) {
    const { result } = await client.request('tools/call', { name, arguments: args });
    return result.isError ? { error: result.content[0].text } : result.structuredContent;
  }
  const query = (sql) => call('data_query', { sql });
  async function rows(sql) {
    const reply = await query(sql);
    assert.equal(reply.error, undefined, sql);
    return reply.result.rows;
  }
  /** What the server was sent meanwhile. */
  async function logged(work) {
    const start = server.log().length;
    await work();
    const mark = `mark ${Math.random()}`;
    server.psql(`SELECT '${mark}'`);
    return (await until(() => server.log().includes(mark) && server.log())).slice(start);
  }
  return { box, client, call, query, rows, logged };
}

describe('the catalog', () => {
  test('tables are listed with keys, comments, estimates and their dialect, and none is scanned', async (t) => {
    const { call, logged } = await open(t, { 'targets.csv': 'region,goal\nNorth,20\n' });
    const log = await logged(async () => {
      const { sources, references } = await call('data_sources');
      const names = ['shop_counting', 'shop_customers', 'shop_events', 'shop_hr_pay', 'shop_orders', 'shop_slow', 'shop_well_paid', 'targets'];
      assert.deepEqual(sources.map(({ name }) => name).sort(), names);
      assert.deepEqual(sources.find(({ name }) => name === 'shop_orders'), { name: 'shop_orders', kind: 'postgresql', path: url, row_count: 3, column_count: 5 });
      assert.deepEqual(references, [{ table: 'shop_orders', column: 'customer_id', references: { table: 'shop_customers', column: 'id' } }]);
      assert.match((await call('data_schema')).ddl, /shop_… tables are on a PostgreSQL server.*PostgreSQL's dialect/);
      const { ddl } = await call('data_schema', { source: 'orders' });
      for (const part of ['One row for each paid order', 'about 3 rows', '"id" integer PRIMARY KEY', 'REFERENCES "shop_customers" ("id")', 'numeric(9,2), -- In euros'])
        assert.ok(ddl.includes(part), ddl);
      assert.match((await call('data_schema', { source: 'customers' })).ddl, /'gold', 'silver'/);
      assert.deepEqual((await call('data_search', { text: 'SALARY' })).hits, [{ table: 'shop_hr_pay', column: 'salary' }]);
    });
    assert.doesNotMatch(log, /"public"\.|"hr"\./);
  });

  test("a table answers to its full name, its own and the server's, unless a file has that", async (t) => {
    const { rows } = await open(t, { 'customers.csv': 'id\n7\n' });
    for (const name of ['shop_orders', 'Orders', 'public.orders', 'shop.public.orders']) assert.deepEqual(await rows(`SELECT count(*) FROM ${name}`), [[3]]);
    for (const name of ['shop_hr_pay', 'hr_pay', 'pay', 'hr.pay']) assert.deepEqual(await rows(`SELECT salary FROM ${name}`), [[9000]]);
    assert.deepEqual(await rows('SELECT max(id) FROM customers'), [[7]]);
    assert.deepEqual(await rows('SELECT max(shop_customers.id) FROM shop_customers'), [[3]]);
    assert.deepEqual(await rows('SELECT count(*) FROM public.orders JOIN customers c ON orders.id < c.id'), [[3]]);
    assert.deepEqual((await rows('DESCRIBE events')).map(([name]) => name), ['id', 'kind', 'remark']);
  });

  test('an account sees the tables and columns that it may read', async (t) => {
    const { call, rows } = await open(t, { 'ids.csv': 'id\n1\n' }, [server.url('shop', `reader:${PASSWORD}`)]);
    assert.deepEqual((await call('data_sources')).sources.map(({ name }) => name), ['ids', 'shop_customers', 'shop_orders']);
    assert.deepEqual(await rows('SELECT * FROM customers JOIN ids USING (id)'), [[1, 'Ada']]);
  });

  test('an excluded table, and a view over it, cannot be reached by any name', async (t) => {
    const { box, call, query } = await open(t, { '_smew/tables.ini': '[pay]\nexclude = true\n', 'a.csv': 'n\n1\n' });
    await call('data_disconnect', { source: box.data });
    assert.doesNotMatch(JSON.stringify([await call('data_sources'), await call('data_schema')]), /pay|paid"|salary/i);
    for (const name of ['shop_hr_pay', 'hr."Pay"', 'shop.hr."Pay"', 'well_paid'])
      assert.match((await query(`SELECT * FROM orders, ${name}`)).error, /^query\/refused.*no table/);
    assert.match((await query('SELECT (NULL::hr."Pay").salary FROM orders')).error, /^query\/refused/);
    assert.match((await call('data_peek', { source: 'pay' })).error, /^source\//);
  });
});

describe('queries', () => {
  test('one over a connection runs there, whole, and is never stale', async (t) => {
    const { query, rows, logged } = await open(t);
    const log = await logged(async () => {
      const reply = await query('SELECT kind / 500 AS half, count(*) AS n -- whole numbers\nFROM events /* all */ GROUP BY 1 ORDER BY 1');
      assert.deepEqual(reply.result.rows, [[0, 500100], [1, 500000]]);
      assert.match(reply.notes.find(({ code }) => code === 'checks_incomplete').message, /events is on a server/);
    });
    assert.deepEqual(log.match(/"events".*/g).map((line) => line.includes('GROUP BY')), [true, true]);
    assert.deepEqual(await rows("SELECT to_char(day, 'Mon'), id, id FROM orders WHERE id = 1"), [['Jan', 1, 1]]);
    assert.deepEqual(await rows('WITH t(a) AS (SELECT id FROM orders) SELECT max(b + g.n) FROM t u(b), generate_series(1, 2) AS g(n)'), [[5]]);
    assert.match((await rows('EXPLAIN SELECT * FROM orders'))[0][0], /Seq Scan/);
    assert.match((await query('SELECT regio FROM orders')).error, /^query\/failed.*PostgreSQL: column "regio" does not exist.*orders\.region/s);
    assert.match((await query("SELECT strftime(day, '%Y') FROM orders")).error, /^query\/refused.*runs on PostgreSQL.*strftime/);
    assert.match((await query("SELECT region::jsonb #>> '{a}' FROM orders")).error, /^query\/refused.*jsonb_extract_path_text/s);

    server.psql("UPDATE customers SET name = 'Cyd' WHERE id = 3", 'shop');
    assert.deepEqual(await rows('SELECT name FROM customers WHERE id = 3'), [['Cyd']]);
    server.psql("UPDATE customers SET name = 'Cy' WHERE id = 3", 'shop');
    assert.deepEqual(await rows('SELECT name FROM customers WHERE id = 3'), [['Cy']]);
  });

  test('a long result is cut, and the rest is left on the server', async (t) => {
    const { query } = await open(t);
    const { result } = await query('SELECT a.id FROM events a, events b');
    assert.deepEqual([result.row_count, result.truncated, result.total_rows_available], [200, true, null]);
    assert.equal(running(), '0');
    assert.equal((await query('SELECT id FROM events LIMIT 300')).result.total_rows_available, 300);
  });

  test('values arrive as the same values of a local query', async (t) => {
    const { query } = await open(t);
    const pairs = [
      ['12345678901234567890.123456789::numeric(38,9)', "'12345678901234567890.123456789'::DECIMAL(38,9)"],
      ['1 / 3::numeric', "'0.33333333333333333333'::DECIMAL(38,20)"],
      ["'NaN'::numeric", "'NaN'"],
      ['1e40::numeric', `'1${'0'.repeat(40)}'`],
      ['9223372036854775807', '9223372036854775807'],
      ['0.1::float8 + 0.2', '0.1::DOUBLE + 0.2'],
      ["'-Infinity'::real", "'-inf'::FLOAT"],
      ["timestamptz '2025-07-01 12:00:00.123456+00'", "timestamptz '2025-07-01 12:00:00.123456+00'"],
      ["timestamptz '1800-01-01 00:00+00'", "timestamptz '1800-01-01 00:00+00'"],
      ["timestamptz '2025-07-01 23:00+00'::date", "date '2025-07-02'"],
      ["timestamp '0044-03-15 10:00 BC'", "timestamp '0044-03-15 (BC) 10:00:00'"],
      ["'infinity'::date", "'infinity'::date"],
      ["'10:00:01+05:30'::timetz", "'10:00:01+05:30'::timetz"],
      ["interval '1 year -2 days 3 minutes 4.5 seconds'", "interval '12 months -2 days 184.5 seconds'"],
      ["interval '-0.25 seconds'", "interval '-250 milliseconds'"],
      ["'\\x00ff41'::bytea", "'\\x00\\xffA'::blob"],
      [`'{"a": [1, null]}'::jsonb`, `'{"a": [1, null]}'::json`],
      [`ARRAY['a,b', 'NULL', NULL, '', 'q"\\ é']`, `['a,b', 'NULL', NULL, '', 'q"\\ é']`],
      ['ARRAY[ARRAY[1, 2], ARRAY[3, NULL]]', '[[1, 2], [3, NULL]]'],
      ['ARRAY[1234567890123456789.01]', '[1234567890123456789.01]::DECIMAL(38,2)[]'],
      ["ARRAY[timestamptz '2025-07-01 12:00+00']", "[timestamptz '2025-07-01 12:00+00']"],
      [`ARRAY['{"a":1}'::json]`, `['{"a":1}'::json]`],
      ["ARRAY['\\x00ff'::bytea]", "['\\x00\\xff'::blob]"],
      ['ARRAY[true, false]', '[true, false]'],
      ['ARRAY[tier]', "['gold']"],
      ["'{}'::int[]", '[]::int[]'],
      ["''", "''"],
      ['NULL::uuid', 'NULL::uuid'],
    ];
    const select = (side) => `SELECT ${pairs.map((pair, index) => `${pair[side]} AS c${index}`).join(', ')}`;
    const [there, here] = [await query(`${select(0)} FROM customers WHERE id = 1`), await query(select(1))];
    assert.deepEqual([there.error, here.error], [undefined, undefined]);
    assert.deepEqual(there.result, here.result);
  });

  test('one that also reads files brings only the rows and columns that it needs', async (t) => {
    const { rows, query, call, logged } = await open(t, { 'kinds.csv': 'kind,label\n7,seven\n8,eight\n', 'codes.csv': 'code\na\nz\n' });
    const sent = async (sql, expected) => (await logged(async () => assert.deepEqual(await rows(sql), expected))).match(/: (SELECT .*"events".*)/)[1];
    assert.match(
      await sent('SELECT label, count(*) FROM events e JOIN kinds USING (kind) WHERE e.id <= 5000 GROUP BY ALL ORDER BY 1', [['eight', 5], ['seven', 5]]),
      /^SELECT "id", "kind" FROM .*"id" <= 5000 AND "kind" IN \([78], [78]\)/,
    );
    assert.match(await sent('SELECT count(*) FROM events WHERE kind IN (SELECT kind FROM kinds)', [[2002]]), /^SELECT "kind" FROM .* IN /);
    const tooMuch = 'SELECT count(label), count(*) FROM events LEFT JOIN kinds USING (kind)';
    assert.match((await query(tooMuch)).error, /^query\/refused.*1000000 rows.*in a step first/);
    const script = 'CREATE TABLE counts AS SELECT kind, count(*) AS n FROM events GROUP BY kind; SELECT label, n FROM counts JOIN kinds USING (kind) ORDER BY 1';
    assert.deepEqual((await call('data_script', { sql: script })).results[0].rows, [['eight', 1001], ['seven', 1001]]);
    assert.deepEqual(await rows('SELECT name FROM customers JOIN codes USING (code)'), [['Ada']]);
    assert.match((await query("SELECT to_char(day, 'Mon') FROM orders, kinds")).error, /to_char does not exist in smew's SQL/);
  });

  test('what is left on the server never changes an answer', async (t) => {
    const table = "SELECT n AS id, nullif(n % 7, 0) AS k, (ARRAY['a', 'B', 'c_', NULL])[n % 4 + 1] AS s, date '2025-01-01' + n % 40 AS d, n % 3 = 0 AS b";
    server.psql('CREATE DATABASE mixed');
    server.psql(`CREATE TABLE far AS ${table} FROM generate_series(1, 10100) AS n; ANALYZE`, 'mixed');
    const files = { 'near.csv': server.psql('COPY far TO STDOUT (FORMAT csv, HEADER)', 'mixed').replace(/,t$/gm, ',true').replace(/,f$/gm, ',false'), 'few.csv': 'k,word\n1,a\n2,B\n9,x\n' };
    const { rows } = await open(t, files, [server.url('mixed'), '--set', 'checks=off']);
    const shapes = [
      'T t LEFT JOIN few ON t.k = few.k AND t.id < 50',
      'few LEFT JOIN T t ON t.k = few.k AND t.id < 50',
      'few LEFT JOIN T t ON t.k = few.k AND t.id > 9 WHERE t.id IS NULL OR t.id < 5',
      "few FULL JOIN T t USING (k) WHERE k = 9 OR s = 'B'",
      'T t RIGHT JOIN few USING (k) WHERE b',
      'T t ANTI JOIN few ON t.k = few.k AND t.id < 50',
      'few ANTI JOIN T t ON t.k = few.k + 1 WHERE k = 2 OR k = 9',
      'few ASOF JOIN T t ON few.k >= t.id WHERE t.id < 3',
      "T t JOIN few ON s = word WHERE s > 'Z' AND d BETWEEN '2025-01-03' AND timestamp '2025-01-05 10:00'",
      "T t, few WHERE s LIKE 'c_' AND 20 > id AND NOT b AND t.k IN (1, 2.0)",
      'T t, few WHERE t.k NOT IN (SELECT k FROM few) AND id < 99',
      'T a JOIN T c ON a.id = c.id + 1 JOIN few ON few.k = a.k WHERE a.id < 9 AND c.id > 0',
      'T t(k, id), few WHERE id = 1 AND few.k = t.k',
      '(SELECT DISTINCT * FROM T) t NATURAL JOIN few',
      '(SELECT id, k FROM T ORDER BY id LIMIT 9) t JOIN few USING (k) WHERE id > 2',
    ];
    for (const shape of shapes) {
      const over = (name) => rows(`SELECT count(*), sum(hash(COLUMNS(*)::text)) FROM (SELECT * FROM ${shape.replace(/\bT\b/g, name)})`);
      assert.deepEqual(await over('far'), await over('near'), shape);
    }
  });

  test('small tables get the answer checks', async (t) => {
    const { query } = await open(t);
    assert.deepEqual(noteCodes(await query("SELECT sum(amount) FROM orders WHERE region = 'north'")), ['no_match']);
    assert.deepEqual(noteCodes(await query("SELECT sum(amount) FROM orders WHERE region = 'North'")), []);
  });

  test('steps, profiles, peeks, charts, exports and reports read a connection', async (t) => {
    const { box, call, rows } = await open(t);
    const steps = `CREATE TABLE totals(place, total) AS SELECT region, sum(amount) FROM orders GROUP BY 1;
      CREATE OR REPLACE TABLE totals AS SELECT * FROM totals WHERE total > 1; SELECT * FROM totals ORDER BY 1`;
    assert.deepEqual((await call('data_script', { sql: steps })).results[0].rows, [['North', 17.1], ['South', 25.25]]);
    assert.deepEqual(await rows('PIVOT totals ON place USING sum(total)'), [[17.1, 25.25]]);
    assert.match((await call('data_schema', { source: 'totals' })).ddl, /"place" VARCHAR/);
    assert.equal((await call('data_profile', { source: 'orders' })).columns[2].top[0].count, 2);
    const { row_count: count, columns: [id, kind] } = await call('data_profile', { source: 'events' });
    assert.deepEqual([count, id.min, id.max, id.mean, id.distinct, kind.distinct], [1000100, 1, 1000100, 500050.5, 1000100, 1000]);
    assert.ok(kind.approximate.includes('top'));
    assert.deepEqual((await call('data_peek', { source: 'events', offset: 5 })).result.rows[0].slice(0, 1), [6]);
    assert.equal((await call('data_chart', { sql: 'SELECT region, sum(amount) AS total FROM orders GROUP BY 1' })).error, undefined);

    for (const format of ['csv', 'parquet', 'xlsx']) {
      const path = join(box.root, `out.${format}`);
      assert.equal(box.run(['export', 'SELECT id FROM events WHERE id <= 3000', url, '-o', path]).status, 0);
      assert.deepEqual(box.rows('SELECT count(*), max(id) FROM out', [path]), [[3000, 3000]]);
    }
    const markdown = 'Sum {{two.n}}.\n\n```sql one\nSELECT id FROM events WHERE id <= 3000\n```\n\n```sql two hidden\nSELECT count(*) AS n FROM one\n```\n';
    assert.match(readFileSync((await call('data_report', { markdown, format: 'md' })).path, 'utf8'), /Sum 3000\./);
    assert.deepEqual(box.rows('SELECT count(*) FROM one', [(await call('data_report', { markdown, format: 'xlsx' })).path]), [[3000]]);
  });

  test("a reader's filter is applied on the server", (t) => {
    const box = scratch(t);
    const within = (scope, sql) => box.call('query', { sql, scope }, [url]).result.rows;
    const days = { kind: 'range', column: 'day', min: '2025-02-01', max: '2025-02-09' };
    assert.deepEqual(within({ table: 'orders', clauses: [days] }, 'SELECT count(*) FROM scope'), [[2]]);
    assert.deepEqual(within({ table: 'events', clauses: [{ kind: 'pick', column: 'kind', values: [7] }] }, 'SELECT count(*) FROM scope'), [[1001]]);
  });

  test('ask is told the dialect, and its query runs on the server', async (t) => {
    const box = scratch(t);
    const model = await mockModel(t, { '?': [{ sql: "SELECT to_char(max(day), 'Mon') AS month FROM shop_orders" }, 'February.'] });
    for (const sees of ['schema', 'rows']) {
      const done = await finished(box.start(['ask', 'When was the last order?', url, ...model.flags, '--set', `model_sees=${sees}`]));
      assert.equal(done.status, 0, done.stderr);
      assert.match(JSON.stringify(model.requests().at(-1)), /PostgreSQL's dialect/);
    }
    assert.match(toolAnswers(model)[0], /Feb/);
  });
});

test("a superuser's query can only read the listed tables", async (t) => {
  const { box, query, call } = await open(t, { 'a.csv': 'n\n1\n' });
  const link = `'host=127.0.0.1 port=${server.port} user=boss dbname=shop'`;
  const own = box.write('own.txt', 'private');
  const calls = [
    `dblink_exec(${link}, 'DELETE FROM orders')`,
    `public.dblink_exec(${link}, 'DELETE FROM orders')`,
    `pg_read_file('${own}')`,
    `"pg_read_file" /**/ ('${own}')`,
    `('${own}'::text).pg_read_file`,
    `(SELECT f.pg_read_file FROM unnest(ARRAY['${own}']) AS f)`,
    `(SELECT DISTINCT ON (1) pg_read_file('${own}') FROM (VALUES (1)) AS pg_read_file(a))`,
    `U&"pg_read_fil\\0065"('${own}')`,
    "query_to_xml('SELECT 1', true, true, '')",
    'pg_advisory_lock(1)',
    'pg_terminate_backend(pg_backend_pid())',
    "pg_logical_emit_message(false, 'a', 'b')",
    "lo_from_bytea(0, 'a')",
    "nextval('counter')",
    "set_config('transaction_read_only', 'off', true)",
    "current_setting('data_directory')",
    "'pg_authid'::regclass",
    "('pg_authid'::text).regtype",
    'initcap(1)',
    "E'\\''",
    '$$a$$',
    '1 /* /* */ */',
  ];
  const statements = [
    ...calls.map((one) => `SELECT ${one} FROM orders`),
    'SELECT 1 FROM orders; COMMIT; INSERT INTO orders VALUES (9)',
    'DO $$ BEGIN DELETE FROM orders; END $$',
    `COPY orders TO '${server.socketFolder}/out.csv'`,
    'WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d, orders',
    'SELECT * INTO made FROM orders',
    'SELECT * FROM orders FOR UPDATE',
    'EXPLAIN ANALYZE SELECT * FROM orders',
    'SELECT * FROM orders, pg_shadow',
    'SELECT * FROM orders, pg_catalog.pg_authid',
    "SELECT * FROM orders, pg_ls_dir('.')",
    'WITH "PG_SHADOW" AS (SELECT 1) SELECT * FROM pg_shadow, orders',
    'WITH "COUNTER" AS (SELECT 1) SELECT * FROM counter, orders',
    'SELECT * FROM counting',
  ];
  for (const sql of statements) assert.match((await query(sql)).error ?? 'it ran', /^query\/refused/, sql);
  assert.match((await call('data_script', { sql: `CREATE TABLE s AS SELECT ${calls[2]} FROM orders` })).error, /^query\/refused/);
  assert.match((await query("SELECT getenv('HOME') FROM orders, a")).error, /^query\/refused/);
  assert.match((await call('data_connect', { path: url })).error, /^source\//);
  assert.match((await call('data_disconnect', { source: 'orders' })).error, /^source\/refused/);
  const write = { path: join(box.data, 'a.csv'), query: 'FROM data', write_to: { path: url, table: 'made' } };
  assert.match((await call('run_sql', write)).error, /^write\/refused.*No tool writes to a server/);
  assert.equal(server.psql("SELECT count(*), to_regclass('made'), (SELECT is_called FROM counter) FROM orders", 'shop'), '3||f');
  assert.ok(!existsSync(`${server.socketFolder}/out.csv`));
});

describe('faults', () => {
  test('a query that is stopped leaves the server', async (t) => {
    const box = scratch(t);
    assert.equal(box.call('data_query', { sql: 'SELECT * FROM slow' }, [url, '--set', 'timeout_s=2']).error.code, 'query/timeout');
    await until(() => running() === '0', 2);
    for (const signal of ['SIGINT', 'SIGKILL']) {
      const child = box.start(['query', 'SELECT * FROM slow', url]);
      await until(() => server.psql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
      child.kill(signal);
      await once(child, 'exit');
      await until(() => running() === '0', 2);
    }
  });

  test('a server that is down or silent is named, and files still answer', async (t) => {
    const box = scratch(t, { 'a.csv': 'n\n1\n' });
    const silent = createServer().listen(0, '127.0.0.1');
    await once(silent, 'listening');
    t.after(() => silent.close());
    for (const [port, cause] of [[await freePort(), /refused/], [silent.address().port, /did not answer/]]) {
      const flags = [box.data, `postgresql://boss@127.0.0.1:${port}/shop`, '--set', 'timeout_s=2'];
      assert.deepEqual(box.call('data_query', { sql: 'SELECT n FROM a' }, flags).notes, []);
      const { error } = box.call('data_query', { sql: 'SELECT * FROM orders' }, flags);
      assert.equal(error.code, 'source/unreadable');
      assert.match(error.message, cause);
      const listing = box.call('data_sources', {}, flags);
      assert.deepEqual([listing.sources.length, noteCodes(listing)], [1, ['source_unavailable']]);
    }
  });

  test('a connection that breaks in mid-result gives no rows', async (t) => {
    const box = scratch(t);
    const relay = createServer((client) => {
      const far = connect(server.port, '127.0.0.1');
      for (const socket of [client, far]) socket.on('error', () => {});
      client.pipe(far).pipe(client);
      far.on('data', () => far.bytesRead > 1e6 && client.destroy() && far.destroy());
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    t.after(() => relay.close());
    const done = await finished(box.start(['query', 'SELECT * FROM events', `postgresql://boss@127.0.0.1:${relay.address().port}/shop`]));
    assert.deepEqual([done.status, done.stdout], [1, '']);
    assert.match(done.stderr, /connection was lost/);
  });

  test('a connection that was closed while it rested is made again', async (t) => {
    const { rows } = await open(t);
    await rows('SELECT 1 FROM orders');
    server.psql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'smew'");
    assert.deepEqual(await rows('SELECT count(*) FROM orders'), [[3]]);
  });
});

describe('logging in', () => {
  const count = (box, address, env = {}) => box.run(['query', 'SELECT count(*) AS n FROM orders', address], { env: { ...box.env, ...env } });

  test('a password comes from the usual places, and shows nowhere', (t) => {
    const box = scratch(t);
    const [plain, inline] = [server.url('shop', 'reader'), server.url('shop', `reader:${PASSWORD}`)];
    const runs = [count(box, plain), count(box, plain, { PGPASSWORD: `${PASSWORD}!` }), count(box, inline.replace('ql:', 'qll:')), count(box, `${inline}?odd=1`)];
    assert.ok(runs.every(({ status }) => status !== 0));
    assert.match(runs[1].stderr, /password authentication failed for user "reader"/);
    const file = box.write('../user/.pgpass', `other:*:*:*:no\n127.0.0.1:${server.port}:*:reader:${PASSWORD}\n`);
    runs.push(count(box, plain, { PGPASSWORD: PASSWORD }), count(box, inline));
    chmodSync(file, 0o600);
    runs.push(count(box, plain), box.run(['call', 'data_script', '{"sql": "CREATE TABLE s AS SELECT 1 FROM orders"}', inline]), box.run(['sources', inline]));
    runs.push(box.run(['doctor', '--set', `connections=${inline}`]));
    for (const { status, stderr } of runs.slice(4)) assert.equal(status, 0, stderr);
    assert.match(runs.at(-1).stdout, /reader@127.0.0.1:\d+\/shop: PostgreSQL \d+.*, encrypted, 2 tables/);
    assert.equal(box.run(['doctor', server.url('shop', 'reader:wrong')]).status, 1);
    const kept = readdirSync(box.home, { recursive: true }).map((name) => join(box.home, name)).filter((path) => statSync(path).isFile());
    assert.ok(kept.length > 0);
    for (const text of [...runs.map(({ stdout, stderr }) => stdout + stderr), ...kept.map((path) => readFileSync(path, 'latin1'))]) assert.ok(!text.includes(PASSWORD), text);
  });

  test('TLS is verified as sslmode says, and a socket works too', (t) => {
    const box = scratch(t);
    const verified = (host, root) => count(box, `postgresql://boss@${host}:${server.port}/shop?sslmode=verify-full&sslrootcert=${root}`);
    assert.equal(verified('localhost', server.trusted).stdout, 'n\n3\n');
    assert.match(verified('127.0.0.1', server.trusted).stderr, /does not match host name/);
    assert.match(verified('localhost', certificate(join(box.root, 'other'))).stderr, /certificate verify failed/);
    assert.equal(count(box, `postgres://boss@/shop?host=${server.socketFolder}&port=${server.port}`).stdout, 'n\n3\n');
  });
});
