// `smew mcp` and `smew serve`, running in a scratch() of smew.mjs until the test ends.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { assertNoReport } from './smew.mjs';

function collect(stream) {
  let text = '';
  stream.setEncoding('utf8').on('data', (more) => (text += more));
  return () => text;
}

/** Ends a server as its owner would, and checks that it ends well, which under ASan means no leak. */
async function ended(child, stderr, end) {
  const closed = once(child, 'close');
  end();
  assert.deepEqual(await closed, [0, null], stderr());
  assertNoReport(stderr());
}

/** `smew mcp` before any handshake. With no `flags`, the data folder is connected. */
export function startMcp(box, flags = [box.data], options = {}) {
  const child = box.start(['mcp', ...flags], options);
  const stderr = collect(child.stderr);
  const messages = [];
  const waiting = new Set();
  let lastId = 0;
  let closed = false;
  const wake = () => waiting.forEach((look) => look());
  createInterface({ input: child.stdout }).on('line', (line) => {
    messages.push(JSON.parse(line));
    wake();
  });
  child.on('close', () => {
    closed = true;
    wake();
  });

  /** The first message, past or to come, that `wanted` accepts. */
  function message(wanted) {
    return new Promise((resolve, reject) => {
      const look = () => {
        const found = messages.find(wanted);
        if (!found && !closed) return void waiting.add(look);
        waiting.delete(look);
        if (found) resolve(found);
        else reject(new Error(`smew mcp ended: ${stderr()}`));
      };
      look();
    });
  }

  const send = (body) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`);

  /** The whole response: {result} or {error}. */
  function request(method, params) {
    const id = ++lastId;
    send({ id, method, params });
    return message((seen) => seen.id === id);
  }

  /** A tool's reply, or {error: {code, message}}, as `smew call` would print it. */
  async function call(name, args = {}) {
    const { result, error } = await request('tools/call', { name, arguments: args });
    assert.equal(error, undefined);
    if (!result.isError) return result.structuredContent;
    const [, code, text] = /^(\S+): (.*)$/s.exec(result.content[0].text);
    return { error: { code, message: text } };
  }

  /** The rows of a query that must succeed. */
  async function rows(sql) {
    const reply = await call('data_query', { sql });
    assert.equal(reply.error, undefined);
    return reply.result.rows;
  }

  const close = () => ended(child, stderr, () => child.stdin.end());
  return { child, stderr, messages, message, send, request, call, rows, close };
}

/** The same, after `initialize`. */
export async function mcp(box, flags, options) {
  const session = startMcp(box, flags, options);
  const clientInfo = { name: 'test', version: '1' };
  await session.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  session.send({ method: 'notifications/initialized' });
  return session;
}

/** `smew serve` on a free port, unless `flags` name one. `env` adds to the scratch environment. */
export async function serve(box, flags = [box.data], env = {}) {
  const child = box.start(['serve', '--port', '0', ...flags], { env: { ...box.env, ...env } });
  const stderr = collect(child.stderr);
  const { value: link } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  assert.ok(link, `smew serve did not start: ${stderr()}`);
  const { origin, hash, port } = new URL(link);
  const token = env.SMEW_TOKEN ?? new URLSearchParams(hash.slice(1)).get('token');

  /** fetch() with the token. A `json` option is sent as a POST's body. */
  function request(path, { json, headers, ...options } = {}) {
    const post = json === undefined ? {} : { method: 'POST', body: JSON.stringify(json) };
    const type = json === undefined ? {} : { 'content-type': 'application/json' };
    const all = { authorization: `Bearer ${token}`, ...type, ...headers };
    return fetch(origin + path, { ...post, ...options, headers: all });
  }

  const close = () => ended(child, stderr, () => child.kill('SIGTERM'));
  return { child, stderr, link, origin, port: Number(port), token, fetch: request, close };
}

/** The events of a text/event-stream body, as [{event, data}] with `data` parsed. */
export function events(body) {
  const field = (block, name) => new RegExp(`^${name}: (.*)$`, 'm').exec(block)?.[1];
  return body
    .split('\n\n')
    .filter((block) => field(block, 'data'))
    .map((block) => ({ event: field(block, 'event'), data: JSON.parse(field(block, 'data')) }));
}
