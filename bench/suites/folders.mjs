// A call pays for what it reads, not for the rest of its folder or workbook.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { xlsx } from '../../tests/e2e/support/workbooks.mjs';
import { median } from '../lib/bench.mjs';

const RUNS = 7;
const range = (count) => [...Array(count).keys()];
/** A name of letters alone, so that no two files look like a series. */
const word = (n) => `list_${[676, 26, 1].map((unit) => String.fromCharCode(97 + (Math.floor(n / unit) % 26))).join('')}`;
const rowsOf = (name, count) => [[`${name}_id`, 'shop', 'amount'], ...range(count).map((row) => [row + 1, `shop ${row % 7}`, row * 3])];

function folderOf(bench, name, count, file) {
  return bench.data(`${name}-${count}`, (folder) => {
    mkdirSync(folder);
    for (const [path, rows] of range(count).map(file)) writeFileSync(join(folder, path), `${rows.join('\n')}\n`);
  });
}

async function oneTable(bench) {
  const folders = [5000, 50].map((count) => folderOf(bench, 'lists', count, (n) => [`${word(n)}.csv`, rowsOf(word(n), 100)]));
  const schema = (folder, env) => JSON.parse(bench.run(bench.smew, ['call', 'data_schema', JSON.stringify({ source: word(7) }), folder], env)).ddl;
  assert.equal(...folders.map((folder) => schema(folder, bench.freshEnv()).replaceAll(folder, '')));
  const [cold, coldPeer] = await bench.time(RUNS, ...folders.map((folder) => () => schema(folder, bench.freshEnv())));
  bench.report("One table's schema among 5,000, cold", { smew: cold, peer: coldPeer, peerName: 'among 50', within: 2 });
  const env = bench.freshEnv();
  const [warm, warmPeer] = await bench.time(RUNS, ...folders.map((folder) => () => schema(folder, env)));
  bench.report('The same, warm', { smew: warm, peer: warmPeer, peerName: 'among 50', within: 2 });
}

function manySheets(bench) {
  const cpuOf = (count) => {
    const sheets = () => Object.fromEntries(range(count).map((n) => [word(n), rowsOf(word(n), 200)]));
    const path = bench.data(`sheets-${count}.xlsx`, (file) => writeFileSync(file, xlsx(sheets())));
    const env = bench.freshEnv();
    let [ddl, total] = ['', 0];
    for (let offset = 0; offset < count; ) {
      const { output, cpuMs } = bench.cpu(bench.smew, ['call', 'data_schema', JSON.stringify({ offset }), path, '--set', 'reply_bytes=1000000'], env);
      const page = JSON.parse(output);
      [ddl, total, offset] = [ddl + page.ddl, total + cpuMs, offset + page.tables.length];
    }
    assert.equal(new Set(ddl.match(/list_[a-z]{3}_id/g)).size, count);
    return total;
  };
  const [smew, peer] = [200, 20].map((count) => median(range(3).map(() => cpuOf(count))));
  bench.report("A workbook's schema, 200 sheets (CPU)", { smew, peer, peerName: '20 sheets', within: 10 });
}

async function fewDescriptors(bench) {
  const folder = folderOf(bench, 'days', 5000, (n) => [`sales_part${n}.csv`, [['id', 'amount'], ...range(20).map((row) => [n * 20 + row, row])]]);
  const limited = (...command) => bench.run('prlimit', ['--nofile=1024:1024', ...command], bench.freshEnv());
  const sql = (table) => `SELECT count(*) AS n, sum(id) AS ids FROM ${table}`;
  const ours = () => limited(bench.smew, 'query', sql('sales'), folder, '--set', 'cache_mb=0');
  const theirs = () => limited(bench.duckdb, '-csv', '-c', sql(`'${folder}/*.csv'`));
  assert.equal(ours(), theirs());
  const [smew, peer] = await bench.time(3, ours, theirs);
  bench.report('A series of 5,000 files, with 1,024 descriptors', { smew, peer, peerName: 'DuckDB CLI' });
}

export default async function folders(bench) {
  for (const part of [oneTable, manySheets, fewDescriptors]) await part(bench);
}
