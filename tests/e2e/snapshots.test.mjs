// The snapshot cache: never stale, private, bounded, and harmless when it is damaged or cannot be written.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync, statSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runLimited } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { descendants, gone, unlessGone, until } from './support/watch.mjs';

const ROWS = 20_000;
const SUM = 'SELECT sum(amount) FROM big';
const table = (amount, rows = ROWS) => `id,amount\n${Array.from({ length: rows }, (_, id) => `${id + 100_000},${amount}\n`).join('')}`;

function cached(t, files = { 'big.csv': table(1) }) {
  const box = scratch(t, files);
  const folder = join(box.home, 'cache/snapshots');
  const snapshots = () => (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.duckdb')).map((name) => join(folder, name));
  /** Asks until there is a snapshot that is not in `before`. One of a file that has only just changed is soon replaced. */
  function build(sql = SUM, flags = [box.data], before = snapshots()) {
    return until(() => snapshots().find((path) => !before.includes(path) && !path.endsWith('-growing.duckdb')) ?? void box.rows(sql, flags), 'a snapshot');
  }
  return { ...box, snapshots, build };
}

function openFiles(pid) {
  const links = (one) => readdirSync(`/proc/${one}/fd`).map((fd) => unlessGone(() => readlinkSync(`/proc/${one}/fd/${fd}`)));
  return descendants(pid).flatMap((child) => unlessGone(() => links(child.pid)) ?? []);
}

test('a one-off query leaves a private snapshot, which the next one reads', async (t) => {
  const box = cached(t, { 'big.csv': `Sales report\n\n${table(1).replaceAll(',', ';')}` });
  const first = box.call('data_query', { sql: SUM });
  const snapshot = await box.build(SUM, [box.data], []);
  assert.deepEqual([snapshot, join(snapshot, '..')].map((path) => statSync(path).mode & 0o077), [0, 0]);
  const server = await mcp(box);
  assert.deepEqual(await server.call('data_query', { sql: SUM }), first);
  assert.ok(first.notes.length > 0 && openFiles(server.child.pid).includes(snapshot));
  await server.close();
});

test('an edit of the same size, with the old mtime put back, is seen', async (t) => {
  const box = cached(t);
  const old = await box.build();
  const server = await mcp(box);
  assert.deepEqual(await server.rows(SUM), [[ROWS]]);
  const [path, times] = [join(box.data, 'big.csv'), box.write('../times', '')];
  execFileSync('touch', ['-r', path, times]);
  writeFileSync(path, table(2));
  execFileSync('touch', ['-r', times, path]);
  assert.deepEqual([await server.rows(SUM), box.rows(SUM)], [[[2 * ROWS]], [[2 * ROWS]]]);
  await until(() => (box.rows(SUM), !existsSync(old)), 'the removal of the old snapshot');
  await server.close();
});

test('another reading key gets another snapshot', async (t) => {
  const box = cached(t);
  await box.build();
  assert.deepEqual(box.rows('SELECT max(amount) FROM big', [box.data, '--read', 'type.amount=text']), [['1']]);
});

test('the snapshot used longest ago goes past cache_mb, and 0 keeps none', async (t) => {
  const box = cached(t, { 'a.csv': table(1), 'b.csv': table(2), 'c.csv': table(3) });
  for (let run = 0; run < 2; run++) box.rows('SELECT count(*) FROM a', [box.data, '--set', 'cache_mb=0']);
  assert.deepEqual(readdirSync(box.home, { recursive: true }).filter((name) => statSync(join(box.home, name)).isFile()), []);
  const flags = [box.data, '--set', 'cache_mb=1'];
  const oldest = await box.build('FROM a LIMIT 1', flags);
  await box.build('FROM b LIMIT 1', flags);
  const newest = await box.build('FROM c LIMIT 1', flags);
  await until(() => box.snapshots().reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0) <= 1 << 20, 'an eviction');
  assert.deepEqual([existsSync(oldest), existsSync(newest)], [false, true]);
});

test('the memos of very many queries take a small share of cache_mb, and cost no snapshot', async (t) => {
  const box = cached(t);
  const memos = join(box.home, 'cache/memos');
  for (let n = 0; n < 2500; n++) box.write(join(memos, `${n}`), '{"notes":[]}');
  const snapshot = await box.build(SUM, [box.data, '--set', 'cache_mb=8']);
  await until(() => readdirSync(memos).length < 80, 'an eviction');
  assert.ok(existsSync(snapshot));
});

test('a disconnect and `cache clear` each remove the snapshot', async (t) => {
  const box = cached(t);
  await box.build();
  box.call('data_disconnect', { source: 'big' });
  assert.deepEqual(box.snapshots(), []);
  box.call('data_connect', { path: join(box.data, 'big.csv') });
  await box.build(SUM, [box.data], []); // the connect may have left it already
  assert.equal(box.run(['cache', 'clear']).status, 0);
  assert.deepEqual(box.snapshots(), []);
});

test('a damaged snapshot is passed over, and built again', async (t) => {
  const box = cached(t);
  const scribble = (path, from) => {
    const fd = openSync(path, 'r+');
    for (let at = from; at < statSync(path).size; at += 4096) writeSync(fd, 'damage', at);
    closeSync(fd);
  };
  const path = await box.build();
  for (const damage of [() => truncateSync(path, 0), () => truncateSync(path, 20_000), () => scribble(path, 0), () => scribble(path, 20_000)]) {
    damage();
    const { ino } = statSync(path);
    const held = openSync(path); // so that the next file cannot get its inode
    assert.equal(box.run(['query', SUM]).stdout, `sum(amount)\n${ROWS}\n`);
    await until(() => (box.rows(SUM), ![ino, undefined].includes(statSync(path, { throwIfNoEntry: false })?.ino)), 'a new snapshot');
    closeSync(held);
  }
});

test('a builder that is killed leaves no snapshot, and the next one finishes', async (t) => {
  const box = cached(t, { 'big.csv': table(1, 400_000) });
  const server = await mcp(box);
  const isBuilder = ({ pid }) => unlessGone(() => readlinkSync(`/proc/${pid}/exe`))?.endsWith('smew-snapshot');
  const builder = await until(async () => (await server.rows(SUM), descendants(server.child.pid).find(isBuilder)), 'a builder');
  const under = await until(() => descendants(builder.pid).length === 2 && descendants(builder.pid), "the builder's worker");
  process.kill(builder.pid, 'SIGKILL');
  await gone(under.map(({ pid }) => pid));
  await server.close();
  await until(() => (assert.deepEqual(box.rows(SUM), [[400_000]]), box.snapshots().length === 1), 'a snapshot');
  assert.deepEqual(box.rows(SUM), [[400_000]]);
});

test('a cache that is full or cannot be made costs no answer', async (t) => {
  const box = cached(t);
  for (let run = 0; run < 2; run++) assert.equal(runLimited(box, 4096, ['query', SUM]).stdout, `sum(amount)\n${ROWS}\n`);
  assert.deepEqual(box.snapshots(), []);
  box.env.SMEW_HOME = join(box.write('../plain-file', ''), 'home');
  assert.deepEqual(box.rows(SUM), [[ROWS]]);
});

/** The files in the cache that hold `text`. */
function holding(box, text) {
  const files = readdirSync(join(box.home, 'cache'), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => join(entry.parentPath, entry.name)).filter((path) => unlessGone(() => readFileSync(path).includes(text)));
}

test('after a disconnect no value of the table is in the cache, and other snapshots stay', async (t) => {
  const people = (month) => `id,name\n${Array.from({ length: ROWS }, (_, id) => `${month}${id},Quixotic\n`).join('')}`;
  const box = cached(t, { 'hr/people_2025-01.csv': people(1), 'hr/people_2025-02.csv': people(2), 'big.csv': table(1) });
  const kept = await box.build();
  const server = await mcp(box);
  await server.call('data_schema', { source: 'people' });
  await server.call('data_script', { sql: 'CREATE TABLE names AS SELECT DISTINCT name FROM people' });
  const ask = async () => {
    for (const sql of ["FROM people WHERE name = 'quixotic'", 'FROM people_2025_01 LIMIT 1', 'FROM names']) await server.rows(sql);
  };
  await until(async () => (await ask(), box.snapshots().length === 4), 'the snapshots of the series, its member and the step');
  assert.ok(holding(box, 'Quixotic').some((path) => path.includes('memos')));
  assert.equal((await server.call('data_disconnect', { source: 'people' })).error, undefined);
  assert.deepEqual([holding(box, 'Quixotic'), box.snapshots()], [[], [kept]]);
  assert.deepEqual(openFiles(server.child.pid).filter((path) => /people|memfd:copy|duckdb .deleted/.test(path ?? '')), []);
  await server.close();
});

test('what is piped in leaves no copy in the cache', async (t) => {
  const box = cached(t);
  const kept = await box.build();
  const done = box.run(['call', 'data_schema', '{"source": "data"}', '-'], { input: table('Quixotic') });
  assert.match(done.stdout, /Quixotic/);
  assert.deepEqual([holding(box, 'Quixotic'), box.snapshots()], [[], [kept]]);
});

test('a disconnect stops a builder that is at work', async (t) => {
  const box = cached(t, { 'big.csv': table('Quixotic', 400_000) });
  const server = await mcp(box);
  await until(async () => (await server.rows('FROM big LIMIT 1'), readdirSync(join(box.home, 'cache/snapshots')).length > 0), 'a builder');
  await server.call('data_disconnect', { source: box.data });
  assert.deepEqual([holding(box, 'Quixotic'), box.snapshots()], [[], []]);
  await server.close();
  assert.deepEqual(box.snapshots(), []);
});

test('eviction leaves a lock that is held', async (t) => {
  const box = cached(t);
  const [held, free] = ['held', 'free'].map((name) => box.write(join(box.home, `cache/snapshots/${name}.lock`), ''));
  const holder = spawn('flock', [held, 'sh', '-c', 'echo; read line']);
  await once(holder.stdout, 'data');
  assert.equal(box.run(['cache', 'clear']).status, 0);
  holder.stdin.end();
  assert.deepEqual([existsSync(held), existsSync(free)], [true, false]);
});

test('a file that only grew is its snapshot and its new rows, but an edit under them is seen', async (t) => {
  const rows = 100_000;
  const box = cached(t, { 'big.csv': table(1, rows) });
  const path = join(box.data, 'big.csv');
  const snapshot = await box.build();
  appendFileSync(path, '7,5\n');
  const server = await mcp(box);
  await until(async () => {
    assert.deepEqual(await server.rows(SUM), [[rows + 5]]);
    return openFiles(server.child.pid).includes(snapshot);
  }, 'a worker that rests on the older snapshot');
  assert.match((await server.rows('EXPLAIN FROM big')).join(), /content/);
  const fd = openSync(path, 'r+');
  writeSync(fd, '9', readFileSync(path).indexOf('150000,1') + '150000,'.length);
  closeSync(fd);
  appendFileSync(path, '8,5\n');
  assert.deepEqual(await server.rows(SUM), [[rows + 18]]);
  await server.close();
});

test('a log that never stops growing is answered from whole rows, and gets a snapshot', async (t) => {
  const rows = 100_000;
  const box = cached(t, { 'big.csv': table(1, rows) });
  const writer = setInterval(() => appendFileSync(join(box.data, 'big.csv'), '999999,1\n'), 2);
  t.after(() => clearInterval(writer));
  const server = await mcp(box);
  let [least, withSnapshot] = [rows, 0];
  await until(async () => {
    const [[count, sum, lowest]] = await server.rows('SELECT count(*), sum(amount), min(id) FROM big');
    assert.deepEqual([count >= least, sum, lowest], [true, count, 100_000]);
    least = count;
    return (withSnapshot += box.snapshots().length) >= 3;
  }, 'answers from a snapshot');
  clearInterval(writer);
  await server.close();
});

test('the same question of a large file needs no worker, until anything that it depends on changes', async (t) => {
  const wide = (amount) => `id,amount,text\n${Array.from({ length: ROWS }, (_, id) => `${id},${amount},${'x'.repeat(450)}\n`).join('')}`;
  const box = cached(t, { 'big.csv': wide(1) });
  await box.build();
  const exact = 'SELECT sum(amount) AS n, 0.1 + 0.2 AS d, 1e21 AS e, 9007199254740993 AS big FROM big';
  const [first, printed] = [box.call('data_query', { sql: exact }), box.run(['query', exact]).stdout];
  const server = await mcp(box);
  assert.deepEqual([await server.call('data_query', { sql: exact }), box.run(['query', exact]).stdout], [first, printed]);
  assert.deepEqual(openFiles(server.child.pid).filter((path) => path?.includes('snapshots')), []);
  for (const changing of ['uuid()', 'epoch_us(now())']) {
    const sql = `SELECT ${changing} FROM big LIMIT 1`;
    assert.notDeepEqual(await server.rows(sql), await server.rows(sql));
  }
  const withParameter = (n) => box.run(['query', 'SELECT sum(amount) * $n AS n FROM big', '--param', `n=${n}`]).stdout;
  assert.deepEqual([withParameter(1), withParameter(2)], [`n\n${ROWS}\n`, `n\n${2 * ROWS}\n`]);
  box.write('_smew/tables.ini', '[big]\nexclude = true\n');
  assert.equal((await server.call('data_query', { sql: exact })).error?.code, 'query/refused');
  box.write('_smew/tables.ini', '');
  box.write('big.csv', wide(2));
  assert.equal((await server.rows(exact))[0][0], 2 * ROWS);
  await server.close();
});
