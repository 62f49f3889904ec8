// Which files may be read: at a connect, and again at every query.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { linkSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { busyWorkers, environmentsUnder, patient, runaway } from './support/watch.mjs';

const INSIDE = 'word\ninside\n';
const SECRET = 'word\nsecret\n';

function fenced(t, files = {}) {
  const box = scratch(t, { 'a.csv': INSIDE, '../outside/secret.csv': SECRET, ...files });
  return { ...box, at: (name) => join(box.data, name), secret: join(box.root, 'outside/secret.csv') };
}

test('every way out of a granted folder is refused', async (t) => {
  const box = fenced(t, { '../data-more/b.csv': SECRET, '.ssh/hosts.csv': SECRET, 'Credentials.JSON': '[{"a":1}]', '.env': 'A=1' });
  symlinkSync(box.secret, box.at('link.csv'));
  symlinkSync(join(box.root, 'outside'), box.at('folder'));
  symlinkSync(box.at('.ssh/hosts.csv'), box.at('harmless.csv'));
  linkSync(box.write('../outside/other.csv', SECRET), box.at('hard.csv'));
  execFileSync('mkfifo', [box.at('pipe.csv')]);
  const server = await mcp(box, ['--data-dir', box.data]);
  const inside = ['link.csv', 'folder/secret.csv', 'hard.csv', 'pipe.csv', '.ssh/hosts.csv', 'harmless.csv', 'Credentials.JSON', '.env'];
  for (const path of [box.secret, `${box.data}/../outside/secret.csv`, '../outside/secret.csv', `${box.data}-more/b.csv`, ...inside]) {
    assertFails(await server.call('data_connect', { path }), 'source/refused');
    assertFails(await server.call('run_sql', { path, query: 'FROM data' }), 'source/refused');
  }
  const { sources, skipped } = await server.call('data_connect', { path: box.data });
  assert.deepEqual(sources.map(({ name }) => name), ['a']);
  assert.deepEqual(skipped.map(({ path }) => basename(path)).sort(), ['.env', '.ssh', 'Credentials.JSON', 'folder', 'hard.csv', 'harmless.csv', 'link.csv', 'pipe.csv']);
  await server.close();
});

test('a refusal does not tell whether the file is there', (t) => {
  const box = fenced(t);
  const refusal = (path) => box.call('data_connect', { path }).error.message.replace(path, 'PATH');
  assert.equal(refusal(box.secret), refusal(join(box.root, 'outside/absent.csv')));
});

test('a link that stays inside is followed', (t) => {
  const box = fenced(t);
  symlinkSync('a.csv', box.at('latest.csv'));
  assert.deepEqual(box.rows('FROM latest'), [['inside']]);
});

test('with no grant nothing is read, and the refusal says where to give one', (t) => {
  const box = fenced(t);
  assertFails(box.call('data_connect', { path: box.at('a.csv') }, []), 'source/refused', /--data-dir.*data_dirs in .*config\.ini/);
});

test("the home folder and its parents are too broad, but one file there is not", (t) => {
  const box = fenced(t, { '../user/sales.csv': INSIDE });
  for (const folder of ['~', box.env.HOME, box.root, '/'])
    assertFails(box.call('data_connect', { path: '~/sales.csv' }, ['--data-dir', folder]), 'source/refused', /too broad.*smew query/);
  assert.deepEqual(box.rows('FROM data', ['~/sales.csv']), [['inside']]);
});

test("smew's own folders are refused inside a granted one", (t) => {
  const box = fenced(t, { 'home/workspace/notes.csv': SECRET });
  box.env.SMEW_HOME = box.at('home');
  assertFails(box.call('data_connect', { path: box.at('home/workspace/notes.csv') }), 'source/refused', /own folders/);
  assert.deepEqual(box.call('data_sources').sources.map(({ name }) => name), ['a']);
});

test('a connect is no lasting grant', async (t) => {
  const box = fenced(t);
  const server = await mcp(box, ['--data-dir', box.data]);
  await server.call('data_connect', { path: 'a.csv' });
  assert.deepEqual(await server.rows('FROM a'), [['inside']]);
  assertFails(box.call('data_query', { sql: 'FROM a' }, []), 'query/refused');
  for (const link of [symlinkSync, linkSync]) {
    rmSync(box.at('a.csv'));
    link(box.secret, box.at('a.csv'));
    assertFails(await server.call('data_query', { sql: 'FROM a' }), 'source/refused');
  }
  await server.close();
});

test('a file that keeps turning into a link never gives what the link leads to', async (t) => {
  const box = fenced(t);
  const server = await mcp(box);
  let turn = 0;
  const swap = setInterval(() => {
    if (turn++ % 2) box.write('../next', INSIDE);
    else symlinkSync(box.secret, join(box.root, 'next'));
    renameSync(join(box.root, 'next'), box.at('a.csv'));
  }, 1);
  t.after(() => clearInterval(swap));
  for (let run = 0; run < 40; run++)
    assert.doesNotMatch(JSON.stringify(await server.call('data_query', { sql: 'FROM a' })), /"secret"/);
  clearInterval(swap);
  await server.close();
});

test("a worker has none of the host's environment, and is confined", async (t) => {
  const box = fenced(t);
  const server = await mcp(box, [box.data, ...patient], { env: { ...box.env, OPENAI_API_KEY: 'sk-kept', SMEW_TOKEN: 'kept' } });
  server.send({ id: 'long', method: 'tools/call', params: { name: 'data_query', arguments: { sql: runaway } } });
  const [worker] = await busyWorkers(server.child.pid);
  assert.match(readFileSync(`/proc/${worker}/status`, 'utf8'), /NoNewPrivs:\t1\nSeccomp:\t2/);
  const environments = environmentsUnder(server.child.pid);
  assert.ok(environments.length >= 2, 'the worker and its parent');
  for (const environment of environments) assert.match(environment, /^DUCKDB_JE_MALLOC_CONF=[\w:,]+.GLIBC_TUNABLES=[\w.=]+.LD_BIND_NOW=1.$/);
});
