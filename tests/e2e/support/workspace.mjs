// A page that behaves as OpenBB Workspace's source does, and that fails on what Workspace or OpenBB's
// own SDK would reject. Both were read at the commits that docs/openbb.md names.
import assert from 'node:assert/strict';
import { events } from './servers.mjs';

const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const hasText = (object, ...names) => names.forEach((name) => assert.equal(typeof object[name], 'string', name));

const CHECKS = {
  copilotMessageChunk: (chunk) => hasText(chunk, 'delta'),
  copilotStatusUpdate({ eventType, group, details = [], ...status }) {
    hasText(status, 'message');
    assert.ok(['INFO', 'WARNING', 'ERROR'].includes(eventType) && group === 'reasoning' && details.every(isRecord));
  },
  copilotMessageArtifact({ type, uuid, content, chart_params: params, ...artifact }) {
    hasText(artifact, 'name', 'description');
    assert.match(uuid, /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    assert.doesNotMatch(artifact.name, /["<>]/, 'the name goes into a tag');
    assert.ok(content.every(isRecord));
    assert.equal(type, params ? 'chart' : 'table');
    if (!params) return;
    assert.ok(['line', 'bar', 'scatter'].includes(params.chartType) && params.yKey.length > 0);
    for (const key of [params.xKey, ...params.yKey]) assert.ok(key in content[0], key);
  },
  copilotFunctionCall({ function: name, input_arguments, extra_state }) {
    assert.equal(name, 'get_widget_data', 'Workspace has no other function that reads a widget');
    assert.ok(Object.keys(extra_state).length > 0, 'Workspace drops a result that has no state');
    for (const source of input_arguments.data_sources) {
      hasText(source, 'origin', 'id', 'widget_uuid');
      assert.ok(isRecord(source.input_args));
    }
  },
};

/** `data` is {uuid: what Workspace sends for that widget}. Gives `ask(question)`, which gives the events. */
export function workspace(server, widgets, data) {
  const messages = [];
  const names = new Set();

  async function post() {
    const { features } = (await (await server.fetch('/agents.json')).json()).smew;
    const json = { messages, widgets: { primary: widgets, secondary: [], extra: [] }, workspace_options: { 'client-sql': features['client-sql'] } };
    const stream = events(await (await server.fetch('/v1/query', { json })).text());
    let content = '';
    for (const { event, data: one } of stream) {
      CHECKS[event](one);
      if (event === 'copilotMessageChunk') content += one.delta;
      if (event !== 'copilotMessageArtifact') continue;
      assert.ok(!names.has(one.name), 'Workspace finds an artifact by its name');
      names.add(one.name);
      content += `<|start_artifact_id|>${one.name}<|end_artifact_id|>`;
    }
    if (content) messages.push({ role: 'ai', content });
    if (stream.at(-1).event !== 'copilotFunctionCall') return stream;
    const call = stream.at(-1).data;
    const results = call.input_arguments.data_sources.map(({ widget_uuid }) => data[widget_uuid]);
    messages.push({ role: 'ai', content: JSON.stringify(call) }, { role: 'tool', ...call, data: results });
    return [...stream, ...(await post())];
  }

  const ask = (content) => messages.push({ role: 'human', content }) && post();
  return { ask, messages };
}

/** The data of the events called `copilot${name}`. */
export const named = (stream, name) => stream.filter(({ event }) => event === `copilot${name}`).map(({ data }) => data);
export const artifacts = (stream, type = 'table') => named(stream, 'MessageArtifact').filter((one) => one.type === type);
export const words = (stream) => named(stream, 'MessageChunk').map(({ delta }) => delta).join('');
export const warnings = (stream) => named(stream, 'StatusUpdate').filter(({ eventType }) => eventType === 'WARNING').map(({ message }) => message);
