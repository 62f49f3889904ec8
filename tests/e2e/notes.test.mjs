// Which notes an answer carries, and in what order.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { noteCodes, project, scratch } from './support/smew.mjs';

const sales = 'Sales\n\nregion,share,n\nnorth,10%,1\nsouth,30%,2\n';

test('a query gets the notes on the columns that it reads, warnings first', (t) => {
  const box = scratch(t, { 'sales.csv': sales });
  const notes = (sql) => box.call('data_query', { sql }).notes.map(({ code, level }) => `${level} ${code}`);
  assert.deepEqual(notes('SELECT sum(n) FROM sales'), ['info title_rows']);
  assert.deepEqual(notes('FROM sales'), ['info title_rows', 'info percent']);
  assert.deepEqual(notes("SELECT sum(SHARE) FROM sales WHERE region = 'North'"), ['warning no_match', 'info title_rows', 'info percent']);
  assert.deepEqual(noteCodes(box.call('data_schema', { source: 'sales' })), ['title_rows', 'percent']);
  assert.match(box.run(['query', "FROM sales WHERE region = 'North'", '--quiet']).stderr, /^note: .*\[no_match\]\n$/);
});

test('many tables give one note of each code, in 1,000 bytes', (t) => {
  const names = Array.from({ length: 30 }, (_, i) => `t${'abcdefghij'[i % 10]}${'xyz'[i % 3]}`);
  const box = scratch(t, Object.fromEntries(names.map((name) => [`${name}.csv`, sales.replace('region', name)])));
  const { notes } = box.call('data_query', { sql: `SELECT sum(share) FROM (${names.map((name) => `SELECT share FROM ${name}`).join(' UNION ALL ')})` });
  assert.deepEqual(notes.map(({ code }) => code), ['title_rows', 'percent']);
  assert.match(notes[0].message, /29 more/);
  assert.ok(Buffer.byteLength(JSON.stringify(notes)) <= 1000);
});

test('rows give way to a warning', (t) => {
  const box = scratch(t, { 'sales.csv': sales });
  const sql = "SELECT md5(range::VARCHAR) FROM range(150) WHERE NOT EXISTS (FROM sales WHERE region = 'North')";
  const [whole, cut] = [24_000, 700].map((bytes) => box.call('data_query', { sql }, [box.data, '--set', `reply_bytes=${bytes}`]));
  assert.deepEqual([cut.notes[0], cut.result.truncated], [whole.notes[0], true]);
  assert.equal(cut.notes[0].level, 'warning');
});

test('a time and its day are in one zone, which the answer names', (t) => {
  const box = scratch(t, { 'log.csv': 'seen,n\n2024-07-10T22:30:00Z,1\n' });
  const ask = (TZ, flags = [], sql = 'SELECT seen, seen::DATE FROM log') =>
    JSON.parse(box.run(['call', 'data_query', JSON.stringify({ sql }), box.data, ...flags], { env: { ...box.env, TZ } }).stdout);
  const zones = [
    [['JST-9'], '2024-07-11T07:30:00+09:00', /UTC\+09:00/],
    [['CET-1CEST,M3.5.0,M10.5.0/3'], '2024-07-11T00:30:00+02:00', /CET\/CEST/],
    [[':/usr/share/zoneinfo/Asia/Kolkata'], '2024-07-11T04:00:00+05:30', /Asia\/Kolkata/],
    [['JST-9', ['--set', 'timezone=America/New_York']], '2024-07-10T18:30:00-04:00', /America\/New_York/],
  ];
  for (const [how, time, named] of zones) {
    const reply = ask(...how);
    assert.deepEqual(reply.result.rows, [[time, time.slice(0, 10)]]);
    assert.match(reply.notes.find(({ code }) => code === 'zone_used').message, named);
  }
  assert.deepEqual(ask('JST-9', [], 'SELECT sum(n) FROM log').notes, []);
  assert.match(box.run(['query', 'SELECT 1', '--set', 'timezone=Mars/Olympus']).stderr, /IANA name/);
});

test('the table of codes has each code that the source gives, and no other', () => {
  const listed = [...readFileSync(join(project, 'src/base/note_codes.c'), 'utf8').matchAll(/\{"([a-z_]+)"/g)].map(([, code]) => code);
  const source = execFileSync('git', ['grep', '-h', '', 'src', 'web/shared', 'web/draw', ':!src/base/note_codes.c'], { cwd: project, encoding: 'utf8', maxBuffer: 1 << 28 });
  const given = [...source.matchAll(/smew_notes_add\([^";]*,\s*"([a-z_]+)",|\{ code: "([a-z_]+)", message/g)].map(([, c, ts]) => c ?? ts);
  assert.deepEqual([...new Set(given)].filter((code) => !listed.includes(code)), []);
  assert.deepEqual(listed.filter((code) => !source.includes(`"${code}"`)), []);
});
