// An analyst's queries, from SQL to the picture, with no spec to help.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { analyses } from './support/analyses.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, project, scratch } from './support/smew.mjs';
import { imported } from './support/typescript.mjs';

const { recommend, bind, render, textMetrics } = await imported(`
  export { recommend } from './web/shared/chart/recommend';
  export { bind } from './web/shared/chart/bind';
  export { textMetrics } from 'vega';
  export { render } from './web/shared/chart/render';`);

// Node.js has no fonts; this is the width of Arial's digits.
textMetrics.width = ({ fontSize = 11 }, text) => String(text ?? '').length * fontSize * 0.56;

const textsOf = (svg) => [...svg.matchAll(/<text(?![^>]* opacity="0")[^>]*>([^<]+)</g)].map((found) => found[1]).join('|');

test('an analyst’s queries', async (t) => {
  const session = await mcp(scratch(t), [join(project, 'examples/shop'), '--set', 'row_cap=1000', '--set', 'reply_bytes=200000']);
  for (const [name, { sql, spec, chosen = {}, shows, hides, stacked }] of Object.entries(analyses))
    await t.test(name, async () => {
      const answer = await session.call('data_query', { sql });
      const table = answer.result ?? assert.fail(JSON.stringify(answer));
      assert.ok(!table.truncated);
      const choice = recommend(table);
      assert.deepEqual(Object.fromEntries(Object.keys(chosen).map((key) => [key, choice[key]])), chosen);
      const bound = bind(table, spec ?? choice.spec).spec;
      if (spec) assert.equal(bound.encoding.y.stack !== null, stacked);

      const reply = await session.call('data_chart', { sql, vega_lite_spec: spec });
      const texts = textsOf(readFileSync(reply.path ?? assert.fail(reply.error.message), 'utf8'));
      assert.deepEqual(noteCodes(reply).filter((code) => /^chart_(?!nulls)/.test(code)), []);
      assert.doesNotMatch(texts, /NaN|undefined/);
      if (shows) assert.match(texts, shows);
      if (hides) assert.doesNotMatch(texts, hides);

      const { view } = await render(JSON.stringify(bound), { theme: 'dark', width: 360, adapt: () => ({}) });
      const width = Number(/ width="(\d+)"/.exec(await view.toSVG())[1]);
      view.finalize();
      assert.ok(width <= 360, `it is ${width} pixels wide on a phone`);
    });
});

test('a workbook plots the first of two panels, and no line whose periods are out of order', (t) => {
  const weeks = (order) => `\`\`\`sql weeks chart\nSELECT '2024-W' || i AS w, 1000 + i % 3 AS v, i % 2 AS n FROM range(5, 15) t(i) ORDER BY ${order}\n\`\`\`\n`;
  const box = scratch(t, { 'sorted.md': weeks('i'), 'mixed.md': weeks('w'), 'a.csv': 'a\n1\n' });
  const hasChart = (name) => {
    const out = join(box.root, `${name}.xlsx`);
    const done = box.run(['report', join(box.data, `${name}.md`), box.data, '-o', out]);
    assert.equal(done.status, 0, done.stderr);
    return readFileSync(out).includes('xl/charts/chart1.xml');
  };
  assert.deepEqual([hasChart('sorted'), hasChart('mixed')], [true, false]);
});
