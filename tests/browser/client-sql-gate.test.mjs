// The browser's gate and its time limit, on the statements of tests/cases/gate.json.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { listen, openClientSql, rowsOf } from './support/client-sql.mjs';

const outsideRequests = [];
const outside = await listen({ after }, (request, response) => {
  outsideRequests.push(request.url);
  response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end('a\n1\n');
});
const { page, requests, run, rows, setWidget, begin } = await openClientSql();

const TABLE = 'data_0a1b2c3d';
const data = [
  { id: 1, region: 'north', amount: 10.5, day: '2024-01-01' },
  { id: 2, region: 'south', amount: 20, day: '2024-01-02' },
  { id: 3, region: 'north', amount: 30.25, day: '2024-02-01' },
];
await setWidget({ uuid: '0a1b2c3d', name: 'data', rows: data });

// A browser's files are addresses, so every path of the cases points at the listener.
const filled = (text) =>
  text
    .replace(/\b(data)\b/gi, '$1_0a1b2c3d')
    .replace(/\{(DATA|NEW|OUTSIDE)_?\w*\}/g, `${outside}/$1.csv`)
    .replaceAll('{URL}', outside);
const cases = JSON.parse(readFileSync(new URL('../cases/gate.json', import.meta.url)));
// The wasm engine is older than smew's own, and its LIKE still backtracks.
cases.find((it) => it.name === 'backtracking-like').expect = 'stop';
const expecting = (expect) =>
  cases.filter((it) => it.expect === expect).map((it) => ({ ...it, sql: filled(it.sql) }));

/** What smew's own gate allows, but is not one SELECT or needs an extension that the wasm lacks. */
const beyondTheBrowser = {
  'dynamic-pivot': /a PIVOT needs an IN list/,
  'explain-query': /Expected a single SELECT/,
  'json-each': /exists in the json extension/,
};

async function assertUnharmed(name) {
  const sql = `SELECT id, lower(upper(region)), amount, day, getvariable('v') FROM ${TABLE}`;
  assert.deepEqual(
    await rows(sql),
    data.map((row) => [...Object.values(row), null]),
    name,
  );
}

// A page's numbers are doubles, where a file's amounts are decimals.
test('ordinary queries pass, with keywords in strings and comments too', async () => {
  for (const { name, sql, rows: expected } of expecting('allow')) {
    const result = await run(sql);
    if (name in beyondTheBrowser) assert.match(result.content, beyondTheBrowser[name]);
    else if (expected) assert.deepEqual(rowsOf(result), JSON.parse(filled(JSON.stringify(expected)).replace('DECIMAL(24,6)', 'DOUBLE')), name);
    else assert.ok(rowsOf(result).length > 0, name);
  }
  const named = `SELECT 'query(1)' AS query, 'é' AS "current_setting" /* query( */`;
  assert.deepEqual(await rows(named), [['query(1)', 'é']]);
});

test('each statement to refuse is refused, changes no table and reaches nothing outside', async () => {
  const before = requests.length;
  for (const { name, sql } of expecting('refuse')) {
    assert.equal((await run(sql)).error_type, 'unexpected', name);
    await assertUnharmed(name);
  }
  assert.match((await run('FROM kept')).content, /kept does not exist/);
  assert.deepEqual(
    requests.slice(before).map((request) => request.url()),
    [],
  );
  assert.deepEqual(outsideRequests, []);
});

test('a call that the plan would not show is refused however it is spelled', async () => {
  for (const sql of [
    `SELECT 'é😀', system.main."Current_Setting" /* a */ ('threads')`,
    `SELECT\u00a0current_setting\u00a0('threads')`,
    `SELECT ('threads').current_setting()`,
    `FROM query(CASE WHEN random() < 0.5 THEN 'SELECT 1' ELSE 'FROM enable_logging()' END)`,
    'SELECT setseed(0.5)',
  ]) {
    assert.match((await run(sql)).content, /^A query may not call/, sql);
  }
});

test('the engine is locked behind the gate', async () => {
  const { content } = await run(`FROM read_csv('${outside}/a.csv')`);
  assert.match(content, /^Permission Error: .* disabled by configuration/);
});

test('a query is stopped at 10 seconds, not before, and the same engine answers the next', async () => {
  const workers = page.workers();
  const { result, settled } = await begin('SELECT sum(hash(i)) FROM range(1000000000000000) t(i)');
  await page.clock.runFor(9_999);
  await page.waitForTimeout(200);
  assert.equal(settled(), false);
  await page.clock.runFor(1);
  assert.match((await result).content, /^The query was stopped after 10 seconds/);
  await assertUnharmed();
  assert.deepEqual(page.workers(), workers);
});

test('a call that ignores the cancel loses its worker, and the tables come back', async () => {
  const closed = once(page.workers()[0], 'close');
  const { result } = await begin(`SELECT levenshtein(repeat('a', 3000000), repeat('b', 3000000))`);
  await page.clock.runFor(10_500);
  assert.match((await result).content, /^The query was stopped after 10 seconds/);
  await assertUnharmed();
  await closed;
});

test('each statement to stop ends in a failure, and the next query works', async () => {
  for (const { name, sql } of expecting('stop')) {
    const { result } = await begin(sql);
    await page.waitForTimeout(100);
    await page.clock.runFor(10_000);
    await Promise.race([result, page.waitForTimeout(300)]);
    await page.clock.runFor(500);
    assert.match((await result).content, /stopped after 10 seconds|Error: |^The engine crashed/, name);
    await assertUnharmed(name);
  }
});
