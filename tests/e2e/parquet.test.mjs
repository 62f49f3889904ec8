// Tables of many Parquet files: their types, their partitions, and what is left out.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { linkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { parquet } from './support/parquet.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, program, scratch } from './support/smew.mjs';
import { xlsx } from './support/workbooks.mjs';

const typesOf = (reply) => Object.fromEntries(reply.result.schema.map(({ name, type }) => [name, type]));
const warnings = (reply) => reply.notes.filter((note) => note.level === 'warning').map((note) => note.code);
const day = (n) => new Date(Date.UTC(2024, 0, 1 + n)).toISOString().slice(0, 10);

test('parts whose types differ lose no digit', (t) => {
  const box = scratch(t);
  const huge = '123456789012345678901234567890123456.78';
  box.write('m_1.parquet', parquet(box, `SELECT 1.25::DECIMAL(38,2) AS a, [1.25::DECIMAL(38,2)] AS l, '${huge}'::DECIMAL(38,2) AS h, 16777217 AS f, 9007199254740993 AS d, NULL::VARCHAR AS e`));
  box.write('m_2.parquet', parquet(box, 'SELECT 1.123456::DECIMAL(38,6) AS a, [1.123456::DECIMAL(38,6)] AS l, 1.123456::DECIMAL(38,6) AS h, 0.5::FLOAT AS f, 0.5::DOUBLE AS d, 2 AS e'));
  const reply = box.call('data_query', { sql: 'SELECT a, l[1] AS l, h, f, d, e FROM m' });
  assert.deepEqual(reply.result.rows, [[1.25, 1.25, huge, 16777217, '9007199254740993', null], [1.123456, 1.123456, '1.123456', 0.5, '0.5', 2]]);
  assert.deepEqual(Object.values(typesOf(reply)), ['DECIMAL(38,6)', 'DECIMAL(38,6)', 'VARCHAR', 'DOUBLE', 'VARCHAR', 'INTEGER']);
  assert.deepEqual([...new Set(warnings(reply))], ['types_differ']);
});

test('partitions have the same types and values above Parquet as above CSV', (t) => {
  const box = scratch(t);
  const folders = [
    'n=1/m=01/d=2024-01-31/r=1.5/b=true/t=2024-01-31 10%3A00%3A00/w=north/x=13.01.2024/na=NA',
    'n=-2/m=12/d=2024-02-01/r=2/b=false/t=2024-02-01 11%3A30%3A00/w=7/x=14.01.2024/na=3',
    'n=__HIVE_DEFAULT_PARTITION__/m=02/d=2024-02-02/r=0.25/b=true/t=2024-02-02 00%3A00%3A00/w=south/x=01.02.2024/na=4',
  ].map((path) => path.split('/'));
  const bytes = parquet(box, 'SELECT 5::BIGINT AS v');
  for (const [name, from, to] of [['one', 0, 5], ['two', 5, 9]]) {
    for (const folder of folders.map((keys) => keys.slice(from, to).join('/'))) {
      box.write(`${name}_text/${folder}/data.csv`, 'v\n5\n');
      box.write(`${name}_typed/${folder}/data.parquet`, bytes);
    }
    const [text, typed] = ['text', 'typed'].map((kind) => box.call('data_query', { sql: `SELECT * EXCLUDE (source_file) FROM ${name}_${kind} ORDER BY ALL` }).result);
    assert.deepEqual(typed, text);
    assert.equal(typed.schema.length, 1 + to - from);
  }
});

test('many partitions: a filter, a later column, a damaged file and a file written twice', (t) => {
  const box = scratch(t);
  const [older, newer] = [parquet(box, 'SELECT 1 AS v'), parquet(box, "SELECT 2 AS v, 'x' AS extra")];
  for (let n = 0; n < 120; n++) box.write(`events/day=${day(n)}/data_0.parquet`, n < 110 ? older : newer);
  const ask = (sql) => box.call('data_query', { sql });
  assert.deepEqual(ask(`FROM events WHERE day IN ('${day(3)}', '${day(115)}') ORDER BY day`).result.rows, [
    [1, null, day(3), `events/day=${day(3)}/data_0.parquet`],
    [2, 'x', day(115), `events/day=${day(115)}/data_0.parquet`],
  ]);
  box.write(`events/day=${day(7)}/data_0.parquet`, older.subarray(0, -20));
  box.write(`events/day=${day(8)}/data_0.parquet`, parquet(box, "SELECT 'other' AS thing"));
  const reply = ask('SELECT count(*), count(DISTINCT day), sum(v) FROM events');
  assert.deepEqual(reply.result.rows, [[118, 118, 128]]);
  assert.match(reply.notes.find((note) => note.code === 'files_left_out').message, new RegExp(`${day(7)}.*${day(8)}`));
  assert.ok(noteCodes(reply).includes('files_overlap'));
});

test('among many partitions, a change is seen and no link leads out of the folder', async (t) => {
  const box = scratch(t);
  const [one, two, secret] = [1, 2, 70707].map((v) => parquet(box, `SELECT ${v} AS v`));
  const paths = Array.from({ length: 220 }, (_, n) => box.write(`events/n=${n}/data.parquet`, one));
  const outside = box.write(join(box.root, 'outside/data.parquet'), secret);
  const server = await mcp(box, [box.data]);
  async function totalAfter(change) {
    change();
    await sleep(50); // a file that has rested has a version, and its worker is kept
    return (await server.call('data_query', { sql: 'SELECT count(*), sum(v) FROM events' })).result.rows[0];
  }
  const replace = (path, link, target) => () => {
    renameSync(path, join(box.root, 'old'));
    rmSync(join(box.root, 'old'), { recursive: true });
    link(target, path);
  };
  assert.deepEqual(await totalAfter(() => {}), [220, 220]);
  assert.deepEqual(await totalAfter(() => box.write(paths[200], two)), [220, 221]);
  assert.deepEqual(await totalAfter(replace(paths[5], symlinkSync, outside)), [219, 220]);
  assert.deepEqual(await totalAfter(replace(dirname(paths[6]), symlinkSync, dirname(outside))), [218, 219]);
  assert.deepEqual(await totalAfter(replace(paths[7], linkSync, outside)), [217, 218]);
  await server.close();
});

test('partitions that are opened before the gate has spoken get only what it passes', async (t) => {
  const box = scratch(t, { 'names.csv': 'n,name\n1,one\n2,two\n' });
  for (let n = 0; n < 3; n++) box.write(`events/n=${n}/data.parquet`, parquet(box, `SELECT ${n * 10} AS v`));
  const server = await mcp(box, [box.data]);
  const ask = (sql) => server.call('data_query', { sql });
  for (const sql of ['DELETE FROM events', "SELECT getenv('HOME') FROM events", 'FROM events; DROP VIEW events'])
    assert.equal((await ask(sql)).error.code, 'query/refused', sql);
  const own = await ask('WITH events AS (SELECT 7 AS v) FROM events');
  assert.deepEqual([own.result.rows, noteCodes(own)], [[[7]], []]);
  assert.deepEqual((await ask('SELECT sum(v) FROM events e, names WHERE e.n = names.n')).result.rows, [[30]]);
  assert.deepEqual((await ask('SELECT sum(v), count(*) FROM events')).result.rows, [[30, 3]]);
  await server.close();
});

test('a column named file_index, and a folder whose name is a pattern, change nothing', (t) => {
  const box = scratch(t);
  const [own, plain] = [parquet(box, 'SELECT 1 AS file_index'), parquet(box, 'SELECT 1 AS v')];
  for (let n = 0; n < 3; n++) box.write(`own/n=${n}/data.parquet`, own);
  for (let n = 0; n < 102; n++) box.write(`odd [1]/n=${n}/data.parquet`, plain);
  assert.deepEqual([box.rows('SELECT file_index, n FROM own ORDER BY n'), box.rows('SELECT sum(n) FROM odd_1')], [[[1, 0], [1, 1], [1, 2]], [[5151]]]);
});

test('a series may have more files than a process has descriptors', (t) => {
  const box = scratch(t);
  const bytes = parquet(box, 'SELECT 1 AS n');
  for (let n = 0; n < 300; n++) {
    box.write(`text/n=${n}/data.csv`, `v\n${n}\n`);
    box.write(`records/n=${n}/data.jsonl`, `{"v":${n}}\n`);
    box.write(`sheets/n=${n}/data.xlsx`, xlsx({ Sheet1: [['v'], [n]] }));
    box.write(`typed/v=${n}/data.parquet`, bytes);
  }
  const sql = ['text', 'records', 'sheets', 'typed'].map((name) => `SELECT count(*) AS n, sum(v) AS v FROM ${name}`).join(' UNION ALL ');
  const done = spawnSync('prlimit', ['--nofile=256:256', program, 'query', sql, box.data], { env: box.env, encoding: 'utf8' });
  assert.equal(done.stdout, `n,v\n${'300,44850\n'.repeat(4)}`, done.stderr);
});

test('the checks see in many partitions what they would in one file', (t) => {
  const box = scratch(t);
  const sales = (rows) => parquet(box, `SELECT range::INT AS amount, ['EUR', 'USD'][1 + range % 2] AS unit FROM range(${rows})`);
  const [full, empty] = [sales(2100), sales(0)];
  for (let n = 0; n < 101; n++) box.write(`sales/day=${day(n)}/data.parquet`, full);
  const ask = () => box.call('data_query', { sql: 'SELECT month(day), sum(amount) FROM sales GROUP BY 1' });
  const lastDay = (reply) => /ends on (\S+),/.exec(reply.notes.find((note) => note.code === 'partial_period').message)[1];
  const reply = ask();
  assert.deepEqual([warnings(reply).includes('mixed_currencies'), lastDay(reply)], [true, day(100)]);
  box.write(`sales/day=${day(120)}/data.parquet`, empty);
  assert.equal(lastDay(ask()), day(100));
});

test('a query that ends in a LIMIT keeps its names, its order and the place of its error', (t) => {
  const box = scratch(t, { 't.csv': 'n,word\n2,b\n1,a\n3,c\n' });
  const { result } = box.call('data_query', { sql: 'SELECT n AS a, word AS a FROM t ORDER BY n DESC LIMIT 2 -- two' });
  assert.deepEqual([result.schema.map(({ name }) => name), result.rows], [['a', 'a'], [[3, 'c'], [2, 'b']]]);
  assert.deepEqual(box.rows('PIVOT t ON word USING sum(n) LIMIT 1'), [[1, 2, 3]]);
  assert.match(box.run(['query', 'SELECT word::INT FROM t LIMIT 2', box.data]).stderr, /LINE 1: SELECT word::INT/);
});
