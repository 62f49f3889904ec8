// What each model API refuses: a body that its SDK's types do not allow, and the rules on top of them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { typeFaults } from './sdk-types.mjs';

/** `steps` are {calls: [id]}, {answers: id} or {}: each call is answered once, before anything else. */
function pairingFaults(steps) {
  const [faults, seen, open] = [[], new Set(), new Set()];
  for (const { calls = [], answers, joins } of [...steps, {}]) {
    if (answers !== undefined) {
      if (!open.delete(answers)) faults.push(`${answers} answers no call`);
      continue;
    }
    if (!joins && open.size > 0) faults.push(`${[...open]} has no answer`);
    if (!joins) open.clear();
    for (const id of calls) {
      if (seen.has(id)) faults.push(`${id} is used twice`);
      seen.add(id);
      open.add(id);
    }
  }
  return faults;
}

const unless = (holds, fault) => (holds ? [] : [fault]);
const sampling = (body) => ['temperature', 'top_p', 'top_k'].flatMap((name) => unless(!(name in body), `${name} is not supported`));
const parses = (json) => {
  try {
    return typeof JSON.parse(json) === 'object';
  } catch {
    return false;
  }
};

/** `extras` are the members that this server has added to the API's own. */
function chatFaults(body, extras) {
  const plain = JSON.parse(JSON.stringify(body), (name, value) => (extras.includes(name) ? undefined : value));
  const calls = body.messages.flatMap(({ tool_calls = [] }) => tool_calls);
  return [
    ...typeFaults('chat', 'ChatCompletionCreateParamsStreaming', plain),
    ...pairingFaults(body.messages.map(({ tool_calls, tool_call_id }) => ({ calls: tool_calls?.map(({ id }) => id), answers: tool_call_id }))),
    ...unless(calls.every((call) => parses(call.function.arguments)), 'arguments are not JSON'),
    ...unless(body.messages.every(({ tool_calls }) => tool_calls?.length !== 0), 'tool_calls is empty'),
    ...unless(!('max_tokens' in body), 'use max_completion_tokens'),
    ...unless(body.tools || !body.tool_choice, 'tool_choice needs tools'),
  ];
}

function responsesFaults(body) {
  const stepOf = ({ type, call_id }) =>
    ({ function_call: { calls: [call_id], joins: true }, function_call_output: { answers: call_id } })[type] ?? {};
  const reasoning = body.input.filter(({ type }) => type === 'reasoning');
  return [
    ...typeFaults('responses', 'ResponseCreateParamsStreaming', body),
    ...pairingFaults(body.input.map(stepOf)),
    ...unless(body.store !== false || reasoning.every((item) => item.encrypted_content), 'a reasoning item was not stored'),
  ];
}

function anthropicFaults(body, headers) {
  const blocks = body.messages.flatMap(({ content }) => content);
  const stepOf = ({ type, id, tool_use_id }) =>
    ({ tool_use: { calls: [id], joins: true }, tool_result: { answers: tool_use_id } })[type] ?? {};
  const cached = [...blocks, ...body.system, ...(body.tools ?? [])].filter((block) => block.cache_control);
  return [
    ...typeFaults('anthropic', 'MessageCreateParamsStreaming', body),
    ...pairingFaults(blocks.map(stepOf)),
    ...unless(headers['anthropic-version'], 'anthropic-version is required'),
    ...unless(body.messages.every(({ role }, at) => role === (at % 2 ? 'assistant' : 'user')), 'roles must alternate'),
    ...unless(body.messages.at(-1).role === 'user', 'the last message must be the user\'s'),
    ...unless(body.messages.every(({ content }) => content.length > 0), 'content is empty'),
    ...unless(blocks.every((block) => block.type !== 'text' || block.text.trim()), 'a text block is blank'),
    ...unless(blocks.every((block) => block.type !== 'tool_use' || /^[\w-]+$/.test(block.id)), 'a tool_use id is malformed'),
    ...unless(cached.length <= 4, 'at most 4 blocks may have cache_control'),
    ...unless(!body.thinking && !/any|tool/.test(body.tool_choice?.type ?? ''), 'thinking and a forced tool are not supported'),
  ];
}

export function requestFaults({ url, headers, body }, extras = []) {
  if (url.endsWith('/chat/completions')) return [...sampling(body), ...chatFaults(body, extras)];
  if (url.endsWith('/responses')) return [...sampling(body), ...responsesFaults(body)];
  return url.endsWith('/messages') ? [...sampling(body), ...anthropicFaults(body, headers)] : [];
}

/**
 * A server on loopback that answers 400 to a request with faults, and gives any other to
 * `handle(response, {url, headers, body})`. Gives {url, requests}.
 */
export async function strictServer(t, handle, extras) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { url: incoming.url, headers: incoming.headers, body: body && JSON.parse(body) };
    requests.push(request);
    const faults = body ? requestFaults(request, extras) : [];
    if (faults.length === 0) return handle(response, request);
    response.writeHead(400).end(JSON.stringify({ error: { type: 'invalid_request_error', message: faults.join('; ') } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
