import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkCodes, checkNotes, unhurried } from './support/checks.mjs';
import { mcp } from './support/servers.mjs';
import { project, scratch } from './support/smew.mjs';

const untidy = join(project, 'examples/untidy');
const fanout = 'SELECT sum(delivery) FROM orders JOIN lines USING (order_id)';

async function ask(session, sql) {
  const reply = await session.call('data_query', { sql });
  assert.equal(reply.error, undefined, sql);
  return reply;
}

/** Only a file that has rested has a version under which checks are kept. */
function settle(path) {
  utimesSync(path, new Date(), new Date(Date.now() - 60_000));
  return sleep(50);
}

test('each listed query gets its notes and no others', async (t) => {
  const session = await mcp(scratch(t), [untidy, ...unhurried]);
  const wrong = [];
  let wanted;
  for (const line of readFileSync(join(project, 'tests/cases/checks.txt'), 'utf8').split('\n')) {
    if (line.startsWith('[')) wanted = line.slice(1, -1);
    else if (line && !line.startsWith('#')) {
      const got = checkCodes(await ask(session, line)).join(' ');
      if (got !== wanted) wrong.push(`[${got}] for [${wanted}] ${line}`);
    }
  }
  assert.deepEqual(wrong, []);
  await session.close();
});

test('the manual shows the real notes, and its mended queries get none', async (t) => {
  const session = await mcp(scratch(t), [untidy, ...unhurried]);
  const page = readFileSync(join(project, 'docs/checks.md'), 'utf8');
  const examples = [...page.matchAll(/### `(\w+)`.*?```sql\n(.*?)```\s+((?:> [^\n]*\n)+).*?```sql\n(.*?)```/gs)];
  assert.equal(examples.length, 7);
  for (const [, code, wrong, quote, mended] of examples) {
    const message = quote.replaceAll(/\n?> /g, ' ').trim();
    const [before, after] = [await ask(session, wrong), await ask(session, mended)];
    assert.deepEqual(checkNotes(before), [{ code, level: 'warning', message }]);
    assert.deepEqual(checkNotes(after), []);
    assert.notDeepEqual(after.result.rows, before.result.rows);
  }
});

test('the setting turns the checks off, and the rows are the same', (t) => {
  const box = scratch(t);
  const on = box.call('data_query', { sql: fanout }, [untidy, ...unhurried]);
  const off = box.call('data_query', { sql: fanout }, [untidy, '--set', 'checks=off']);
  assert.deepEqual([checkCodes(on), checkCodes(off)], [['join_fanout'], []]);
  assert.deepEqual(on.result, off.result);
});

test('the notes reach every tool that runs a query', (t) => {
  const box = scratch(t);
  const sql = 'SELECT country, count(*) AS n FROM customers GROUP BY 1';
  const path = join(untidy, 'customers.csv');
  const onFile = { path, query: sql.replace('customers', 'data') };
  for (const [tool, args] of [
    ['query', { sql }],
    ['data_chart', { sql }],
    ['data_export', { sql, format: 'csv' }],
    ['data_export', { sql, format: 'parquet' }],
    ['data_export', { sql, format: 'xlsx' }],
    ['run_sql', onFile],
    ['run_sql', { ...onFile, write_to: { path: join(box.data, 'out.sqlite'), table: 't' } }],
  ]) {
    const reply = box.call(tool, args, [untidy, '--write-dir', box.data, ...unhurried]);
    assert.equal(reply.error, undefined);
    assert.deepEqual(checkCodes(reply), ['value_variants'], `${tool} ${JSON.stringify(args)}`);
  }
});

test('commands print the notes on standard error', (t) => {
  const box = scratch(t);
  const piped = box.run(['query', fanout, untidy, ...unhurried]);
  assert.equal(piped.stdout, 'sum(delivery)\n62\n');
  assert.match(piped.stderr, /up to 3 times.*join_fanout/);
  for (const [command, ...flags] of [['query', '--format', 'table'], ['export', '-o', 'a.jsonl'], ['chart', '-o', 'a.svg']])
    assert.match(box.run([command, fanout, untidy, ...flags, ...unhurried]).stderr, /join_fanout/, command);
});

test('checks see through a saved view, and follow a change to it', async (t) => {
  const box = scratch(t, {
    'a.csv': 'id,fee\n1,10\n2,20\n',
    'b.csv': 'a_id,kind\n1,x\n1,y\n2,x\n',
    '_smew/views/both.sql': 'FROM a JOIN b ON a_id = id;',
  });
  await settle(join(box.data, 'a.csv'));
  const session = await mcp(box, [box.data, ...unhurried]);
  const sql = 'SELECT sum(fee) FROM "both"';
  assert.deepEqual(checkCodes(await ask(session, sql)), ['join_fanout']);
  box.write('_smew/views/both.sql', "FROM a JOIN b ON a_id = id WHERE kind = 'x'");
  assert.deepEqual(checkCodes(await ask(session, sql)), []);
});

test('a kept check does not outlive its version of the file', async (t) => {
  const box = scratch(t, { 'pets.csv': 'kind,n\ncat,1\ndog,2\n' });
  const path = join(box.data, 'pets.csv');
  const codes = () => checkCodes(box.call('data_query', { sql: "FROM data WHERE kind = 'eel'" }, [path, ...unhurried]));
  await settle(path);
  assert.deepEqual([codes(), codes()], [['no_match'], ['no_match']]);
  appendFileSync(path, 'eel,3\n');
  await settle(path);
  assert.deepEqual(codes(), []);
});

test('a column of many values is checked like one of few', async (t) => {
  const names = Array.from({ length: 30_000 }, (_, i) => `user${i}@example.org`);
  const box = scratch(t, { 'users.csv': ['email', ...names, 'User29999@example.org'].join('\n') });
  const session = await mcp(box, [box.data, ...unhurried]);
  const [absent] = checkNotes(await ask(session, "FROM users WHERE email = 'usr25000@example.org'"));
  assert.match(absent.message, /nearest real values are 'user25000@example.org'/);
  for (const [sql, codes] of [
    ["FROM users WHERE email = 'user25000@example.org'", []],
    ["FROM users WHERE email = 'user29999@example.org'", ['value_variants']],
    ['SELECT count(DISTINCT email) FROM users', ['value_variants']],
  ])
    assert.deepEqual(checkCodes(await ask(session, sql)), codes, sql);
});

test('names and values that look like SQL stay text', (t) => {
  const box = scratch(t, { 'odd.csv': `"$1"" @ %s",n\n"it's $2 --",1\n"IT'S $2 --",2\n` });
  const sql = `SELECT sum(n) FROM odd WHERE "$1"" @ %s" = 'it''s $2 --'`;
  const [note] = checkNotes(box.call('data_query', { sql }, [box.data, ...unhurried]));
  assert.match(note.message, /passes over 1 row of .* spelt 'IT''S \$2 --'/);
});

test('a check that runs out of time says so, and the answer stands', async (t) => {
  const box = scratch(t, { 'log.csv': 'at\n2025-01-01 10:00:00\n' });
  const session = await mcp(box, [box.data, '--set', 'timeout_s=10']);
  // The query's filter leaves no row to join, but the mended one has far too many.
  const sql = `SELECT count(*) FROM (FROM log WHERE "at" <= '2025-01-01' LIMIT 1) l,
    LATERAL (FROM range(hour(l."at") * 100000000000) t(i) WHERE hash(i) = 1)`;
  const reply = await ask(session, sql);
  assert.deepEqual(reply.result.rows, [[0]]);
  assert.match(reply.notes.find((note) => note.code === 'checks_incomplete').message, /day_cut_off.*out of time/);
  assert.deepEqual(await session.rows('SELECT count(*) FROM log'), [[1]]);
});

test('the first answer from a large file is checked from its result, or says what was put off', async (t) => {
  const block = ['north', 'North', 'south'].map((region) => `${region},${'x'.repeat(200)}\n`).join('');
  const box = scratch(t, { 'big.csv': `region,filler\n${block.repeat(60_000)}` });
  await settle(join(box.data, 'big.csv'));
  const first = (sql) => scratch(t).run(['query', sql, box.data, ...unhurried]).stderr;
  const grouped = first('SELECT region, count(*) FROM big GROUP BY 1');
  assert.match(grouped, /value_variants/);
  assert.doesNotMatch(grouped, /checks_incomplete/);
  assert.match(first("SELECT count(*) FROM big WHERE region = 'west'"), /nowhere in big.region/);

  const session = await mcp(box, [box.data, ...unhurried]);
  const codes = async () => checkCodes(await ask(session, "SELECT count(*) FROM big WHERE region = 'north'"));
  assert.deepEqual(await codes(), ['checks_incomplete']);
  assert.deepEqual(await codes(), ['value_variants']);
});
