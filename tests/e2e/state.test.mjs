// What users store: it opens in every later version, and no fault loses it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails, runLimited, sqlite } from './support/databases.mjs';
import { mcp, serve } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { byRegion } from './support/store.mjs';
import { homeOf, stored } from './support/stored.mjs';

const names = (reply) => reply.sources.map(({ name }) => name);

for (const format of readdirSync(stored)) {
  test(`what was stored as ${format} opens whole`, async (t) => {
    const server = await serve(homeOf(t, format), []);
    const api = async (name, json = {}) => (await server.fetch(`/console/api/${name}`, { json })).json();

    assert.deepEqual(names(await api('data_sources')), ['customers', 'footfall', 'orders']);
    assert.deepEqual((await api('data_query', { sql: 'FROM footfall' })).result.rows, [['2024-02-01', 5]]);
    const { model, conditions } = await api('open');
    assert.deepEqual([model, conditions], ['local', [{ table: 'customers', clause: { kind: 'pick', column: 'region', values: ['north'] } }]]);

    const [chart] = await api('artifacts');
    const marks = await Promise.all([1, 2].map(async (version) => JSON.parse((await api('artifact', { id: chart.id, version })).code).mark));
    assert.deepEqual([chart.title, marks], ['Revenue', ['bar', 'point']]);
    assert.match((await api('export-artifact', { id: chart.id, format: 'svg' })).svg, /north/);

    const [{ id }] = await api('conversations');
    const { turns, chips } = await api('conversation', { id });
    assert.deepEqual(turns.map(({ question }) => question), ['Which region earns most?', 'And the others?']);
    assert.deepEqual(turns[0].parts.map((part) => part.result?.rows ?? part.text), [[['east', 240], ['north', 180], ['south', 180]], 'East leads.']);
    assert.deepEqual(chips.map(({ artifact }) => artifact), [chart.id]);

    const [pin] = await api('pins');
    assert.deepEqual([pin.title, pin.sql], ['Revenue by region', byRegion]);
    assert.equal((await api('run-pin', { id: pin.id })).result.row_count, 3);
    await server.close();
  });
}

test('a project stored as format-2 has its corrections and steps', (t) => {
  const box = homeOf(t, 'format-2');
  assert.deepEqual(names(box.call('data_sources', {}, ['shop'])), ['Large', 'customers', 'orders']);
  assert.deepEqual(box.rows('SELECT typeof(customer_id) FROM customers LIMIT 1', ['shop']), [['VARCHAR']]);
  assert.deepEqual(box.rows('SELECT min(amount) >= 100 FROM large', ['shop']), [[true]]);
  assert.deepEqual(names(box.call('data_disconnect', { source: 'large' }, ['shop'])), ['customers', 'orders']);
});

/** How many pins, charts and conversations a console of these PATHs shows, and its filter's size. */
async function heldBy(box, paths) {
  const server = await serve(box, paths);
  const api = async (name) => (await server.fetch(`/console/api/${name}`, { json: {} })).json();
  const lists = [await api('pins'), await api('artifacts'), await api('conversations'), (await api('open')).conditions ?? []];
  await server.close();
  return lists.map((list) => list.length);
}

test('records of format 1 stay with the runs that have no PATH, until a project adopts them', async (t) => {
  const box = homeOf(t, 'format-1');
  const before = readFileSync(box.state);
  assert.deepEqual(await heldBy(box, ['shop']), [0, 0, 0, 0]);
  assert.equal(box.run(['adopt', '--list', 'shop']).stdout, 'To adopt: 1 chart, 1 pin, 1 conversation, 1 filter.\n');
  assert.deepEqual(readFileSync(box.state), before);

  box.call('data_connect', { path: 'new.csv' }, []);
  assert.equal(sqlite(box.state, 'PRAGMA user_version').trim(), '2');
  assert.deepEqual(await heldBy(box, []), [1, 1, 1, 1]);

  assert.match(box.run(['adopt', 'shop']).stdout, /^Adopted: 1 chart/);
  assert.deepEqual([await heldBy(box, ['shop']), await heldBy(box, [])], [[1, 1, 1, 1], [0, 0, 0, 0]]);
  assert.equal(sqlite(box.state, "SELECT DISTINCT kind FROM records WHERE project = '[]'").trim(), 'source');
  assert.match(box.run(['adopt', 'new.csv']).stdout, /nothing to adopt/);
});

test('a project is its PATHs, in any order and by any link', async (t) => {
  const box = scratch(t, { 'a/x.csv': 'n\n1\n', 'b/y.csv': 'n\n2\n' });
  symlinkSync('a', join(box.data, 'link'));
  const server = await serve(box, ['a', 'b']);
  await server.fetch('/console/api/keep-pin', { json: { title: 'Mine', sql: 'FROM x' } });
  await server.close();
  assert.deepEqual([(await heldBy(box, ['b/', 'link', 'a']))[0], (await heldBy(box, ['a']))[0]], [1, 0]);
});

test('state of a newer format, or damaged state, is refused and left as it is', (t) => {
  const box = homeOf(t, 'format-1');
  for (const [spoil, cause] of [
    [() => sqlite(box.state, 'PRAGMA user_version = 99'), /newer smew \(format 99/],
    [() => box.write(box.state, 'not a database, and long enough to have a header'.repeat(9)), /state\.sqlite cannot be used/],
  ]) {
    spoil();
    const before = readFileSync(box.state);
    assert.match(box.call('data_sources', {}, []).error.message, cause);
    assert.match(box.call('data_connect', { path: 'new.csv' }, []).error.message, cause);
    const answer = box.call('data_query', { sql: 'FROM data' }, ['new.csv']);
    assert.deepEqual([answer.result.rows, noteCodes(answer)], [[[1]], ['state_unreadable']]);
    assert.deepEqual(readFileSync(box.state), before);
  }
});

test('a full disk fails the write, and keeps what was stored', (t) => {
  const box = homeOf(t, 'format-1');
  const failed = runLimited(box, 1024, ['call', 'data_connect', '{"path": "new.csv"}']);
  assert.match(JSON.parse(failed.stdout).error.message, /state\.sqlite cannot be used/);
  assert.deepEqual(names(box.call('data_sources', {}, [])), ['customers', 'footfall', 'orders']);
});

test('a home that cannot be written says so, and still answers a query', (t) => {
  const box = scratch(t, { 'a.csv': 'a\n1\n' });
  box.env.SMEW_HOME = join(box.write('../plain-file', ''), 'home');
  assert.match(box.call('data_connect', { path: 'a.csv' }, ['--data-dir', box.data]).error.message, /Nothing can be stored/);
  assert.deepEqual(box.rows('FROM a'), [[1]]);
});

test('a kill among writes keeps every write that was answered', async (t) => {
  const box = scratch(t);
  const state = join(box.home, 'state.sqlite');
  const answered = [];
  for (let round = 1; round <= 4; round++) {
    const server = await serve(box);
    const closed = once(server.child, 'close');
    const write = async (title) => {
      const pin = await (await server.fetch('/console/api/keep-pin', { json: { title, sql: 'x'.repeat(200_000) } })).json();
      if (answered.push(pin.id) === 5 * round) server.child.kill('SIGKILL');
    };
    await Promise.allSettled(Array.from({ length: 24 }, (_, index) => write(`Pin ${index}`)));
    server.child.kill('SIGKILL');
    await closed;
    const kept = sqlite(state, "PRAGMA integrity_check; SELECT id FROM records WHERE json_extract(body, '$.title') LIKE 'Pin %'").split('\n');
    assert.deepEqual([kept[0], answered.filter((id) => !kept.includes(id))], ['ok', []]);
  }
  assert.ok(answered.length >= 20 && (statSync(state).mode & 0o077) === 0);
});

test('processes that share a home lose none of each other\'s writes', async (t) => {
  const tables = ['a', 'b', 'c', 'd'];
  const box = scratch(t, Object.fromEntries(tables.map((name) => [`${name}.csv`, 'n\n1\n'])));
  const grant = ['--data-dir', box.data];
  const servers = await Promise.all(tables.map(() => mcp(box, grant)));
  await Promise.all(servers.map((server, index) => server.call('data_connect', { path: `${tables[index]}.csv` })));
  assert.deepEqual(names(await servers[0].call('data_sources')), tables);
  assertFails(await servers[0].call('data_connect', { path: 'e.csv' }), 'source/unknown');
  await Promise.all(servers.map((server) => server.close()));
});
