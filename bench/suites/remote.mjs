// An aggregate over 30 million rows on PostgreSQL and on Trino, beside each engine's own client.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { startPostgresql } from '../../tests/e2e/support/postgresql.mjs';
import { startTrino } from '../../tests/e2e/support/trino.mjs';
import { watch } from '../lib/watch.mjs';

const ALLOWANCE_MS = 50;
const PYTHON_CLIENT = `import sys, trino
cursor = trino.dbapi.connect(host='127.0.0.1', port=int(sys.argv[1]), user='bench', catalog='tpch', schema='sf5').cursor()
for row in cursor.execute(sys.argv[2]).fetchall(): print(*row, sep=',')`;

/** `large` and `small` are smew's [SQL, address]; `peer` is the command that answers as `large`. */
async function compare(bench, engine, { large, small, peer, peerName, runs }) {
  const env = bench.freshEnv();
  const ours = (args) => watch(bench.smew, ['query', ...args, '--quiet'], env);
  const theirs = () => watch(peer[0], peer.slice(1), env);
  const [answer, expected] = [await ours(large), await theirs()];
  assert.equal(answer.output.replace(/.*\n/, ''), expected.output);
  assert.ok(expected.output.trim().split('\n').reduce((sum, line) => sum + Number(line.split(',')[1]), 0) > 29_990_000);

  const [smew, client] = await bench.time(runs, () => ours(large), theirs);
  bench.report(`${engine}: an aggregate over 30 million rows, less ${ALLOWANCE_MS} ms`, { smew: smew - ALLOWANCE_MS, peer: client, peerName, within: 1.1 });
  const few = await ours(small);
  bench.report(`${engine}: smew's largest process for it`, { smew: answer.mb, peer: few.mb, peerName: 'the same over a hundredth of the rows or fewer', unit: 'MB', within: 1.1 });
}

async function onPostgresql(bench) {
  const server = await startPostgresql(['log_statement=none']);
  try {
    const fill = (name, rows) => `CREATE UNLOGGED TABLE ${name} AS SELECT n % 50 AS kind, n % 997 AS amount FROM (SELECT generate_series(1, ${rows}) AS n) AS s`;
    for (const sql of [fill('large', 30e6), fill('small', 300e3), 'VACUUM ANALYZE']) server.psql(sql);
    const over = (table) => `SELECT kind, count(*), sum(amount) FROM ${table} GROUP BY 1 ORDER BY 1`;
    const url = server.url('postgres');
    const peer = [server.bin('psql'), '-XAt', '-F,', '-c', over('large'), url];
    await compare(bench, 'PostgreSQL', { large: [over('large'), url], small: [over('small'), url], peer, peerName: 'psql', runs: 9 });
  } finally {
    await server.stop();
  }
}

async function onTrino(bench) {
  const python = join(bench.conda('trino-client', ['trino-python-client']), 'bin/python');
  const server = await startTrino(bench.conda('../trino', ['trino-server=434']));
  try {
    const sql = 'SELECT l_returnflag, count(*), sum(l_linenumber) FROM lineitem GROUP BY 1 ORDER BY 1';
    const peer = [python, '-c', PYTHON_CLIENT, String(server.port), sql];
    await compare(bench, 'Trino', { large: [sql, server.url('tpch/sf5')], small: [sql, server.url('tpch/tiny')], peer, peerName: 'its Python client', runs: 5 });
  } finally {
    await server.stop();
  }
}

export default async function remote(bench) {
  await onPostgresql(bench);
  await onTrino(bench);
}
