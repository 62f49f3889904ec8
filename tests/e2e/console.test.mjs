// The console's routes, without a browser.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { mockModel } from './support/model.mjs';
import { events, serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { byRegion, store } from './support/store.mjs';
import { xlsx } from './support/workbooks.mjs';

const north = [{ table: 'customers', clause: { kind: 'pick', column: 'region', values: ['north'] } }];

async function started(t, files = store, flags = []) {
  const box = scratch(t, files);
  const server = await serve(box, [box.data, ...flags]);
  const post = (name, json = {}, options = {}) => server.fetch(`/console/api/${name}`, { json, ...options });
  const api = async (name, json) => (await post(name, json)).json();
  const runPin = async (pin, conditions) => api('run-pin', { id: (await api('keep-pin', { title: 'A pin', ...pin })).id, conditions });
  return { box, server, post, api, runPin };
}

test('the page is public and strict, and its operations need the token and its own origin', async (t) => {
  const { server, post } = await started(t, store, ['--set', 'allowed_origins=https://dashboard.example']);
  const page = await fetch(`${server.origin}/`);
  const policy = page.headers.get('content-security-policy');
  assert.match(policy, /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  assert.doesNotMatch(policy, /unsafe|\*|data:/);
  assert.ok(!(await page.text()).includes(server.token));
  assert.match((await fetch(`${server.origin}/console/frame`)).headers.get('content-security-policy'), /^sandbox allow-scripts;/);

  assert.equal((await post('conversations')).status, 200);
  assert.equal((await post('conversations', {}, { headers: { authorization: '' } })).status, 401);
  for (const origin of ['https://dashboard.example', 'null'])
    assert.equal((await post('conversations', {}, { headers: { origin } })).status, 403, origin);
  await server.close();
});

test('an operation that lacks its arguments says so', async (t) => {
  const { server, api } = await started(t);
  const names = 'keep-filter keep-draft tally correct run rows download lineage standalone ask rename-conversation remove-artifact conversation keep-chip remove-conversation keep-pin remove-pin run-pin artifact export-artifact nothing';
  for (const name of names.split(' '))
    for (const body of [{}, { id: 'none', sql: 5 }, []]) assert.equal((await api(name, body)).error?.code, 'input/invalid', name);
  assert.equal((await api('ask', { question: 'Why?' })).error.code, 'service/missing');
  assert.deepEqual(await api('conversations'), []);
  await server.close();
});

test('a pin follows the filter through joins, scope, views and its own CTEs', async (t) => {
  const views = { '_smew/views/large.sql': 'SELECT * FROM orders WHERE amount >= 30; -- the larger ones\n' };
  const { server, runPin } = await started(t, { ...store, ...views });
  const rows = async (pin, conditions) => {
    const answer = await runPin(pin, conditions);
    assert.equal(answer.sql, pin.sql, answer.error?.message);
    assert.equal(answer.filter !== null, conditions.length > 0);
    return answer.result.rows;
  };
  assert.deepEqual(await rows({ sql: byRegion }, []), [['east', 240], ['north', 180], ['south', 180]]);
  assert.deepEqual(await rows({ sql: byRegion }, north), [['north', 180]]);

  const ofScope = { sql: 'SELECT count(*) FROM scope -- all of it', scope_table: 'orders' };
  assert.deepEqual(await rows(ofScope, []), [[12]]);
  assert.deepEqual(await rows(ofScope, north), [[6]]);
  assert.deepEqual(await rows({ sql: 'WITH a AS (FROM Orders) SELECT max(amount) FROM a;' }, north), [[60]]);
  assert.deepEqual(await rows({ sql: 'SELECT count(*) FROM main.orders' }, north), [[6]]);
  assert.deepEqual(await rows({ sql: 'PIVOT (SELECT region FROM customers) ON region' }, north), [[2]]);

  const ofView = { sql: 'SELECT amount FROM large ORDER BY amount DESC' };
  const upTo40 = { table: 'large', clause: { kind: 'range', column: 'amount', max: 40 } };
  assert.deepEqual(await rows(ofView, north), [[60], [40], [30]]);
  assert.deepEqual(await rows(ofView, [...north, upTo40]), [[40], [30]]);
  await server.close();
});

test('a pin follows the filter when it calls a lone table data', async (t) => {
  const { server, runPin } = await started(t, { 'customers.csv': store['customers.csv'] });
  assert.deepEqual((await runPin({ sql: 'SELECT count(*) FROM data' }, north)).result.rows, [[2]]);
  await server.close();
});

test('a pin runs only through the gate', async (t) => {
  const { box, server, runPin } = await started(t);
  const outside = box.write('../outside.csv', 'secret\n1\n');
  for (const sql of ['DROP TABLE orders', `SELECT * FROM read_csv('${outside}')`, 'SELECT 1 FROM orders) AS t, (SELECT 2'])
    assert.equal((await runPin({ sql }, north)).error.code, 'query/refused', sql);
  await server.close();
});

test('a conversation keeps its turns, gives them to the model, and goes whole', async (t) => {
  const model = await mockModel(t, { First: [{ sql: byRegion }, 'East leads.'], Second: ['As before.'] });
  const { server, post, api } = await started(t, store, model.flags);
  const ask = async (body) => events(await (await post('ask', body)).text());
  const first = await ask({ question: 'First\nquestion' });
  const id = first[0].data.conversation;
  assert.equal(first.at(-1).event, 'reply');
  await ask({ question: 'Second', id });
  assert.match(JSON.stringify(model.requests().at(-1).messages), /East leads/);

  const { title, turns } = await api('conversation', { id });
  assert.equal(title, 'First question');
  assert.deepEqual(turns.map(({ parts }) => parts.map(({ type }) => type)), [['answer', 'text'], ['text']]);
  await api('remove-conversation', { id });
  assert.deepEqual(await api('conversations'), []);
  assert.equal((await api('ask', { question: 'Second', id })).error.code, 'input/invalid');
  await server.close();
});

test('a question outlasts a server that is killed before its answer', async (t) => {
  const box = scratch(t, store);
  const kill = () => server.child.kill('SIGKILL') && 'Unheard.';
  const model = await mockModel(t, { Why: [kill] });
  const server = await serve(box, [box.data, ...model.flags]);
  await Promise.all([once(server.child, 'close'), server.fetch('/console/api/ask', { json: { question: 'Why?' } }).catch(() => {})]);

  const again = await serve(box);
  const api = async (name, json) => (await again.fetch(`/console/api/${name}`, { json })).json();
  const [{ id }] = await api('conversations', {});
  const { turns } = await api('conversation', { id });
  assert.deepEqual(turns.map(({ question, error }) => [question, error.code]), [['Why?', 'unfinished']]);
  await again.close();
});

test('removing a conversation stops its answer, whichever page asked', async (t) => {
  const removed = async () => {
    const [{ id }] = await api('conversations');
    await api('remove-conversation', { id });
    return new Promise(() => {});
  };
  const model = await mockModel(t, { Why: [removed] });
  const { server, post, api } = await started(t, store, model.flags);
  assert.equal(events(await (await post('ask', { question: 'Why?' })).text()).at(-1).data.error.code, 'query/cancelled');
  assert.deepEqual(await api('conversations'), []);
  await server.close();
});

test('the filter gives the editor a scope: the table that most of its conditions narrow', async (t) => {
  const { server, api } = await started(t, { ...store, 'weather.csv': 'sky\nblue\n' });
  const month = { table: 'orders', clause: { kind: 'pick', column: 'month', values: [2], computed: { sql: 'month(ordered_on)', type: 'BIGINT' } } };
  const conditions = [{ table: 'weather', clause: { kind: 'pick', column: 'sky', values: ['blue'] } }, ...north, month];
  assert.deepEqual(await api('tally', { conditions }), { table: 'orders', rows: 2, all: 12, used: 2 });
  const { answers: [{ result, scope }] } = await api('run', { sql: 'SELECT sum(amount) FROM scope', conditions });
  assert.deepEqual(result.rows, [[60]]);
  assert.deepEqual((await api('rows', await api('standalone', { sql: 'SELECT sum(amount) FROM scope; -- end', scope }))).rows, [[60]]);
  assert.match((await api('query', { sql: 'FROM scope', scope })).error.message, /no `computed`/);
  await server.close();
});

test('a download that fails part of the way says so at its end', async (t) => {
  const { server, post } = await started(t);
  const ending = async (sql) => {
    const text = await (await post('download', { sql })).text();
    return JSON.parse(text.slice(text.lastIndexOf('\0') + 1));
  };
  assert.deepEqual(await ending('FROM orders'), { row_count: 12 });
  const failed = await ending("SELECT if(range < 900000, range, error('Too far.')) FROM range(1000000)");
  assert.match((failed.error ?? failed).message, /Too far/);
  await server.close();
});

test('a correction holds for one sheet or a whole series, and can be forgotten', async (t) => {
  const files = { 'plan.xlsx': xlsx({ A: [['n'], [1]], B: [['n'], [2]] }), 'log_2024-01.csv': 'n\n3\n', 'log_2024-02.csv': 'n\n4\n' };
  const { box, server, api } = await started(t, files);
  const read = () => box.rows('FROM plan_a, plan_b, (SELECT min(n), max(n) FROM log)');
  for (const table of ['plan_b', 'log']) assert.deepEqual(await api('correct', { table, keys: { 'type.n': 'text' } }), {});
  assert.deepEqual(read(), [[1, '2', '3', '4']]);
  assert.match((await api('correct', { table: 'plan_b', keys: { header_row: 'top' } })).error.message, /header_row cannot be/);
  assert.deepEqual((await api('catalog')).sources.map(({ corrections }) => corrections), [{ 'type.n': 'text' }, {}, { 'type.n': 'text' }]);
  await api('correct', { table: 'plan_b', keys: {} });
  assert.deepEqual(read(), [[1, 2, '3', '4']]);
  await server.close();
});

test('an artifact is exported with its title, and removed with its pictures', async (t) => {
  const { server, api } = await started(t);
  const code = { data: { values: [{ n: 1 }] }, mark: 'bar', encoding: { x: { field: 'n' } } };
  const { id, path } = await api('show_artifact', { kind: 'vega-lite', title: 'Only one', code });
  for (const format of ['svg', 'html', 'json']) assert.match((await api('export-artifact', { id, format }))[format], /Only one/, format);
  assert.ok(existsSync(path));
  await api('remove-artifact', { id });
  assert.deepEqual([await api('artifacts'), existsSync(path)], [[], false]);
  await server.close();
});

test('an agent’s chart keeps the warnings on its query', async (t) => {
  const { server, api } = await started(t);
  const { id } = await api('data_chart', { sql: "SELECT name, customer_id * 1.0 AS size FROM customers WHERE region IN ('North', 'south', 'east')" });
  assert.match((await api('artifact', { id })).warnings[0], /'North' is nowhere/);
  assert.match((await api('export-artifact', { id, format: 'svg' })).svg, /Warning: .*North/);
  await server.close();
});
