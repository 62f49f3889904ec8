// A scripted model on loopback. aimock speaks the providers' protocols, behind a server that refuses
// what they refuse; this decides what it says.
import { once } from 'node:events';
import { request as send } from 'node:http';
import { pipeline } from 'node:stream';
import { LLMock } from '@copilotkit/aimock';
import { strictServer } from './providers.mjs';

export const PROVIDERS = ['openai', 'openai-responses', 'anthropic'];

const STARTERS = ['How many rows are there?', 'Which group is largest?', 'What changed over time?', 'What stands out?'];

/** The question being answered, and how many steps the model has taken on it. */
function position({ messages }) {
  const asked = messages.findLastIndex((message) => message.role === 'user');
  // The Responses API has an item for each call, and another for the words.
  const step = messages.slice(asked).filter(({ role }, at, turn) => role === 'assistant' && turn[at - 1].role !== role).length;
  return { question: messages[asked].content, step };
}

function responseOf(step) {
  if (typeof step === 'string') return { content: step };
  const { text, sql, calls = [], status, message = 'The mock says no.', code, param, retryAfter, usage } = step;
  if (status) return { status, retryAfter, error: { message, code, param } };
  const toolCalls = [...[sql ?? []].flat().map((one) => ({ name: 'query', arguments: { sql: one } })), ...calls]
    .map((call) => ({ name: call.name, arguments: JSON.stringify(call.arguments) }));
  return { ...(text && { content: text }), ...(toolCalls.length && { toolCalls }), usage };
}

function fixtureOf(matches, attempt, isLast) {
  let used = false;
  return {
    match: { predicate: (request) => (isLast || !used) && matches(request) },
    truncateAfterChunks: attempt.cutAfter,
    latency: attempt.latency,
    async response(request) {
      used = true;
      return responseOf(typeof attempt === 'function' ? await attempt(request) : attempt);
    },
  };
}

/** Passes a request on to `origin`. Either side that leaves ends the other. */
const relayTo = (origin) => (response, { url, body }) => {
  const onward = send(`${origin}${url}`, { method: body ? 'POST' : 'GET', agent: false }, (answer) => {
    pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {});
  });
  onward.on('error', () => response.destroy()).end(body && JSON.stringify(body));
  response.on('close', () => onward.destroy());
};

/**
 * `script` is {words in a question: [step, …]}; the first key that fits is used. A step is one of:
 *   'text'                                the model's words
 *   {sql: 'SELECT …' or [several], text?} calls of the `query` tool
 *   {calls: [{name, arguments}], text?}   calls of any tool
 *   {status, message?, code?, param?, retryAfter?}   an HTTP error
 *   async (request) => step               decided, or held back, by the test
 *   [step, step, …]                       one for each attempt; the last one repeats
 * An object may add `usage`, `latency` (ms before each chunk) and `cutAfter` (chunks until the
 * connection drops). `starters` is a list of questions, or a step.
 *
 * The mock runs in this process, so run smew with `start()` and `finished()`: `run()` would block it.
 * Gives {url, flags, requests, bodies}: `flags` point smew at it, and `requests()` lists the bodies it got
 * for questions, in OpenAI's shape for any provider. `bodies()` lists every body as it was sent.
 */
export async function mockModel(t, script = {}, { provider = 'openai', starters = STARTERS } = {}) {
  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 8, strict: true, logLevel: 'silent' });
  const requests = [];
  const asksForStarters = (request) => !request.tools?.length;
  const record = (request) => {
    if (!asksForStarters(request) && !requests.includes(request)) requests.push(request);
    return false;
  };
  mock.addFixture({ match: { predicate: record }, response: { content: 'unused' } });
  mock.addFixture(fixtureOf(asksForStarters, Array.isArray(starters) ? starters.join('\n') : starters, true));
  for (const [words, steps] of Object.entries(script)) {
    for (const [index, step] of steps.entries()) {
      const matches = (request) => position(request).question.includes(words) && position(request).step === index;
      const attempts = [step].flat();
      mock.addFixtures(attempts.map((attempt, i) => fixtureOf(matches, attempt, i === attempts.length - 1)));
    }
  }
  const front = await strictServer(t, relayTo(await mock.start()));
  const url = `${front.url}/v1`;
  // Not awaited: it waits for open connections, which go when a later hook stops smew.
  t.after(() => void mock.stop());
  const settings = { model_provider: provider, model: 'mock', model_url: url };
  const flags = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
  return { url, flags, requests: () => requests, bodies: () => front.requests.map(({ body }) => body), mock };
}

/** Waits for a child of `start()`: {status, stdout, stderr}. */
export async function finished(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const [status] = await once(child, 'close');
  return { status, ...output };
}

/** What the model had read of its calls, in order, by the last request of a mockModel(). */
export const toolAnswers = (model) =>
  model.requests().at(-1).messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
