// Reading and writing on a real FUSE mount, where this user may make one.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { linkSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from './support/smew.mjs';
import { until } from './support/watch.mjs';

test('what is written on a FUSE mount can be read and added to at once', async (t) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'smew-fuse-')));
  const [behind, mount] = ['behind', 'mount'].map((name) => join(root, name));
  for (const folder of [behind, mount]) mkdirSync(folder);
  t.after(() => {
    spawnSync('fusermount3', ['-uz', mount]);
    rmSync(root, { recursive: true, force: true });
  });
  if (spawnSync('bindfs', ['--no-allow-other', behind, mount], { stdio: 'ignore' }).status !== 0) return t.skip('bindfs cannot mount here');

  const box = scratch(t);
  const sales = join(mount, 'sales.csv');
  writeFileSync(sales, 'n\n1\n2\n');
  const grants = ['--data-dir', mount, '--write-dir', mount];
  for (const name of ['out.sqlite', 'out.duckdb']) {
    const path = join(mount, name);
    for (const mode of ['create', 'append'])
      assert.equal(box.call('run_sql', { path: sales, query: 'FROM data', write_to: { path, table: 't', mode } }, grants).error, undefined);
    assert.deepEqual(box.rows('SELECT sum(n) FROM data', [path]), [[6]]);
  }
  assert.equal(box.run(['export', 'FROM data', sales, '-o', join(mount, 'copy.csv')]).status, 0);
  assert.deepEqual(box.rows('SELECT sum(n) FROM data', [join(mount, 'copy.csv')]), [[3]]);
  assert.match(readFileSync(join(behind, 'copy.csv'), 'utf8'), /n\r?\n1\r?\n2/);
  await until(() => readdirSync(behind).sort().join() === 'copy.csv,out.duckdb,out.sqlite,sales.csv', () => readdirSync(behind).join());

  linkSync(join(behind, 'sales.csv'), join(behind, 'twin.csv'));
  assert.match(box.run(['query', 'FROM data', join(mount, 'twin.csv')]).stderr, /is a hard link/);
});
