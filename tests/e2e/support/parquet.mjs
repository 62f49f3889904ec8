// Parquet files for tests, written by smew itself.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** The bytes of a Parquet file that holds the rows of `sql`. */
export function parquet(box, sql) {
  const path = join(box.root, 'made.parquet');
  const done = box.run(['export', sql, '-o', path], { cwd: join(box.write('../empty/.keep', ''), '..') });
  assert.equal(done.status, 0, done.stderr);
  const bytes = readFileSync(path);
  rmSync(path);
  return bytes;
}
