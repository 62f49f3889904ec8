// MCP on standard input and output, message by message.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mcp, startMcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { busyWorkers, descendants, gone, patient, runaway, until } from './support/watch.mjs';

const files = { 'sales.csv': 'region,amount\nnorth,10\nsouth,20\nnorth,5\n', 'Café.csv': 'cups\n3\n' };
const key = (name) => `io.modelcontextprotocol/${name}`;
const modern = { [key('protocolVersion')]: '2026-07-28', [key('clientCapabilities')]: {} };
const query = (id, sql, _meta) => ({ id, method: 'tools/call', params: { name: 'data_query', arguments: { sql }, _meta } });

test('initialize echoes a legacy version, and offers the newest for any other', async (t) => {
  const session = startMcp(scratch(t, files));
  const agreed = async (protocolVersion) => (await session.request('initialize', { protocolVersion })).result;
  for (const version of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])
    assert.equal((await agreed(version)).protocolVersion, version);
  const result = await agreed('2099-01-01');
  assert.equal(result.protocolVersion, '2025-11-25');
  assert.deepEqual(result.capabilities, { tools: {}, resources: {}, prompts: {} });
  assert.deepEqual((await session.request('ping')).result, {});
  await session.close();
});

test('a modern request needs no handshake, and gets the members of its era', async (t) => {
  const session = startMcp(scratch(t, files));
  const cached = ['server/discover', 'tools/list', 'resources/list', 'resources/templates/list', 'prompts/list'];
  for (const method of cached) {
    const { result } = await session.request(method, { _meta: modern });
    assert.deepEqual([result.resultType, result.ttlMs, result.cacheScope], ['complete', 0, 'private']);
    assert.equal(result._meta[key('serverInfo')].name, 'smew');
  }
  assert.deepEqual(Object.keys((await session.request('tools/list')).result), ['tools']);

  const fault = async (method, _meta) => (await session.request(method, { _meta })).error;
  assert.equal((await fault('ping', modern)).code, -32601);
  assert.equal((await fault('server/discover')).code, -32602);
  assert.equal((await fault('tools/list', { [key('protocolVersion')]: '2026-07-28' })).code, -32602);
  const { code, data } = await fault('tools/list', { ...modern, [key('protocolVersion')]: '2099-01-01' });
  assert.deepEqual([code, data], [-32022, { supported: ['2026-07-28'], requested: '2099-01-01' }]);
  await session.close();
});

test('a bad line gets an error of its own, and the next line is answered', (t) => {
  const ping = (id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' });
  const lines = [
    ['{"jsonrpc": ', [null, -32700]],
    [Buffer.from('{"jsonrpc":"2.0","id":"\xc0\x80","method":"ping"}', 'latin1'), [null, -32700]],
    ['['.repeat(100_000), [null, -32700]],
    [`[${ping(1)}]`, [null, -32600]],
    [ping(null), [null, -32600]],
    ['{"id":2,"method":"ping"}', [2, -32600]],
    ['{"jsonrpc":"2.0","id":3,"method":"ping","params":[]}', [3, -32602]],
    ['{"jsonrpc":"2.0","id":4,"method":"nothing"}', [4, -32601]],
    [ping('x'.repeat(17 << 20)), [null, -32600]],
    [' \r'],
    ['{"jsonrpc":"2.0","id":5,"result":{}}'],
    ['{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}'],
    [`${ping(0)}\r`, [0, undefined]],
    [ping('é\n'), ['é\n', undefined]],
  ];
  const input = Buffer.concat(lines.flatMap(([line]) => [Buffer.from('\n'), Buffer.from(line)]));
  const done = scratch(t).run(['mcp'], { input });
  const answers = done.stdout.trimEnd().split('\n').map((line) => JSON.parse(line));
  assert.deepEqual(answers.map(({ id, error }) => [id, error?.code]), lines.map((line) => line[1]).filter(Boolean));
  assert.equal(done.status, 0, done.stderr);
});

test('every tool has both schemas and all four hints', async (t) => {
  const session = await mcp(scratch(t, files));
  const { tools } = (await session.request('tools/list')).result;
  for (const tool of tools) {
    assert.deepEqual([tool.inputSchema.type, tool.outputSchema.type], ['object', 'object']);
    assert.ok(tool.title && tool.description, tool.name);
    assert.deepEqual(Object.keys(tool.annotations), ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']);
  }
  assert.ok(JSON.stringify(tools).length < 9000, `the list has ${JSON.stringify(tools).length} bytes`);
  const named = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
  assert.equal(named.data_query.annotations.readOnlyHint, true);
  assert.equal(named.data_chart.annotations.readOnlyHint, false);
  assert.equal(named.query, undefined);
  await session.close();
});

test("a reply is structured and text, notes first; a tool's failure is a result", async (t) => {
  const session = await mcp(scratch(t, files));
  const call = (name, args) => session.request('tools/call', { name, arguments: args });
  const { result } = await call('data_query', { sql: 'FROM range(1000)' });
  assert.match(result.content[0].text, /^\{"notes":\[.*"result":/);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);

  const refused = (await call('data_query', { sql: 'FROM sale' })).result;
  assert.deepEqual([refused.isError, refused.structuredContent], [true, undefined]);
  assert.match(refused.content[0].text, /^query\/refused: .*sales/s);
  assert.match((await call('data_query', { sql: 7 })).result.content[0].text, /^input\/invalid: /);
  for (const [name, args] of [['nothing', {}], ['query', { sql: 'SELECT 1' }], ['data_query', []], [7, {}]])
    assert.equal((await call(name, args)).error.code, -32602);
  await session.close();
});

test('a reply too large to send twice is sent once, and its text says so', async (t) => {
  const box = scratch(t, files);
  const session = await mcp(box, [box.data, '--set', 'reply_bytes=8000000', '--set', 'row_cap=100000']);
  session.send(query('large', "SELECT repeat('x', 100) FROM range(60000)"));
  const response = await session.message(({ id }) => id === 'large');
  assert.equal(response.result.structuredContent.result.rows.length, 60000);
  assert.equal(JSON.parse(response.result.content[0].text).notes.at(-1).code, 'structured_only');
  assert.ok(JSON.stringify(response).length < 10 << 20);
  await session.close();
});

test('each table is a resource, and a missing one has the code of the era', async (t) => {
  const session = await mcp(scratch(t, files));
  const { resources } = (await session.request('resources/list')).result;
  const { uri } = resources.find(({ name }) => name === 'café');
  assert.equal(uri, 'smew://tables/caf%C3%A9');
  const [content] = (await session.request('resources/read', { uri })).result.contents;
  assert.deepEqual(JSON.parse(content.text).tables[0].sample.rows, [[3]]);
  for (const missing of ['smew://tables/nothing', 'smew://tables/%00', 'smew://tables/', 'file:///sales.csv']) {
    const { error } = await session.request('resources/read', { uri: missing });
    assert.deepEqual([error.code, error.data], [-32002, { uri: missing }]);
  }
  assert.equal((await session.request('resources/read', { uri: 'x:y', _meta: modern })).error.code, -32602);
  await session.close();
});

test('a chart comes with its picture, and with what its view draws', async (t) => {
  const session = await mcp(scratch(t, files));
  const sql = 'SELECT region, sum(amount) AS total FROM sales GROUP BY ALL';
  const { result } = await session.request('tools/call', { name: 'data_chart', arguments: { sql }, _meta: modern });
  assert.deepEqual(result.content.map(({ type }) => type), ['text', 'image']);
  assert.equal(Buffer.from(result.content[1].data, 'base64').toString('latin1', 1, 4), 'PNG');
  assert.equal(JSON.parse(result._meta['smew/chart'].code).data.values.length, 2);

  const { tools } = (await session.request('tools/list')).result;
  const uri = tools.find(({ name }) => name === 'data_chart')._meta.ui.resourceUri;
  const [view] = (await session.request('resources/read', { uri })).result.contents;
  assert.equal(view.mimeType, 'text/html;profile=mcp-app');
  assert.match(view.text, /^<!doctype html>/i);
  await session.close();
});

test('a slow call reports progress, holds up no other, and stops when cancelled', async (t) => {
  const box = scratch(t, files);
  const session = await mcp(box, [box.data, ...patient]);
  session.send(query('slow', runaway, { progressToken: 0 }));
  const workers = await busyWorkers(session.child.pid);
  const reports = () => session.messages.filter(({ method }) => method === 'notifications/progress');
  await until(() => reports().length > 1, 'progress');
  const [first, second] = reports().map(({ params }) => params);
  assert.ok(first.progressToken === 0 && second.progress > first.progress);
  assert.deepEqual(await session.rows('SELECT sum(amount) FROM sales'), [[35]]);

  session.send({ method: 'notifications/cancelled', params: { requestId: 'slow' } });
  await gone(workers);
  assert.deepEqual(await session.rows('SELECT count(*) FROM sales'), [[3]]);
  await session.close();
  assert.ok(!session.messages.some(({ id }) => id === 'slow'));
});

test('a slow scan reports how far it has come', async (t) => {
  const box = scratch(t, files);
  const session = await mcp(box, [box.data, ...patient]);
  session.send(query('slow', 'SELECT sum(hash(i)) FROM range(20000000000) AS t(i)', { progressToken: 0 }));
  await until(() => session.messages.some(({ params }) => /\d%/.test(params?.message)), 'a percentage');
  session.send({ method: 'notifications/cancelled', params: { requestId: 'slow' } });
  await session.close();
});

test('calls sent all at once each get their own answer', async (t) => {
  const session = await mcp(scratch(t, files));
  const numbers = Array.from({ length: 40 }, (_, index) => index);
  const answers = await Promise.all(numbers.map((n) => session.rows(`SELECT ${n} + sum(amount) FROM sales`)));
  assert.deepEqual(answers, numbers.map((n) => [[n + 35]]));
  await session.close();
});

test('a client that stops reading does not stop the time limit', async (t) => {
  const box = scratch(t, files);
  const session = await mcp(box, [box.data, '--set', 'timeout_s=4', '--set', 'threads=1']);
  session.child.stdout.pause();
  for (const id of ['a', 'b']) session.send({ id, method: 'resources/read', params: { uri: 'ui://smew/chart.html' } });
  session.send(query('slow', runaway, { progressToken: 0 }));
  await gone(await busyWorkers(session.child.pid));
  session.child.stdout.resume();
  assert.match((await session.message(({ id }) => id === 'slow')).result.content[0].text, /^query\/timeout/);
  await session.close();
});

const departures = {
  'closes its end': (child) => child.stdin.end(),
  vanishes: (child) => [child.stdin, child.stdout].forEach((stream) => stream.destroy()),
  'sends SIGTERM': (child) => child.kill('SIGTERM'),
};
for (const [how, depart] of Object.entries(departures))
  test(`a client that ${how} mid-query leaves nothing running`, async (t) => {
    const box = scratch(t, files);
    const session = await mcp(box, [box.data, ...patient]);
    session.send(query('slow', runaway));
    await busyWorkers(session.child.pid);
    const family = descendants(session.child.pid).map(({ pid }) => pid);
    depart(session.child);
    assert.deepEqual(await once(session.child, 'exit'), [0, null], session.stderr());
    await gone(family);
  });

test('SIGHUP reloads the settings, and bad ones change nothing', async (t) => {
  const box = scratch(t, files);
  const session = await mcp(box);
  mkdirSync(box.home, { recursive: true });
  for (const [settings, logged] of [['row_cap = 2\nplugins = data', /reloaded/], ['row_cap = many', /old settings stay/]]) {
    writeFileSync(join(box.home, 'config.ini'), settings);
    session.child.kill('SIGHUP');
    await until(() => logged.test(session.stderr()), logged);
    assert.equal((await session.rows('FROM sales')).length, 2);
    assert.equal((await session.call('data_chart', { sql: 'FROM sales' })).error.code, 'service/missing');
  }
  await session.close();
});

test('with a bad PATH it starts, and its replies say so', async (t) => {
  const box = scratch(t);
  const session = await mcp(box, [join(box.data, 'absent')]);
  assert.match(JSON.stringify(await session.call('data_sources')), /absent/);
  await session.close();
});
