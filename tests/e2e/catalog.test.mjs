// From files and folders to named tables: walks, names, merging, and what is remembered.
import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';

const names = (reply) => reply.sources.map(({ name }) => name);
const one = (value) => `id,amount\n${value},${value * 10}\n`;

test('a table is named after its file, and a clash gets a suffix and a note', (t) => {
  const box = scratch(t, { 'Sales Report (EU).CSV': one(1), 'Übersicht.tsv': 'a\tb\n1\t2\n', 'a/stock.csv': one(2), 'b/stock.csv': one(3) });
  const reply = box.call('data_sources');
  assert.deepEqual(names(reply), ['sales_report_eu', 'stock', 'stock_2', 'übersicht']);
  assert.deepEqual(box.rows('SELECT a.id, b.id, Übersicht.a FROM Stock a, stock_2 b, Übersicht'), [[2, 3, 1]]);
  assert.ok(noteCodes(box.call('data_query', { sql: 'FROM stock_2' })).includes('name_clash'));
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

test('monthly files are one table, with columns matched by name', (t) => {
  const box = scratch(t, { 'orders_2024-01.csv': one(1), 'orders_2024-02.csv': 'Amount;ID\n20,5;2\n', 'orders_2024-03.csv': 'other\nx\n' });
  const reply = box.call('data_query', { sql: 'FROM orders ORDER BY id' });
  assert.deepEqual(reply.result.rows, [[1, 10, 'orders_2024-01.csv'], [2, 20.5, 'orders_2024-02.csv']]);
  assert.match(reply.notes.find(({ code }) => code === 'files_left_out').message, /orders_2024-03\.csv/);
  assert.ok(noteCodes(reply).includes('files_merged'));
  assert.deepEqual(names(box.call('data_sources')), ['orders', 'orders_2024_03']);
  assert.deepEqual(box.rows('FROM orders_2024_01'), [[1, 10]]);
});

test('copies are never merged, and files that repeat rows get a warning', (t) => {
  const rows = (count) => `id,amount\n${Array.from({ length: count }, (_, i) => `${i},${i * 7}\n`).join('')}`;
  const box = scratch(t, { 'report.csv': one(1), 'report (2).csv': one(1), 'report[3].csv': one(1), 'report-4.csv': one(1), 'report 5.csv': one(1), 'full_2024-01-01.csv': rows(20), 'full_2024-02-01.csv': rows(25) });
  assert.deepEqual(names(box.call('data_sources')), ['full', 'report', 'report_2', 'report_3', 'report_4', 'report_5']);
  assert.match(JSON.stringify(box.call('data_query', { sql: 'SELECT count(*) FROM "full"' }).notes), /repeat/);
});

test('Hive-style folders are one table, with their keys as columns', (t) => {
  const box = scratch(t, { 'sales/year=2023/city=New%20York/part-0.csv': one(1), 'sales/year=2024/city=Oslo/part-0.csv': 'id,amount,tax\n2,20,5\n' });
  assert.deepEqual(box.rows('SELECT id, tax, year, city FROM sales ORDER BY id'), [[1, null, 2023, 'New York'], [2, 5, 2024, 'Oslo']]);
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
  const box = scratch(t, Object.fromEntries(tables.map((name) => [`${name}.csv`, one(1)])));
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
