// reply_bytes holds for every tool, however much there is to say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noteCodes, scratch } from './support/smew.mjs';

const columns = Array.from({ length: 30 }, (_, i) => `a_column_with_a_rather_long_name_${i}`);
const wordy = `A title\n\n${columns.join(';')}\n${[1, 2, 3].map((day) => `${columns.map(() => `0${day}/02/2024`).join(';')}\n`).join('')}`;
const files = { '_smew/definitions.md': 'Revenue excludes refunds.\n'.repeat(500) };
for (const name of 'abcdef') files[`${name}.csv`] = wordy;
const everything = `SELECT count(coalesce(*COLUMNS(*))) AS n, 'all' AS k FROM a, b, c, d, e, f`;
const spec = (field) => ({ data: { values: [{ n: 1 }] }, mark: 'bar', encoding: { x: { field, type: 'quantitative' } } });

const calls = [
  ['data_connect', { path: '.' }],
  ['data_disconnect', { source: 'a' }],
  ['data_sources', {}],
  ['data_schema', {}],
  ['data_schema', { source: 'a' }],
  ['data_query', { sql: everything }],
  ['data_profile', { source: 'a' }],
  ['data_chart', { sql: everything }],
  ['data_export', { sql: everything, format: 'csv', filename: 'x'.repeat(190) }],
  ['run_sql', { path: 'a.csv', query: 'FROM data' }],
  ['run_sql', { path: 'a.csv', query: 'FROM data', explain: true }],
  ['run_sql', { path: 'a.csv', query: 'CREATE TABLE more AS FROM data' }],
  ['run_sql', { path: 'a.csv', query: 'FROM data', write_to: { path: 'out.db', table: 't'.repeat(120), mode: 'replace' } }],
  ['show_artifact', { kind: 'vega-lite', code: spec('n') }],
  ['show_artifact', { kind: 'vega-lite', code: spec('x'.repeat(5000)) }],
  ['show_artifact', { kind: 'vega-lite', code: { ...spec('n'), mark: 'x'.repeat(5000) } }],
];

for (const budget of [500, 900, 2000]) {
  test(`no reply passes reply_bytes=${budget}`, (t) => {
    const box = scratch(t, files);
    const sizes = calls.map(([tool, args]) => {
      const reply = box.call(tool, args, [box.data, '--set', `reply_bytes=${budget}`]);
      return [tool, Buffer.byteLength(JSON.stringify(reply))];
    });
    assert.deepEqual(sizes.filter(([, size]) => size > budget), []);
  });
}

test('a reply that is cut keeps its members, and counts every note that it drops', (t) => {
  const box = scratch(t, files);
  for (const tool of ['data_query', 'data_chart']) {
    const whole = box.call(tool, { sql: everything }, [box.data, '--set', 'reply_bytes=1000000']);
    const cut = box.call(tool, { sql: everything }, [box.data, '--set', 'reply_bytes=900']);
    assert.deepEqual(Object.keys(cut), Object.keys(whole));
    assert.equal(noteCodes(cut).at(-1), 'notes_cut');
    assert.equal(cut.notes.length - 1 + parseInt(cut.notes.at(-1).message, 10), whole.notes.length, tool);
  }
});
