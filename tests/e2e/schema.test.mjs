import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { csv, referencesOf, unhurried } from './support/checks.mjs';
import { sqlite } from './support/databases.mjs';
import { makeSchema, schemas } from './support/schemas.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, project, scratch } from './support/smew.mjs';

const bytes = (reply) => Buffer.byteLength(JSON.stringify(reply));
const rows = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));

for (const [style, schema] of Object.entries(schemas)) {
  test(`every join is found and none invented: ${style}`, (t) => {
    const { files, references } = makeSchema(schema);
    assert.deepEqual(referencesOf(scratch(t, files).call('data_sources')), references);
  });
}

test('the DDL gives keys, joins, row counts, categories and date ranges', (t) => {
  const { ddl, tables } = scratch(t).call('data_schema', {}, [join(project, 'examples/untidy')]);
  for (const line of [
    'CREATE TABLE "orders" ( -- 7 rows',
    '  "order_id" BIGINT PRIMARY KEY,',
    '  "customer_id" BIGINT REFERENCES "customers" ("customer_id"),',
    '  "referred_by" BIGINT REFERENCES "customers" ("customer_id")',
    `  "status" VARCHAR, -- 'cancelled', 'returned', 'shipped'`,
    '  "joined" DATE, -- 2024-11-02 to 2025-02-11',
  ])
    assert.ok(ddl.split('\n').includes(line), `${line}\n${ddl}`);
  assert.deepEqual(
    tables.map(({ name, sample }) => [name, sample.rows.length]),
    ['customers', 'lines', 'orders', 'products'].map((name) => [name, 3]),
  );
});

test('a long table is described from all its rows', (t) => {
  const last = 30_000;
  const event = (i) => ({
    event_id: i,
    batch_id: 500_000 + (i % (last - 1)), // unique but for its last row
    kind: i === last ? 'rare' : 'usual',
    note: i > 25_000 ? `note ${i}` : 'same',
    day: i === last ? '2031-01-01' : '2024-05-06',
  });
  const box = scratch(t, {
    'events.csv': csv(rows(last, event)),
    'alerts.csv': csv(rows(50, (i) => ({ event_id: last - (i % 20), batch_id: 500_001 + (i % 9) }))),
  });
  const flags = [box.data, ...unhurried];
  assert.deepEqual(referencesOf(box.call('data_sources', {}, flags)), ['alerts.event_id -> events.event_id']);
  const { ddl } = box.call('data_schema', { source: 'events' }, flags);
  assert.match(ddl, /30000 rows.*"kind" VARCHAR, -- 'rare', 'usual'\n {2}"note" VARCHAR,\n.*2024-05-06 to 2031-01-01/s);
});

test('keys that a database declares are taken as they are', (t) => {
  const box = scratch(t);
  sqlite(
    join(box.data, 'zoo.sqlite'),
    `CREATE TABLE pens (n INTEGER PRIMARY KEY); CREATE TABLE keepers (keeper_id INTEGER PRIMARY KEY);
     CREATE TABLE rota (keeper_id REFERENCES pens, shift INTEGER, PRIMARY KEY (keeper_id, shift));
     INSERT INTO pens VALUES (7); INSERT INTO keepers VALUES (1), (2); INSERT INTO rota VALUES (1, 1), (1, 2), (2, 1);`,
  );
  assert.deepEqual(referencesOf(box.call('data_sources')), ['zoo_rota.keeper_id -> zoo_pens.n']);
  assert.match(box.call('data_schema').ddl, /PRIMARY KEY \("keeper_id", "shift"\)/);
});

test('a value cannot break out of its comment', (t) => {
  const box = scratch(t, { 'odd.csv': 'kind,n\n"a\n); DROP TABLE x; --",1\nit\'s,2\n' });
  assert.match(box.call('data_schema').ddl, /"kind" VARCHAR, -- 'a \); DROP TABLE x; --', 'it''s'\n/);
});

test('a damaged file is named, and the others are described', (t) => {
  const box = scratch(t, { 'good.csv': 'a,b\n1,2\n', 'bad.parquet': 'PAR1 not really' });
  const reply = box.call('data_schema');
  assert.match(reply.ddl, /CREATE TABLE "good"/);
  assert.match(reply.notes.find(({ code }) => code === 'source_unreadable').message, /^bad cannot be read/);
});

test('200 tables fit the budget: every name, and detail on request', async (t) => {
  const letters = (i) => [...String(i)].map((digit) => 'bcdfghjklm'[digit]).join('');
  const names = rows(200, (i) => `regional_ledger_${letters(i)}`);
  const wide = (i) => Object.fromEntries([['kind', `kind ${i}`], ...rows(11, (c) => [`reading_of_meter_${letters(c)}`, i * c + 0.5])]);
  const box = scratch(t, Object.fromEntries(names.map((name) => [`${name}.csv`, csv(rows(3, wide)).replace('meter_c', `meter_of_${name}`)])));
  box.write('regional_ledger_largest.csv', csv(rows(50, wide)));
  const session = await mcp(box, [box.data, ...unhurried]);

  const all = await session.call('data_schema');
  assert.ok(bytes(all) <= 24_000, `${bytes(all)} bytes`);
  assert.deepEqual(names.filter((name) => !all.ddl.includes(name)), []);
  assert.match(all.ddl, /CREATE TABLE "regional_ledger_largest" \("kind" VARCHAR/);
  const described = [];
  for (let page = all; page; ) {
    described.push(...page.tables.map(({ name }) => name));
    const next = /offset (\d+)/.exec(page.notes.find(({ code }) => code === 'more_pages')?.message);
    page = next && (await session.call('data_schema', { offset: Number(next[1]) }));
  }
  assert.deepEqual(described.sort(), [...names, 'regional_ledger_largest'].sort());

  const one = await session.call('data_schema', { source: names.at(-1) });
  assert.match(one.ddl, /"kind" VARCHAR, -- 'kind 1', 'kind 2', 'kind 3'/);
  assert.deepEqual([one.tables.length, one.tables[0].columns.length, one.notes], [1, 12, []]);
  assert.ok(bytes(await session.call('data_sources')) <= 24_000);
  await session.close();

  for (const tool of ['data_schema', 'data_sources']) {
    const small = box.call(tool, {}, [box.data, '--set', 'reply_bytes=3000', ...unhurried]);
    assert.ok(bytes(small) <= 3000, `${tool}: ${bytes(small)} bytes`);
    assert.match(JSON.stringify(small.notes), /of 201 tables/);
  }
});

test('a table of 2,000 columns fits the budget, and says how to see the rest', (t) => {
  const box = scratch(t, { 'wide.csv': csv(rows(2, (i) => Object.fromEntries(rows(2000, (c) => [`gene_${c}_level`, i + c])))) });
  const reply = box.call('data_schema', { source: 'wide' }, [box.data, ...unhurried]);
  assert.ok(bytes(reply) <= 24_000, `${bytes(reply)} bytes`);
  assert.ok(noteCodes(reply).includes('schema_cut'));
  const [, sql, shown] = /query: (SELECT [^]*? OFFSET (\d+))/.exec(reply.notes.map(({ message }) => message).join('\n'));
  assert.equal(box.rows(sql, [box.data, ...unhurried])[0][0], `gene_${Number(shown) + 1}_level`);
});
