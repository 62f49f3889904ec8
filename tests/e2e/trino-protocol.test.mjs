// What smew does with a Trino that misbehaves, against a stand-in. tests/engines has the real one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { finished } from './support/model.mjs';
import { certificate, until } from './support/postgresql.mjs';
import { scratch } from './support/smew.mjs';

const PASSWORD = 'pa55-w0rd';
const FINISHED = { stats: { state: 'FINISHED' } };

/** It has the table lake.main.t. A query's first page has one row, and `second` answers for the next. */
async function standIn(t, second = (response) => response.end(JSON.stringify(FINISHED)), tls = undefined, type = 'bigint') {
  const seen = [];
  async function answer(request, response) {
    const { method, url, headers } = request;
    const body = await text(request);
    const send = (page) => response.setHeader('X-Trino-Set-Session', 'query_max_run_time=1d').end(JSON.stringify(page));
    seen.push({ method, url, headers, body });
    if (url === '/v1/info') return send({ nodeVersion: { version: '434' } });
    if (body.includes('information_schema')) return send({ data: [['main', 't', 'BASE TABLE']], ...FINISHED });
    if (method === 'POST') return send({ columns: [{ name: 'n', type }], data: [[1]], nextUri: `${tls ? 'https' : 'http'}://${headers.host}/next` });
    return method === 'GET' ? second(response) : response.writeHead(204).end();
  }
  const server = (tls ? createSecureServer(tls, answer) : createServer(answer)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, url: (host = '127.0.0.1') => `trino://ada@${host}:${port}/lake/main` };
}

const query = (box, url, ...flags) => finished(box.start(['query', 'SELECT n FROM t', url, ...flags], { env: { ...box.env, TRINO_PASSWORD: PASSWORD } }));

test("a query has the server's names and a time limit, and a reply's headers set nothing", async (t) => {
  let busy = 2;
  const trino = await standIn(t, (response) => (busy-- > 0 ? response.writeHead(503).end() : response.end(JSON.stringify({ data: [[2]], ...FINISHED }))));
  assert.equal((await query(scratch(t), trino.url(), '--set', 'timeout_s=30')).stdout, 'n\n1\n2\n');
  assert.match(trino.seen.findLast(({ method }) => method === 'POST').body, /^SELECT n FROM "lake"."main"."t" *$/);
  const { headers } = trino.seen.at(-1);
  assert.match(headers['x-trino-session'], /^query_max_run_time=\d{5}ms$/);
  assert.equal(headers.authorization, `Basic ${btoa(`ada:${PASSWORD}`)}`);
  assert.equal(headers['x-trino-catalog'], undefined);
});

test('an answer that breaks off gives an error and no rows', async (t) => {
  const box = scratch(t);
  const other = await standIn(t);
  const page = (body) => (response) => response.end(JSON.stringify(body));
  const faults = [
    [(response) => response.destroy(), /connection failed/],
    [(response) => response.end('{"data": [[2]'), /something else than Trino's reply/],
    [(response) => response.writeHead(401).end(PASSWORD), /refused the login of ada/],
    [(response) => response.writeHead(302, { Location: `http://127.0.0.1:${other.port}/next` }).end(), /HTTP 302/],
    [page({ nextUri: `http://127.0.0.1:${other.port}/next` }), /another address/],
    [page({ error: { message: 'A node was lost' } }), /Trino: A node was lost/],
    [page({ stats: { state: 'RUNNING' } }), /ended before the query had finished/],
    [page({ data: [[1, 2]], ...FINISHED }), /does not fit/],
  ];
  for (const [second, cause] of faults) {
    const done = await query(box, (await standIn(t, second)).url());
    assert.deepEqual([done.status, done.stdout], [1, '']);
    assert.match(done.stderr, cause);
    assert.ok(!done.stderr.includes(PASSWORD));
  }
  assert.deepEqual(other.seen, []);
});

test('a malformed type with rows in rows is read at once', async (t) => {
  const trino = await standIn(t, undefined, undefined, `${'row(,'.repeat(30)}bigint${')'.repeat(30)}`);
  const done = await query(scratch(t), trino.url(), '--set', 'timeout_s=60');
  assert.equal(done.status, 0, done.stderr);
});

test('at the deadline the query is deleted on the server', async (t) => {
  const trino = await standIn(t, () => {});
  assert.match((await query(scratch(t), trino.url(), '--set', 'timeout_s=2')).stderr, /query on Trino passed the time limit/);
  await until(() => trino.seen.some(({ method, url }) => method === 'DELETE' && url === '/next'), 2);
});

test('a password goes only to loopback or through verified TLS', async (t) => {
  const box = scratch(t);
  const plain = await standIn(t);
  // This spelling leads to the stand-in, but is not one that smew takes for loopback.
  assert.match((await query(box, plain.url('127.1'))).stderr, /not sent in clear/);
  assert.deepEqual(plain.seen, []);

  const trusted = certificate(join(box.root, 'server'));
  const secure = await standIn(t, undefined, { cert: readFileSync(trusted), key: readFileSync(join(box.root, 'server.key')) });
  assert.match((await query(box, `${secure.url('localhost')}?SSL=true`)).stderr, /certificate/);
  assert.match((await query(box, `${secure.url()}?SSL=true&SSLTrustStorePath=${trusted}`)).stderr, /host ?name/);
  assert.deepEqual(secure.seen, []);
  assert.equal((await query(box, `${secure.url('localhost')}?SSL=true&SSLTrustStorePath=${trusted}`)).stdout, 'n\n1\n');
});
