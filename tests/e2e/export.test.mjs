import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { test } from 'node:test';
import { assertFails, runLimited, SALES, salesBox } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes } from './support/smew.mjs';
import { sheetNames, unzip } from './support/unzip.mjs';
import { unlessGone, until } from './support/watch.mjs';

const FORMATS = ['csv', 'parquet', 'jsonl', 'xlsx'];
const save = (box, sql, name, ...flags) => box.run(['export', sql, 'sales.csv', '-o', name, ...flags]);

const sheetXml = (path) => unzip(path)['xl/worksheets/sheet1.xml'];

test('each format reads back as the same rows', (t) => {
  const box = salesBox(t);
  const sql = `SELECT region || ', "é"' || chr(10) || '<&>' AS "a b", sum(amount) AS total, avg(amount) / 4 AS mean, region > 'm' AS late,
    DATE '2024-02-29' AS day, TIMESTAMP '2024-02-29 23:59:58' AS seen, nullif(min(cid), 1) AS cid FROM data GROUP BY region ORDER BY region`;
  const rows = box.rows(sql);
  for (const format of FORMATS) {
    const reply = box.call('data_export', { sql, format });
    assert.deepEqual([reply.row_count, basename(reply.path), basename(dirname(reply.path))], [3, `export.${format}`, 'data-exports']);
    assert.deepEqual(box.select('FROM data', { path: reply.path }), rows, format);
    assert.equal(box.call('data_export', { sql: 'FROM data WHERE false', format }).row_count, 0);
  }
});

test('formulas stay text, and long numbers keep their digits', (t) => {
  const box = salesBox(t);
  const sql = `SELECT '=1+1' AS "=head", '@SUM(A1)' AS b, -5 AS c, 1234567890123456 AS d, '_x0041_' || chr(1) AS e, DATE '1850-01-02' AS f`;
  const csv = box.call('data_export', { sql, format: 'csv' });
  assert.match(readFileSync(csv.path, 'utf8'), /^'=head,.*\n'=1\+1,'@SUM\(A1\),-5,1234567890123456,/);
  assert.deepEqual(noteCodes(csv), ['formulas_as_text']);
  const texts = box.call('data_export', { sql: "SELECT unnest(['-1.5', '-1+2', ' +x', '＝1', '-', ' ', 'é=']) AS s", format: 'csv' });
  assert.equal(readFileSync(texts.path, 'utf8'), "s\n-1.5\n'-1+2\n' +x\n'＝1\n-\n \né=\n");
  const book = box.call('data_export', { sql, format: 'xlsx' });
  const xml = sheetXml(book.path);
  assert.doesNotMatch(xml, /<f[ >]/);
  for (const cell of ['<t>=1+1</t>', '<v>-5</v>', '<t>1234567890123456</t>', '<t>_x005F_x0041__x0001_</t>', '<t>1850-01-02</t>'])
    assert.ok(xml.includes(cell), `${cell} in ${xml}`);
  assert.deepEqual(noteCodes(book), ['numbers_as_text']);
  const { path } = box.call('data_export', { sql: 'SELECT sum(amount) + 9007199254740950 AS n, [n] FROM data', format: 'parquet' });
  assert.deepEqual(box.select('FROM data', { path }), [['9007199254740993', ['9007199254740993']]]);
});

test('the last instant of a day stays in that day', (t) => {
  const box = salesBox(t);
  save(box, "SELECT unnest(['2024-12-31 23:59:59.9999', '2024-12-31 23:59:59.75']::TIMESTAMP[]) AS seen, TIME '23:59:59.9999' AS clock", 'out.xlsx');
  assert.deepEqual(box.select('SELECT left(seen::VARCHAR, 10) FROM data', { path: box.at('out.xlsx') }), [['2024-12-31'], ['2024-12-31']]);
  assert.match(sheetXml(box.at('out.xlsx')), /<t>2024-12-31T23:59:59.9999<.*<t>23:59:59.9999<.*<v>45657.99999/s);
  assert.match(unzip(box.at('out.xlsx'))['xl/styles.xml'], /hh:mm:ss\.000/);
});

test('a script gives a sheet for each query, with a frozen header, filters, widths and formats', (t) => {
  const box = salesBox(t, { 'deals.csv': 'client,fee,share,day\nA rather long name of a client,"$1,200.50",12.5%,2025-01-31\nB,$7.00,50%,2025-02-01\n' });
  const script = `CREATE VIEW totals AS SELECT sum(fee) AS income, avg(share), count(*) AS n, sum(fee) / 3 AS third FROM deals;
    FROM deals; FROM totals; SELECT count(*) + $n AS fee FROM deals`;
  const done = box.run(['export', script, 'deals.csv', '-o', 'out.xlsx', '--param', 'n=7', '--quiet']);
  assert.equal(done.stderr, 'Wrote 4 rows to out.xlsx\n');
  const parts = unzip(box.at('out.xlsx'));
  assert.deepEqual(sheetNames(parts), ['deals', 'totals', 'Sheet3']);
  for (const part of [/state="frozen"/, /<autoFilter ref="A1:D3"/, /<col min="1" max="1" width="32/]) assert.match(parts['xl/worksheets/sheet1.xml'], part);

  const styles = parts['xl/styles.xml'];
  const ids = [...styles.split('<cellXfs')[1].matchAll(/<xf numFmtId="(\d+)"/g)].map(([, id]) => id);
  const formats = (sheet) => [...parts[`xl/worksheets/sheet${sheet}.xml`].matchAll(/<c r="[A-Z]2"(?: s="(\d+)")?/g)]
    .map(([, style = 0]) => styles.match(`numFmtId="${ids[style]}" formatCode="(.*?)"`)?.[1].replaceAll('&quot;', '"'));
  assert.deepEqual(formats(1), [undefined, '"$"#,##0.00##', '0.0#%', 'yyyy-mm-dd']);
  assert.deepEqual(formats(2), ['"$"#,##0.00##', '0.0#%', undefined, undefined]);
  assert.deepEqual(formats(3), [undefined]);
  assert.match(save(box, 'SELECT 1; SELECT 2', 'out.csv').stderr, /2 queries/);
});

test('the tool takes a bare name, overwrites nothing, and keeps out of data folders', (t) => {
  const box = salesBox(t);
  const named = (filename, sql = 'FROM data') => box.call('data_export', { sql, format: 'csv', filename });
  const first = named('Totals.csv');
  const second = named('Totals', 'SELECT 1');
  assert.deepEqual([basename(second.path), noteCodes(second)], ['Totals (2).csv', ['renamed']]);
  assert.equal(readFileSync(first.path, 'utf8'), SALES);
  assert.equal(basename(named('run.sh').path), 'run.sh.csv');
  for (const name of ['../x.csv', 'a/b.csv', 'a\\b.csv', box.at('x.csv'), '..', '.hidden', 'a\nb', 'x'.repeat(300)])
    assertFails(named(name), 'write/refused');
  assertFails(named('late', "SELECT if(i < 300000, i, error('late')) FROM range(400000) t(i)"), 'query/failed', /late/);
  assert.equal(readdirSync(dirname(first.path)).length, 3);

  const inside = box.run(['call', 'data_export', '{"sql": "FROM sales", "format": "csv"}', box.data], { env: { ...box.env, SMEW_HOME: box.at('home') } });
  assertFails(JSON.parse(inside.stdout), 'write/refused', /inside the data folder/);
});

test('a failure on another thread is told by its cause', async (t) => {
  const box = salesBox(t);
  save(box, 'FROM range(600000) t(i)', 'numbers.parquet');
  const server = await mcp(box, [box.data, '--set', 'threads=4']);
  const sql = "SELECT if(i < 400000, i, error('late')) FROM numbers WHERE i % 4 = 0";
  for (let run = 0; run < 20; run++)
    assertFails(await server.call('data_export', { sql, format: 'csv' }), 'query/failed', /^Invalid Input Error: late$/);
  await server.close();
});

test('the command replaces its own output, but never a source', (t) => {
  const box = salesBox(t, { 'out.csv': 'old' });
  chmodSync(box.at('out.csv'), 0o600);
  assert.equal(save(box, 'FROM data', 'out.csv').stderr, 'Wrote 4 rows to out.csv\n');
  assert.deepEqual([readFileSync(box.at('out.csv'), 'utf8'), statSync(box.at('out.csv')).mode & 0o777], [SALES, 0o600]);
  assert.deepEqual(['sales.csv', 'missing/out.csv', 'out.pdf'].map((name) => save(box, 'SELECT 1', name).status), [1, 1, 2]);
  assert.equal(readFileSync(box.at('sales.csv'), 'utf8'), SALES);
  assert.deepEqual(readdirSync(box.data).sort(), ['out.csv', 'sales.csv']);
});

test('a source that is a link to a file of no extension is not overwritten', (t) => {
  const box = salesBox(t, { blob: SALES });
  symlinkSync('blob', box.at('linked.csv'));
  assert.match(box.run(['export', 'SELECT 1', 'linked.csv', '-o', 'linked.csv']).stderr, /never overwritten/);
  assert.equal(readFileSync(box.at('blob'), 'utf8'), SALES);
});

test('a sort of long rows, larger than memory_mb, is written whole, and in order', (t) => {
  const box = salesBox(t);
  const sql = "SELECT hash(i) % 1000000007 AS s, i || repeat('x', 400) AS padding FROM range(300000) t(i) ORDER BY s";
  for (const name of ['sorted.csv', 'sorted.parquet']) {
    assert.equal(save(box, sql, name, '--set', 'memory_mb=100', '--set', 'threads=2').stderr, `Wrote 300000 rows to ${name}\n`);
    const check = 'SELECT count(*), count(*) FILTER (s < before) FROM (SELECT s, lag(s) OVER () AS before FROM data)';
    assert.deepEqual(box.select(check, { path: box.at(name) }), [[300000, 0]]);
  }
});

test('many columns of text go to Parquet in little memory', (t) => {
  const box = salesBox(t);
  const sql = `SELECT ${Array.from({ length: 300 }, (_, i) => `region AS c${i}`)} FROM data`;
  assert.equal(save(box, sql, 'wide.parquet', '--set', 'memory_mb=128').stderr, 'Wrote 4 rows to wide.parquet\n');
});

test('what a sheet cannot hold is an error, never a cut', (t) => {
  const box = salesBox(t);
  assert.match(save(box, 'SELECT NULL FROM range(1048576)', 'out.xlsx').stderr, /ends at 1048575 rows/);
  assert.match(save(box, "SELECT repeat('x', 32768) AS long", 'out.xlsx').stderr, /row 1 of column long/);
  assert.deepEqual(readdirSync(box.data), ['sales.csv']);
  assert.equal(save(box, 'SELECT if(i % 1048574 = 0, i, NULL) FROM range(1048575) t(i)', 'out.xlsx').status, 0);
  assert.match(sheetXml(box.at('out.xlsx')), /<c r="A1048576"><v>1048574</);
});

test('a full disk leaves the old file', (t) => {
  const box = salesBox(t);
  for (const format of FORMATS) {
    const path = box.write(`out.${format}`, 'old');
    const done = runLimited(box, 500000, ['export', 'SELECT md5(i::VARCHAR) FROM range(50000) t(i)', 'sales.csv', '-o', path]);
    assert.match(done.stderr, /Nothing was written.*too large/, format);
    assert.deepEqual([done.status, readFileSync(path, 'utf8')], [1, 'old']);
  }
  assert.equal(readdirSync(box.data).length, 1 + FORMATS.length);
});

test('a kill leaves the old file, and nothing else', async (t) => {
  const box = salesBox(t, { 'out.csv': 'old' });
  const child = box.start(['export', 'FROM range(1000000000000)', 'sales.csv', '-o', 'out.csv']);
  const isDraft = (link) => unlessGone(() => readlinkSync(link).startsWith(box.data) && statSync(link).size > 100000);
  await until(() => readdirSync(`/proc/${child.pid}/fd`).some((fd) => isDraft(`/proc/${child.pid}/fd/${fd}`)), 'rows being written');
  child.kill('SIGKILL');
  await once(child, 'close');
  assert.deepEqual([readFileSync(box.at('out.csv'), 'utf8'), readdirSync(box.data).sort()], ['old', ['out.csv', 'sales.csv']]);
});
