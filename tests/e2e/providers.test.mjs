// The bytes on the wire to each provider, which aimock does not vary.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import { finished } from './support/model.mjs';
import { requestFaults, strictServer } from './support/providers.mjs';
import { typeFaults } from './support/sdk-types.mjs';
import { events, serve } from './support/servers.mjs';
import { program, scratch } from './support/smew.mjs';
import { environmentsUnder } from './support/watch.mjs';

const FILES = { 'a.csv': 'n\n1\n2\n' };
const KEY = 'sk-test-0123456789abcdef';
const sse = (...events) => (response) => response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
const refusal = (status, error, headers) => (response) => response.writeHead(status, headers).end(JSON.stringify({ error }));
const delta = (fields, finish_reason) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
const piece = (id, text) => delta({ tool_calls: [{ index: 0, id, function: { name: id && 'query', arguments: text } }] });
const DONE = sse(delta({ content: 'Done.' }, 'stop'));

const block = (index, content_block, ...deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((one) => ({ type: 'content_block_delta', index, delta: one })),
];
const use = (index, id, name, input) => block(index, { type: 'tool_use', id, name, input: {} }, { partial_json: JSON.stringify(input) });
const stop = (stop_reason, stop_details) => ({ type: 'message_delta', delta: { stop_reason, stop_details } });
const SAID = sse(...block(0, { type: 'text', text: '' }, { text: 'Done.' }), stop('end_turn'));
const ended = (type, response) => ({ type: `response.${type}`, response });

/** A server that gives these replies in turn, and then repeats the last. */
const stub = (t, ...replies) => strictServer(t, (response) => (replies.length > 1 ? replies.shift() : replies[0])(response));

const flagsFor = (server, provider, more = []) =>
  [`model_provider=${provider}`, 'model=m', `model_url=${server.url}`, ...more].flatMap((pair) => ['--set', pair]);

function start(t, server, { provider = 'openai', command = ['ask', 'How many?'], set, env } = {}) {
  const box = scratch(t, FILES);
  const keys = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: `${KEY}-anthropic` };
  return box.start([...command, ...flagsFor(server, provider, set)], { env: { ...box.env, ...keys, ...env } });
}

const ask = (...args) => finished(start(...args));

describe('requests', { concurrency: 2 }, () => {
  test('OpenAI is sent its own key and few parameters, and every call is answered', async (t) => {
    const calls = sse(piece('a', '{"sql":'), piece(undefined, '"SELECT 1"}'), piece('b', '{"sql'), delta({}, 'stop'));
    const server = await stub(t, calls, DONE);
    assert.equal((await ask(t, server)).status, 0);
    const [first, second] = server.requests;
    assert.deepEqual([first.url, first.headers.authorization], ['/v1/chat/completions', `Bearer ${KEY}`]);
    assert.deepEqual(Object.keys(first.body), ['model', 'messages', 'stream', 'stream_options', 'tools']);
    assert.deepEqual(second.body.messages.slice(0, 2), first.body.messages);

    const [said, ran, broken] = second.body.messages.slice(2);
    assert.deepEqual(said.tool_calls.map((call) => [call.id, call.function.arguments]), [['a', '{"sql":"SELECT 1"}'], ['b', '{}']]);
    assert.deepEqual([ran.tool_call_id, broken.tool_call_id], ['a', 'b']);
    assert.match(broken.content, /not a JSON object/);
  });

  test('Anthropic gets its thinking back unchanged, and all results in one message', async (t) => {
    const call = (index, id, sql) => use(index, id, 'query', { sql });
    const thinking = block(0, { type: 'thinking', thinking: '' }, { thinking: 'Hm.' }, { signature: 'sig' });
    const server = await stub(
      t,
      sse(...thinking, { type: 'ping' }, ...call(1, 'a', 'FROM a'), ...call(2, 'b', 'FROM b'), stop('tool_use')),
      SAID,
    );
    const { status, stdout } = await ask(t, server, { provider: 'anthropic' });
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /Hm/);
    const { url, headers, body } = server.requests[1];
    assert.deepEqual(
      [url, headers['x-api-key'], headers['anthropic-version'], headers.authorization],
      ['/v1/messages', `${KEY}-anthropic`, '2023-06-01', undefined],
    );
    assert.deepEqual(Object.keys(body), ['model', 'max_tokens', 'system', 'messages', 'stream', 'tools']);
    const [, said, results, more] = body.messages;
    assert.deepEqual(said.content.slice(0, 2), [
      { type: 'thinking', thinking: 'Hm.', signature: 'sig' },
      { type: 'tool_use', id: 'a', name: 'query', input: { sql: 'FROM a' } },
    ]);
    assert.deepEqual(results.content.map((one) => [one.tool_use_id, one.is_error]), [['a', undefined], ['b', true]]);
    assert.equal(more, undefined);
    assert.deepEqual([body.system[0], ...results.content].map((one) => one.cache_control?.type), ['ephemeral', undefined, 'ephemeral']);
  });

  test('Anthropic is asked for as many tokens as the model takes', async (t) => {
    const tooMany = refusal(400, { type: 'invalid_request_error', message: 'max_tokens: 128000 > 64000, which is the maximum' });
    const server = await stub(t, tooMany, sse(...use(0, 'a', 'query', { sql: 'FROM a' }), stop('tool_use')), SAID);
    assert.equal((await ask(t, server, { provider: 'anthropic' })).status, 0);
    assert.deepEqual(server.requests.map(({ body }) => body.max_tokens), [128_000, 64_000, 64_000]);
  });

  test("Anthropic's thinking goes back only under the prompt that it was made for", async (t) => {
    const prefixOf = ({ system, tools }, messages) => JSON.stringify([system, tools, messages], (name, value) => (name === 'cache_control' ? undefined : value));
    const made = [];
    const model = await strictServer(t, (response, { body }) => {
      const at = body.messages.findIndex(({ content }) => content[0].type === 'thinking');
      if (at >= 0 && made[0] !== prefixOf(body, body.messages.slice(0, at))) return refusal(400, { message: 'Bound to a different conversation.' })(response);
      if (made.push(prefixOf(body, body.messages)) > 1) return SAID(response);
      const thinking = block(0, { type: 'thinking', thinking: 'Hm.', signature: 'sig' });
      return sse(...thinking, ...use(1, 'a', 'get_widget_data', { widget_uuids: ['w'] }), stop('tool_use'))(response);
    });
    const box = scratch(t, FILES);
    const server = await serve(box, [box.data, ...flagsFor(model, 'anthropic')]);
    const post = async (name, ...messages) => {
      const json = { messages, widgets: { primary: [{ uuid: 'w', origin: 'o', widget_id: 'w', name }] } };
      return events(await (await server.fetch('/v1/query', { json })).text()).at(-1).data;
    };
    const earlier = { role: 'tool', function: 'get_widget_data', input_arguments: { data_sources: [{ id: 'w' }] }, data: [] };
    const asked = [{ role: 'human', content: 'First?' }, earlier, { role: 'human', content: 'Why?' }];
    const result = { role: 'tool', ...(await post('Same', ...asked)), data: [{ items: [{ content: '[{"n":1}]' }] }] };
    for (const name of ['Same', 'Changed']) assert.deepEqual(await post(name, ...asked, result), { delta: 'Done.' });
    assert.deepEqual(model.requests.map(({ body }) => JSON.stringify(body).includes('"sig"')), [false, true, false]);
    await server.close();
  });

  test('the Responses API stores nothing, and gets its items back as they came', async (t) => {
    const items = [
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
      { type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', phase: 'commentary', content: [{ type: 'output_text', text: 'Looking.', annotations: [] }] },
      { type: 'function_call', id: 'fc_1', call_id: 'a', name: 'query', arguments: '{ "sql": "FROM a" }', status: 'completed' },
    ];
    const done = items.map((item, at) => ({ type: 'response.output_item.done', item, output_index: at, sequence_number: at }));
    for (const event of done) assert.deepEqual(typeFaults('responses', 'ResponseStreamEvent', event), []);
    const words = sse({ type: 'response.output_text.delta', delta: 'Done.' }, ended('completed', { status: 'completed' }));
    const server = await stub(t, sse(...done, ended('completed', { error: null })), words);
    assert.match((await ask(t, server, { provider: 'openai-responses' })).stdout, /\nDone\.\n$/);
    const { url, body } = server.requests[1];
    assert.deepEqual([url, body.store, body.include], ['/v1/responses', false, ['reasoning.encrypted_content']]);
    assert.deepEqual(body.input.slice(1, 4), items);
  });

  const thought = (fields) => sse(delta({ role: 'assistant', ...fields }), delta(fields), piece('a', '{"sql":"FROM a"}'), delta({}, 'tool_calls'));

  test("a call's signature goes back with it, as Gemini requires", async (t) => {
    const extra_content = { google: { thought_signature: 'sig' } };
    const signed = delta({ tool_calls: [{ id: 'a', extra_content, function: { name: 'query', arguments: '{"sql":"FROM a"}' } }] }, 'stop');
    const server = await strictServer(t, (response, { body }) => {
      const [call] = body.messages[2]?.tool_calls ?? [];
      if (!call) return sse(signed)(response);
      if (call.extra_content?.google.thought_signature === 'sig') return DONE(response);
      return response.writeHead(400).end(JSON.stringify([{ error: { message: 'Function call is missing a thought_signature.' } }]));
    }, ['extra_content']);
    assert.equal((await ask(t, server)).status, 0);
  });

  test('reasoning goes back whole, and empty with a stored turn, as DeepSeek requires', async (t) => {
    const model = await strictServer(t, (response, { body: { messages } }) => {
      if (messages.some((one) => one.role === 'assistant' && !('reasoning_content' in one))) {
        return refusal(400, { message: 'The `reasoning_content` in the thinking mode must be passed back to the API.' })(response);
      }
      return (messages.at(-1).role === 'user' ? thought({ reasoning_content: 'Hm.' }) : DONE)(response);
    }, ['reasoning_content']);
    const box = scratch(t, FILES);
    const server = await serve(box, [box.data, ...flagsFor(model, 'openai')]);
    const post = async (json) => events(await (await server.fetch('/console/api/ask', { json })).text()).map(({ data }) => data);
    const [{ conversation: id }] = await post({ question: 'One?' });
    assert.ok((await post({ question: 'Two?', id })).some(({ text }) => text === 'Done.'));
    const said = model.requests.at(-1).body.messages.filter(({ role }) => role === 'assistant');
    assert.deepEqual(said.map((one) => one.reasoning_content), ['', '', 'Hm.Hm.']);
    await server.close();
  });

  test('a member that a server sends but will not take is left out from then on', async (t) => {
    const server = await stub(t, thought({ channel: 'analysis' }), DONE);
    assert.equal((await ask(t, server)).status, 0);
    assert.deepEqual(server.requests.map(({ body }) => 'channel' in (body.messages[2] ?? {})), [false, true, false]);
  });

  test('content may be a list, and thinking is no part of the answer', async (t) => {
    const parts = [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] }, { type: 'text', text: ' 1 < 2 <th' }];
    const pieces = ['<thi', 'nk>Hm, <b>.</th', 'ink>\n\nSo', parts].map((content) => delta({ content }));
    assert.equal((await ask(t, await stub(t, sse(...pieces, delta({}, 'stop'))))).stdout, 'So 1 < 2 <th\n');
  });

  test('the mocks refuse what the providers do', () => {
    const faults = (url, body) => requestFaults({ url, headers: {}, body: { model: 'm', stream: true, ...body } }).join('\n');
    assert.match(faults('/chat/completions', { messages: [{ role: 'tool', tool_call_id: 'x', content: '', odd: 1 }] }), /odd is not permitted\nx answers no call/);
    assert.match(faults('/responses', { input: [], tools: [{ type: 'function', name: 'f', parameters: {} }] }), /tools/);
    assert.match(faults('/messages', { system: [], messages: [{ role: 'user', content: [{ type: 'text', text: ' ' }] }] }), /max_tokens is required.*blank/s);
  });

  test('a model that takes tools only without reasoning is asked that way from then on', async (t) => {
    const objection = refusal(400, { message: 'No.', param: 'reasoning_effort' });
    const server = await stub(t, objection, sse(piece('a', '{"sql":"FROM a"}'), delta({}, 'tool_calls')), DONE);
    assert.equal((await ask(t, server)).status, 0);
    assert.deepEqual(server.requests.map(({ body }) => body.reasoning_effort), [undefined, 'none', 'none']);
  });

  test('a local server needs no key, and is not reached through a proxy', async (t) => {
    const [server, proxy] = [await stub(t, DONE), await stub(t, DONE)];
    assert.equal((await ask(t, server, { env: { OPENAI_API_KEY: '', http_proxy: proxy.url } })).status, 0);
    assert.equal(server.requests[0].headers.authorization, undefined);
    assert.deepEqual(proxy.requests, []);
  });
});

describe('failures', { concurrency: 2 }, () => {
  const now = { 'retry-after-ms': '1' };
  const body = (json) => (response) => response.writeHead(400).end(JSON.stringify(json));
  const cases = [
    ['a wrong key', refusal(401, { message: `Bad key ${KEY.slice(0, 12)}***` }), 1, /did not accept the key.*OPENAI_API_KEY/],
    ['an error that repeats the key', refusal(403, { message: `No ${KEY} here` }), 1, /HTTP 403: No \[the key\] here/],
    ['a spent quota', refusal(429, { code: 'insufficient_quota', message: 'Pay.' }, now), 1, /HTTP 429: Pay\./],
    ['a server that stays busy', refusal(529, { message: 'Busy.' }, now), 3, /Busy\. \(Tried 3 times\.\)/],
    ['advice against a retry', refusal(500, 'Down.', { 'x-should-retry': 'false' }), 1, /HTTP 500: Down\./],
    ['a long wait, as a date', refusal(429, {}, { 'retry-after': new Date(Date.now() + 36e5).toUTCString() }), 1, /wait of \d{4} s/],
    ['a web page', (response) => response.end('<html>\n\n</html>'), 1, /not a model's stream. Check model_url/],
    ['a call that ran out of room', sse(piece('a', '{"sql":"FROM a"}'), delta({}, 'length')), 1, /ran out of room/],
    ['an error after status 200', sse({ error: { type: 'invalid_request_error', message: 'Too long.' } }), 1, /Too long\./],
    ['an empty answer', sse(delta({ content: '\n' }, 'stop')), 1, /empty answer/],
    ['an empty answer after thinking', sse(delta({ content: '<think>Hm.' }, 'stop')), 1, /empty answer/],
    ['an aborted answer', sse(piece('a', '{"sql":"FROM a"}'), delta({}, 'abort')), 1, /before it was whole \(abort\)/],
    ['an unknown end', sse(delta({}, 'insufficient_system_resource'), delta({}, 'stop')), 1, /\(insufficient_system_resource\)/],
    ['a paused turn', sse(stop('pause_turn')), 1, /\(pause_turn\)/, ['model_provider=anthropic']],
    ['a refusal', sse(stop('refusal', { explanation: 'Not that.' })), 1, /declined.*Not that/, ['model_provider=anthropic']],
    ['an incomplete response', sse(ended('incomplete', { incomplete_details: { reason: 'max_messages' } })), 1, /\(max_messages\)/, ['model_provider=openai-responses']],
    ['a failed response', sse(ended('failed', { error: { code: 'insufficient_quota', message: 'Pay.' } })), 1, /Pay\./, ['model_provider=openai-responses']],
    ['a flat error event', sse({ type: 'error', code: 'insufficient_quota', message: 'Pay.' }), 1, /Pay\./, ['model_provider=openai-responses']],
    ['an error in a list', body([{ error: { message: 'Why.' } }]), 1, /HTTP 400: Why\./],
    ['a flat error', body({ object: 'error', error: 'Bad Request', message: 'Why.' }), 1, /HTTP 400: Why\./],
    ['a list of details', body({ message: { detail: [{ msg: 'Why.' }] } }), 1, /HTTP 400: Why\./],
    ['a nested error', body({ error: { message: 'Provider error', metadata: { raw: '{"error":{"message":"Why."}}' } } }), 1, /Provider error: Why\./],
    ['an error in plain text', (response) => response.writeHead(400).end('Why.\n'), 1, /HTTP 400: Why\./],
    ['silence', () => {}, 1, /sent nothing for 1 s.*model_timeout_s/, ['model_timeout_s=1']],
  ];
  for (const [name, reply, tries, message, set] of cases) {
    test(`${name} is named, after ${tries} of 3 tries`, async (t) => {
      const server = await stub(t, reply);
      const { status, stdout, stderr } = await ask(t, server, { set });
      assert.deepEqual([status, stdout, server.requests.length], [1, '', tries]);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /sk-test/);
    });
  }

  test('silence after a rejected call is a failure, and after rows is not', async (t) => {
    const after = async (sql) => ask(t, await stub(t, sse(piece('a', JSON.stringify({ sql })), delta({}, 'tool_calls')), sse(delta({}, 'stop'))));
    const { status, stderr } = await after('FROM b');
    assert.match(stderr, /model\/failed: .*empty answer after its call failed.*no table "b"/);
    assert.deepEqual([status, (await after('FROM a')).status], [1, 0]);
  });

  test('a dropped connection is tried again', async (t) => {
    const { status, stdout, stderr } = await ask(t, await stub(t, (response) => response.destroy(), DONE));
    assert.deepEqual([status, stdout], [0, 'Done.\n']);
    assert.match(stderr, /could not be reached/);
  });

  test('a redirect is not followed, so the key goes nowhere else', async (t) => {
    const elsewhere = await stub(t, DONE);
    const { stderr } = await ask(t, await stub(t, refusal(307, {}, { location: elsewhere.url })));
    assert.match(stderr, /HTTP 307.*model_url/);
    assert.deepEqual(elsewhere.requests, []);
  });

  test('Ctrl-C ends the wait before a retry', async (t) => {
    const server = await stub(t, refusal(429, {}, { 'retry-after': '59' }));
    const child = start(t, server);
    await once(child.stderr, 'data');
    child.kill('SIGINT');
    assert.deepEqual(await once(child, 'close'), [null, 'SIGINT']);
    assert.equal(server.requests.length, 1);
  });
});

test('words are passed on as they come, and a reader who leaves ends the request', async (t) => {
  const { promise: closed, resolve } = Promise.withResolvers();
  const model = await stub(t, (response) => response.on('close', resolve).write(`data: ${JSON.stringify(delta({ content: 'First' }))}\n\n`));
  const box = scratch(t, FILES);
  const server = await serve(box, [box.data, ...flagsFor(model, 'openai')]);
  const response = await server.fetch('/v1/query', { json: { messages: [{ role: 'human', content: 'Why?' }] } });
  let seen = '';
  for await (const bytes of response.body) if ((seen += Buffer.from(bytes)).includes('First')) break;
  assert.match(seen, /"delta":"First"/);
  await closed;
  await server.close();
  assert.equal(model.requests.length, 1);
});

test('libcurl is not loaded at start-up', () => {
  const needed = execFileSync('ldd', [program], { encoding: 'utf8' });
  assert.match(needed, /libglib/);
  assert.doesNotMatch(needed, /libcurl/);
});

test('no worker is given a key', async (t) => {
  const { promise: asked, resolve } = Promise.withResolvers();
  const child = start(t, await stub(t, resolve));
  await asked;
  const environments = environmentsUnder(child.pid);
  assert.ok(environments.length > 0);
  for (const environment of environments) assert.doesNotMatch(environment, /sk-test/);
});

test('doctor asks for the list of models, and sends nothing else', async (t) => {
  const list = (...ids) => (response) => response.end(JSON.stringify({ data: ids.map((id) => ({ id })) }));
  const server = await stub(t, list('m'), list('m2'), refusal(401, {}));
  const doctor = () => ask(t, server, { command: ['doctor'] });
  const [listed, unlisted, refused] = [await doctor(), await doctor(), await doctor()];
  assert.match(listed.stdout, /answers, and lists m\n/);
  assert.match(unlisted.stdout, /does not list m; the nearest are m2/);
  assert.match(refused.stdout, /did not accept the key/);
  assert.deepEqual([listed.status, unlisted.status, refused.status], [0, 0, 1]);
  assert.doesNotMatch(listed.stdout + listed.stderr, /sk-test/);
  assert.deepEqual([server.requests[0].url, server.requests[0].body], ['/v1/models', '']);
});
