// What the filter means for a pin (docs/console.md), against the same worked out here from the rows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';

let seed = Number(process.env.SEED ?? 21);
const below = (n) => Math.floor(((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32) * n);
const any = (items) => items[below(items.length)];
const many = (n, make) => Array.from({ length: n }, (_, i) => make(i + 1));

const regions = ['north', 'south', 'east', 'west'];
const statuses = ['paid', 'open', 'refunded'];
const customers = many(30, (id) => ({ customer_id: id, name: `c${id}`, region: any([...regions, null]), referrer: id > 5 ? 1 + below(id - 1) : null }));
// Some customers have no order, and some orders no customer.
const orders = many(200, (id) => ({ order_id: 1000 + id, customer_id: below(10) ? 1 + below(24) : null, day: `2024-0${1 + below(6)}-1${below(9)}`, status: any(statuses), amount: 1 + below(90) }));
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row.join(',')}\n`).join('');
const files = {
  'customers.csv': csv(customers),
  'orders.csv': csv(orders),
  'targets.csv': csv(many(6, (month) => ({ month: `m${month}`, target: 100 + 50 * (month % 2) }))),
  '_smew/views/sales.sql': 'SELECT order_id, day, status, amount, region FROM orders JOIN customers USING (customer_id)',
  '_smew/tables.ini': '[orders]\nreferences.customer_id = customers.customer_id\n',
};

const customer = (id) => customers.find((c) => c.customer_id === id);
const placed = orders.map((o) => ({ o, c: customer(o.customer_id) }));
const matched = placed.filter(({ c }) => c);
const idle = customers.filter((c) => !orders.some((o) => o.customer_id === c.customer_id && o.status === 'open')).map((c) => ({ c }));
const keys = { region: ({ c }) => c?.region ?? null, status: ({ o }) => o.status, month: ({ o }) => Number(o.day[6]), referrer: ({ r }) => r?.region ?? null };
const ofOrders = { value: ['o.amount', ({ o }) => o.amount], keys: { status: 'o.status', month: 'month(o.day)' }, takes: ['orders', 'customers'] };
const ofBoth = { ...ofOrders, keys: { ...ofOrders.keys, region: 'c.region' }, joinsCustomers: true };
const ofCustomers = { value: ['c.customer_id', ({ c }) => c.customer_id], keys: { region: 'c.region' }, takes: ['customers'], joinsCustomers: true };

/** Each FROM clause, with its joined rows and the tables whose conditions it takes. */
const froms = [
  { ...ofOrders, from: 'orders o', rows: placed },
  { ...ofBoth, from: 'orders o JOIN customers c USING (customer_id)', rows: matched },
  { ...ofBoth, from: 'customers c, orders o WHERE c.customer_id = o.customer_id', rows: matched },
  { ...ofBoth, from: 'orders o LEFT JOIN customers c ON c.customer_id = o.customer_id', rows: placed },
  { ...ofBoth, from: 'customers c RIGHT JOIN orders o USING (customer_id)', rows: placed },
  { ...ofBoth, from: 'orders o LEFT JOIN (SELECT customer_id, region FROM customers) c USING (customer_id)', rows: placed },
  { ...ofBoth, keys: { ...ofOrders.keys, region: 'o.region' }, from: 'sales o', rows: matched },
  { ...ofOrders, from: 'orders o WHERE amount > (SELECT avg(amount) FROM orders)', rows: placed.filter(({ o }) => o.amount * orders.length > orders.reduce((all, { amount }) => all + amount, 0)) },
  { ...ofOrders, from: "(FROM orders WHERE status = 'paid' UNION ALL FROM orders WHERE status <> 'paid') o", rows: placed, hidesKeys: true },
  { ...ofOrders, from: '(FROM orders QUALIFY row_number() OVER (PARTITION BY customer_id ORDER BY order_id) = 1) o', rows: placed.filter(({ o }) => orders.find((first) => first.customer_id === o.customer_id) === o) },
  { ...ofCustomers, keys: { region: 'c.region', referrer: 'r.region' }, from: 'customers c LEFT JOIN customers r ON r.customer_id = c.referrer', rows: customers.map((c) => ({ c, r: customer(c.referrer) })) },
  { ...ofCustomers, from: "customers c WHERE NOT EXISTS (FROM orders o WHERE o.customer_id = c.customer_id AND status = 'open')", rows: idle },
  { ...ofCustomers, from: "customers c LEFT JOIN orders o ON o.customer_id = c.customer_id AND status = 'open' WHERE o.order_id IS NULL", rows: idle },
  { ...ofCustomers, from: "customers c ANTI JOIN (FROM orders WHERE status = 'open') USING (customer_id)", rows: idle },
];

const total = (rows) => rows.reduce((all, [, v]) => all + v, 0);
const groups = (rows) => [...Map.groupBy(rows, ([k]) => k)].map(([k, own]) => [k, total(own)]);
const shares = (rows, all) => groups(rows).map(([k, v]) => [k, v / total(all)]);

/** What is made of the rows (k, v). `among` is all rows if the filter is on k, and else those that pass. */
const selects = [
  [(k, v, from) => `SELECT ${k} AS k, ${v} FROM ${from}`, (rows) => rows],
  [(k, v, from) => `SELECT count(*), sum(${v}) FROM ${from}`, (rows) => [[rows.length, rows.length ? total(rows) : null]]],
  [(k, v, from) => `SELECT ${k} AS k, sum(${v}) FROM ${from} GROUP BY ALL`, groups],
  [(k, v, from) => `SELECT ${k} AS k, sum(${v}) AS s FROM ${from} GROUP BY 1 HAVING s > 60`, (rows) => groups(rows).filter(([, v]) => v > 60)],
  [(k, v, from) => `SELECT DISTINCT ${k} AS k FROM ${from}`, (rows) => groups(rows).map(([k]) => [k])],
  [(k, v, from) => `SELECT ${v} FROM ${from} ORDER BY 1 DESC LIMIT 3`, (rows) => rows.map(([, v]) => [v]).sort(([a], [b]) => b - a).slice(0, 3)],
  [(k, v, from) => `SELECT ${k} AS k, sum(${v}) / sum(sum(${v})) OVER () FROM ${from} GROUP BY 1`, shares],
  [(k, v, from) => `SELECT ${k} AS k, rank() OVER (ORDER BY sum(${v}) DESC) FROM ${from} GROUP BY 1`, (rows, among) => groups(rows).map(([k, v]) => [k, 1 + groups(among).filter(([, other]) => other > v).length])],
  [(k, v, from) => `SELECT ${k} AS k, sum(${v}) / (SELECT sum(${v}) FROM ${from}) FROM ${from} GROUP BY 1`, shares, 'divides'],
  [(k, v, from) => `WITH g AS (SELECT ${k} AS k, sum(${v}) AS s FROM ${from} GROUP BY 1) SELECT k, s / whole FROM g, (SELECT sum(s) AS whole FROM g)`, shares, 'divides'],
];

const pick = (table, column, values, more) => ({ table, clause: { kind: 'pick', column, values, ...more } });
const some = (values) => [any(values), any(values)];

function anyCondition(from) {
  const [where, status, months, low] = [some([...regions, null]), some(statuses), some([1, 2, 3, 4, 5, 6]), below(60)];
  // An order with no customer has an empty region only where the query itself joins that in.
  const inRegion = (row) => Boolean(row.c || from.joinsCustomers) && where.includes(keys.region(row));
  return any([
    { on: 'customers', key: 'region', given: pick(any(['customers', 'sales']), 'region', where), passes: inRegion },
    { on: 'orders', key: 'status', given: pick('orders', 'status', status), passes: ({ o }) => status.includes(o.status) },
    { on: 'orders', key: 'month', given: pick('orders', 'month', months, { computed: { sql: 'month("day")', type: 'BIGINT' } }), passes: (row) => months.includes(keys.month(row)) },
    { on: 'orders', key: 'amount', given: { table: 'orders', clause: { kind: 'range', column: 'amount', min: low } }, passes: ({ o }) => o.amount >= low },
  ]);
}

const sorted = (rows) => rows.map((row) => JSON.stringify(row.map((cell) => (typeof cell === 'number' ? +cell.toFixed(9) : cell)))).sort();
const refusals = (answer) => answer.notes.filter(({ code }) => code === 'filter_not_applied').map(({ message }) => message);

async function started(t) {
  const box = scratch(t, files);
  const server = await serve(box, [box.data, '--set', 'checks=off']);
  const api = async (name, json) => (await server.fetch(`/console/api/${name}`, { json })).json();
  const { id } = await api('keep-pin', { title: 'First', sql: 'SELECT 1' });
  async function pin(sql, more) {
    const made = await api('keep-pin', { title: 'A pin', sql, ...more });
    const run = async (conditions) => {
      const answer = await api('run-pin', { id: made.id, conditions });
      assert.equal(answer.error, undefined, sql);
      return answer;
    };
    return Object.assign(run, { id: made.id });
  }
  return { server, api, pin, otherPin: id };
}

test('a filtered pin gives what its query gives for the joined rows that pass', async (t) => {
  const { server, api, pin } = await started(t);
  const seen = { applied: 0, whole: 0, clicked: 0 };
  for (let round = 0; round < Number(process.env.ROUNDS ?? 140); round++) {
    const from = froms[round % froms.length];
    const [write, work, divides] = selects[Math.floor(round / froms.length) % selects.length];
    const [key, k] = any(Object.entries(from.keys));
    const [v, valueOf] = from.value;
    const inner = `SELECT ${k} AS k, ${v} AS v FROM ${from.from}`;
    const wrap = below(3);
    if (wrap === 2) await api('run', { sql: `CREATE OR REPLACE TABLE kept AS ${inner}` });
    const sql = wrap ? write('k', 'v', wrap === 1 ? `(${inner})` : 'kept') : write(k, v, from.from);
    const conditions = many(1 + below(2), () => anyCondition(from));
    const run = await pin(sql);
    const answer = await run(conditions.map(({ given }) => given));

    const isOnKey = (condition) => condition.key === key && !from.hidesKeys;
    // Each side of the division picks rows by that column already.
    const takesShare = (condition) => divides && !isOnKey(condition) && new RegExp(`WHERE \\(?${condition.key}|^customers c WHERE.*${condition.key}`).test(from.from);
    const taken = conditions.filter((condition) => from.takes.includes(condition.on) && !takesShare(condition));
    const under = (list) => from.rows.filter((row) => list.every(({ passes }) => passes(row))).map((row) => [keys[key](row), valueOf(row)]);
    const about = `${sql}\n${JSON.stringify(conditions.map(({ given }) => given))}\n${answer.ran}\n${refusals(answer)}`;
    assert.deepEqual(sorted(answer.result.rows), sorted(work(under(taken), under(taken.filter((condition) => !isOnKey(condition))))), about);
    assert.equal(answer.filter !== null, taken.length > 0, about);
    assert.equal(refusals(answer).length > 0, taken.length < conditions.length, about);
    seen[taken.length ? 'applied' : 'whole']++;

    // A click on a mark leaves just that mark, with its figure.
    if (answer.result.schema[0].name !== 'k') continue;
    const whole = await run([]);
    const { table, sql: computed } = whole.lineage[0];
    assert.equal(table !== undefined, key !== 'referrer' && !from.hidesKeys, about);
    if (!table || whole.result.rows.length === 0) continue;
    const [mark] = any(whole.result.rows);
    const clicked = await run([pick(table, 'k', [mark], { computed: { sql: computed, type: whole.result.schema[0].type } })]);
    assert.deepEqual(sorted(clicked.result.rows), sorted(whole.result.rows.filter(([other]) => other === mark)), `${sql}\n${clicked.ran}`);
    assert.deepEqual(clicked.result.schema, whole.result.schema, sql);
    seen.clicked++;
  }
  assert.ok(seen.applied > 80 && seen.whole > 5 && seen.clicked > 60, JSON.stringify(seen));
  await server.close();
});

test('a pin that a filter would falsify stays whole, and says why', async (t) => {
  const { server, pin } = await started(t);
  const [paid, north] = [pick('orders', 'status', ['paid']), pick('customers', 'region', ['north'])];
  const spring = { table: 'orders', clause: { kind: 'range', column: 'day', min: '2024-03-01' } };
  for (const [sql, condition, reason] of [
    ['SELECT count(*) FROM customers', paid, /not those of that table/],
    ['SELECT count(*) FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders WHERE customer_id > 0)', paid, /only to test/],
    ['SELECT count(*) FROM (SELECT customer_id FROM customers EXCEPT SELECT customer_id FROM orders)', paid, /only to test/],
    ['SELECT name FROM customers LEFT JOIN orders USING (customer_id) GROUP BY 1 HAVING count(order_id) = 0', paid, /no match/],
    ['SELECT count(DISTINCT o.customer_id) / count(DISTINCT c.customer_id) FROM customers c LEFT JOIN orders o USING (customer_id)', paid, /no match/],
    ['SELECT count(*) FROM customers LEFT JOIN (SELECT customer_id, count(*) n FROM orders GROUP BY 1) USING (customer_id) WHERE n IS NULL', paid, /no match/],
    ['SELECT count(*) FROM orders o JOIN customers a USING (customer_id) JOIN customers b ON b.customer_id = a.referrer', north, /several places/],
    ['SELECT (SELECT sum(amount) FROM orders) / (SELECT count(*) FROM customers)', paid, /only some/],
    ['SELECT sum(amount) / (SELECT sum(target) FROM targets) FROM orders', north, /only some/],
    ["SELECT month, s / target FROM (SELECT 'm' || month(day) AS month, sum(amount) s FROM orders GROUP BY 1) JOIN targets USING (month)", north, /only some/],
    ['SELECT sum(amount) FROM orders UNION ALL SELECT sum(target) FROM targets', north, /only some/],
    ["SELECT avg((status = 'refunded')::INT) FROM orders", paid, /share/],
    ["SELECT sum(amount) FILTER (region = 'north') / sum(amount) FROM sales", north, /share/],
    ["SELECT sum(amount) / (SELECT sum(amount) FROM sales) FROM sales WHERE region = 'north'", north, /share/],
    ['SELECT month(first), count(*) FROM (SELECT min(day) AS first FROM orders GROUP BY customer_id) GROUP BY 1', spring, /first or last/],
    ['SELECT DISTINCT ON (customer_id) customer_id, status FROM orders ORDER BY customer_id, order_id DESC', paid, /first or last/],
    ['SELECT count(*) FROM (SUMMARIZE orders)', paid, /cannot follow/],
  ]) {
    const run = await pin(sql);
    const answer = await run([condition]);
    assert.deepEqual([sorted(answer.result.rows), answer.filter], [sorted((await run([])).result.rows), null], sql);
    assert.match(refusals(answer).join(), reason, sql);
  }
  await server.close();
});

test('ratios, totals by an outer join, pivots and scope are narrowed as a person would by hand', async (t) => {
  const { server, api, pin } = await started(t);
  const [paid, north] = [pick('orders', 'status', ['paid']), pick('sales', 'region', ['north'])];
  const northern = "(FROM orders SEMI JOIN (FROM customers WHERE region = 'north') USING (customer_id))";
  for (const [sql, condition, byHand, more] of [
    ['SELECT (SELECT sum(amount) FROM sales) / (SELECT count(*) FROM orders)', north, `SELECT avg(amount) FROM ${northern}`],
    ['SELECT name, count(order_id) FROM customers LEFT JOIN orders USING (customer_id) GROUP BY 1', paid, "SELECT name, count(order_id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.customer_id AND status = 'paid' GROUP BY 1"],
    ['SELECT name, s FROM customers JOIN (SELECT customer_id, sum(amount) s FROM orders GROUP BY 1) USING (customer_id)', paid, "SELECT name, sum(amount) FROM customers JOIN orders USING (customer_id) WHERE status = 'paid' GROUP BY 1"],
    ['SELECT name, (SELECT name FROM customers r WHERE r.customer_id = c.referrer) FROM customers c', north, "SELECT c.name, r.name FROM customers c LEFT JOIN customers r ON r.customer_id = c.referrer WHERE c.region = 'north'"],
    ['SELECT status, count(*) FROM main.Orders GROUP BY ROLLUP (1) -- all', north, `SELECT status, count(*) FROM ${northern} GROUP BY ROLLUP (1)`],
    ['PIVOT orders ON status USING sum(amount) GROUP BY day', north, `PIVOT ${northern} ON status USING sum(amount) GROUP BY day`],
    ["PIVOT orders ON status IN ('paid', 'open') USING sum(amount) GROUP BY day", north, `PIVOT ${northern} ON status IN ('paid', 'open') USING sum(amount) GROUP BY day`],
    ['SELECT count(*) FROM scope', north, `SELECT count(*) FROM ${northern}`, { scope_table: 'orders' }],
    ['SELECT sum(amount) / (SELECT sum(amount) FROM orders) FROM scope', north, `SELECT sum(amount) / (SELECT sum(amount) FROM orders) FROM ${northern}`, { scope_table: 'orders' }],
    ['SELECT count(*) FROM orders LEFT JOIN scope USING (customer_id)', north, `SELECT count(*) FROM ${northern}`, { scope_table: 'customers' }],
  ]) {
    const answer = await (await pin(sql, more))([condition]);
    assert.deepEqual(refusals(answer), [], sql);
    assert.deepEqual(sorted(answer.result.rows), sorted((await api('rows', { sql: byHand })).rows), sql);
  }

  await api('run', { sql: 'CREATE TABLE spent AS SELECT customer_id, sum(amount) AS spent FROM orders GROUP BY 1' });
  const large = await (await pin('SELECT count(*) FROM spent'))([{ table: 'spent', clause: { kind: 'range', column: 'spent', min: 400 } }]);
  assert.deepEqual(large.result.rows, [[groups(orders.map((o) => [o.customer_id, o.amount])).filter(([, v]) => v >= 400).length]]);
  await server.close();
});

test('a pin may opt out, and is not narrowed by a click on itself', async (t) => {
  const { server, pin, otherPin } = await started(t);
  const paid = pick('orders', 'status', ['paid']);
  const [own, apart] = [await pin('SELECT count(*) FROM orders'), await pin('SELECT count(*) FROM orders', { ignores_filter: true })];
  const answers = [await apart([paid]), await own([{ ...paid, pin: own.id }]), await own([{ ...paid, pin: otherPin }])];
  assert.deepEqual(answers.map(({ result }) => result.rows[0][0]), [200, 200, orders.filter(({ status }) => status === 'paid').length]);
  await server.close();
});

test('a column is traced to what it holds, whatever it is called', async (t) => {
  const { server, api } = await started(t);
  const sql = "SELECT name AS region, date_trunc('month', day) AS month, name || status AS both_, sum(amount), max(day) FROM orders JOIN customers USING (customer_id) GROUP BY ALL";
  assert.deepEqual(await api('lineage', { sql }), [
    { is_amount: false, table: 'customers', sql: '"name"', column: 'name' },
    { is_amount: false, table: 'orders', sql: `"date_trunc"('month', "day")` },
    { is_amount: false },
    { is_amount: true },
    { is_amount: false },
  ]);
  await server.close();
});
