// data_search and data_peek, and their commands.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noteCodes, scratch } from './support/smew.mjs';

const files = {
  'branches.csv': 'Reports by military branch\n\nbranch,reports,since\nU.S. Army,1200,2020-01-05\nU.S. COAST GUARD,35,2021-03-01\nNavy,350,2021-03-09\nNavy,7,2022-01-01\n',
  'ships.csv': 'name,coast_guard\nÖresund 100%,1\nNavy Blue,0\n',
  'secrets.csv': 'who\nCoast Guard\n',
  '_smew/tables.ini': '[secrets]\nexclude = true\n',
  '_smew/definitions.md': 'A cutter is a ship of the coast guard.\n',
};

test('a search finds names, titles, definitions and cells, best first', (t) => {
  const box = scratch(t, files);
  const hits = (text) => box.call('data_search', { text }).hits;
  assert.deepEqual(hits('Coast Guard'), [
    { table: 'ships', column: 'coast_guard' },
    { table: '_smew/definitions.md', value: 'A cutter is a ship of the coast guard.' },
    { table: 'branches', column: 'branch', value: 'U.S. COAST GUARD', count: 1 },
  ]);
  assert.deepEqual(hits('navy').map(({ value, count }) => [value, count]), [['Navy', 2], ['Navy Blue', 1]]);
  assert.deepEqual(hits('military'), [{ table: 'branches', value: 'Reports by military branch' }]);
  assert.deepEqual(hits('35'), [{ table: 'branches', column: 'reports', value: '35', count: 1 }]);
  assert.deepEqual(hits('2021-03').map(({ value }) => value), ['2021-03-01', '2021-03-09']);
  assert.deepEqual([hits('öresund').length, hits('%').length, hits("' OR true --").length, hits('secrets').length], [1, 1, 0, 0]);
  assert.match(box.run(['search', 'army']).stdout, /branches +branch +U\.S\. Army +1/);
  assert.equal(box.call('data_search', { text: ' ' }).error.code, 'input/invalid');
});

test('a repeated search follows a changed file', (t) => {
  const box = scratch(t, files);
  assert.equal(box.call('data_search', { text: 'marines' }).hits.length, 0);
  box.write('ships.csv', 'name\nMarines\n');
  assert.equal(box.call('data_search', { text: 'marines' }).hits.length, 1);
});

test('a peek gives the cells as they were saved, by table or by path', (t) => {
  const box = scratch(t, { ...files, 'long.csv': `n\n${Array.from({ length: 100 }, (_, i) => `v${i}`).join('\n')}\n`, 'events.json': '[{"a": 5}, {"a": 6}]' });
  const peek = (source, offset) => box.call('data_peek', { source, offset });
  assert.deepEqual(peek('branches').result.rows.slice(0, 2), [[1, 'Reports by military branch', null, null], [3, 'branch', 'reports', 'since']]);
  assert.deepEqual(peek('branches.csv', 6).result.rows, [[7, 'Navy', '7', '2022-01-01']]);
  assert.deepEqual(peek('events', 1).result.rows, [[2, 6]]);

  const first = peek('long');
  assert.deepEqual(noteCodes(first), ['more_rows']);
  assert.deepEqual(peek('long', Number(/offset (\d+)/.exec(first.notes[0].message)[1])).result.rows[0], [41, 'v39']);
  assert.match(box.run(['peek', 'branches']).stdout, /1 +Reports by military branch/);
});

test('a peek shows nothing of an excluded table, or of a file outside the grants', (t) => {
  const box = scratch(t, { ...files, '../outside.csv': 'who\nCoast Guard\n' });
  for (const source of ['secrets', 'secrets.csv', `${box.data}/secrets.csv`, `${box.root}/outside.csv`, '_smew/tables.ini']) {
    const reply = box.call('data_peek', { source });
    assert.match(reply.error?.code, /^source\//, source);
    assert.doesNotMatch(JSON.stringify(reply), /Coast/);
  }
});
