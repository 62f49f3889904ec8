// From files and folders to named tables: walks, names, and what is remembered.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { assertFails, sqlite } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { xlsx, zip } from './support/workbooks.mjs';

const names = (reply) => reply.sources.map(({ name }) => name);
const one = (value) => `id,amount\n${value},${value * 10}\n`;

test('a table is named after its file, and a clash in one folder gets a suffix and a note', (t) => {
  const box = scratch(t, { 'Sales Report (EU).CSV': one(1), 'Übersicht.tsv': 'a\tb\n1\t2\n', 'stock.csv': one(2), 'stock.psv': one(3) });
  const reply = box.call('data_sources');
  assert.deepEqual(names(reply), ['sales_report_eu', 'stock', 'stock_2', 'übersicht']);
  assert.deepEqual(box.rows('SELECT a.id, b.id, Übersicht.a FROM Stock a, stock_2 b, Übersicht'), [[2, 3, 1]]);
  assert.ok(noteCodes(box.call('data_query', { sql: 'FROM stock_2' })).includes('name_clash'));
});

test('two files of one name are told apart by their folders', (t) => {
  const box = scratch(t, {
    'fraud/Florida.csv': one(1), 'theft/Florida.csv': one(2), 'theft/Guam.csv': one(3),
    'orders.csv': one(4), 'old/orders.csv': one(5),
    '2023/budget.csv': one(6), '2024/budget.csv': one(7),
    'east/raw/shop.csv': one(8), 'west/raw/shop.csv': one(9),
  });
  const listed = ['budget_2023', 'budget_2024', 'east_shop', 'fraud_florida', 'guam', 'old_orders', 'orders', 'theft_florida', 'west_shop'];
  assert.deepEqual(names(box.call('data_sources')), listed);
  const ids = [...listed, 'theft_guam', '"2024_budget"'].map((name) => `(SELECT id FROM ${name})`);
  assert.deepEqual(box.rows(`SELECT ${ids}`), [[6, 7, 8, 1, 3, 5, 4, 2, 9, 3, 7]]);
  assertFails(box.call('data_query', { sql: 'FROM florida' }), 'query/refused', /fraud_florida, theft_florida/);
  assert.deepEqual(names(box.call('data_sources', {}, ['theft', 'fraud'])), ['fraud_florida', 'guam', 'theft_florida']);
});

test('a sheet or a database table also answers to its own name, unless another has it', (t) => {
  const box = scratch(t, { 'stadium.csv': one(1), 'plan.xlsx': xlsx({ 'Tour Dates': [['id'], [5]], Notes: [['id'], [6]] }) });
  sqlite(join(box.data, 'concerts.sqlite'), ['Singer', 'stadium', 'notes'].map((name) => `CREATE TABLE ${name} AS SELECT 7 AS id;`).join(''));
  assert.deepEqual(box.rows('FROM singer, concerts_singer, stadium, tour_dates, "Tour Dates" AS spelled'), [[7, 7, 1, 10, 5, 5]]);
  assertFails(box.call('data_query', { sql: 'FROM notes' }), 'query/refused', /concerts_notes, plan_notes/);
});

test('a lone table is also data, and its file name is no pattern', (t) => {
  const box = scratch(t, { "it's [a]*.csv": one(1), "it's ab.csv": one(2) });
  assert.deepEqual(box.rows('SELECT id FROM data', [join(box.data, "it's [a]*.csv")]), [[1]]);
  assertFails(box.call('data_query', { sql: 'FROM data' }), 'query/refused', /The tables are/);
});

test('a walk says what it skipped and why, and one bad file stops no other', (t) => {
  const deep = `${'d/'.repeat(9)}deep.csv`;
  const box = scratch(t, { 'good.csv': one(1), 'bad.parquet': 'not parquet', 'photo.png': '', '.hidden.csv': one(2), '~$open.xlsx': '', [deep]: one(3) });
  const reply = box.call('data_connect', { path: box.data }, ['--data-dir', box.data]);
  const reasons = Object.fromEntries(reply.skipped.map(({ path, reason }) => [basename(path), reason]));
  assert.match(reasons['photo.png'], /not a kind of file/);
  assert.match(reasons['.hidden.csv'], /hidden/);
  assert.match(reasons['~$open.xlsx'], /lock file/);
  assert.match(reasons.d, /8 folders deep/);
  assert.match(reasons['bad.parquet'], /cannot be read/);
  assert.deepEqual(names(reply), ['good']);
  assertFails(box.call('data_query', { sql: 'FROM bad' }), 'source/unreadable', /bad\.parquet/);
});

test('a server sees files come and go', async (t) => {
  const box = scratch(t, { 'log_1.csv': one(1), 'log_2.csv': one(2) });
  const server = await mcp(box);
  assert.deepEqual(await server.rows('SELECT sum(id) FROM log'), [[3]]);
  box.write('log_3.csv', one(3));
  rmSync(join(box.data, 'log_1.csv'));
  assert.deepEqual(await server.rows('SELECT sum(id) FROM log'), [[5]]);
  await server.close();
});

test('in a large folder too, each call sees the files and the knowledge of that moment', async (t) => {
  const many = Array.from({ length: 220 }, (_, i) => [`many/n${String(i).replace(/./g, (digit) => 'abcdefghij'[digit])}.csv`, 'n\n1\n']);
  const box = scratch(t, { ...Object.fromEntries(many), 'in/log_1.csv': one(1), 'in/log_2.csv': one(2), '_smew/tables.ini': '' });
  const server = await mcp(box);
  const sumAfter = async (change) => {
    await setTimeout(50);
    for (let i = 0; i < 2; i++) await server.call('data_query', { sql: 'FROM log, nb' });
    change();
    const reply = await server.call('data_query', { sql: 'SELECT sum(id) FROM log' });
    return reply.result?.rows[0][0] ?? reply.error.code;
  };
  assert.equal(await sumAfter(() => {}), 3);
  assert.equal(await sumAfter(() => box.write('in/log_4.csv', one(4))), 7);
  assert.equal(await sumAfter(() => box.write('_smew/tables.ini', '[log_1]\nexclude = true\n')), 6);
  assert.equal(await sumAfter(() => box.write('_smew/tables.ini', '[log_1]\nexlude = true\n')), 'source/unreadable');
  await server.close();
});

test('a connect is remembered, with its name and options, until a disconnect', (t) => {
  const box = scratch(t, { 'a.csv': 'day\n01/02/2024\n', 'more/b.csv': one(1), 'more/c.csv': one(2) });
  const grant = ['--data-dir', box.data];
  box.call('data_connect', { path: 'a.csv', name: 'Days', options: { date_order: 'dmy' } }, grant);
  box.call('data_connect', { path: 'more' }, grant);
  assert.deepEqual(box.rows('FROM days', grant), [['2024-02-01']]);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'b' }, grant)), ['c', 'days']);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'days' }, grant)), ['c']);
  assert.deepEqual(names(box.call('data_sources', {}, grant)), ['c']);
  assertFails(box.call('data_disconnect', { source: 'cc' }, grant), 'source/unknown', /The tables are: c\./);
  assert.ok(existsSync(join(box.data, 'a.csv')));
});

test('a run with PATHs sees only those, and what was connected in their project', (t) => {
  const box = scratch(t, { 'a.csv': one(1), 'b.csv': one(2), 'c.csv': one(3) });
  const grant = ['--data-dir', box.data];
  box.call('data_connect', { path: 'a.csv' }, grant);
  box.call('data_connect', { path: 'c.csv' }, [...grant, 'b.csv']);
  assert.deepEqual(names(box.call('data_sources', {}, [...grant, 'b.csv'])), ['b', 'c']);
  assert.deepEqual(names(box.call('data_sources', {}, ['b.csv'])), ['b']);
  assert.deepEqual(names(box.call('data_sources', {}, grant)), ['a']);
});

test('a connect adds, and renames or replaces no other table', (t) => {
  const box = scratch(t, { 'in/a/stock.csv': one(1), 'in/two.csv': 'a,b\n1,2\nc,d\n3,4\n', 'out/stock.csv': one(2) });
  const flags = ['in', '--data-dir', box.data];
  const connect = (args) => box.call('data_connect', args, flags);
  connect({ path: 'in/a', name: 'depot' });
  connect({ path: 'out' });
  connect({ path: 'two.csv', options: { range: 'A1:B2' } });
  assert.ok(noteCodes(connect({ path: 'two.csv', options: { range: 'A3:B4' } })).includes('range_added'));
  connect({ path: 'two.csv', name: 'side', options: { range: 'B3:B4' } });
  assert.deepEqual(names(box.call('data_sources', {}, flags)), ['depot', 'out_stock', 'side', 'stock', 'two', 'two_a3_b4']);
  assert.deepEqual(box.rows('SELECT stock.id, depot.id, out_stock.id, a, c, side.d FROM stock, depot, out_stock, two, two_a3_b4, side', flags), [[1, 1, 2, 1, 3, 4]]);

  assert.ok(noteCodes(connect({ path: 'two.csv', name: 'two', options: { range: 'B1:B2' } })).includes('key_replaced'));
  assert.deepEqual(box.rows('FROM two', flags), [[2]]);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'depot' }, flags)), ['out_stock', 'side', 'stock', 'two', 'two_a3_b4']);
});

test('a connect can correct or name one sheet, and null unsets a key', (t) => {
  const box = scratch(t, { 'plan.xlsx': xlsx({ A: [['n'], [1]], B: [['n'], [2]] }) });
  box.call('data_connect', { path: 'plan.xlsx', table: 'b', options: { 'type.n': 'text' } });
  box.call('data_connect', { path: 'plan.xlsx', table: 'a', name: 'first' });
  assert.deepEqual(box.rows('FROM plan_a, plan_b, first'), [[1, '2', 1]]);
  box.call('data_connect', { path: 'plan.xlsx', table: 'B', options: { 'type.n': null } });
  assert.deepEqual(box.rows('FROM plan_b'), [[2]]);
});

test('a PATH that is disconnected is back at the next run, and a table in it stays away', async (t) => {
  const box = scratch(t, { 'a.csv': one(1), 'b.csv': one(2) });
  box.call('data_disconnect', { source: 'a' });
  assert.deepEqual(names(box.call('data_sources')), ['b']);
  assertFails(box.call('data_query', { sql: 'FROM a' }), 'query/refused', /disconnected.*data_connect/);
  box.call('data_connect', { path: 'a.csv' });
  assert.deepEqual(names(box.call('data_sources')), ['a', 'b']);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'b.csv' }, ['b.csv'])), []);
  assert.deepEqual(names(box.call('data_sources', {}, ['b.csv'])), ['b']);
});

test('a source keeps its name when a step has it too, and every answer says so', (t) => {
  const box = scratch(t, { 'a.csv': one(1) });
  box.call('data_script', { sql: 'CREATE TABLE totals AS SELECT 5 AS id' });
  box.write('totals.csv', one(2));
  const reply = box.call('data_query', { sql: 'SELECT a.id, b.id FROM totals a, totals_2 b' });
  assert.deepEqual([reply.result.rows, noteCodes(reply)], [[[2, 5]], ['step_renamed']]);
  assert.equal(box.call('data_disconnect', { source: 'totals_2' }).error, undefined);
  assert.deepEqual(noteCodes(box.call('data_query', { sql: 'FROM totals' })), []);

  box.write('plan.xlsx', xlsx({ One: [['n'], [1]], Two: [['n'], [2]] }));
  for (const name of ['plan', 'plan_one', 'two', 'A'])
    assertFails(box.call('data_script', { sql: `CREATE OR REPLACE TABLE ${name} AS SELECT 1` }), 'query/refused', /name of a source/);
});

test('- as a PATH is standard input, as the table data', (t) => {
  const box = scratch(t, { 'data.csv': one(9), '../tmp/.keep': '' });
  box.env.TMPDIR = join(box.root, 'tmp');
  for (const input of [one(1), gzipSync(one(1)), '{"id":1}\n', ' [{"id":1}]', xlsx({ A: [['id'], [1]] }), zip({ 'a.csv': one(1) })]) {
    const done = box.run(['query', 'SELECT id FROM data', '-', '.', '--format', 'csv'], { input });
    assert.equal(done.stdout.replaceAll('\r', ''), 'id\n1\n', done.stderr);
  }
  assert.deepEqual(readdirSync(box.env.TMPDIR), ['.keep']);
});

test('a database that write_to made in the workspace can be read', (t) => {
  const box = scratch(t, { 'a.csv': one(1) });
  for (const path of ['kept.duckdb', 'out/kept.sqlite', 'plain']) {
    assert.equal(box.call('run_sql', { path: 'a.csv', query: 'FROM data', write_to: { path, table: 'x' } }).error, undefined);
    assert.deepEqual(box.call('run_sql', { path, query: 'FROM data' }).result?.rows, [[1, 10]], path);
  }
});

test('a listing mentions the data that the walk passed over', (t) => {
  const box = scratch(t, { 'a.csv': one(1), 'old.xlsb': 'x', 'codes.txt': one(2), 'photo.png': '', [`${'d/'.repeat(9)}deep.csv`]: one(3) });
  for (const tool of ['data_sources', 'data_schema']) {
    const said = box.call(tool).notes.filter(({ code }) => code === 'files_skipped').map(({ message }) => message).join();
    for (const word of [/old\.xlsb/, /codes\.txt/, /folders deep/]) assert.match(said, word);
    assert.doesNotMatch(said, /photo/);
  }
  assertFails(box.call('data_query', { sql: 'FROM old' }), 'query/refused', /old\.xlsb was passed over/);
});

test('a web page in a folder gives its tables, and takes no name from a data file', (t) => {
  const page = '<table><tr><th>id</th><th>town</th></tr><tr><td>1</td><td>Oslo</td></tr><tr><td>2</td><td>Bern</td></tr></table>';
  const box = scratch(t, { 'towns.html': page, 'index.html': '<p>Welcome</p>', 'a.html': page, 'a.json': '[{"id":7}]' });
  const reply = box.call('data_sources');
  assert.deepEqual([names(reply), noteCodes(reply).includes('source_unreadable')], [['a', 'a_2', 'towns'], false]);
  assert.deepEqual(box.rows('SELECT min(a.id), count(town) FROM a, towns'), [[7, 2]]);
});

test('a zip archive is a folder', (t) => {
  const book = xlsx({ A: [['n'], [7]], B: [['n'], [8]] });
  const box = scratch(t, {
    'pack.zip': zip({ 'x/sales_2025-01.csv': one(1), 'x/sales_2025-02.csv': one(2), 'plan.xlsx': book, 'token.json': '{"a":1}' }),
    'more/rides.csv.zip': zip({ 'rides.csv': one(3) }),
    'more/empty.zip': zip({ 'photo.png': '' }),
  });
  assert.deepEqual(names(box.call('data_sources')), ['plan_a', 'plan_b', 'rides', 'sales']);
  assert.deepEqual(box.rows('SELECT sum(id), min(n) FROM sales, plan_b'), [[3, 8]]);
  assert.deepEqual(box.call('run_sql', { path: 'more/rides.csv.zip', query: 'FROM data' }).result.rows, [[3, 30]]);
  assertFails(box.call('data_connect', { path: 'more/empty.zip' }), 'source/unreadable', /no file that smew reads/);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'sales' })), ['plan_a', 'plan_b', 'rides']);
});

test('a correction outlasts the run, and connecting the file again keeps it', (t) => {
  const box = scratch(t, { 'a.csv': 'day,code\n01/02/2024,7\n', 'b.csv': one(1) });
  box.call('data_connect', { path: 'a.csv', options: { date_order: 'dmy' } });
  box.call('data_connect', { path: 'a.csv' });
  box.call('data_connect', { path: 'a.csv', options: { 'type.code': 'text' } });
  assert.deepEqual(box.rows('FROM a'), [['2024-02-01', '7']]);
});

test('a wrong name gets the nearest real ones', (t) => {
  const box = scratch(t, { 'customers.csv': 'Customer ID,signed_up\n1,2024-01-01\n', 'orders.csv': one(1) });
  assertFails(box.call('data_query', { sql: 'FROM custmer' }), 'query/refused', /"custmer".*customers, orders/);
  assertFails(box.call('data_query', { sql: 'SELECT customer_id FROM customers' }), 'query/failed', /Customer ID/);
  assertFails(box.call('data_schema', { source: 'order' }), 'source/unknown', /orders, customers/);
});

test('a folder that is connected again, or inside another, follows its own options', async (t) => {
  const box = scratch(t, { 'a.csv': 'n\n1\n', 'more/b.csv': 'n\n2\n' });
  const server = await mcp(box, ['.']);
  await server.call('data_connect', { path: 'more', options: { 'type.n': 'DOUBLE' } });
  await server.call('data_connect', { path: box.data, options: { 'type.n': 'VARCHAR' } });
  assert.deepEqual(await server.rows('SELECT typeof(a.n), typeof(b.n) FROM a, b'), [['VARCHAR', 'DOUBLE']]);
  assert.deepEqual(names(await server.call('data_disconnect', { source: box.data })), ['b']);
  await server.close();
});

test('disconnects that overlap are all kept', async (t) => {
  const tables = [...'abcdefghijkl'];
  const box = scratch(t, Object.fromEntries(tables.map((name) => [`${name}.csv`, `${name}\n1\n`])));
  for (const flags of [[box.data], ['--data-dir', box.data]]) {
    const server = await mcp(box, flags);
    await server.call('data_connect', { path: box.data });
    await Promise.all(tables.slice(1).map((source) => server.call('data_disconnect', { source })));
    assert.deepEqual(names(await server.call('data_sources')), ['a']);
    await server.close();
  }
});

test('a file name that is not UTF-8 can be remembered', (t) => {
  const box = scratch(t, { 'a.csv': one(1) });
  writeFileSync(Buffer.from(`${box.data}/caf\xe9 list.csv`, 'latin1'), one(2));
  const grant = ['--data-dir', box.data];
  assert.deepEqual(names(box.call('data_connect', { path: box.data }, grant)), ['a', 'caf_list']);
  box.call('data_disconnect', { source: 'caf_list' }, grant);
  assert.deepEqual(names(box.call('data_sources', {}, grant)), ['a']);
});

test('a merge key that is no switch is refused', (t) => {
  const box = scratch(t, { 'a.csv': one(1) });
  assertFails(box.call('data_connect', { path: 'a.csv', options: { merge: 'never' } }), 'input/invalid', /on or off/);
});
