// The SQL that the console writes, on a real PostgreSQL.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startPostgresql } from './support/postgresql.mjs';
import { serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';

test('pins over a connection are filtered, traced, sorted and saved there', async (t) => {
  const database = await startPostgresql();
  t.after(() => database.stop());
  database.psql('CREATE DATABASE shop');
  database.psql(`CREATE TABLE customers (id int PRIMARY KEY, region text);
    INSERT INTO customers VALUES (1, 'north'), (2, 'south');
    CREATE TABLE orders AS SELECT n AS id, 1 + n % 2 AS buyer, n AS amount, DATE '2024-01-01' + n % 60 AS day FROM generate_series(1, 1500) AS n;
    ALTER TABLE orders ADD FOREIGN KEY (buyer) REFERENCES customers; ANALYZE`, 'shop');
  const server = await serve(scratch(t), [database.url('shop')]);
  const post = (name, json = {}) => server.fetch(`/console/api/${name}`, { json });
  const api = async (name, json) => (await post(name, json)).json();
  const [customers, orders] = (await api('catalog')).sources.map(({ name }) => name);
  const conditions = [{ table: customers, clause: { kind: 'pick', column: 'region', values: ['north'] } }];
  const run = async (sql, given = conditions) => api('run-pin', { id: (await api('keep-pin', { title: 'A pin', sql })).id, conditions: given });

  assert.deepEqual(await api('tally', { conditions }), { table: customers, rows: 1, all: 2, used: 1 });
  for (const [sql, rows] of [
    ['SELECT count(*) FROM orders', [[750]]],
    ['SELECT region, count(*) FROM orders LEFT JOIN customers c ON c.id = buyer GROUP BY 1', [['north', 750]]],
    ['WITH s AS (SELECT buyer, max(amount) AS most FROM orders GROUP BY 1) SELECT max(most), min(most) FROM s', [[1500, 1500]]],
  ]) {
    const [filtered, whole] = [await run(sql), await run(sql, [])];
    assert.deepEqual([filtered.result?.rows, filtered.result?.schema], [rows, whole.result.schema], JSON.stringify(filtered));
  }

  // PostgreSQL has no QUALIFY.
  const shares = await run('SELECT region, count(*) / sum(count(*)) OVER () FROM orders JOIN customers c ON c.id = buyer GROUP BY 1');
  assert.deepEqual([shares.result.row_count, shares.filter, shares.notes.at(-1).code], [2, null, 'filter_not_applied']);

  const monthly = await run("SELECT date_trunc('month', day)::date AS month, count(*) FROM orders GROUP BY 1 ORDER BY 1", []);
  const [{ table, sql: computed }] = monthly.lineage;
  const [month, count] = monthly.result.rows[0];
  const clicked = await run('SELECT count(*) FROM orders', [{ table, clause: { kind: 'pick', column: 'month', values: [month], computed: { sql: computed, type: 'DATE' } } }]);
  assert.deepEqual([table, clicked.result.rows], [orders, [[count]]]);

  const query = { sql: 'SELECT amount, buyer FROM orders;', width: 2 };
  const page = await api('rows', { ...query, order: { column: 0, descending: true }, offset: 1, limit: 2 });
  assert.deepEqual([page.rows, page.truncated], [[[1499, 2], [1498, 1]], true]);
  assert.deepEqual((await api('rows', { ...query, distinct: 1 })).rows.sort(), [[1], [2]]);
  assert.match(await (await post('download', query)).text(), /\0{"row_count":1500}$/);
  await server.close();
});
