import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertFails, SALES, salesBox, sqlite } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes } from './support/smew.mjs';

const bytes = (reply) => Buffer.byteLength(JSON.stringify(reply));

function parquet(box, name, sql) {
  assert.equal(box.run(['export', sql, box.at('sales.csv'), '-o', box.at(name)]).status, 0);
  return box.at(name);
}

test('a query gives a select with its table', (t) => {
  const box = salesBox(t);
  assert.deepEqual(box.sql('SELECT region, SUM(amount) AS total FROM data GROUP BY region ORDER BY total DESC'), {
    notes: [],
    kind: 'select',
    result: {
      schema: [{ name: 'region', type: 'VARCHAR' }, { name: 'total', type: 'HUGEINT' }],
      rows: [['south', 25], ['north', 17], ['east', 1]],
      row_count: 3,
      truncated: false,
      total_rows_available: 3,
      cell_truncated: false,
    },
  });
  const { result } = box.sql('FROM data WHERE amount > 1000');
  assert.deepEqual([result.row_count, result.rows], [0, []]);
  assertFails(box.sql('SELECT amont FROM data'), 'query/failed', /amount/);
  assertFails(box.sql('FROM sales'), 'query/refused', /data/);
});

test('a Parquet file is filtered, described and counted whole, unlimited or not', (t) => {
  const box = salesBox(t);
  const path = parquet(box, 'users.parquet', 'SELECT i AS "My Id", i % 2 = 0 AS active FROM range(2000100) t(i)');
  assert.deepEqual(box.select('SELECT "My Id" FROM data WHERE active = true LIMIT 2', { path }), [[0], [2]]);
  assert.deepEqual(box.select('SELECT count(*) FROM data', { path }), [[2000100]]);
  assert.deepEqual(box.select('SELECT count(*) FROM data', { path, unlimited: true }), [[2000100]]);
  assert.deepEqual(box.select('DESCRIBE data', { path }).map((row) => row.slice(0, 2)), [['My Id', 'BIGINT'], ['active', 'BOOLEAN']]);
});

test('limit replaces row_cap and reply_bytes, up to 8 MB', (t) => {
  const box = salesBox(t);
  const cut = ({ result }) => [result.row_count, result.truncated, result.total_rows_available];
  assert.deepEqual(cut(box.sql('FROM range(30000)')), [200, true, 30000]);
  assert.deepEqual(cut(box.sql('FROM range(30000)', { limit: 2 })), [2, true, 30000]);
  assert.deepEqual(cut(box.sql('FROM range(30000)', { limit: 0 })), [30000, false, 30000]);
  const wide = "SELECT repeat('x', 200) FROM range(50000)";
  assert.ok(bytes(box.sql(wide)) <= 24000);
  const whole = box.sql(wide, { limit: 0 });
  assert.ok(bytes(whole) <= 8e6 && bytes(whole) > 7e6 && whole.result.truncated);
  assertFails(box.sql('FROM data', { limit: -1 }), 'input/invalid');
});

test('table, extra_tables and attach join across formats', (t) => {
  const box = salesBox(t, { 'customers.csv': 'cid,name\n1,Ada\n2,Bo\n' });
  const path = parquet(box, 'sales.parquet', 'FROM data');
  const app = box.at('app.sqlite');
  sqlite(app, "CREATE TABLE logs(line); INSERT INTO logs VALUES ('x'); CREATE TABLE users(cid INT, country TEXT); INSERT INTO users VALUES (1, 'NO'), (2, 'NO'), (3, 'PT')");
  box.store('SELECT 1 AS cid', 'warehouse.duckdb', { table: 'products' });
  box.store('SELECT 2 AS cid', 'warehouse.duckdb', { table: 'products', schema: 'old', create_schema_if_missing: true });

  const byCountry = 'SELECT country, COUNT(*) AS n FROM data GROUP BY country ORDER BY n DESC LIMIT 10';
  assert.deepEqual(box.select(byCountry, { path: app, table: 'users' }), [['NO', 2], ['PT', 1]]);
  assertFails(box.sql('FROM data', { path: app, table: 'user' }), 'source/unknown', /users/);

  const extra_tables = [{ name: 'Our Customers', path: box.at('customers.csv'), table: null }, { name: 'u', path: app, table: 'users' }];
  const totals = 'SELECT c.name, country, SUM(s.amount) AS total FROM data s JOIN our_customers c ON s.cid = c.cid JOIN u ON u.cid = c.cid GROUP BY ALL ORDER BY total DESC';
  assert.deepEqual(box.select(totals, { path, extra_tables }), [['Bo', 'NO', 25], ['Ada', 'NO', 17]]);

  const attach = [{ alias: 'wh', path: box.at('warehouse.duckdb') }, { alias: 'app', path: app }];
  const count = (table) => box.select(`SELECT count(*) FROM data d JOIN ${table} p ON d.cid = p.cid`, { path, attach });
  assert.deepEqual(['wh.main.products', 'wh.old.products', 'app.users'].map(count), [[[2]], [[1]], [[4]]]);

  const before = readFileSync(app);
  assert.equal(box.sql('DELETE FROM app.users WHERE cid IN (FROM wh.old.products)', { attach }).affected, 1);
  assert.deepEqual(readFileSync(app), before);
  const read = box.sql('FROM wh.old.products, wh.main.products, app.users, data', { path, attach, explain: true });
  assert.deepEqual(read.steps.flatMap((step) => step.table ?? []).sort(), ['app.main.users', 'data', 'wh.main.products', 'wh.old.products']);
});

test('attach takes a file of any other name for SQLite, as write_to does', (t) => {
  const box = salesBox(t, { 'notes.bak': 'private words' });
  box.store('FROM data', 'app.store');
  const count = (name) => box.sql('SELECT count(*) FROM app.t', { attach: [{ alias: 'app', path: box.at(name) }] });
  assert.deepEqual(count('app.store').result?.rows, [[4]]);
  assertFails(count('notes.bak'), 'source/unreadable', /^(?!.*private).*notes\.bak/);
});

test('names that clash, and files outside the fence, are refused', (t) => {
  const box = salesBox(t);
  const inside = box.at('sales.csv');
  const outside = box.write('../outside.csv', SALES);
  for (const name of ['Data', '?']) assertFails(box.sql('FROM data', { extra_tables: [{ name, path: inside }] }), 'input/invalid');
  assertFails(box.sql('FROM data', { attach: [{ alias: 'temp', path: inside }] }), 'input/invalid');
  assertFails(box.sql('FROM data', { path: outside }), 'source/refused');
  assertFails(box.sql('FROM data', { extra_tables: [{ name: 'x', path: outside }] }), 'source/refused');
  sqlite(`${outside}.db`, 'CREATE TABLE t(a)');
  assertFails(box.sql('FROM data', { attach: [{ alias: 'x', path: `${outside}.db` }] }), 'source/refused');
});

test('a change shows its effect, and no file or later call sees it', async (t) => {
  const box = salesBox(t);
  const server = await mcp(box, box.grants);
  const run = (query) => server.call('run_sql', { path: box.at('sales.csv'), query });
  const changes = [
    ["INSERT INTO data VALUES (4, 'west', 2)", 1, undefined, [10, 25, 7, 1, 2]],
    ["UPDATE data SET amount = amount * 2 WHERE region = 'north';", 2, undefined, [20, 25, 14, 1]],
    ['WITH low AS (SELECT 8 AS n) DELETE FROM data WHERE amount < (FROM low) RETURNING cid', 2, undefined, [10, 25]],
    ['CREATE TABLE big AS FROM data WHERE amount > 9', 2, 'big', [10, 25]],
    ['CREATE TEMP TABLE "Odd ""one" AS SELECT 5', 1, 'Odd "one', [5]],
    ['CREATE VIEW least AS SELECT min(amount) FROM data', 0, 'least', [1]],
    ['CREATE OR REPLACE TABLE data AS SELECT 6', 1, 'data', [6]],
    ['CREATE TABLE IF NOT EXISTS data (a INT)', 0, undefined, [10, 25, 7, 1]],
  ];
  for (const [query, affected, created, last] of changes) {
    const reply = await run(query);
    assert.deepEqual([reply.error, reply.kind, reply.affected, reply.created], [undefined, 'mutation', affected, created], query);
    assert.deepEqual(reply.result.rows.map((row) => row.at(-1)), last, query);
    assert.deepEqual(noteCodes(reply), ['what_if']);
  }
  const typed = await run('CREATE TABLE typed (price DECIMAL(8,2), day DATE)');
  assert.deepEqual(typed.result.schema, [{ name: 'price', type: 'DECIMAL(8,2)' }, { name: 'day', type: 'DATE' }]);
  const pivot = await run('CREATE TABLE wide AS PIVOT (SELECT region, amount FROM data) ON region USING sum(amount)');
  assert.deepEqual(pivot.result.rows, [[1, 17, 25]]);

  assertFails(await run('FROM big'), 'query/refused');
  assertFails(await run('DELETE FROM big'), 'query/refused', /big/);
  assertFails(await run(`INSERT INTO data FROM read_csv('${box.at('sales.csv')}')`), 'query/refused');
  for (const other of ['DELETE FROM data; DELETE FROM data', 'DROP TABLE data']) assertFails(await run(other), 'query/refused', /CREATE VIEW/);
  assertFails(await run("INSERT INTO data VALUES ('x', 'y', 'z')"), 'query/failed', /Conversion/);
  assert.deepEqual((await run('SELECT sum(amount) FROM data')).result.rows, [[43]]);
  assert.equal(readFileSync(box.at('sales.csv'), 'utf8'), SALES);
  await server.close();
});

test('explain gives steps, plain words and the text of the engine', (t) => {
  const box = salesBox(t);
  const reply = box.sql('SELECT region, sum(amount) FROM data WHERE amount > 1 GROUP BY region ORDER BY 2 DESC', { explain: true });
  assert.equal(reply.kind, 'explain');
  assert.deepEqual(reply.steps.map((step) => step.depth), [...reply.steps.keys()]);
  const [sort, group, read, ...rest] = reply.steps.filter((step) => step.step !== 'other');
  assert.deepEqual([sort.step, sort.label, sort.table, sort.server_name, rest], ['sort', 'Sort', null, 'ORDER_BY', []]);
  assert.match(sort.detail, /^Order By: sum\(.*amount\) DESC$/);
  assert.match(group.detail, /^Groups: #0; Aggregates: sum/);
  assert.deepEqual([read.step, read.table, read.detail, typeof read.estimated_rows], ['read_table', 'data', 'Filters: (amount > 1)', 'number']);
  assert.match(reply.plain, /^1\. Read whole table: data, ~\d+ rows\n2\. Group, ~\d+ rows\n3\. Sort.*\n$/);
  assert.match(reply.server_text, /Order By/);
});

test('explain has a stable id for each kind of step, runs nothing, and stays in budget', async (t) => {
  const box = salesBox(t, { 'many.csv': `n,m\n${Array.from({ length: 500 }, (_, i) => `${i},${i % 7}\n`).join('')}` });
  const server = await mcp(box, box.grants);
  const explain = (query, more) => server.call('run_sql', { path: box.at('many.csv'), query, explain: true, ...more });
  const queries = {
    join_hash: 'FROM data a JOIN data b USING (n)',
    join_nested_loop: 'FROM data a JOIN data b ON a.n <> b.n',
    join_merge: 'FROM data a JOIN data b ON a.n < b.m',
    join: 'FROM data a, data b',
    top_n: 'FROM data ORDER BY m LIMIT 100',
    filter: 'FROM data WHERE n + m > 9',
    limit: 'FROM range(9) LIMIT 3',
    union: 'FROM data UNION ALL FROM data',
    window: 'SELECT rank() OVER (ORDER BY m) FROM data',
    distinct: 'SELECT DISTINCT m FROM data',
    group: "SELECT sum(hash(i)), error('it ran' || max(i)) FROM range(1000000000000000) t(i)",
    other: 'UPDATE data SET m = error(n::VARCHAR)',
  };
  for (const [id, query] of Object.entries(queries)) {
    const reply = await explain(query);
    assert.ok(reply.steps?.some((step) => step.step === id), `${id}: ${JSON.stringify(reply)}`);
  }
  const long = await explain(Array.from({ length: 120 }, (_, i) => `FROM data WHERE n + m > ${i}`).join(' UNION ALL '));
  assert.ok(bytes(long) <= 24000 && long.steps.length > 50 && noteCodes(long).includes('plan_cut'));
  assertFails(await explain('EXPLAIN ANALYZE FROM data'), 'query/refused');
  assertFails(await explain('PIVOT data ON m USING sum(n)'), 'query/refused', /IN/);
  assertFails(await explain('FROM data', { write_to: { path: 'x.duckdb', table: 't' } }), 'input/invalid', /write_to/);
  await server.close();
});
