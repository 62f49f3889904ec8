// The command line as a script sees it: formats, streams and exit statuses.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { program, scratch } from './support/smew.mjs';
import { busyWorkers, gone, patient, runaway } from './support/watch.mjs';

const files = { 'sales.csv': 'region,amount\nnorth,10.5\n"south, far",20\n' };

test('query prints each format, and CSV by default when piped', (t) => {
  const box = scratch(t, files);
  const printed = (...flags) => box.run(['query', 'FROM data', ...flags]).stdout;
  const rows = [{ region: 'north', amount: 10.5 }, { region: 'south, far', amount: 20 }];
  assert.match(printed(), /^region,amount\nnorth,10\.5\n"south, far",20(\.0)?\n$/);
  assert.deepEqual(JSON.parse(printed('--format', 'json')), rows);
  assert.deepEqual(printed('--format=jsonl').trimEnd().split('\n').map((line) => JSON.parse(line)), rows);
  assert.match(printed('--format', 'markdown'), /^\| region \| amount \|\n\|[-:| ]+\|\n\| north \| 10\.5 \|\n/);
  assert.match(printed('--format', 'table'), /^region {6}amount\n─{10} {2}─{6}\nnorth {9}10\.5\nsouth, far {4}20(\.0)?\n$/);
});

test('piped output has every row, and notes stay out of it', (t) => {
  const box = scratch(t, { 'fees.csv': 'day,fee\n01/02/2024,1\n03/04/2024,2\n' });
  const done = box.run(['query', '-'], { input: '-- many\nSELECT day FROM fees, range(5000);' });
  assert.equal(done.stdout.trimEnd().split('\n').length, 10001);
  assert.doesNotMatch(done.stdout, /note/);
  assert.match(done.stderr, /^note: /);
});

test('the exit status is 1 for a failure and 2 for wrong usage, with the cause', (t) => {
  const box = scratch(t, files);
  const cases = [
    [['query', 'FROM sale'], 1, /^query\/refused: .*sales/s],
    [['query', 'DELETE FROM sales'], 1, /^query\/refused: /],
    [['query', 'SELECT amont FROM sales'], 1, /amount/],
    [['query', 'SELECT 1', 'absent.csv'], 1, /absent\.csv/],
    [['query', runaway, '--set', 'timeout_s=1', '--set', 'threads=1'], 1, /^query\/timeout: /],
    [['schema', '--table', 'sale'], 1, /^source\/unknown: /],
    [[], 2, /Usage: smew COMMAND/],
    [['qurey'], 2, /nearest is query/],
    [['query'], 2, /needs its SQL/],
    [['query', 'SELECT 1', '--fromat', 'csv'], 2, /nearest is --format/],
    [['query', 'SELECT 1', '--format', 'xml'], 2, /one of table, csv/],
    [['query', 'SELECT 1', '--set', 'row_cap=many'], 2, /row_cap/],
    [['query', 'sales.csv', 'FROM data'], 2, /SQL comes first/],
    [['query', '-', '-'], 2, /Standard input cannot hold the data/],
    [['mcp', '-'], 2, /Standard input cannot hold the data/],
    [['cache', 'empty'], 2, /"clear"/],
  ];
  for (const [args, status, said] of cases) {
    const done = box.run(args);
    assert.deepEqual([done.status, done.stdout], [status, ''], args.join(' '));
    assert.match(done.stderr, said);
  }
});

test('call prints a failure as JSON too', (t) => {
  const box = scratch(t, files);
  for (const args of [['data_query', '{"sql": '], ['data_qurey', '{}'], ['data_query', '[]']]) {
    const done = box.run(['call', ...args]);
    assert.deepEqual([done.status, JSON.parse(done.stdout).error.code], [1, 'input/invalid']);
  }
});

test('standard input may be saved on Windows, with a byte order mark', (t) => {
  const box = scratch(t, files);
  for (const [args, input, printed] of [
    [['query', '-'], 'DESCRIBE sales;', /^region,VARCHAR/m],
    [['query', '-'], 'EXPLAIN FROM sales;', /physical_plan/],
    [['shell'], '.tables', /^sales +csv/m],
    [['call', 'data_query', '-'], '{"sql": "SELECT 7"}', /"rows":\[\[7\]\]/],
    [['mcp'], '{"jsonrpc": "2.0", "id": 1, "method": "ping"}', /"result":\{\}/],
  ]) {
    const done = box.run(args, { input: `\ufeff${input}\r\n` });
    assert.match(done.stdout, printed, done.stderr);
  }
});

test('sources, schema, doctor, cache and help answer', (t) => {
  const box = scratch(t, files);
  const cases = [
    [['sources'], /^sales +csv +2 +2 +sales\.csv$/m],
    [['schema', '--table', 'sales'], /CREATE TABLE "sales".*^south, far/ms],
    [['doctor'], /DuckDB +v?2\.0\.0.*Landlock.*row_cap +200/s],
    [['cache', 'clear'], /^0 snapshots/],
    [['help', 'query'], /^Usage: smew query SQL \[PATH\.\.\.\]/],
    [['--version'], /^smew \d+\.\d+\.\d+\n$/],
  ];
  for (const [args, printed] of cases) {
    const done = box.run(args);
    assert.equal(done.status, 0, done.stderr);
    assert.match(done.stdout, printed);
  }
});

test('a reader that has had enough is no failure, and a full disk is one', async (t) => {
  const box = scratch(t, files);
  const child = box.start(['query', 'FROM range(100000000000)']);
  await once(child.stdout, 'data');
  child.stdout.destroy();
  assert.deepEqual(await Promise.all([once(child, 'exit'), text(child.stderr)]), [[0, null], '']);

  const full = openSync('/dev/full', 'w');
  t.after(() => closeSync(full));
  const done = box.run(['query', 'FROM sales'], { stdio: ['ignore', full, 'pipe'] });
  assert.equal(done.status, 1);
  assert.match(done.stderr, /^write\/failed: The output is incomplete/);
});

test('output is whole through a pipe that another program made non-blocking', async (t) => {
  const box = scratch(t, files);
  const pipe = join(box.root, 'pipe');
  execFileSync('mkfifo', [pipe]);
  const reader = new Socket({ fd: openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK) });
  const writer = openSync(pipe, 'w');
  const child = box.start(['query', 'FROM range(500000)'], { stdio: ['ignore', writer, 'inherit'] });
  new Socket({ fd: writer, readable: false }).destroy(); // Node leaves what it wraps non-blocking
  const [ended, printed] = await Promise.all([once(child, 'exit'), text(reader)]);
  assert.deepEqual([ended, printed.split('\n').length], [[0, null], 500_002]);
});

test('an interrupt stops the query, and the program ends by that signal', async (t) => {
  const child = scratch(t, files).start(['query', runaway, ...patient]);
  const workers = await busyWorkers(child.pid);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  await gone(workers);
});

test('a script for the shell is split at semicolons outside quotes, and ends at a failure', (t) => {
  const box = scratch(t, files);
  const run = (input) => box.run(['shell', '--format', 'jsonl'], { input });
  const script = `SELECT 'a;''b' AS "c;"; ; /* ; /* ; */ ; */ SELECT $x$;$x$ AS d; -- ;\n.format csv\nSELECT e'\\';' -- ;\n AS e`;
  const done = run(script);
  assert.deepEqual([done.status, done.stdout], [0, `{"c;":"a;'b"}\n{"d":";"}\ne\n"';"\n`], done.stderr);
  const failed = run('SELECT 1 AS a;\nFROM nothing; SELECT 2;\nSELECT 3;\n');
  assert.deepEqual([failed.status, failed.stdout], [1, '{"a":1}\n']);
});

test('a file that gives no table is named, with the cause', (t) => {
  const box = scratch(t, { ...files, 'broken.xlsx': 'PK\x03\x04 and no more', 'text/rates.txt': 'a,b\n1,2\n', 'memo.docx': '' });
  const cases = [
    [['sources'], 0, /broken cannot be read\. .*broken\.xlsx/],
    [['schema', 'broken.xlsx'], 0, /^note: broken cannot be read\. [^\n]*\n$/],
    [['profile'], 1, /broken cannot be read/],
    [['profile', 'memo.docx'], 1, /memo\.docx is not a kind of file/],
    [['sources', 'text'], 0, /rates\.txt was passed over\. .*Connect it by itself/],
    [['query', 'FROM data', 'text'], 1, /rates\.txt was passed over/],
    [['query', 'FROM rates'], 1, /rates\.txt was passed over/],
  ];
  for (const [args, status, said] of cases) {
    const done = box.run(args);
    assert.match(done.stderr, said, args.join(' '));
    assert.equal(done.status, status, args.join(' '));
  }
});

test('a table may have more files than the shell lets a program open', (t) => {
  const box = scratch(t, Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`log_${i}.csv`, `n\n${i}\n`])));
  const printed = execFileSync('prlimit', ['--nofile=128:', program, 'query', 'SELECT sum(n) AS n FROM log'], { cwd: box.data, env: box.env, stdio: 'pipe' });
  assert.equal(printed.toString(), 'n\n11175\n');
});
