// What the answer checks add to a query: repeated, new, and as the first answer from a large file.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkCodes } from '../../tests/e2e/support/checks.mjs';

const TABLES = {
  customers: `SELECT i AS customer_id, ['basic', 'gold', 'trade'][1 + i % 3] AS tier FROM range(50000) t(i)`,
  orders: `SELECT i AS order_id, CASE WHEN i % 50 > 0 THEN i * 7919 % 50000 END AS customer_id,
    ['app', 'shop', 'web'][1 + i % 3] AS channel, i % 9 AS delivery FROM range(250000) t(i)`,
  lines: 'SELECT i AS line_id, i * 7 % 250000 AS order_id, 1 + i % 5 AS quantity FROM range(1000000) t(i)',
};
const JOINED = 'FROM lines JOIN orders USING (order_id)';
const QUERIES = [
  {
    name: 'a sound join',
    sql: `SELECT channel, sum(quantity) ${JOINED} WHERE quantity < @ GROUP BY 1`,
    codes: [],
    within: 1.2,
  },
  {
    name: 'a join with two faults',
    sql: `SELECT tier, sum(delivery) ${JOINED} JOIN customers USING (customer_id) WHERE quantity < @ GROUP BY 1`,
    codes: ['join_dropped_rows', 'join_fanout'],
    within: 1.2,
    newWithin: 3,
  },
  { name: 'no check applies', sql: 'SELECT sum(quantity) FROM lines WHERE quantity < @', codes: [], within: 1.05 },
];
const [REPEATS, NEW_QUERIES, COLD_RUNS] = [301, 5, 3];
const OFF = ['--set', 'checks=off'];

async function snapshots(bench, env, count) {
  while (!bench.run(bench.smew, ['cache'], env).includes(`${count} snapshot`)) await sleep(100);
  await sleep(100);
}

async function overMcp(bench) {
  const files = Object.entries(TABLES).map(([name, sql]) => bench.dataFrom(`${name}.csv`, sql));
  // A probe that is cut short on a busy machine would flatter the checks.
  const [on, off] = await Promise.all([['--set', 'timeout_s=600'], OFF].map((flags) => bench.mcp([...files, ...flags])));
  await sleep(3000); // only a file that has rested has a version to keep anything under

  for (const { name, sql, codes, within, newWithin } of QUERIES) {
    // data_query would give a kept answer to a repeat, and show nothing of the checks.
    const ask = (server, bound) => server.call('data_script', { sql: sql.replace('@', bound) });
    await ask(off, 9);
    assert.deepEqual(checkCodes(await ask(on, 9)), codes);
    const [smew, peer] = await bench.time(REPEATS, () => ask(on, 9), () => ask(off, 9));
    bench.report(`Repeated, a million rows: ${name}`, { smew, peer, peerName: 'checks=off', within });

    let bound = 9;
    const [checked, plain] = await bench.time(NEW_QUERIES, () => ask(on, ++bound), () => ask(off, bound));
    bench.report(`With a new filter each time: ${name}`, { smew: checked, peer: plain, peerName: 'checks=off', within: newWithin });
  }
}

async function firstAnswer(bench) {
  const airports = join(bench.npm('vega-datasets', ['vega-datasets@3.2.1']), 'vega-datasets/data/airports.csv');
  const sql = (left, right) =>
    `SELECT state, avg(delay) FROM ${left} JOIN ${right} ON iata = origin WHERE destination = 'ORD' GROUP BY 1`;
  const [ours, theirs] = [[], []];
  while (ours.length < COLD_RUNS) {
    const env = bench.freshEnv();
    const [peer, smew] = await bench.time(
      1,
      () => bench.run(bench.duckdb, ['-c', sql(`'${bench.flights}'`, `'${airports}'`)]),
      () => bench.run(bench.smew, ['query', sql('flights', 'airports'), bench.flights, airports], env),
    );
    ours.push(smew);
    theirs.push(peer);
    await snapshots(bench, env, 2); // or their builder would slow the next run
  }
  bench.report('First answer of a join over three million rows, cold cache', {
    smew: Math.min(...ours),
    peer: Math.min(...theirs),
    peerName: 'DuckDB CLI in place',
    within: 1.3,
  });
}

export default async function checks(bench) {
  await overMcp(bench);
  await firstAnswer(bench);
}
