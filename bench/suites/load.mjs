// One server under many clients, over files and a PostgreSQL on loopback, and many processes on one home.
// A wrong answer fails the suite.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { abandoned, census, CLIENTS, crowd, crowdFiles, refused, rows } from '../../tests/e2e/support/crowd.mjs';
import { startPostgresql } from '../../tests/e2e/support/postgresql.mjs';
import { serve } from '../../tests/e2e/support/servers.mjs';
import { memoryOf } from '../lib/memory.mjs';
import { watch } from '../lib/watch.mjs';

const SHOP = `
  CREATE TABLE orders AS SELECT id, id % 5 AS region, 3 * id AS amount FROM generate_series(0, 999) AS id;
  CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(60)`;

const script = async (call, sql) => (await call('data_script', { sql })).results.map((table) => table.rows);

/** Keeps `query` as a step of this call's own, and has later calls sum its `column` and drop it. */
async function sumOfStep(call, k, query, column) {
  await script(call, `CREATE TABLE step_${k} AS ${query}`);
  const [[sum]] = await rows(call, `SELECT sum(${column})::int FROM step_${k}`);
  await script(call, `DROP TABLE step_${k}`);
  return sum;
}

// Scripts, steps and the connection, in the form of the crowd's own kinds of call.
const FURTHER = [
  [20, 0, async (call) => {
    const names = (await call('data_sources', {})).sources.map(({ name }) => name);
    assert.deepEqual(names.filter((name) => !name.startsWith('step_')).sort(), ['items', 'shop_orders', 'shop_slow', 'stock']);
  }],
  [20, 4, async (call, k) => {
    const sql = `SELECT price FROM items WHERE id = ${k}; SELECT shelf FROM stock WHERE id = ${k}`;
    assert.deepEqual(await script(call, sql), [[[2 * k]], [[k % 7]]]);
  }],
  [50, 5, async (call, k) => assert.equal(await sumOfStep(call, k, `FROM items WHERE id <= ${k}`, 'price'), k * (k + 1))],
  [100, 15, async (call, k) => assert.equal(await sumOfStep(call, k, `SELECT amount FROM orders WHERE id = ${k}`, 'amount'), 3 * k)],
  [20, 6, async (call, k) => assert.deepEqual(await rows(call, `SELECT amount FROM orders WHERE id = ${k}`), [[3 * k]])],
  [50, 7, async (call, k) => assert.deepEqual(await rows(call, `SELECT amount + price FROM orders JOIN items USING (id) WHERE items.id = ${k}`), [[5 * k]])],
  [100, 8, (call) => refused(call, 'DELETE FROM orders', /^query\/refused/)],
  [200, 18, (call, k) => abandoned(call, k, 'data_query', { sql: 'SELECT n FROM slow' })],
];

async function manyClients(bench, postgresql) {
  postgresql.psql('CREATE DATABASE shop');
  postgresql.psql(SHOP, 'shop');
  const data = join(bench.scratch, 'data');
  mkdirSync(data);
  for (const [name, text] of Object.entries(crowdFiles)) writeFileSync(join(data, name), text);
  const env = bench.freshEnv();
  const box = { env, start: (args, options) => spawn(bench.smew, args, options) };
  const server = await serve(box, [data, postgresql.url('shop'), '--set', 'timeout_s=10', '--set', 'memory_mb=200'], { TMPDIR: env.SMEW_HOME });
  async function heldAfter(calls) {
    await crowd(server, calls, FURTHER);
    await sleep(2000); // for the calls whose clients left
    const held = await census(server, env.SMEW_HOME);
    assert.equal(postgresql.psql("SELECT count(*) FROM pg_stat_activity WHERE datname = 'shop' AND state <> 'idle'"), '0', 'a query was left running');
    return { ...held, 'MB of heap': memoryOf(server.child.pid, 'Pss_Anon') };
  }
  try {
    const before = await heldAfter(1000);
    for (const [unit, smew] of Object.entries(await heldAfter(10_000))) {
      const within = unit === 'MB of heap' ? 1.25 : 1;
      bench.report(`Held after 10,000 calls by ${CLIENTS} clients`, { smew, peer: before[unit], peerName: 'before them', unit, within });
    }
  } finally {
    server.child.kill();
  }
}

async function manyProcesses(bench) {
  const over = (table) => `SELECT origin, count(*) AS n, sum(delay) AS delay FROM ${table} GROUP BY 1 ORDER BY 1`;
  const expected = bench.run(bench.duckdb, ['-csv', '-c', over(`'${bench.flights}'`)]);
  async function coldRun(processes) {
    const env = bench.freshEnv();
    const inCache = (pattern) => readdirSync(join(env.SMEW_HOME, 'cache'), { recursive: true }).filter((name) => pattern.test(name));
    async function askAll() {
      const runs = await Promise.all(Array.from({ length: processes }, () => watch(bench.smew, ['query', over('data'), bench.flights], env)));
      for (const { output } of runs) assert.equal(output, expected);
      return Math.max(...runs.map(({ ms }) => ms));
    }
    const ms = await askAll();
    for (let waited = 0; inCache(/^snapshots\/.*\.duckdb$/).length === 0; waited++) {
      assert.ok(waited < 3000, 'no snapshot was built');
      await sleep(100);
    }
    await askAll();
    assert.deepEqual([inCache(/^snapshots\/.*\.duckdb$/).length, inCache(/^scratch\//)], [1, []]);
    return ms;
  }
  const [one, eight] = [await coldRun(1), await coldRun(8)];
  bench.report('Eight processes, one home, one cold 106 MB file: the last answer', { smew: eight, peer: one, peerName: 'one process' });
}

export default async function load(bench) {
  const postgresql = await startPostgresql();
  try {
    await manyClients(bench, postgresql);
  } finally {
    await postgresql.stop();
  }
  await manyProcesses(bench);
}
