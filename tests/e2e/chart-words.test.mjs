import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch } from './support/smew.mjs';

test('the reply says what was drawn, for a model that is not shown the picture', (t) => {
  const box = scratch(t, { 'sales.csv': 'region,amount\nnorth,10\nsouth,25\n' });
  assert.equal(
    box.call('data_chart', { sql: 'FROM sales', title: 'Sales' }).drawn,
    'Title: Sales. Mark: bar, y = region, x = amount. Rows: [{"region":"north","amount":10},{"region":"south","amount":25}]',
  );
  const sql = "SELECT DATE '2025-01-01' + range::INT AS day, abs(range - 40) AS gap FROM range(100)";
  const vega_lite_spec = { encoding: { x: { field: 'day' } }, layer: [{ mark: 'line', encoding: { y: { field: 'gap', aggregate: 'max' } } }] };
  const { drawn } = box.call('data_chart', { sql, vega_lite_spec });
  assert.match(drawn, /^Mark: line, x = day.*, y = max of gap\. 100 rows\./);
  assert.match(drawn, /gap: lowest 0 at 2025-02-10, highest 59 at 2025-04-10, first 40, last 59\.$/);
});
