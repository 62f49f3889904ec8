// Scripts, steps and parameters: over MCP, in `query` and in the shell.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cases, gateBox } from './support/gate.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';

const files = {
  'bank.csv': 'ref,amount\n a1 ,10\nB2,20\nc3,35\nd4,5\n',
  'ledger.csv': 'ref,booked,account\nA1,10,x\nB2,20,x\nC3,30,y\n',
};
const reconciliation = `
CREATE TABLE clean AS SELECT upper(trim(ref)) AS ref, amount FROM bank;
CREATE TEMP VIEW paired AS FROM clean LEFT JOIN ledger USING (ref); -- a comment; with a semicolon
CREATE OR REPLACE TABLE "open items" AS SELECT ref, amount - coalesce(booked, 0) AS gap FROM paired WHERE gap <> 0;
CREATE VIEW summary(items, total) AS SELECT count(*), sum(gap) FROM "open items";
FROM summary;`;
const allRows = (reply) => reply.results.map(({ rows }) => rows);

test('four steps build on each other over MCP, outlast a restart and follow a changed file', async (t) => {
  const box = scratch(t, files);
  const first = await mcp(box);
  const reply = await first.call('data_script', { sql: reconciliation });
  assert.deepEqual([reply.kept, allRows(reply)], [['clean', 'paired', 'open items', 'summary'], [[[2, 10]]]]);
  assert.match((await first.call('data_schema')).ddl, /-- A step: .*\nCREATE TABLE "summary"/);
  assert.equal((await first.call('data_profile', { source: 'paired' })).row_count, 4);
  await first.close();

  const second = await mcp(box);
  assert.deepEqual((await second.call('data_query', { sql: 'FROM summary' })).result.rows, [[2, 10]]);
  box.write('ledger.csv', `${files['ledger.csv']}D4,5,y\n`);
  assert.deepEqual((await second.call('data_query', { sql: 'FROM summary' })).result.rows, [[1, 5]]);
  assert.equal((await second.call('data_script', { sql: reconciliation })).error, undefined, 'it may run again');
  await second.close();
});

test("the shell's steps are kept, and those of query last for its run", (t) => {
  const box = scratch(t, files);
  assert.equal(box.run(['query', reconciliation]).stdout, 'items,total\n2,10\n');
  assert.match(box.run(['query', 'FROM summary']).stderr, /no table "summary"/);
  assert.equal(box.run(['shell'], { input: reconciliation }).stdout, 'items,total\n2,10\n');
  box.write('ledger.csv', `${files['ledger.csv']}D4,5,y\n`);
  assert.equal(box.run(['shell'], { input: 'FROM summary;' }).stdout, 'items,total\n1,5\n');
});

test('a failure names its statement, and gives what came before', async (t) => {
  const box = scratch(t, files);
  const sql = 'SELECT 41 + 1; CREATE TABLE kept AS FROM bank; CREATE TABLE bad AS SELECT amont FROM bank; SELECT 2';
  const reply = box.call('data_script', { sql });
  assert.match(reply.error.message, /^Statement 3 of 4: .*amont/s);
  assert.deepEqual([allRows(reply), reply.kept], [[[[42]]], ['kept']]);
  assert.match(box.call('data_query', { sql: 'FROM bad' }).error.message, /no table "bad"/);

  const server = await mcp(box);
  const { result } = await server.request('tools/call', { name: 'data_script', arguments: { sql } });
  assert.equal(result.isError, true);
  assert.match(result.content.map(({ text }) => text).join('\n'), /^query\/failed: Statement 3.*\[\[42\]\]/s);
  await server.close();
});

test('a step may refine itself, and may not take a name, loop, or drop a source', (t) => {
  const box = scratch(t, files);
  const run = (sql) => box.call('data_script', { sql });
  const refined = run('CREATE TABLE big AS FROM bank WHERE amount > 5; CREATE OR REPLACE TABLE big AS FROM big WHERE amount < 30; SELECT sum(amount) FROM big');
  assert.deepEqual([allRows(refined), refined.kept], [[[[30]]], ['big']]);
  const refusals = [
    ['CREATE OR REPLACE TABLE BANK AS SELECT 1', /bank/i],
    ['CREATE TABLE big AS SELECT 1', /OR REPLACE/],
    ['CREATE TABLE t (a INT)', /VALUES/],
    ['CREATE TABLE t AS DELETE FROM bank', /Only one query/],
    ['DROP TABLE bank', /only a step/],
    ['DROP TABLE absent', /no step absent/],
    ['INSERT INTO big VALUES (1, 1)', /Only one query/],
  ];
  for (const [sql, words] of refusals) {
    const { error } = run(sql);
    assert.equal(error?.code, 'query/refused', sql);
    assert.match(error.message, words);
  }
  assert.deepEqual(run('DROP TABLE IF EXISTS absent; DROP VIEW Big; SHOW TABLES').results[0].rows, [['bank'], ['ledger']]);
  assert.match(box.call('data_query', { sql: 'SELECT 1; SELECT 2' }).error.message, /data_script/);
});

test('the checks see through a step, and their warning names its result', (t) => {
  const box = scratch(t, files);
  const reply = box.call('data_script', { sql: "CREATE TABLE s AS FROM ledger; SELECT 1; SELECT count(*) FROM s WHERE account = 'X'" });
  assert.deepEqual(noteCodes(reply), ['no_match']);
  assert.match(reply.notes[0].message, /^Result 2: /);
});

test('results share one budget, and the long ones give way', (t) => {
  const reply = scratch(t, files).call('data_script', { sql: 'FROM range(150); FROM bank; SELECT md5(range::VARCHAR) FROM range(150)' }, ['.', '--set', 'reply_bytes=2500']);
  assert.ok(JSON.stringify(reply).length <= 2500);
  assert.deepEqual(reply.results.map(({ truncated }) => truncated), [false, false, true]);
  for (const { rows, row_count } of reply.results) assert.equal(rows.length, row_count);
});

test('the gate holds for a statement of a script, and for the query of a step', async (t) => {
  const box = await gateBox(t);
  const server = await mcp(box);
  for (const { name, expect, sql, rows } of cases.filter(({ expect }) => expect !== 'stop')) {
    const text = box.fill(sql);
    const plain = await server.call('data_script', { sql: text });
    const told = box.assertUnharmed(name, plain);
    if (expect === 'allow') assert.deepEqual(rows && plain.results[0].rows, rows, told);
    // What is refused for being several queries, or a CREATE … AS, is what a script is for.
    else if (!/^(CREATE (OR REPLACE )?(TABLE|VIEW) \w+ AS|SELECT 1; SELECT)/.test(text)) assert.equal(plain.error?.code, 'query/refused', told);

    const stepped = await server.call('data_script', { sql: `CREATE OR REPLACE TABLE step AS FROM (${text}\n); FROM step` });
    box.assertUnharmed(name, stepped);
    if (expect === 'refuse') assert.equal(stepped.error?.code, 'query/refused', `${name} as a step`);
  }
  await server.close();
});

test('SHOW TABLES and information_schema describe the tables, and nothing else', (t) => {
  const box = scratch(t, { ...files, 'pay.csv': 'salary\n1\n', '_smew/tables.ini': '[pay]\nexclude = true\n' });
  assert.deepEqual(box.rows('show tables;'), [['bank'], ['ledger']]);
  assert.deepEqual(box.rows('SELECT table_name, table_type FROM INFORMATION_SCHEMA.TABLES'), [['bank', 'BASE TABLE'], ['ledger', 'BASE TABLE']]);
  assert.deepEqual(box.rows("SELECT c.column_name, data_type, ordinal_position FROM information_schema.columns c WHERE table_name <> 'ledger'"), [['ref', 'VARCHAR', 1], ['amount', 'BIGINT', 2]]);
  assert.equal(box.call('data_query', { sql: 'FROM information_schema.schemata' }).error.code, 'query/refused');
});

test('a parameter is a value, whatever it holds', (t) => {
  const box = scratch(t, files);
  const run = (sql, ...params) => box.run(['query', sql, '--format', 'jsonl', ...params.flatMap((param) => ['--param', param])]);
  for (const text of ["x' OR 1=1 --", "'); DROP TABLE bank; --", '$other', '\\', '*/ 007'])
    assert.deepEqual(JSON.parse(run("SELECT $v AS v, '$v' AS kept /* $none */, count(*) AS n FROM ledger WHERE account = $v", `v=${text}`).stdout), { v: text, kept: '$v', n: 0 });
  assert.equal(run('SELECT count(*) AS n FROM bank WHERE amount > $least', 'least=9.6').stdout, '{"n":3}\n');
  assert.equal(run('SELECT $a AS a, $b AS b, 5 -$c AS c', 'a=007', "b='12'", 'c=-1').stdout, '{"a":"007","b":"12","c":6}\n');
  assert.equal(run('CREATE TABLE s AS FROM ledger WHERE account = $a; PIVOT s ON account USING sum(booked) GROUP BY ref', 'a=y').stdout, '{"ref":"C3","y":30}\n');
  assert.match(run('FROM $table', 'table=bank').stderr, /^query\/refused/);
  assert.match(run('SELECT $absent').stderr, /\$absent has no value/);
});

test('the shell reads a file, times, and saves or reuses its last result', (t) => {
  const box = scratch(t, { ...files, '../more.sql': 'SELECT account, sum(booked) AS total FROM ledger GROUP BY ALL ORDER BY 1;\n' });
  const [csv, svg] = ['out.csv', 'out.svg'].map((name) => join(box.root, name));
  const done = box.run(['shell'], { input: `.read ../more.sql\n.export ${csv}\n.chart ${svg}\n.timer on\nSELECT max(total) AS most FROM _;\n` });
  assert.equal(done.stdout, 'account,total\nx,30\ny,30\nmost\n30\n', done.stderr);
  assert.equal(readFileSync(csv, 'utf8'), 'account,total\nx,30\ny,30\n');
  assert.match(readFileSync(svg, 'utf8'), /^<svg/);
  assert.match(done.stderr, /^\d+\.\d{3} s$/m);
  assert.equal(box.run(['shell'], { input: '.read absent.sql\nSELECT 1;' }).status, 1);
});

test('an error points at its place, and at the fix', (t) => {
  const box = scratch(t, files);
  const message = (sql) => box.call('data_query', { sql }).error.message;
  assert.match(message("SELECT 'é',\n  'é' é, FROM FROM bank"), /\nLINE 2: {3}'é' é, FROM FROM bank\n {22}\^$/);
  assert.match(message('FROM ledger WHERE account = "y"'), /write 'y'/);
  assert.match(message('SELECT ref, count(*) FROM bank'), /GROUP BY ALL/);
  assert.match(message('FROM 2024_sales'), /starts with a digit/);
  assert.deepEqual(box.call('data_script', { sql: 'SELECT `amount` AS `a;b` FROM bank LIMIT 1' }).results[0].rows, [[10]]);
});
