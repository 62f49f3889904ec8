// The gate under the `read` and `strict` policies, and what becomes of a query that passes it but never ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { cases, gateBox } from './support/gate.mjs';
import { mcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';

test('each statement is refused or answered as its case says', async (t) => {
  const box = await gateBox(t);
  const server = await mcp(box);
  for (const { name, expect, sql, rows } of cases.filter(({ expect }) => expect !== 'stop')) {
    const reply = await server.call('data_query', { sql: box.fill(sql) });
    const told = box.assertUnharmed(name, reply);
    assert.equal(reply.error?.code, expect === 'allow' ? undefined : 'query/refused', told);
    if (rows) assert.deepEqual(reply.result.rows, rows, told);
  }
  await server.close();
});

test('a query that never ends is stopped, and the next one works', async (t) => {
  const box = await gateBox(t);
  const server = await mcp(box, [box.data, '--set', 'timeout_s=1', '--set', 'threads=1', '--set', 'memory_mb=256']);
  const stops = cases.filter(({ expect }) => expect === 'stop');
  for (const reply of await Promise.all(stops.map(({ sql }) => server.call('data_query', { sql }))))
    assert.match(reply.error?.code ?? 'answered', /^query\/(timeout|memory|crashed|refused)$/);
  assert.deepEqual(await server.rows('SELECT count(*) FROM data'), [[3]]);
  await server.close();
});

test('a CTE covers a name only where the engine would let it', async (t) => {
  const box = await gateBox(t);
  const server = await mcp(box);
  for (const sql of [
    'WITH duckdb_tables AS (FROM duckdb_tables) FROM duckdb_tables',
    'WITH a AS (FROM sqlite_master), sqlite_master AS (SELECT 1) FROM a',
    'SELECT * FROM (WITH pg_settings AS (SELECT 1) FROM pg_settings), pg_settings',
    'WITH RECURSIVE duckdb_views AS (FROM duckdb_views UNION ALL FROM duckdb_views) FROM duckdb_views',
    'WITH schemata AS (SELECT 1) FROM information_schema.schemata',
    'WITH "{OUTSIDE}" AS (FROM "{OUTSIDE}") FROM "{OUTSIDE}"',
    'PIVOT duckdb_tables ON table_name USING count(*)',
    "PIVOT data ON region IN (SELECT content FROM read_text('{OUTSIDE}')) USING sum(amount)",
    "SELECT 'memory_limit'.current_setting()",
  ]) {
    const reply = await server.call('data_query', { sql: box.fill(sql) });
    assert.equal(reply.error?.code, 'query/refused', box.assertUnharmed(sql, reply));
  }
  await server.close();
});

test('the strict policy takes a SELECT over described tables, and nothing else', async (t) => {
  const box = await gateBox(t);
  assert.deepEqual(box.call('query', { sql: 'WITH n AS (FROM data) SELECT count(*) FROM n' }).result.rows, [[3]]);
  for (const sql of ['FROM range(3)', 'DESCRIBE data', 'EXPLAIN FROM data', 'WITH scope AS (FROM data) FROM scope'])
    assertFails(box.call('query', { sql }), 'query/refused');
});

test('nothing passes from one query to the next', async (t) => {
  const server = await mcp(scratch(t, { 'a.csv': 'k,v\nx,1\ny,2\n' }));
  const draw = async () => {
    await server.rows('SELECT setseed(0.5) FROM a');
    return (await server.rows('SELECT random() FROM a'))[0][0];
  };
  assert.notEqual(await draw(), await draw());
  for (let run = 0; run < 2; run++) assert.deepEqual(await server.rows('PIVOT a ON k USING sum(v)'), [[1, 2]]);
  await server.close();
});

test('text past the limits of length and depth is refused', (t) => {
  const box = scratch(t);
  assertFails(box.call('data_query', { sql: `SELECT '${'x'.repeat(1 << 20)}'` }), 'query/refused', /1 MiB/);
  assertFails(box.call('data_query', { sql: `SELECT ${'1+'.repeat(50_000)}1` }), 'query/refused');
});
