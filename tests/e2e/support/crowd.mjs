// Many clients at once on one `smew serve`, with every answer checked, and what the server holds.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { descendants, runaway, until } from './watch.mjs';

export const CLIENTS = 16;
const ROWS = 1000;
const VERSION = '2026-07-28';
const _meta = { 'io.modelcontextprotocol/protocolVersion': VERSION, 'io.modelcontextprotocol/clientCapabilities': {} };
const csv = (header, value) => `${header}\n${Array.from({ length: ROWS }, (_, id) => `${id},${value(id)}\n`).join('')}`;

/** The files that the server must have connected. */
export const crowdFiles = { 'items.csv': csv('id,price', (id) => id * 2), 'stock.csv': csv('id,shelf', (id) => id % 7) };

/** A tool's reply. A failure is thrown, with its code. */
async function callTool(server, name, args, signal) {
  const headers = { authorization: `Bearer ${server.token}`, 'mcp-protocol-version': VERSION, 'mcp-method': 'tools/call', 'mcp-name': name };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args, _meta } });
  const [reply] = await once(request(`${server.origin}/mcp`, { method: 'POST', headers, signal }).end(body), 'response');
  const answer = await text(reply);
  assert.equal(reply.statusCode, 200, answer);
  const { isError, content, structuredContent } = JSON.parse(answer).result;
  if (isError) throw Object.assign(new Error(content[0].text), { code: content[0].text.split(':')[0] });
  return structuredContent;
}

export const rows = async (call, sql) => (await call('data_query', { sql })).result.rows;
export const refused = (call, sql, message) => assert.rejects(rows(call, sql), { message });
/** The client leaves after a time that varies, so that it does at every stage of a call. */
export const abandoned = (call, k, name, args) => assert.rejects(call(name, args, AbortSignal.timeout(k % 293)), { name: 'AbortError' });

// Call `n` is of the first kind with n % every === at. Its answer depends on k, which is n % ROWS.
const kinds = [
  [1000, 999, (call) => refused(call, runaway, /^query\/timeout/)],
  [1000, 299, (call) => refused(call, 'SELECT len(list(i)) FROM range(100000000000) AS t(i)', /^query\/(memory|timeout)/)],
  [200, 9, (call, k) => abandoned(call, k, 'data_query', { sql: `${runaway}, items` })],
  [200, 109, (call, k) => abandoned(call, k, 'data_export', { sql: runaway, format: 'csv' })],
  [200, 19, async (call, k) => {
    const { path, row_count } = await call('data_chart', { sql: `SELECT 'shelf ' || shelf AS shelf, ${k} AS n FROM stock GROUP BY ALL` });
    assert.deepEqual([row_count, readFileSync(path, 'utf8').includes('shelf 6')], [7, true]);
    rmSync(path);
  }],
  [100, 29, async (call, k) => {
    const { path } = await call('data_export', { sql: `FROM items WHERE id = ${k}`, format: 'jsonl' });
    assert.deepEqual(JSON.parse(readFileSync(path, 'utf8')), { id: k, price: 2 * k });
    rmSync(path);
  }],
  [100, 39, async (call, k) => assert.equal((await call('run_sql', { path: 'items.csv', query: `DELETE FROM data WHERE id < ${k}` })).affected, k)],
  [100, 49, async (call) => assert.equal((await call('data_profile', { source: 'stock' })).columns[1].distinct, 7)],
  [20, 0, async (call) => assert.equal((await call('data_sources', {})).sources.length, 2)],
  [20, 10, async (call) => assert.match((await call('data_schema', { source: 'items' })).ddl, /"price"/)],
  [10, 1, (call) => refused(call, 'DELETE FROM items', /^query\/refused/)],
  [10, 2, (call) => refused(call, 'SELECT prize FROM items', /^query\/failed.*price/s)],
  [10, 3, async (call, k) => assert.deepEqual(await rows(call, `SELECT shelf FROM items JOIN stock USING (id) WHERE id = ${k}`), [[k % 7]])],
  [1, 0, async (call, k) => assert.deepEqual(await rows(call, `SELECT sum(price) FROM items WHERE id <= ${k}`), [[k * (k + 1)]])],
];

/**
 * Makes `count` calls, of which only every 1,000th needs a time limit. Throws on a wrong answer.
 * `further` are more kinds of call, which come before those above.
 */
export async function crowd(server, count, further = []) {
  const call = (name, args, signal) => callTool(server, name, args, signal);
  let next = 0;
  async function client() {
    while (next < count) {
      const n = next++;
      await [...further, ...kinds].find(([every, at]) => n % every === at)[2](call, n % ROWS);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
}

/** What the server holds at rest. `home` must be its TMPDIR too. */
export async function census({ child: { pid } }, home) {
  const count = (kind) => readdirSync(`/proc/${pid}/${kind}`).length;
  // A reload ends the resting workers, whose number depends on the last few calls.
  await until(() => process.kill(pid, 'SIGHUP') && descendants(pid).every(({ parent }) => parent === pid), 'the end of all workers');
  return {
    descriptors: count('fd'),
    threads: count('task'),
    processes: 1 + descendants(pid).length,
    'files outside the cache': readdirSync(home, { recursive: true }).filter((name) => !/^cache\/(memos|snapshots)(\/|$)/.test(name)).length,
  };
}
