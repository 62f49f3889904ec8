// Files that are one table: series, versions, partitions and families.
import assert from 'node:assert/strict';
import { linkSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { xlsx, zip } from './support/workbooks.mjs';

const names = (reply) => reply.sources.map(({ name }) => name);
const one = (value) => `id,amount\n${value},${value * 10}\n`;
const quarter = { 'sales_2025-01.csv': one(1), 'sales_2025-02.csv': one(2) };

/** The sum of a table's ids, and what its answer warns is left out. */
function total(box, table) {
  const reply = box.call('data_query', { sql: `SELECT sum(id) FROM ${table}` });
  assert.equal(reply.error, undefined);
  return [reply.result.rows[0][0], reply.notes.find(({ code, level }) => code === 'files_left_out' && level === 'warning')?.message];
}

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

test('a series takes in a month that is its only file, however it was saved', (t) => {
  for (const [name, content] of Object.entries({
    'sales_2025-03 (1).csv': one(4),
    'sales_2025-03_final.csv': one(4),
    'Copy of sales_2025-03.csv': one(4),
    'Sales 2025-03 - Kopie (2).csv': one(4),
    'sales_2025-03_v2.csv': one(4),
    'sales_2025-03.xlsx': xlsx({ Sheet1: [['id', 'amount'], [4, 40]] }),
    'sales_2025-03.jsonl': '{"amount":40,"id":4}\n',
    'sales_2025-03.zip': zip({ 'sales_2025-03.csv': one(4) }),
    '2024/sales_2024-12.csv': one(4),
  })) {
    const box = scratch(t, { ...quarter, [name]: content });
    assert.deepEqual(total(box, 'sales'), [7, undefined], name);
  }
});

test('a series names whatever else it leaves out, on every answer', (t) => {
  for (const [name, content] of Object.entries({
    'sales_2025-02 (1).csv': one(4),
    'sales_2025-02-1.csv': one(4),
    'sales_2025-02.json': '[{"id":4,"amount":40}]',
    'sales_2025.csv': one(4),
    'sales_2025-03_forecast.csv': one(4),
    'sale_2025-03.csv': one(4),
    'sales_latest.csv': one(4),
    'archive/sales_2024-12.csv': one(4),
    'sales_2025-03.xlsb': 'x',
    'sales_2025-03.txt': one(4),
    'sales_2025-03.parquet': 'damaged',
    'sales_2025-03.csv': 'id,total\n4,40\n',
  })) {
    const [sum, warning] = total(scratch(t, { ...quarter, [name]: content }), 'sales');
    assert.deepEqual([sum, warning?.includes(name)], [3, true], name);
  }
  const box = scratch(t, quarter);
  linkSync(box.write('../elsewhere.csv', one(4)), join(box.data, 'sales_2025-03.csv'));
  assert.match(total(box, 'sales')[1], /sales_2025-03\.csv.*hard link/);
});

test('what is plainly another table, or a link to a piece, is neither taken in nor named', (t) => {
  const box = scratch(t, {
    ...quarter,
    'sales_returns_2025-01.csv': one(4), 'sales_returns_2025-02.csv': one(8),
    'backup_2025-04/sales_2025-01.csv': one(1),
    'sales_targets.csv': 'region\nnorth\n',
    'sales_2025-02.pdf': '',
  });
  symlinkSync('sales_2025-02.csv', join(box.data, 'sales_2025-99.csv'));
  assert.deepEqual([total(box, 'sales'), total(box, 'sales_returns')], [[3, undefined], [12, undefined]]);
});

test('one month in two numbered folders is two pieces', (t) => {
  const box = scratch(t, { '101/sales_2025-01.csv': one(1), '102/sales_2025-01.csv': one(2), '102/sales_2025-02.csv': one(4) });
  assert.deepEqual(total(box, 'sales'), [7, undefined]);
});

test('months may be named in other languages, and a word that looks like one stays', (t) => {
  const box = scratch(t, { 'Umsatz März.csv': one(1), 'Umsatz Mai.csv': one(2), 'vendas_ago_2025.csv': one(1), 'vendas_set_2025.csv': one(2), 'test_set_1.csv': one(1), 'test_set_2.csv': one(2) });
  assert.deepEqual(names(box.call('data_sources')), ['test_set', 'umsatz', 'vendas']);
});

test('a series stays one table when files gain columns', (t) => {
  const box = scratch(t, { ...quarter, 'sales_2025-03.csv': 'id,coupon,amount\n4,SPRING,40\n', 'sales_2025-04.csv': 'id,coupon,amount,tax\n8,,80,1\n' });
  assert.deepEqual(box.rows('SELECT sum(amount), count(coupon), count(tax) FROM data'), [[150, 1, 1]]);
});

test('a partition that cannot be read is named', (t) => {
  const box = scratch(t, { 'sales/year=2023/a.csv': one(1), 'sales/year=2024/a.xlsb': 'x', '../outside/a.csv': one(2) });
  symlinkSync(join(box.root, 'outside'), join(box.data, 'sales/year=2025'));
  assert.match(total(box, 'sales')[1], /year=2025.*year=2024\/a\.xlsb/);
});

test('a folder whose files are governed by a log is never read without it', (t) => {
  const box = scratch(t, { 'ice/metadata/v1.metadata.json': '{}', 'ice/data/a.csv': one(1), 'delta/_delta_log/0.json': '{}', 'delta/year=2024/a.csv': one(2), 'a.csv': one(3) });
  assert.match(box.call('data_sources').notes.find(({ code }) => code === 'files_skipped').message, /Iceberg/);
  assert.deepEqual(box.rows('SELECT id FROM a'), [[3]]);
  assertFails(box.call('data_query', { sql: 'FROM data' }, ['delta/year=2024']), 'source/unreadable', /Delta/);
});

const roster = (count, extra = () => '', heading = '') => `id,name${heading}\n${Array.from({ length: count }, (_, i) => `${i + 1},n${i}${extra(i)}\n`).join('')}`;

test('dated full exports are versions of one table, which is the newest', (t) => {
  for (const dates of [['2025-03-25', '2025-04-01', '2025-04-08'], ['25.12.2024', '01.02.2025', '08.02.2025'], ['12-25-2024', '01-08-2025', '02-01-2025'], ['Dec 2024', 'Jan 2025', 'Feb 2025'], ['25122024', '01022025', '08022025']]) {
    const box = scratch(t);
    const exports = [roster(8), roster(9), roster(10, () => ',x', ',tier')];
    dates.forEach((date, i) => utimesSync(box.write(`members_${date}.csv`, exports[i]), 1000 - i, 1000 - i));
    const reply = box.call('data_query', { sql: 'SELECT count(*), min(source_file), (SELECT count(*) FROM members_all) FROM members' });
    assert.deepEqual(reply.result.rows, [[10, `members_${dates[2]}.csv`, 27]]);
    assert.ok(noteCodes(reply).includes('files_are_versions'));
  }
});

test('versions are listed and disconnected as one, and merge=on makes them parts', (t) => {
  const box = scratch(t, { 'members_2025-04-01.csv': roster(8), 'members_2025-04-08.csv': roster(9) });
  assert.deepEqual(names(box.call('data_sources')), ['members']);
  assert.deepEqual(box.rows('SELECT count(*) FROM members', [box.data, '--read', 'merge=on']), [[17]]);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'members' })), []);
});

test('files that say their own period are parts, with a warning; so is one month saved twice', (t) => {
  const box = scratch(t, {
    'pay_2025-01.csv': roster(5, () => ',2025-01-31', ',paid'), 'pay_2025-02.csv': roster(5, () => ',2025-02-28', ',paid'),
    'log_2025-01.csv': roster(5, () => 'a'), 'log_2025-02.csv': roster(5), 'log_2025-03.csv': roster(5),
  });
  for (const [table, count] of [['pay', 10], ['log', 15]]) {
    const reply = box.call('data_query', { sql: `SELECT count(*) FROM ${table}` });
    assert.deepEqual([reply.result.rows, noteCodes(reply).includes('files_overlap')], [[[count]], true]);
  }
});

const states = (folder, count) => Object.fromEntries(['Ohio', 'Iowa', 'Utah', 'Texas', 'Maine'].slice(0, count).map((name, i) => [`${folder}/${name}.csv`, one(i + 1)]));

test('five files with the same columns that fill a folder are also one table', (t) => {
  const box = scratch(t, { ...states('fraud', 5), ...states('theft', 5), 'fraud/README.txt': 'About these files.\n' });
  assert.deepEqual(names(box.call('data_sources')), ['fraud', 'theft']);
  assert.deepEqual(total(box, 'fraud'), [15, undefined]);
  assert.deepEqual(box.rows('SELECT source_file FROM theft JOIN fraud_iowa USING (id)'), [['Iowa.csv']]);
  assert.deepEqual(box.rows('SELECT (SELECT sum(id) FROM data), id FROM utah', ['fraud']), [[15, 3]]);
});

test('four files are no family without merge=on, nor are five among many others', (t) => {
  const box = scratch(t, { ...states('few', 4), ...states('mixed', 5), 'mixed/a.csv': 'a\n1\n', 'mixed/b.csv': 'b\n1\n' });
  assert.equal(box.call('data_sources').sources.length, 11);
  assert.deepEqual(box.rows('SELECT sum(id) FROM few', [box.data, '--read', 'merge=on']), [[10]]);
});

test('a family names what it leaves out, and takes no name from a file', (t) => {
  const box = scratch(t, { ...states('fraud', 5), 'fraud/Ohio (1).csv': one(1), 'fraud/Guam.txt': one(6), 'fraud/Idaho.csv': 'id,total\n7,70\n', 'fraud.csv': one(9) });
  const [sum, warning] = total(box, 'fraud_all');
  assert.deepEqual([sum, total(box, 'fraud')[0]], [15, 9]);
  for (const word of [/Ohio \(1\)/, /Guam/, /Idaho/]) assert.match(warning, word);
});
