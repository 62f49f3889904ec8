// TPC-DS's 99 queries, each a new question to one MCP server with an empty cache, against one DuckDB
// command line that loads the same CSV files and then runs them all.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assertSameRows } from '../lib/answers.mjs';
import { median } from '../lib/bench.mjs';

const RUNS = Number(process.env.SMEW_BENCH_RUNS ?? 5);
const WHOLE_ANSWERS = ['--set', 'row_cap=5000', '--set', 'reply_bytes=1000000'];

// The fixtures stop at 10,000 rows a table. That ends the calendar before the first sale, and would leave
// nearly every answer empty, so the days and seconds are made in full.
const CALENDAR = {
  date_dim: `SELECT 2415022 + i AS d_date_sk, printf('A%015d', i) AS d_date_id, DATE '1900-01-02' + i::INT AS d_date,
    (year(d_date) - 1900) * 12 + month(d_date) - 1 AS d_month_seq, (i + 7) // 7 AS d_week_seq,
    (year(d_date) - 1900) * 4 + quarter(d_date) AS d_quarter_seq, year(d_date) AS d_year, dayofweek(d_date) AS d_dow,
    month(d_date) AS d_moy, day(d_date) AS d_dom, quarter(d_date) AS d_qoy, dayname(d_date) AS d_day_name,
    d_year || 'Q' || d_qoy AS d_quarter_name FROM range(73049) t(i)`,
  time_dim: `SELECT i AS t_time_sk, printf('A%015d', i) AS t_time_id, i AS t_time, i // 3600 AS t_hour, i // 60 % 60 AS t_minute,
    i % 60 AS t_second, CASE WHEN t_hour BETWEEN 6 AND 8 THEN 'breakfast' WHEN t_hour BETWEEN 11 AND 13 THEN 'lunch'
    WHEN t_hour BETWEEN 17 AND 19 THEN 'dinner' END AS t_meal_time FROM range(86400) t(i)`,
};

function prepare(bench) {
  const source = bench.data('tpcds-source', (to) => bench.run(fileURLToPath(new URL('../lib/tpcds-source', import.meta.url)), [to]));
  const folder = bench.data('tpcds', (to) => {
    mkdirSync(to);
    for (const file of readdirSync(source).filter((name) => name.endsWith('.csv.gz'))) {
      // The fixtures spell a key that may be missing as 2451813.0.
      const saved = `SELECT regexp_replace(COLUMNS('.*'), '^(-?\\d+)\\.0$', '\\1') AS "\\0" FROM read_csv('${source}/${file}', all_varchar = true, delim = '|')`;
      const name = basename(file, '.csv.gz');
      bench.run(bench.duckdb, ['-c', `COPY (${CALENDAR[name] ?? saved}) TO '${to}/${name}.csv'`]);
    }
  });
  // Each query is followed there by SQLGlot's rewrite of it.
  const listed = bench.data('tpcds-queries.json', (to) => {
    const statements = readFileSync(join(source, 'tpc-ds.sql'), 'utf8').replace(/^(--|#).*\n/gm, '').split(/;\s*\n/);
    // A file does not say that a zip code is text, and a column of digits is read as a number.
    const asText = (sql) => sql.trim().replace(/(substr(?:ing)?\((?:\w+\.)?\w+_zip)/gi, '$1::VARCHAR').replace(/c_last_review_date\b/g, 'c_last_review_date_sk');
    writeFileSync(to, JSON.stringify(statements.filter((sql, index) => index % 2 === 0 && sql.trim()).map(asText)));
  });
  return { folder, queries: JSON.parse(readFileSync(listed, 'utf8')) };
}

export default async function tpcds(bench) {
  const { folder, queries } = prepare(bench);
  assert.equal(queries.length, 99);
  const script = join(bench.scratch, 'all.sql');
  const loads = readdirSync(folder).map((file) => `CREATE TABLE ${basename(file, '.csv')} AS FROM '${folder}/${file}';\n`);
  writeFileSync(script, loads.join('') + queries.map((sql) => `${sql};\n.print ---\n`).join(''));
  const duckdb = () => bench.run(bench.duckdb, ['-json', '-f', script]);

  async function smew(checks) {
    const began = performance.now();
    const server = await bench.mcp([folder, '--set', `checks=${checks}`, ...WHOLE_ANSWERS]);
    const replies = [];
    for (const sql of queries) replies.push(await server.call('data_query', { sql }));
    const ms = performance.now() - began;
    server.close();
    await once(server.child, 'exit');
    await bench.buildersDone();
    return { ms, replies };
  }

  const [peer, runs] = [[], { off: [], on: [] }];
  let output;
  while (peer.length < RUNS) {
    peer.push(...(await bench.time(1, () => (output = duckdb()))));
    for (const checks of Object.keys(runs)) runs[checks].push(await smew(checks));
  }
  // Columns may share a name, so the rows are read as text.
  const valuesOf = (line) => [...line.matchAll(/"(?:[^"\\]|\\.)*":("(?:[^"\\]|\\.)*"|[^,}]+)/g)].map(([, value]) => (/^-?(nan|inf)/i.test(value) ? value : JSON.parse(value)));
  const answers = output.split('---\n').map((text) => text.split('\n').map(valuesOf).filter((row) => row.length > 0));
  for (const { replies } of [...runs.off, ...runs.on])
    for (const [index, { result }] of replies.entries()) assertSameRows(result.rows, answers[index], `query ${index + 1}`);

  const against = (checks) => ({ smew: median(runs[checks].map(({ ms }) => ms)), peer: median(peer), peerName: 'DuckDB CLI' });
  bench.report('99 new questions, checks off', { ...against('off'), within: 1.5 });
  bench.report('99 new questions, checks on', { ...against('on'), within: 3 });
  const cutShort = ({ replies }) => replies.filter(({ notes }) => notes.some(({ code }) => code === 'checks_incomplete')).length;
  bench.report('Questions whose checks were cut short', { smew: Math.max(...runs.on.map(cutShort)), peer: 99, peerName: 'all', unit: 'questions', within: 0 });
}
