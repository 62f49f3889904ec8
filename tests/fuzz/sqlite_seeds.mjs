// Writes a small database as a first input for sqlite_fuzz.c.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

const path = join(process.argv[2], 'shop');
rmSync(path, { force: true });
execFileSync('sqlite3', [
  path,
  `PRAGMA page_size = 512;
   CREATE TABLE a (id INTEGER PRIMARY KEY, day DATE, price DECIMAL(9, 2), ok BOOLEAN, any, raw BLOB);
   INSERT INTO a VALUES (1, '2025-03-01', 1.5, 1, 'x', x'00ff'), (2, 1740787200, '2', 'no', 2.5, NULL);
   CREATE TABLE b (a_id INT REFERENCES a, at DATETIME);
   INSERT INTO b VALUES (1, '2025-03-01T09:00:00Z');
   CREATE VIEW v AS SELECT id, at FROM a JOIN b ON id = a_id`,
]);
