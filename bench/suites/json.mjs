// A first answer from JSON Lines against DuckDB's own read: many rows, and many sparse keys.
import { writeFileSync } from 'node:fs';
import { median } from '../lib/bench.mjs';
import { watch } from '../lib/watch.mjs';

const RUNS = 7;
const SPARSE_ROWS = 20_000;
const EVENTS_SQL = `SELECT region, count(*) AS n, sum(quantity)::BIGINT AS units,
  round(sum(amount) * 100)::BIGINT AS cents, max(placed)::DATE::TEXT AS last FROM data GROUP BY ALL ORDER BY ALL`;
const SPARSE_SQL = 'SELECT count(*) AS n, count(k7) AS filled, sum(k7)::BIGINT AS total FROM data';

const events = (bench, rows) =>
  bench.dataFrom(`events${rows}.jsonl`, `SELECT i AS id, TIMESTAMP '2024-01-01' + INTERVAL (i * 3) SECOND AS placed,
    'Customer ' || hash(i) % 20000 AS customer, ['north', 'south', 'east', 'west'][1 + i % 4] AS region,
    1 + hash(i + 1) % 40 AS quantity, hash(i + 2) % 50000 / 100 AS amount, i % 10 > 0 AS paid FROM range(${rows}) t(i)`);

/** Each record has its id and ten of the keys. */
function sparse(bench, keys) {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const entry = () => [`k${below(keys)}`, below(1000)];
  const line = (_, id) => `${JSON.stringify({ id, ...Object.fromEntries(Array.from({ length: 10 }, entry)) })}\n`;
  return bench.data(`sparse${keys}.jsonl`, (path) => writeFileSync(path, Array.from({ length: SPARSE_ROWS }, line).join('')));
}

/** Medians of the time, and smew's peak memory. Throws if the answers differ. */
async function compare(bench, path, sql, runs, options = '') {
  const [ours, theirs] = [[], []];
  const peerSql = sql.replace('FROM data', `FROM read_json('${path}'${options})`);
  for (let run = 0; run < runs; run++) {
    // With no cache, no snapshot is built while the peer is timed.
    ours.push(await watch(bench.smew, ['query', sql, path, '--format', 'csv', '--set', 'cache_mb=0'], bench.freshEnv()));
    theirs.push(await watch(bench.duckdb, ['-csv', '-c', peerSql], process.env));
    const [answer, wanted] = [ours, theirs].map((all) => all[run].output.replaceAll('\r', ''));
    if (answer !== wanted) throw new Error(`smew answered ${answer}, and DuckDB ${wanted}`);
  }
  const [smew, peer] = [ours, theirs].map((all) => median(all.map(({ ms }) => ms)));
  return { smew, peer, peerName: 'DuckDB', mb: Math.max(...ours.map(({ mb }) => mb)) };
}

export default async function json(bench) {
  const million = await compare(bench, events(bench, 1_000_000), EVENTS_SQL, RUNS);
  bench.report('First answer from JSON Lines of 1,000,000 rows', { ...million, within: 1.3 });
  const more = await compare(bench, events(bench, 8_000_000), EVENTS_SQL, 1);
  bench.report('The same with 8,000,000 rows', more);
  bench.report('Peak memory with 8,000,000 rows', { smew: more.mb, peer: million.mb, peerName: '1,000,000 rows', unit: 'MB', within: 1.2 });

  for (const keys of [300, 600]) {
    // Left to itself, DuckDB makes one MAP of so many keys.
    const asColumns = ', map_inference_threshold = -1, field_appearance_threshold = 0';
    const result = await compare(bench, sparse(bench, keys), SPARSE_SQL, RUNS, asColumns);
    bench.report(`First answer from JSON Lines with ${keys} sparse keys`, { ...result, within: 2 });
    bench.report(`Peak memory with ${keys} sparse keys`, { smew: result.mb, peer: 200, peerName: 'the target', unit: 'MB', within: 1 });
  }
}
