// Daily Parquet partitions, as a first answer with an empty cache: one day of many, and all of them.
import { assertSameRows } from '../lib/answers.mjs';

const [ROWS_A_DAY, RUNS] = [5000, 11];
const QUERIES = {
  'One day': "SELECT kind, count(*), sum(amount) FROM events WHERE day = DATE '2022-03-15' GROUP BY 1",
  'A full scan': 'SELECT month(day), kind, count(*), sum(amount) FROM events GROUP BY 1, 2',
};

function days(bench, count) {
  const rows = `SELECT DATE '2022-01-01' + (i // ${ROWS_A_DAY})::INT AS day, i AS id, hash(i) % 50000 AS visitor,
    ['view', 'click', 'cart', 'buy'][1 + i % 4] AS kind, (i * 7919 % 10000)::INT AS amount FROM range(${count * ROWS_A_DAY}) t(i)`;
  const write = (to) => bench.run(bench.duckdb, ['-c', `SET threads = 1; COPY (${rows}) TO '${to}' (FORMAT parquet, PARTITION_BY day)`]);
  return bench.data(`events-${count}`, write);
}

export default async function partitions(bench) {
  for (const [name, count, within] of [['One day', 180, 2], ['One day', 1095, 2], ['A full scan', 365, 1.5]]) {
    const [folder, sql] = [days(bench, count), QUERIES[name]];
    const ours = () => bench.run(bench.smew, ['call', 'data_query', JSON.stringify({ sql: sql.replace('events', 'data') }), folder], bench.freshEnv());
    const theirs = () => bench.run(bench.duckdb, ['-json', '-c', sql.replace('events', `'${folder}/*/*.parquet'`)]);
    assertSameRows(JSON.parse(ours()).result.rows, JSON.parse(theirs()).map(Object.values), sql);
    const [smew, peer] = await bench.time(RUNS, ours, theirs);
    bench.report(`${name} of ${count.toLocaleString('en')} partitions`, { smew, peer, peerName: 'DuckDB CLI', within });
  }
}
