// Queries a PostgreSQL on loopback, over TLS and with a password.
// Usage: use-connection.mjs LAUNCHER... SMEW
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { startPostgresql } from '../e2e/support/postgresql.mjs';

const [launcher, ...args] = process.argv.slice(2);
const smew = args.pop();

const server = await startPostgresql();
try {
  server.psql(`CREATE TABLE orders AS SELECT n AS amount FROM generate_series(1, 9) AS n;
    CREATE ROLE reader LOGIN PASSWORD 'word';
    GRANT SELECT ON orders TO reader`);
  const query = ['query', '--quiet', 'SELECT sum(amount) AS total FROM orders', `${server.url('postgres', 'reader')}?sslmode=require`];
  assert.equal(execFileSync(launcher, [...args, 'PGPASSWORD=word', smew, ...query], { encoding: 'utf8' }), 'total\n45\n');
} finally {
  await server.stop();
}
