// The reading keys by each way in, and large text, which must read as small text does.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { until } from './support/watch.mjs';

// Without its key, each of these gives other rows.
const KEYED = [
  { key: 'header_row', value: '2', text: 'a,b\nc,d\ne,f\n', rows: [['e', 'f']] },
  { key: 'range', value: 'B1:B2', text: 'a,b\n1,2\n3,4\n', rows: [[2]] },
  { key: 'separator', value: ';', text: 'a,b;c,d\n1,x;2,y\n', rows: [['1,x', '2,y']] },
  { key: 'encoding', value: 'cp437', text: Buffer.from('a\n\xe0\xe3\n', 'latin1'), rows: [['απ']] },
  { key: 'date_order', value: 'dmy', text: 'a\n01/02/2025\n', rows: [['2025-02-01']] },
  { key: 'type.Unit price', value: 'decimal_comma', text: 'Unit price,b\n1.500,x\n', rows: [[1500, 'x']] },
].map((one) => ({ ...one, name: one.key.replace(/\W/g, '_').toLowerCase() }));
const keyedFiles = Object.fromEntries(KEYED.map(({ name, text }) => [`${name}.csv`, text]));

async function assertKeysHold(server) {
  for (const { name, rows } of KEYED) {
    const reply = await server.call('data_query', { sql: `FROM "${name}"` });
    assert.deepEqual([reply.result.rows, reply.notes], [rows, []], name);
  }
}

test('each key works from tables.ini, and an edit to it is seen', async (t) => {
  const box = scratch(t, keyedFiles);
  const server = await mcp(box);
  for (const { name, rows } of KEYED) assert.notDeepEqual(await server.rows(`FROM "${name}"`), rows, name);
  box.write('_smew/tables.ini', KEYED.map(({ name, key, value }) => `[${name}]\r\n${key} = ${value}\r\n`).join(''));
  await assertKeysHold(server);
  await server.close();
});

test('each key works as an option of data_connect', async (t) => {
  const box = scratch(t, keyedFiles);
  const server = await mcp(box, ['--data-dir', box.data]);
  for (const { name, key, value } of KEYED) await server.call('data_connect', { path: `${name}.csv`, options: { [key]: value } });
  await assertKeysHold(server);
  await server.close();
});

test('each key works with --read, which wins over tables.ini', (t) => {
  const box = scratch(t, { ...keyedFiles, '_smew/tables.ini': '[date_order]\ndate_order = mdy\n' });
  for (const { name, key, value, rows } of KEYED)
    assert.deepEqual(box.rows(`FROM "${name}"`, [box.data, '--read', `${key}=${value}`]), rows, name);
});

test('a wrong key or value is an error that says what is allowed', (t) => {
  const box = scratch(t, { 'a.csv': 'n\n1\nten\n' });
  const read = (pair) => box.call('data_query', { sql: 'FROM a' }, ['a.csv', '--read', pair]);
  assert.match(box.run(['query', 'FROM a', 'a.csv', '--read', 'heading=2']).stderr, /header_row/);
  assertFails(read('date_order=british'), 'input/invalid', /dmy, mdy or ymd/);
  assertFails(read('type.n=integer'), 'input/invalid', /row 3 holds "ten"/);
});

test('the files of a series may each be saved another way', (t) => {
  const box = scratch(t, {
    'sales_2025-01.csv': 'January\n\nday,sum\n02/01/2025,5\n03/01/2025,6\nTotal,11\n',
    'sales_2025-02.tsv': 'SUM \tDay\r\n1,5\t25/02/2025\r\n',
  });
  assert.deepEqual(box.rows('SELECT day, sum FROM sales'), [['2025-01-02', 5], ['2025-01-03', 6], ['2025-02-25', 1.5]]);
});

const LARGE_ROWS = 80_000;
const HEADER = 'id,customer,amount,day\n';
const body = (count) => Array.from({ length: count }, (_, id) => `${id},some customer,5,2025-01-31\n`).join('');
const LAYOUTS = {
  'a clean file with a late fraction': (rows) => `${HEADER}${rows}-1,last,2.5,2025-02-01\n`,
  'a title, late odd values and a footnote': (rows) =>
    `Sales\n\n${HEADER}${rows}-1,last,"(1,002.5)",N/A\n-2,last,0,03/04/2025\n\nSource: the ledger\n`,
};

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(`${name} reads alike when small, in place and from its snapshot`, async (t) => {
    const [small, large] = [9, LARGE_ROWS].map((count) => scratch(t, { 'a.csv': layout(body(count)) }));
    const ask = (box, sql) => box.call('data_query', { sql });
    const queries = ['FROM a LIMIT 2', 'FROM a WHERE id < 0'];
    // The very first answer stops early, and has the types of the last rows all the same.
    const inPlace = queries.map((sql) => ask(large, sql));
    assert.equal(inPlace[0].result.schema[2].type, 'DECIMAL(24,6)');
    const gist = (reply) => [reply.result.schema, reply.result.rows, noteCodes(reply)];
    assert.deepEqual(inPlace.map(gist), queries.map((sql) => gist(ask(small, sql))));

    const folder = join(large.home, 'cache/snapshots');
    const built = () => existsSync(folder) && readdirSync(folder).some((file) => file.endsWith('.duckdb'));
    await until(() => built() || void ask(large, queries[0]), 'a snapshot');
    assert.deepEqual(queries.map((sql) => ask(large, sql)), inPlace);
  });
}
