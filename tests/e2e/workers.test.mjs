// What a worker keeps from one call to the next, and steps, which are computed once for each version.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { sqlite } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, program, scratch } from './support/smew.mjs';
import { busyWorkers, descendants, gone, patient, runaway, unlessGone, until } from './support/watch.mjs';
import { xlsx } from './support/workbooks.mjs';

const FILES = { 'a.csv': 'id,n\n1,10\n2,20\n', 'b.jsonl': '{"id":1,"m":3}\n{"id":2,"m":4}\n', 'c.csv': 'id,k\n1,5\n2,6\n' };

/** A file has no version until the clock has moved on from its last change. */
const settle = () => sleep(60);

/** The checks may start workers of their own, to look at other tables. */
const unchecked = (box) => mcp(box, [box.data, '--set', 'checks=off']);

/** The pids of the server's workers that were granted a file of this name. */
function holders(server, name) {
  const holds = (pid) => readdirSync(`/proc/${pid}/fd`).some((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.endsWith(`/${name}`));
  return descendants(server.child.pid).map(({ pid }) => pid).filter((pid) => unlessGone(() => holds(pid)));
}

test('one worker answers questions over more and more tables, and is given no further file', async (t) => {
  const box = scratch(t, FILES);
  box.run(['export', 'SELECT 1 AS id, 7 AS p', '-o', join(box.data, 'd.parquet')]);
  await settle();
  const server = await unchecked(box);
  assert.deepEqual(await server.rows('SELECT sum(n) FROM a'), [[30]]);
  const first = holders(server, 'a.csv');
  assert.deepEqual(await server.rows('SELECT sum(n * m) FROM a JOIN b USING (id)'), [[110]]);
  assert.deepEqual(await server.rows('SELECT sum(m * k * p) FROM b JOIN c USING (id) JOIN d USING (id)'), [[105]]);
  assert.deepEqual(await server.rows('SELECT sum(p) FROM d'), [[7]]);
  assert.deepEqual([first.length, holders(server, 'a.csv'), holders(server, 'c.csv'), holders(server, 'd.parquet')], [1, first, [], []]);

  box.write('c.csv', 'id,k\n1,50\n2,60\n');
  await settle();
  assert.deepEqual(await server.rows('SELECT sum(n * k) FROM a JOIN c USING (id)'), [[1700]]);
  await server.close();
});

test('a worker that holds a table is not used once that table is excluded', async (t) => {
  const box = scratch(t, FILES);
  await settle();
  const server = await unchecked(box);
  await server.rows('FROM a JOIN c USING (id)');
  const before = holders(server, 'c.csv');
  box.write('_smew/tables.ini', '[c]\nexclude = true\n');
  assert.deepEqual(await server.rows('SELECT sum(n) FROM a'), [[30]]);
  assert.equal(before.length, 1);
  await gone(before);
  await server.close();
});

test('a step is computed once for each version of what it reads, in any process', async (t) => {
  const box = scratch(t, FILES);
  await settle();
  const server = await mcp(box);
  const keep = () => server.call('data_script', { sql: 'CREATE OR REPLACE TABLE drawn AS SELECT sum(n) AS n, uuid() AS mark FROM a; CREATE OR REPLACE TABLE later AS FROM drawn' });
  await keep();
  const [first] = await server.rows('FROM drawn');
  assert.equal(first[0], 30);
  assert.deepEqual([await server.rows('FROM later'), await server.rows('SELECT drawn.* FROM drawn, c LIMIT 1'), box.rows('FROM drawn')], [[first], [first], [first]]);
  box.write('c.csv', 'id,k\n1,50\n');
  await settle();
  assert.deepEqual(await server.rows('SELECT drawn.* FROM drawn, c'), [first]);

  box.write('a.csv', 'id,n\n1,11\n');
  await settle();
  const [second] = await server.rows('FROM later');
  assert.deepEqual([second[0], second[1] === first[1], box.rows('FROM drawn')], [11, false, [second]]);
  await keep();
  assert.notDeepEqual(await server.rows('FROM later'), [second]);
  await server.close();
});

test('a step that reads the clock is never stale, and the checks see through a kept one', async (t) => {
  const box = scratch(t, { 'orders.csv': 'id,fee\n1,10\n2,20\n', 'lines.csv': 'line,order_id\n1,1\n2,1\n3,2\n', '_smew/views/clock.sql': 'SELECT epoch_us(now()) AS us' });
  await settle();
  const server = await mcp(box);
  await server.call('data_script', { sql: 'CREATE TABLE moment AS FROM clock; CREATE TABLE joined AS FROM orders JOIN lines ON order_id = id' });
  assert.notDeepEqual(await server.rows('FROM moment'), await server.rows('FROM moment'));
  await server.rows('FROM joined');
  const reply = box.call('data_query', { sql: 'SELECT sum(fee) FROM joined' });
  assert.deepEqual([reply.result.rows, noteCodes(reply)], [[[40]], ['join_fanout']]);
  await server.close();
});

test('a saved view and a step may be a PIVOT that finds its columns', async (t) => {
  const box = scratch(t, { 'sales.csv': 'region,year,amount\nnorth,2024,1\nnorth,2025,2\n', '_smew/views/wide.sql': 'PIVOT sales ON year USING sum(amount)' });
  box.call('data_script', { sql: 'CREATE TABLE tall AS PIVOT sales ON region USING sum(amount) ORDER BY year' });
  assert.deepEqual([box.rows('FROM wide'), box.rows('FROM tall')], [[['north', 1, 2]], [[2024, 1], [2025, 2]]]);
  box.write('sales.csv', 'region,year,amount\nnorth,2024,1\nsouth,2026,5\n');
  assert.deepEqual([box.rows('SELECT sum("2026") FROM wide'), box.rows('SELECT sum(south) FROM tall')], [[[5]], [[5]]]);
});

for (const mode of ['WAL', 'DELETE']) {
  test(`a join sees one commit of a live SQLite file in ${mode} mode, though some tables have snapshots`, async (t) => {
    const box = scratch(t);
    const path = join(box.data, 'shop.sqlite');
    sqlite(path, `PRAGMA journal_mode = ${mode}; CREATE TABLE orders (id INTEGER PRIMARY KEY); CREATE TABLE lines (order_id INTEGER);
      INSERT INTO orders SELECT value FROM generate_series(1, 20000); INSERT INTO lines SELECT id FROM orders`);
    const server = await mcp(box);
    const snapshots = () => unlessGone(() => readdirSync(join(box.home, 'cache/snapshots')).filter((name) => name.endsWith('.duckdb')));
    await until(async () => (await server.rows('SELECT count(*) FROM shop_orders'), snapshots()?.length), 'a snapshot');
    const writer = spawn('sqlite3', ['-cmd', '.timeout 60000', '-cmd', 'PRAGMA synchronous = OFF', path], { stdio: ['pipe', 'ignore', 'ignore'] });
    const commits = setInterval(() => writer.stdin.write('BEGIN IMMEDIATE; INSERT INTO orders VALUES (NULL); INSERT INTO lines VALUES (last_insert_rowid()); COMMIT;\n'), 25);
    t.after(() => (clearInterval(commits), writer.kill()));
    const seen = new Set();
    await until(async () => {
      await server.rows('SELECT count(*) FROM shop_orders');
      const [[orders, lines]] = await server.rows('SELECT (SELECT count(*) FROM shop_orders), (SELECT count(*) FROM shop_lines)');
      assert.equal(orders, lines);
      return seen.add(orders).size >= 8;
    }, 'eight commits');
    await server.close();
  });
}

test('a warm worker can be lent a workbook, a snapshot and a step', async (t) => {
  const box = scratch(t, { ...FILES, 'big.csv': `id,w\n${'1,2\n'.repeat(40_000)}`, 'book.xlsx': xlsx({ One: [['id', 'x'], [1, 3]], Two: [['id', 'y'], [1, 4]] }) });
  await settle();
  box.call('data_script', { sql: 'CREATE TABLE kept AS SELECT id, k FROM c; FROM kept' });
  await until(() => (box.rows('FROM big LIMIT 1'), readdirSync(join(box.home, 'cache/snapshots')).filter((name) => name.endsWith('.duckdb')).length === 2), 'two snapshots');
  const server = await unchecked(box);
  await server.rows('FROM a');
  const first = holders(server, 'a.csv');
  for (const [table, column, sum] of [['book_one', 'x', 3], ['book_two', 'y', 4], ['big', 'w', 80_000], ['kept', 'k', 11]])
    assert.deepEqual(await server.rows(`SELECT sum(${column}) FROM a JOIN ${table} USING (id)`), [[sum]]);
  assert.deepEqual(holders(server, 'a.csv'), first);
  await server.close();
});

test('a seed that one query sets does not reach the next', async (t) => {
  const box = scratch(t, { 't.csv': 'n\n1\n' });
  const server = await mcp(box, [box.data]);
  const drawn = new Set();
  for (let round = 0; round < 3; round++) {
    await sleep(50);
    await server.call('data_query', { sql: 'SELECT setseed(0.5) FROM t' });
    await sleep(10);
    drawn.add((await server.call('data_query', { sql: 'SELECT random() FROM t' })).result.rows[0][0]);
  }
  assert.equal(drawn.size, 3);
  await server.close();
});

// Linux lets other users change a session's niceness only ten times a second, between them all.
test('the workers of a low-priority smew give way to other sessions', { skip: process.getuid() !== 0 || !existsSync('/proc/self/autogroup') }, async (t) => {
  const box = scratch(t);
  const child = spawn('nice', ['-n', '40', program, 'query', runaway, ...patient], { env: box.env });
  t.after(() => child.kill('SIGKILL'));
  const [worker] = await busyWorkers(child.pid);
  assert.match(readFileSync(`/proc/${worker}/autogroup`, 'utf8'), /nice 19/);
});
