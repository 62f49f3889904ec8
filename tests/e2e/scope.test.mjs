// The `query` tool, as a host with a loop of its own calls it: its caps, its policy and `scope`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noteCodes, scratch } from './support/smew.mjs';

const SHOP = {
  'orders.csv': `id,customer_id,region,amount,placed
1,1,north,10.5,2024-01-30 09:00:00
2,1,south,25.1,2024-01-31 18:30:00
3,2,,7.25,2024-02-01 00:00:00
4,3,x') OR 1=1 --,1.1,2024-02-02 12:00:00
`,
  'customers.csv': 'id,"the ""tier"""\n1,gold\n2,basic\n3,gold\n',
};
const numbers = (count) => ({ 'n.csv': `n\n${Array.from({ length: count }, (_, n) => n).join('\n')}\n` });
const filtered = (box, clauses, sql = 'SELECT id FROM scope ORDER BY id') => box.call('query', { sql, scope: { table: 'orders', clauses } });
const pick = (column, ...values) => ({ kind: 'pick', column, values });
const range = (column, min, max) => ({ kind: 'range', column, min, max });

test('each kind of clause narrows scope, and is put into words', (t) => {
  const box = scratch(t, SHOP);
  const gold = { kind: 'semi_join', column: 'customer_id', table: 'customers', key: 'id', clauses: [pick('the "tier"', 'gold')] };
  const cases = [
    [[pick('region', 'north', null)], [1, 3], "region is 'north' or empty"],
    [[pick('REGION', "x') OR 1=1 --")], [4], "region is 'x'') OR 1=1 --'"],
    [[pick('region')], [], 'region is one of no values'],
    [[pick('amount', 25.1, '1.1')], [2, 4], 'amount is 25.1 or 1.1'],
    [[range('id', 1.5)], [2, 3, 4], 'id is at least 1.5'],
    [[range('placed', '2024-01-31', '2024-01-31')], [2], 'placed is from 2024-01-31 to 2024-01-31'],
    [[range('placed', null, '2024-01-31T12:00:00')], [1], 'placed is 2024-01-31T12:00:00 or earlier'],
    [[{ kind: 'semi_join', column: 'id', values: [3, 4, 9] }], [3, 4], 'id is 3, 4 or 9'],
    [[gold, range('amount', 2)], [1, 2], `customers.the "tier" is 'gold' (by customer_id) and amount is at least 2`],
    [[{ ...gold, column: 'id' }], [1, 3], `customers.the "tier" is 'gold'`],
    [[{ ...gold, column: 'id', clauses: [] }], [1, 2, 3], 'id is in customers.id'],
  ];
  for (const [clauses, ids, words] of cases) {
    const reply = filtered(box, clauses);
    assert.deepEqual([reply.result?.rows.flat(), reply.filter], [ids, `orders where ${words}`], reply.error?.message);
    assert.ok(reply.for_model.includes(`Filter: orders where ${words}\n`));
  }
});

test('with nothing selected, scope is the whole table', (t) => {
  const reply = filtered(scratch(t, SHOP), []);
  assert.deepEqual([reply.result.row_count, reply.filter], [4, null]);
});

test('a query that passes the filter by is told so', (t) => {
  const reply = filtered(scratch(t, SHOP), [pick('region', 'north')], 'SELECT count(*) FROM orders');
  assert.deepEqual([reply.result.rows, reply.filter, noteCodes(reply)], [[[4]], null, ['filter_not_applied']]);
});

test('a pick of 10,000 keys works', (t) => {
  const box = scratch(t, numbers(30_000));
  const values = Array.from({ length: 10_000 }, (_, n) => 2 * n);
  const scope = { table: 'n', clauses: [{ kind: 'semi_join', column: 'n', values }] };
  const reply = box.call('query', { sql: 'SELECT count(*) FROM scope', scope });
  assert.deepEqual(reply.result.rows, [[10_000]]);
  assert.match(reply.filter, /or one of 9992 more$/);
});

test('a filter that is not sound is refused, with the cause', (t) => {
  const box = scratch(t, SHOP);
  const cases = [
    [[pick('regoin', 'north')], /nearest are: region/],
    [[pick('id', '1 OR 1=1')], /needs a number/],
    [[pick('region', { sql: '1=1' })], /needs text/],
    [[pick('id', ...Array(10_001).fill(1))], /at most 10,000/],
    [[range('placed', '2024-02-30')], /needs a date/],
    [[range('amount')], /needs `min`, `max` or both/],
    [[{ kind: 'sql', column: 'id' }], /pick, range or semi_join/],
    ['id = 1', /a table's name, and a list/],
  ];
  for (const [clauses, message] of cases) {
    const { error } = filtered(box, clauses);
    assert.equal(error?.code, 'input/invalid', JSON.stringify(clauses));
    assert.match(error.message, message);
  }
  assert.match(box.call('query', { sql: 'FROM scope', scope: { table: 'orders', where: [] } }).error.message, /no `where`/);
});

test('the policy is strict, and scope can be neither redefined nor read when there is none', (t) => {
  const box = scratch(t, SHOP);
  for (const sql of ['FROM range(3)', 'DESCRIBE orders', 'SUMMARIZE orders', 'WITH scope AS (FROM orders) FROM scope']) {
    const { error } = filtered(box, [], sql);
    assert.equal(error?.code, 'query/refused', sql);
    assert.match(error.message, / You may read: scope, customers, orders\.$/);
  }
  assert.match(filtered(box, [], 'FROM scop').error.message, /tables are: .* You may read: scope, customers, orders\.$/);
  assert.equal(box.call('query', { sql: 'FROM scope' }).error.code, 'query/refused');
});

test('a CTE with the name of the filtered table does not stand in for it', (t) => {
  const reply = filtered(scratch(t, SHOP), [range('id', 4)], 'WITH orders AS (SELECT 99 AS id) SELECT id FROM scope');
  assert.deepEqual(reply.result.rows, [[4]]);
});

test('the reader gets 1,000 rows and the model 30, and only the cap sets truncated', (t) => {
  const box = scratch(t, numbers(1001));
  const [whole, cut] = ['FROM n LIMIT 1000', 'FROM n'].map((sql) => box.call('query', { sql }));
  assert.deepEqual([whole.result.rows.length, whole.result.truncated], [1000, false]);
  assert.deepEqual([cut.result.rows.length, cut.result.truncated], [1000, true]);
  assert.match(whole.for_model, /\n\[29\]\n1000 rows, already in front of the reader\. You see only the first 30/);
  assert.match(cut.for_model, /Truncated: the whole result has 1001\./);
});

test('the model gets at most 4,000 characters, in whole rows', (t) => {
  const box = scratch(t, numbers(40));
  const { for_model: text, result } = box.call('query', { sql: "SELECT repeat('é', 150), repeat('x', 900), 123456789 FROM n" });
  const rows = text.split('\n').filter((line) => line.startsWith('['));
  assert.ok(text.length <= 4000 && rows.length > 2);
  for (const row of rows) assert.equal(JSON.parse(row)[2], 123456789);
  assert.match(text, new RegExp(`only the first ${rows.length};.*Values that end in … are cut`));
  assert.equal(result.rows[0][1].length, 900);
});
