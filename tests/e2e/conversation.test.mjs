// What the loop does for a reader who stays: follow-ups, a changing filter and starters.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mockModel, toolAnswers } from './support/model.mjs';
import { events, serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';

const SUM = 'SELECT sum(amount) AS total FROM scope';
const only = (region) => ({ table: 'orders', clauses: [{ kind: 'pick', column: 'region', values: [region] }] });

async function reader(t, script, options) {
  const box = scratch(t, { 'orders.csv': 'region,amount\nnorth,10\nsouth,25\nnorth,7\n' });
  const model = await mockModel(t, script, options);
  const server = await serve(box, [box.data, ...model.flags]);
  const post = async (name, json) => events(await (await server.fetch(`/console/api/${name}`, { json })).text()).map(({ data }) => data);
  return { box, model, server, post };
}

test('a follow-up sees the earlier rows as they were, each under its own filter', async (t) => {
  const { box, model, server, post } = await reader(t, { '?': [{ sql: SUM }, 'So much.'] }, { provider: 'anthropic' });
  const [{ conversation: id }] = await post('ask', { question: 'Total?', scope: only('north') });
  box.write('orders.csv', 'region,amount\nnorth,1\nsouth,2\n');
  await post('ask', { question: 'And now?', scope: only('south'), id });
  const [earlier, now] = toolAnswers(model);
  assert.match(earlier, /^Filter: orders where region is 'north'\n.*\[17\]/s);
  assert.match(now, /^Filter: orders where region is 'south'\n.*\[2\]/s);
  assert.match(model.requests().at(-1).messages[0].content, /filter now: orders where region is 'south'/);
  await server.close();
});

test('a step reads the filtered rows', async (t) => {
  const keep = { name: 'query', arguments: { sql: 'FROM scope', keep_as: 'seen' } };
  const { post } = await reader(t, { '?': [{ calls: [keep] }, { sql: ['SELECT sum(amount) FROM seen', 'SELECT 1, amount AS seen FROM orders'] }, 'So.'] });
  const [, { result, filter }, unfiltered] = (await post('ask', { question: 'Total?', scope: only('north') })).filter(({ type }) => type === 'answer');
  assert.deepEqual([result.rows, filter, unfiltered.filter], [[[17]], "orders where region is 'north'", null]);
});

test('a long conversation loses its oldest turns whole', async (t) => {
  const { model, post } = await reader(t, { '?': ['Yes.'] });
  let id;
  for (const word of ['one', 'two', 'three', 'four']) {
    [{ conversation: id }] = await post('ask', { question: `${word}?`.padEnd(20_000, '.'), id });
  }
  const sent = model.requests().at(-1).messages.slice(1).map(({ content }) => content.match(/\w+/)[0]);
  assert.deepEqual(sent, ['two', 'Yes', 'three', 'Yes', 'four']);
});

test('starters lose their thinking and their list marks, and are kept for each filter', async (t) => {
  const starters = ['<think>', 'Which are good?', '</think>', 'Here are four:', '', '1. Who buys?', '- **Where?**', 'Where?', '3) When?', '2024 or 2025?', 'A fifth?'];
  const { model, server, post } = await reader(t, {}, { starters });
  for (const scope of [only('north'), only('north'), only('south')]) {
    const texts = (await post('starters', { scope })).filter(({ type }) => type === 'starter').map(({ text }) => text);
    assert.deepEqual(texts, ['Who buys?', 'Where?', 'When?', '2024 or 2025?']);
  }
  assert.equal(model.mock.getRequests().length, 2);
  await server.close();
});
