// The agent in a page that has no client SQL, as OpenBB Workspace has none.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { mockModel, PROVIDERS, toolAnswers } from './support/model.mjs';
import { serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { artifacts, named, warnings, words, workspace } from './support/workspace.mjs';

const params = [
  { name: 'since', type: 'date', description: '', default_value: '2020-01-01', current_value: '2025-10-01' },
  { name: 'market', type: 'text', description: '', default_value: 'XNYS' },
  { name: 'query', type: 'text', description: '', current_value: 'a draft', executed_value: 'as run' },
  { name: 'unset', type: 'text', description: '' },
];
const PRICES = { uuid: 'w1', origin: 'Desk', widget_id: 'prices', name: 'Prices', description: 'Daily.', params, metadata: {} };
const FETCH = { calls: [{ name: 'get_widget_data', arguments: { widget_uuids: ['w1'] } }] };
const sent = (rows) => ({ items: [{ content: JSON.stringify(rows) }] });

async function dashboard(t, script, data, provider) {
  const box = scratch(t, { 'holdings.csv': 'symbol,shares\nAAA,10\nBBB,3\n' });
  const model = await mockModel(t, script, { provider });
  const server = await serve(box, [box.data, ...model.flags]);
  return { model, server, ...workspace(server, [PRICES], data) };
}

describe('Workspace', { concurrency: 2 }, () => {
  for (const provider of PROVIDERS) {
    test(`a widget is fetched as it is shown, and joined with a file (${provider})`, async (t) => {
      const join = 'SELECT symbol, sum(shares * close) AS worth FROM holdings JOIN widget_prices_1 USING (symbol) GROUP BY 1 ORDER BY 1';
      const script = { Worth: [FETCH, { sql: join }, 'AAA is worth 20,000, or 77% of it.'], Again: [{ sql: 'SELECT count(*) AS n FROM widget_prices_1' }, 'So.'] };
      const prices = Array.from({ length: 2000 }, (_, n) => ({ symbol: n % 2 ? 'BBB' : 'AAA', close: 2 }));
      const { ask, model, server } = await dashboard(t, script, { w1: sent(prices) }, provider);
      const stream = await ask('Worth?');

      const input_args = { since: '2025-10-01', market: 'XNYS', query: 'as run' };
      assert.deepEqual(named(stream, 'FunctionCall')[0].input_arguments.data_sources, [{ widget_uuid: 'w1', origin: 'Desk', id: 'prices', input_args }]);
      assert.ok(model.requests()[0].messages[0].content.includes(`"params":${JSON.stringify(input_args)}`));
      const worth = [{ symbol: 'AAA', worth: 20_000 }, { symbol: 'BBB', worth: 6000 }];
      assert.deepEqual(artifacts(stream).map(({ content }) => content), [worth]);
      const [chart] = artifacts(stream, 'chart');
      assert.deepEqual([chart.chart_params, chart.content], [{ chartType: 'bar', xKey: 'symbol', yKey: ['worth'] }, worth]);
      assert.match(warnings(stream).join(), /^The model's words give 77, which no result/);

      assert.deepEqual(artifacts(await ask('Again?'))[0].content, [{ n: 2000 }]);
      assert.doesNotMatch(JSON.stringify(model.requests()), /artifact_id/);
      await server.close();
    });
  }

  test('text, a record, a part of a grid, a file and a failure are each read as what they are', async (t) => {
    const script = { '?': [FETCH, { sql: 'SELECT *, count(*) OVER () AS n FROM widget_prices_1 LIMIT 1' }, 'So.'] };
    const data = {};
    const { model, server } = await dashboard(t, script, data);
    const long = Array.from({ length: 5000 }, () => ({ t: "'".repeat(996) }));
    const cases = [
      [{ items: [{ content: '[1]', data_format: { data_type: 'object', parse_as: 'text' } }] }, { text: '[1]', n: 1 }, /"text" VARCHAR/],
      [sent({ pe: 1.5 }), { pe: 1.5, n: 1 }, /"pe" DOUBLE/],
      [sent({ rowData: [{ a: 1 }], rowCount: 90 }), { a: 1, n: 1 }, /first 1 of the widget's 90 rows/],
      [sent(long), { ...long[0], n: 1754 }, /first 1754 of the widget's 5000 rows/],
      [{ items: [{ url: `${model.url}/a.csv`, data_format: { data_type: 'csv' } }] }, undefined, /downloads none/],
      [{ error_type: 'not_found', content: 'Gone.' }, undefined, /Gone\./],
    ];
    for (const [w1, row, told] of cases) {
      const stream = await workspace(server, [PRICES], { w1 }).ask('Go?');
      assert.deepEqual([artifacts(stream)[0]?.content[0], words(stream)], [row, 'So.']);
      assert.match(toolAnswers(model)[0], told);
    }
  });

  test("a chart's series become columns, in the order of time; a figure has no chart", async (t) => {
    const sql = "FROM (VALUES (DATE '2025-02-01', 'a', 3), ('2025-02-01', 'b', 4), ('2025-01-01', 'a', 1), ('2025-01-01', 'b', 2)) t(day, kind, total)";
    const { ask } = await dashboard(t, { Line: [{ sql }, 'So.'], One: [{ sql: 'SELECT 1' }, { sql: 'SELECT 1' }, 'So.'] }, {});
    const [{ chart_params, content }] = artifacts(await ask('Line?'), 'chart');
    assert.deepEqual(chart_params, { chartType: 'line', xKey: 'day', yKey: ['a', 'b'] });
    assert.deepEqual(content, [{ day: '2025-01-01', a: 1, b: 2 }, { day: '2025-02-01', a: 3, b: 4 }]);
    assert.deepEqual(named(await ask('One?'), 'MessageArtifact').map(({ type }) => type), ['table', 'table']);
  });
});
