// Processes that die, and files that change under a query.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { busyWorkers, descendants, gone, patient, runaway } from './support/watch.mjs';

const SMALL = { 'a.csv': 'n\n1\n2\n' };

test('no worker outlives a host that is killed, and no private folder', async (t) => {
  const box = scratch(t, SMALL);
  const server = await mcp(box, [box.data, ...patient]);
  await server.rows('FROM a');
  server.call('data_query', { sql: `${runaway}, a` }).catch(() => {});
  await busyWorkers(server.child.pid);
  const family = descendants(server.child.pid).map(({ pid }) => pid);
  server.child.kill('SIGKILL');
  await gone(family);
  assert.deepEqual(readdirSync(join(box.home, 'cache/scratch')), []);
});

test('a worker that is killed costs one call, and so does its template', async (t) => {
  const box = scratch(t, SMALL);
  const server = await mcp(box, [box.data, ...patient]);
  for (const victim of ['pid', 'parent']) {
    const reply = server.call('data_query', { sql: runaway });
    const [worker] = await busyWorkers(server.child.pid);
    process.kill(descendants(server.child.pid).find(({ pid }) => pid === worker)[victim], 'SIGKILL');
    assertFails(await reply, 'query/crashed', /Nothing was changed/);
    assert.deepEqual(await server.rows('SELECT sum(n) FROM a'), [[3]]);
  }
  await server.close();
});

test('resting workers that are killed cost nothing', async (t) => {
  const server = await mcp(scratch(t, SMALL));
  await server.rows('FROM a');
  const family = descendants(server.child.pid).map(({ pid }) => pid);
  for (const pid of family.toReversed()) process.kill(pid, 'SIGKILL');
  await gone(family);
  assert.deepEqual(await server.rows('SELECT sum(n) FROM a'), [[3]]);
  await server.close();
});

test('a file that changes or goes during a query is an error, never a mix of old and new rows', async (t) => {
  const box = scratch(t);
  const slow = 'SELECT count(*), bit_xor(hash(n, i)) IS NOT NULL FROM numbers, range(800000) AS t(i)';
  const path = join(box.data, 'numbers.parquet');
  const server = await mcp(box, [box.data, ...patient]);
  for (const [disturb, during, afterwards] of [
    [() => appendFileSync(path, 'more'), 'source/unreadable', 'source/unreadable'],
    [() => rmSync(path), 'source/unknown', 'query/refused'],
  ]) {
    rmSync(path, { force: true });
    assert.equal(box.run(['export', 'FROM range(3000) AS t(n)', '-o', path]).status, 0);
    const pending = server.call('data_query', { sql: slow });
    const [worker] = await busyWorkers(server.child.pid);
    process.kill(worker, 'SIGSTOP');
    disturb();
    process.kill(worker, 'SIGCONT');
    assertFails(await pending, during, /numbers\.parquet/);
    assertFails(await server.call('data_query', { sql: 'FROM numbers' }), afterwards);
  }
  await server.close();
});
