import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkCodes, checkNotes, unhurried } from './support/checks.mjs';
import { sqlite } from './support/databases.mjs';
import { parquet } from './support/parquet.mjs';
import { mcp } from './support/servers.mjs';
import { project, scratch } from './support/smew.mjs';

const untidy = join(project, 'examples/untidy');
const books = join(project, 'examples/books');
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
  const session = await mcp(scratch(t), [untidy, books, ...unhurried]);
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

test('probing beside the answer changes no note, and a failed answer leaves the worker fit', async (t) => {
  const [alone, helped] = await Promise.all([1, 2].map((threads) => mcp(scratch(t), [untidy, books, ...unhurried, '--set', `threads=${threads}`])));
  // The probes begin early only for a query of three tables or more.
  const widened = (sql) => `WITH a AS (FROM bank), b AS (FROM ledger), c AS (FROM budget) ${sql}`;
  const listed = readFileSync(join(project, 'tests/cases/checks.txt'), 'utf8').split('\n').filter((line) => /^SELECT .* JOIN /.test(line));
  let warned = 0;
  for (const [index, sql] of listed.map(widened).entries()) {
    if (index % 10 === 0) assert.equal((await helped.call('data_query', { sql: widened(fanout.replace('sum(delivery)', "error('no')")) })).error.code, 'query/failed');
    const notes = checkNotes(await ask(alone, sql));
    assert.deepEqual(checkNotes(await ask(helped, sql)), notes, sql);
    warned += notes.length > 0;
  }
  assert.ok(warned >= 20, `${warned} warned`);
  await Promise.all([alone.close(), helped.close()]);
});

test('the manual shows the real notes, and its mended queries get none', async (t) => {
  const session = await mcp(scratch(t), [untidy, books, ...unhurried]);
  const page = readFileSync(join(project, 'docs/checks.md'), 'utf8');
  const examples = [...page.matchAll(/### `(\w+)`.*?```sql\n(.*?)```\s+((?:> [^\n]*\n)+).*?```sql\n(.*?)```/gs)];
  assert.equal(examples.length, 11);
  for (const [, code, wrong, quote, mended] of examples) {
    const message = quote.replaceAll(/\n?> /g, ' ').trim();
    const [before, after] = [await ask(session, wrong), await ask(session, mended)];
    assert.deepEqual(checkNotes(before), [{ code, level: 'warning', message }]);
    assert.deepEqual(checkNotes(after), []);
    assert.notDeepEqual(after.result.rows, before.result.rows);
  }
});

test('a declared DECIMAL that rounds the answer is reported, and the cast that is advised mends it', async (t) => {
  const box = scratch(t, { 'fees.csv': 'fee\n0.25\n' });
  const rows = "(1, 1.01, 0.125, 'a'), (2, 1.02, 0.375, 'b'), (NULL, 1.04, 0.5, 'b')";
  box.write('t.parquet', parquet(box, `SELECT n::DECIMAL(38,0) AS n, p::DECIMAL(10,2) AS p, r::DECIMAL(10,4) AS r, k FROM (VALUES ${rows}) v(n, p, r, k)`));
  const session = await mcp(box, [box.data, ...unhurried]);
  // What the note casts stands in braces.
  for (const [pattern, exact] of [
    ['SELECT median({n}) FROM t', [[1.5]]],
    ["SELECT k, median({p}) FILTER (n > 0) FROM t WHERE k > '' GROUP BY ROLLUP (k) HAVING k IS NULL", [[null, 1.015]]],
    ['SELECT quantile_cont({p}, 0.25) FROM t', [[1.015]]],
    ['SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY {n}) FROM t', [[1.5]]],
    ['SELECT DISTINCT median({n}) OVER () FROM t', [[1.5]]],
    ['WITH sums AS (SELECT k, sum(n) AS total FROM t GROUP BY k) SELECT median({total}) FROM sums', [[1.5]]],
    ['SELECT median(coalesce({n}, r)) - min(coalesce({n}, r)) FROM t', [[0.5]]],
    ['SELECT sum(if(n IS NULL, r, {n})) FROM t', [[3.5]]],
    ['SELECT coalesce({n}, r) FROM t GROUP BY coalesce({n}, r) ORDER BY 1', [[0.5], [1], [2]]],
    ['SELECT sum(x) FROM (SELECT p AS x FROM t UNION ALL SELECT {n} FROM t UNION ALL SELECT r FROM t)', [[7.07]]],
    ['SELECT sum(coalesce({n}, r)) FROM t', [[3.5]]],
    ["SELECT CASE WHEN k = 'b' THEN {sum(p)} ELSE sum(r) END FROM t GROUP BY k ORDER BY k", [[0.125], [2.06]]],
    ['SELECT {sum(n)} AS v FROM t UNION ALL SELECT fee FROM fees ORDER BY v', [[0.25], [3]]],
    ['SELECT min(n) FROM (SELECT {n} AS n FROM t UNION ALL BY NAME SELECT k, r AS n FROM t)', [[0.125]]],
  ]) {
    const reply = await ask(session, pattern.replace(/[{}]/g, ''));
    assert.notDeepEqual(reply.result.rows, exact, pattern);
    assert.deepEqual(checkCodes(reply), ['rounded_decimal'], pattern);
    const mended = await ask(session, pattern.replace(/{.*?}/g, /Write (.*)\.$/.exec(checkNotes(reply)[0].message)[1]));
    assert.deepEqual([mended.result.rows, checkCodes(mended)], [exact, []], pattern);
  }
  assert.equal(checkNotes(await ask(session, 'SELECT median(p), median(n) FROM t'))[0].message, 'median(t.n) is rounded to 0 decimals, to fit a DECIMAL type. The answer is 1, against 1.50 unrounded. Write CAST(t.n AS DECIMAL(38,6)).');
  for (const sql of [
    'SELECT median(p), median(k), avg(n), quantile_disc(n, 0.5) FROM t',
    "SELECT 'Median: ' || median(p * 10), quantile_cont(p, [0, 1]) FROM t",
    'SELECT count(*) FROM t WHERE abs(p - (SELECT median(p) FROM t)) <= 0.01',
    'SELECT median(fee), median(fee::DECIMAL(9,2)) FROM fees',
    "SELECT sum(CASE WHEN k = 'a' THEN p ELSE r END), sum(coalesce(n, 0)) FROM t",
    'SELECT sum(p) FROM t UNION ALL SELECT fee FROM fees',
    'SELECT (SELECT median(u.p + t.n) FROM t AS u) FROM t WHERE n = 1',
  ])
    assert.deepEqual(checkCodes(await ask(session, sql)), [], sql);
  await session.close();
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

test('checks see through a step, and follow a change to it', async (t) => {
  const session = await mcp(scratch(t), [untidy, ...unhurried]);
  const codes = async (rows) => {
    await session.call('data_script', { sql: `CREATE OR REPLACE TABLE sold AS FROM orders JOIN ${rows} USING (order_id)` });
    return checkCodes(await ask(session, 'SELECT sum(delivery) FROM sold'));
  };
  assert.deepEqual(await codes('lines'), ['join_fanout']);
  assert.deepEqual(await codes('(SELECT DISTINCT order_id FROM lines)'), []);
});

test('a parameter is checked as its value is', (t) => {
  const notes = (day) => scratch(t).run(['query', 'FROM orders WHERE status = $s', untidy, '--param', `s=${day}`, ...unhurried]).stderr;
  assert.match(notes('Shipped'), /'Shipped' is nowhere in orders.status/);
  assert.doesNotMatch(notes('shipped'), /no_match|checks_incomplete/);
});

test('no check needs English names', async (t) => {
  const box = scratch(t, {
    'auftraege.csv': 'nr,kundin,gebuehr\n1,1,5\n2,1,7\n3,,4\n',
    'posten.csv': 'auftrag,artikel,preis\n1,A1,10\n1,B2,45\n2,A1,10\n2,C3,80\n3,B2,45\n',
    'artikel.csv': 'kennung,einkauf,pfand\nA1,6,1\nB2,30,2\nC3,55,3\n',
    'anteile.csv': 'ware,teil,kurs\nA1,0.25,0.9\nA1,0.75,1.2\n',
    'zahlungen.csv': 'anzahl,text,betrag,waehrung\n1,a,100,EUR\n2,b,50,CHF\n',
    'bunt.csv': 'was,wert\na,$5\nb,7 €\n',
  });
  const session = await mcp(box, [box.data, ...unhurried]);
  for (const [sql, codes] of [
    ['SELECT sum(preis + gebuehr) FROM posten JOIN auftraege ON auftrag = nr', ['join_fanout']],
    ['SELECT sum(preis - gebuehr) FROM posten JOIN auftraege ON auftrag = nr', ['join_fanout']],
    ['SELECT sum(preis - einkauf), sum(preis + pfand) FROM posten p JOIN artikel ON p.artikel = kennung', []],
    ['SELECT sum(preis * kurs) FROM posten JOIN anteile ON artikel = ware', ['join_fanout']],
    ['SELECT sum(preis * teil) FROM posten JOIN anteile ON artikel = ware', []],
    ['SELECT sum(betrag) FROM zahlungen', ['mixed_currencies']],
    ['SELECT sum(anzahl) FROM zahlungen', []],
    ['SELECT sum(wert) FROM bunt', ['mixed_currencies']],
    ['SELECT sum(wert) FROM bunt GROUP BY wert_currency', []],
  ])
    assert.deepEqual(checkCodes(await ask(session, sql)), codes, sql);
});

test('a join is held against the references that are inferred, declared or set', async (t) => {
  const box = scratch(t, {
    'makers.csv': 'id,maker\n1,Aro\n2,Bex\n3,Cid\n',
    'cars.csv': 'id,maker_id,seats\n1,2,4\n2,2,5\n3,1,2\n4,3,4\n',
    'extras.csv': 'id,colour\n1,red\n2,blue\n',
  });
  sqlite(
    join(box.data, 'zoo.sqlite'),
    `CREATE TABLE pens (n INTEGER PRIMARY KEY); CREATE TABLE beasts (tag INTEGER PRIMARY KEY, home INTEGER REFERENCES pens);
     INSERT INTO pens VALUES (1), (2); INSERT INTO beasts VALUES (1, 2), (2, 2);`,
  );
  const session = await mcp(box, [box.data, ...unhurried]);
  const notes = async (from) => checkNotes(await ask(session, `FROM ${from}`)).map(({ message }) => message).join();
  assert.match(await notes('cars JOIN makers ON cars.id = makers.id'), /join on cars.maker_id = makers.id/);
  assert.match(await notes('beasts JOIN pens ON tag = n'), /join on \w*beasts.home = \w*pens.n/);
  for (const sound of ['cars JOIN makers ON maker_id = makers.id', 'beasts JOIN pens ON home = n', 'cars JOIN extras USING (id)'])
    assert.equal(await notes(sound), '');
  box.write('_smew/tables.ini', '[cars]\nreferences.id = makers.id\n');
  assert.equal(await notes('cars JOIN makers ON cars.id = makers.id'), '');
});

test('a probe that fails is never remembered as clean', async (t) => {
  const box = scratch(t, { 'log.csv': 'at,n\n2025-01-01 00:00:00,1\n2025-01-01 10:00:00,2\n' });
  await settle(join(box.data, 'log.csv'));
  // Only the mended query reaches the second row.
  const sql = `SELECT CASE WHEN max(n) > 1 THEN error('no') END, 1 FROM log WHERE "at" <= '2025-01-01'`;
  for (let run = 0; run < 2; run++)
    assert.match(checkNotes(box.call('data_query', { sql }, [box.data, ...unhurried])).at(-1).message, /day_cut_off: the engine failed/);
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

test('a join of long tables gets the same figures as one of short ones', (t) => {
  const orders = Array.from({ length: 100_000 }, (_, i) => `${i},${i % 50 ? i % 3 : ''},2`);
  const box = scratch(t, { 'orders.csv': ['id,shop_id,fee', ...orders].join('\n'), 'shops.csv': 'shop_id,size\n0,big\n1,big\n2,small\n' });
  const sql = 'SELECT size, sum(fee) FROM orders JOIN shops USING (shop_id) GROUP BY 1';
  const [note] = checkNotes(box.call('data_query', { sql }, [box.data, ...unhurried]));
  assert.match(note.message, /misses 2,000 rows: over all groups 196,000, against 200,000 with them/);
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
