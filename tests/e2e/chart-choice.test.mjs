// The recommender, the binding of rows to a spec, and the series colours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { imported } from './support/typescript.mjs';

const { recommend, bind, themes } = await imported(`
  export { recommend } from './web/shared/chart/recommend';
  export { bind } from './web/shared/chart/bind';
  export { themes } from './web/shared/tokens';`);

/** `columns` is "name TYPE, name TYPE"; `rows` is a list, or a count with `make`. */
function table(columns, rows, make) {
  const schema = columns.split(', ').map((column) => /^(?<name>.*) (?<type>\S+)$/s.exec(column).groups);
  return { schema, rows: make ? Array.from({ length: rows }, (_, i) => make(i)) : rows };
}

const scattered = (i) => ((i * 7919) % 1000) + 0.5;
const month = (i) => `2024-${String(i + 1).padStart(2, '0')}-01`;

const choices = {
  'one value is a figure': [table('n BIGINT', [[3]]), { view: 'figure' }],
  'one row of two numbers is figures': [table('a DOUBLE, b DOUBLE', [[1, 2]]), { view: 'figure' }],
  'no rows are a table': [table('a VARCHAR, b DOUBLE', []), { view: 'table' }],
  'a list of names is a table': [table('name VARCHAR', 5, (i) => [`n${i}`]), { view: 'table' }],
  'a date and a measure are a line': [table('day DATE, v DOUBLE', 6, (i) => [month(i), i]), { mark: 'line', x: 'day' }],
  'an integer year is an axis': [
    table('year BIGINT, revenue DOUBLE', 5, (i) => [2020 + i, scattered(i)]),
    { mark: 'line', x: 'year', y: ['revenue'] },
  ],
  'a category with few values is a series': [
    table('month DATE, region VARCHAR, v DOUBLE', 12, (i) => [month(i >> 1), `r${i % 2}`, i]),
    { mark: 'line', x: 'month', series: 'region' },
  ],
  'so it is along the names of months': [
    table('month VARCHAR, region VARCHAR, v DOUBLE', 48, (i) => [new Date(2024, i % 12).toDateString().slice(4, 7), `r${Math.floor(i / 12)}`, i]),
    { mark: 'line', x: 'month', series: 'region' },
  ],
  'keys that repeat are a table, not a sum': [
    table('shop VARCHAR, rate DOUBLE', 6, (i) => [`s${i % 2}`, i / 10]),
    { view: 'table' },
  ],
  'an id names a bar': [table('store_id BIGINT, v DOUBLE', 5, (i) => [i, scattered(i)]), { mark: 'bar', x: 'store_id' }],
  'measures of one size share an axis': [
    table('day DATE, a DOUBLE, b DOUBLE', 4, (i) => [month(i), 10 + i, 20 - i]),
    { mark: 'line', y: ['a', 'b'] },
  ],
  'two large categories are a heat map': [
    table('a VARCHAR, b VARCHAR, v DOUBLE', 100, (i) => [`a${i % 10}`, `b${Math.floor(i / 10)}`, i]),
    { mark: 'heatmap' },
  ],
  'two measures are a scatter': [table('a DOUBLE, b DOUBLE', 30, (i) => [scattered(i), i / 3]), { mark: 'scatter' }],
  'one measure is a histogram': [table('a DOUBLE', 30, (i) => [scattered(i)]), { mark: 'histogram' }],
  'a category that repeats is counted': [table('a VARCHAR', 9, (i) => [`a${i % 3}`]), { mark: 'bar', y: [] }],
};

for (const [name, [given, wanted]] of Object.entries(choices))
  test(name, () => {
    const choice = recommend(given);
    assert.deepEqual(Object.fromEntries(Object.keys(wanted).map((key) => [key, choice[key]])), wanted);
    assert.doesNotMatch(JSON.stringify(bind(given, choice.spec).spec), /"aggregate":"sum"/);
  });

test('an id or a year is no amount, however its name is spelt', () => {
  const markFor = (name) => recommend(table(`${name} BIGINT, v DOUBLE`, 6, (i) => [1990 + i * i, scattered(i)])).mark;
  for (const name of ['CustomerID', 'customerId', 'Customer ID', 'customer-id', 'SKU', 'Zip Code', 'PostalCode']) assert.equal(markFor(name), 'bar', name);
  for (const name of ['FiscalYear', 'Fiscal Year', 'YEAR']) assert.equal(markFor(name), 'line', name);
  for (const name of ['PAID', 'AmountPaid', 'SalesPerYear']) assert.equal(markFor(name), 'scatter', name);
});

test('a chart says what it leaves out', () => {
  const many = table('name VARCHAR, v DOUBLE', 41, (i) => [`n${i}`, scattered(i)]);
  assert.equal(recommend(many).spec.title.subtitle, 'Top 25 of 41 by v');
  const cut = table('name VARCHAR, a DOUBLE, b DOUBLE, c DOUBLE, small DOUBLE', 3, (i) => [`n${i}`, 1e9 + i, 1e6 + i, 1000 + i, i]);
  assert.equal(
    recommend({ ...cut, truncated: true, total_rows_available: 90 }).spec.title.subtitle,
    'Only the first 3 of 90 rows. Not drawn: small',
  );
});

const bars = (x, y) => ({ mark: 'bar', encoding: { x: { field: x }, y: { field: y } } });
const orderOf = (names) =>
  bind(table('k VARCHAR, v DOUBLE', names.map((name) => [name, 1])), bars('k', 'v')).spec.encoding.x.sort;

test('weekdays and months follow the calendar, and other categories the query', () => {
  assert.deepEqual(orderOf(['Fri', 'Mon', 'Wed']), ['Mon', 'Wed', 'Fri']);
  assert.deepEqual(orderOf(['Jan 2025', 'April 2024', 'Dec 2024']), ['April 2024', 'Dec 2024', 'Jan 2025']);
  assert.deepEqual(orderOf(['Sunday', 'Monday', 'Tuesday', 'Wednesday']), ['Sunday', 'Monday', 'Tuesday', 'Wednesday']);
  assert.equal(orderOf(['pear', 'apple']), null);
});

test('periods follow time, however they are written', () => {
  const sequences = [
    ['2014-W9', '2014-W31', '2015-W1'], ['Q4 2011', 'Q1 2012', 'Q2 2012'], ["Q4 '11", "Q1 '12"], ['KW 9 2014', 'KW 31 2014'],
    ['12/2023', '01/2024'], ['2024年9月', '2024年10月'], ['W2', 'W10'], ['9:30', '10:00'], ['déc. 2023', 'janv. 2024'],
  ];
  for (const labels of sequences) assert.deepEqual(orderOf(labels.toReversed()), labels);
  assert.equal(orderOf(['5 March 2024', '9 January 2024', '1 May 2024']), null);
});

test('a stack is kept for shares, for sums of doubles, and where the spec asks for it', () => {
  const isStacked = (name, values, more) => {
    const given = table(`k VARCHAR, s VARCHAR, ${name} DOUBLE`, values.map((value, i) => [`k${i >> 1}`, `s${i % 2}`, value]));
    const encoding = { x: { field: 'k' }, y: { field: name, ...more }, color: { field: 's' } };
    return !bind(given, { mark: 'bar', encoding }).spec.encoding.xOffset;
  };
  const thirds = [1 / 3, 5 / 3, 7 / 3, 2 / 3];
  assert.equal(isStacked('v', thirds), false);
  assert.equal(isStacked('v', [1, 2, 3, 4], { aggregate: 'mean' }), false);
  assert.equal(isStacked('v', [1 / 3, 2 / 3, 1 / 7, 6 / 7]), true);
  assert.equal(isStacked('v', [10, 20, 30, 40]), true);
  assert.equal(isStacked('sum(v)', [1.5, 2.25, 3.5, 4]), true);
  assert.equal(isStacked('v', thirds, { stack: 'zero' }), true);
});

test('ids past 2^53 stay apart, and a measure past it is a number', () => {
  const rows = [['9007199254740993', '9007199254740993'], ['9007199254740992', 1]];
  const { spec } = bind(table('order_id BIGINT, v HUGEINT', rows), bars('order_id', 'v'));
  assert.deepEqual(spec.data.values, [
    { order_id: '9007199254740993', v: 2 ** 53 },
    { order_id: '9007199254740992', v: 1 },
  ]);
});

test('a field that a transform makes is known, and one that it drops is not', () => {
  const given = table('k VARCHAR, v DOUBLE', [['a', 1]]);
  const transform = [{ aggregate: [{ op: 'sum', field: 'v', as: 'total' }], groupby: ['k'] }];
  assert.equal(bind(given, { transform, ...bars('k', 'total') }).spec.encoding.y.type, 'quantitative');
  assert.throws(() => bind(given, { transform, ...bars('k', 'v') }), /field "v"/);
  assert.throws(() => bind(given, { transform: [{ filter: 'datum.V > 0' }], ...bars('k', 'v') }), /mean "v"/);
});

// Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
const visions = {
  typical: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
const toRelativeXyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];
const times = (matrix, vector) => matrix.map((row) => row.reduce((sum, cell, i) => sum + cell * vector[i], 0));

function seenAsLab(colour, vision) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const rgb = colour.match(/\w\w/g).map((pair) => linear(parseInt(pair, 16) / 255));
  const seen = times(vision, rgb).map((value) => Math.min(1, Math.max(0, value)));
  const [x, y, z] = times(toRelativeXyz, seen).map((v) => (v > 0.008856 ? Math.cbrt(v) : 7.787 * v + 16 / 116));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

test('the eight series colours and the ground stay apart for colour-blind readers', () => {
  for (const { series, bg } of Object.values(themes)) {
    assert.equal(series.length, 8);
    for (const [name, vision] of Object.entries(visions))
      for (const [i, a] of series.entries())
        for (const b of [bg, ...series.slice(0, i)]) {
          const other = seenAsLab(b, vision);
          const distance = Math.hypot(...seenAsLab(a, vision).map((value, axis) => value - other[axis]));
          assert.ok(distance >= 15, `${a} and ${b} are ${distance.toFixed(1)} apart with ${name}`);
        }
  }
});
