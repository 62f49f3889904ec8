// Five aggregate queries over three million flights: the first answer, later ones, and a repeat.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { geometricMean } from '../lib/bench.mjs';

const QUERIES = {
  'busiest origins': 'SELECT origin, count(*) AS n FROM data GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10',
  'delay by month': 'SELECT month(date) AS month, round(avg(delay), 3) AS delay FROM data GROUP BY 1 ORDER BY 1',
  'worst routes':
    'SELECT origin, destination, round(avg(delay), 3) AS delay FROM data GROUP BY 1, 2 HAVING count(*) > 500 ORDER BY 3 DESC, 1, 2 LIMIT 10',
  'late share of long flights': 'SELECT round(avg((delay > 15)::INT), 5) AS late FROM data WHERE distance > 1000',
  'one airport by hour': "SELECT hour(date) AS hour, max(delay) AS worst FROM data WHERE origin = 'ORD' GROUP BY 1 ORDER BY 1",
};
const COLD_RUNS = 2;
const WARM_RUNS = 5;

export default async function queries(bench) {
  const file = bench.flights;
  const inPlace = (sql) =>
    JSON.parse(bench.run(bench.duckdb, ['-json', '-c', sql.replace('FROM data', `FROM '${file}'`)])).map(Object.values);
  const oneOff = (sql, env) => JSON.parse(bench.run(bench.smew, ['call', 'data_query', JSON.stringify({ sql }), file], env)).result.rows;
  const snapshotted = async (env) => {
    while (!/\b1 snapshot/.test(bench.run(bench.smew, ['cache'], env))) await sleep(100);
    await sleep(100);
  };

  const cold = { smew: [], peer: [] };
  let env;
  for (const sql of Object.values(QUERIES)) {
    const times = [];
    while (times.length < COLD_RUNS) {
      env = bench.freshEnv();
      let ours, theirs;
      times.push(await bench.time(1, () => (theirs = inPlace(sql)), () => (ours = oneOff(sql, env))));
      assert.deepEqual(ours, theirs, sql);
      await snapshotted(env); // or its builder would slow the next run
    }
    cold.peer.push(Math.min(...times.map(([peer]) => peer)));
    cold.smew.push(Math.min(...times.map(([, smew]) => smew)));
  }
  const mean = ({ smew, peer }) => ({ smew: geometricMean(smew), peer: geometricMean(peer), peerName: 'DuckDB CLI in place' });
  bench.report('First answer, cold cache (geometric mean)', { ...mean(cold), within: 1.3 });

  const server = await bench.mcp([file], env);
  const overMcp = async (sql) => (await server.call('data_query', { sql })).result.rows;
  // A comment that differs makes it a new question, which the engine must answer from the snapshot.
  let asked = 0;
  const anew = (sql) => `${sql} -- ${++asked}`;
  const times = [];
  for (const [name, sql] of Object.entries(QUERIES)) {
    const rows = inPlace(sql);
    assert.deepEqual([await overMcp(anew(sql)), oneOff(sql, env), oneOff(sql, env)], [rows, rows, rows], sql);
    const works = [() => inPlace(sql), () => overMcp(anew(sql)), () => oneOff(anew(sql), env), () => oneOff(sql, env)];
    const [peer, smew, command, repeated] = await bench.time(WARM_RUNS, ...works);
    times.push({ peer, smew, command, repeated });
    bench.report(`A later question over MCP: ${name}`, { smew, peer, peerName: 'DuckDB CLI in place', faster: 1 });
  }
  const meanOf = (key) => mean({ smew: times.map((one) => one[key]), peer: times.map(({ peer }) => peer) });
  bench.report('A later question over MCP (geometric mean)', { ...meanOf('smew'), faster: 10 });
  bench.report('A later question as a one-off command (geometric mean)', { ...meanOf('command'), faster: 1 });
  bench.report('The same question again as a one-off command (geometric mean)', { ...meanOf('repeated'), faster: 10 });
}
