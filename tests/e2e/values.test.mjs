// Amounts are exact and their statistics right; what a value leaves out of its cell stays queryable.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noteCodes, scratch } from './support/smew.mjs';
import { xlsx } from './support/workbooks.mjs';

test('amounts add, scale and compare exactly', (t) => {
  const box = scratch(t, {
    'text.csv': 'amount,cents\n$0.10,10\n$0.20,20\n($0.30),-30\n$1.15,115\n-$1.15,-115\n',
    'sheet.xlsx': xlsx({ s: [['amount', 'cents'], [0.1, 10], [0.2, 20], [-(0.1 + 0.2), -30], [1.15, 115], [-1.15, -115]] }),
  });
  for (const table of ['text', 'sheet'])
    assert.deepEqual(box.rows(`SELECT sum(amount), count(*) FILTER (amount * 100 <> cents) FROM "${table}"`), [[0, 0]], table);
});

test('medians, quantiles, mixed sums and large products of amounts are right', (t) => {
  const box = scratch(t, { 'a.csv': 'price,weight,big,n\n1.01,1.125,30000000.00,1\n1.02,2.001,40000000.50,2\n' });
  const answers = {
    'median(price)': 1.015,
    'median(price) FILTER (n > 0)': 1.015,
    'quantile_cont(price, 0.25)': 1.0125,
    'percentile_cont(0.9) WITHIN GROUP (ORDER BY price)': 1.019,
    'median(round(price, 2))': 1.015,
    'round(9.99)': 10,
    'median(floor(weight))': 1.5,
    'median(ceil(weight))': 2.5,
    'median(trunc(weight))': 1.5,
    'median(trunc(price, 2))': 1.015,
    'ceiling(9.99)': 10,
    'trunc(NULL)': null,
    'floor(NULL)': null,
    'floor(-9.99)': -10,
    'greatest(floor(sum(price)), sum(weight))': 3.126,
    'typeof(floor(max(n)))': 'DOUBLE',
    'mad(price)': 0.005,
    'avg(price)': 1.015,
    'CASE WHEN count(*) > 0 THEN sum(price) * 0.055 ELSE sum(price) END': 0.11165,
    'greatest(sum(price), sum(weight))': 3.126,
    'min(big) * max(big)': 1200000015000000,
    'min(big) * min(big) * 1000': 9e17,
    'max(big) * max(big) * min(price)': '1616000040400000.2525',
  };
  assert.deepEqual(box.rows(`SELECT ${Object.keys(answers)} FROM a`), [Object.values(answers)]);
  assert.deepEqual(box.rows('SELECT sum(price) FROM a UNION ALL SELECT sum(weight) FROM a ORDER BY 1'), [[2.03], [3.126]]);
  assert.deepEqual(box.rows('SELECT price FROM a UNION ALL SELECT round(sum(price)) FROM a ORDER BY 1'), [[1.01], [1.02], [2]]);
});

test('an amount as text has no spare zeros', (t) => {
  const box = scratch(t, { 'a.csv': 'k,v\na,12.50\nb,-3.00\nc,\n' });
  assert.deepEqual(box.rows(`SELECT v::VARCHAR, '$' || v * v FROM a`), [['12.5', '$156.25'], ['-3.0', '$9.0'], [null, null]]);
  assert.deepEqual(box.rows('SELECT sum(v)::VARCHAR, string_agg(v), min(v)::DECIMAL(9, 2)::VARCHAR FROM a'), [['9.5', '12.5,-3.0', '-3.00']]);
});

test('each value keeps its currency, from its text or its format', (t) => {
  const money = (number, format) => ({ number, format });
  const box = scratch(t, {
    'text.csv': 'item,price\na,$5\nb,7 €\nc,$1\n',
    'sheet.xlsx': xlsx({
      s: [['item', 'price'], ['a', money(5, '"$"#,##0.00')], ['b', money(7, '#,##0.00\\ [$€-407]')], ['c', money(1, '_($* 0_)')]],
    }),
  });
  for (const table of ['text', 'sheet']) {
    const sums = box.rows(`SELECT price_currency, sum(price) FROM "${table}" GROUP BY ALL ORDER BY 2`);
    assert.deepEqual(sums, [['$', 6], ['€', 7]], table);
    assert.ok(noteCodes(box.call('data_query', { sql: `SELECT sum(price) FROM "${table}"` })).includes('mixed_units'));
  }
});

test('cells formatted as Text stay different', (t) => {
  const text = (words) => ({ type: 'inlineStr', xml: `<is><t>${words}</t></is>`, format: 49 });
  const rows = [['version', 'price'], [text('1.1'), text('2.50')], [text('1.10'), text('3.00')]];
  const box = scratch(t, { 'a.xlsx': xlsx({ s: rows }) });
  assert.deepEqual(box.rows('FROM a'), [['1.1', 2.5], ['1.10', 3]]);
});

test('a note on a column comes only with the queries that read it', (t) => {
  const box = scratch(t, { 'a.csv': 'site,rain,stock,n\na,1.5,41,1\nb,M,made to order,2\nc,2.5,57,3\n' });
  const codes = (column) => noteCodes(box.call('data_query', { sql: `SELECT count(${column}) FROM a` }));
  assert.deepEqual(['rain', 'stock', 'n'].map(codes), [['missing_figures'], ['mixed_values'], []]);
});

test('files of a series share their markers and currencies', (t) => {
  const box = scratch(t, { 'pay_2025-01.csv': 'who,fee\na,$1.50\nb,$2.50\n', 'pay_2025-02.csv': 'who,fee\nd,£4.00\nc,(D)\n' });
  assert.deepEqual(box.rows('SELECT * EXCLUDE (who) FROM pay ORDER BY who OFFSET 2'), [
    [null, '(D)', null, 'pay_2025-02.csv'],
    [4, null, '£', 'pay_2025-02.csv'],
  ]);
});
