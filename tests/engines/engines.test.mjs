// Trino as two nodes, and TPC-H on it and on PostgreSQL. scripts/test-engines runs this.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startPostgresql, until } from '../e2e/support/postgresql.mjs';
import { mcp } from '../e2e/support/servers.mjs';
import { noteCodes, project, scratch } from '../e2e/support/smew.mjs';
import { startTrino } from '../e2e/support/trino.mjs';

const PATIENT = ['--set', 'timeout_s=300', '--set', 'timezone=Europe/Berlin'];
const ENDLESS = 'SELECT sum(l_quantity * l_tax) FROM lineitem';

let trino, postgresql;
before(async () => {
  // Over so few rows, Java's optimising compiler costs more than it saves.
  trino = await startTrino(join(project, '.deps/trino'), ['-XX:TieredStopAtLevel=1']);
  postgresql = await startPostgresql();
});
after(() => Promise.all([trino?.stop(), postgresql?.stop()]));

async function open(t, paths, files = {}) {
  const box = scratch(t, files);
  return mcp(box, [box.data, ...paths, ...PATIENT]);
}

const running = async () => (await trino.query("SELECT 1 FROM system.runtime.queries WHERE source = 'smew' AND state NOT IN ('FINISHED', 'FAILED')")).length;

/** Copies Trino's tables into PostgreSQL, and into CSV files for DuckDB, without smew. */
async function copyTables(box) {
  postgresql.psql('CREATE DATABASE tpch');
  for (const [table] of await trino.query('SHOW TABLES')) {
    const columns = await trino.query(`DESCRIBE ${table}`);
    const quote = (value) => (typeof value === 'string' && !/^[-.\d]+$/.test(value) ? `"${value}"` : value);
    const lines = [columns.map(([name]) => name), ...(await trino.query(`SELECT * FROM ${table}`)).map((row) => row.map(quote))];
    const csv = `${lines.join('\n')}\n`;
    box.write(`${table}.csv`, csv);
    postgresql.psql(`CREATE TABLE ${table} (${columns.map(([name, type]) => `${name} ${type}`)})`, 'tpch');
    postgresql.psql(`COPY ${table} FROM STDIN (FORMAT csv, HEADER)`, 'tpch', csv);
  }
  postgresql.psql('CREATE INDEX ON lineitem (l_partkey); CREATE INDEX ON lineitem (l_orderkey); ANALYZE', 'tpch');
}

/** Trino rounds a quotient to its operands' places, which are at least two. */
function assertSame(actual, expected, tolerance, message) {
  assert.equal(actual.length, expected.length, message);
  for (const [index, row] of expected.entries()) {
    const near = (value, column) => Math.abs(actual[index][column] - value) <= tolerance + Math.abs(value) * 1e-12;
    const trimmed = (value) => (typeof value === 'string' ? value.trim() : value);
    assert.deepEqual(actual[index].map((value, column) => trimmed(near(row[column], column) ? row[column] : value)), row.map(trimmed), message);
  }
}

test("TPC-H gives DuckDB's rows on both engines, and both of Trino's nodes work", async (t) => {
  const box = scratch(t);
  await copyTables(box);
  const flags = [...PATIENT, '--set', 'row_cap=1000', '--set', 'reply_bytes=500000', '--set', 'checks=off'];
  const [files, onPostgresql, onTrino] = await Promise.all([box.data, postgresql.url('tpch'), trino.url('tpch/tiny')].map((path) => mcp(box, [path, ...flags])));
  const queries = readFileSync(join(project, 'tests/cases/tpch.sql'), 'utf8').split(';').slice(0, -1);
  assert.equal(queries.length, 22);
  for (const [index, sql] of queries.entries()) {
    const reference = await files.rows(sql);
    assert.ok(reference.length > 0);
    assertSame(await onPostgresql.rows(sql), reference, 1e-9, `PostgreSQL, query ${index + 1}`);
    assertSame(await onTrino.rows(sql), reference, index === 0 ? 0.005 : 0.00005, `Trino, query ${index + 1}`);
  }
  const nodes = await trino.query(`SELECT DISTINCT node_id FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id)
    WHERE source = 'smew' AND query LIKE '%lineitem%' AND processed_input_rows > 1000 ORDER BY 1`);
  assert.deepEqual(nodes, [['coordinator'], ['worker']]);
});

test('a warehouse is listed and described, with comments and estimates', async (t) => {
  await trino.query("CREATE TABLE memory.default.pay (who varchar COMMENT 'A first name', salary decimal(9,2)) COMMENT 'Yearly pay'");
  await trino.query("INSERT INTO memory.default.pay VALUES ('Ada', 9000.5)");
  await trino.query('CREATE VIEW memory.default.names AS SELECT who FROM memory.default.pay');
  const { call, rows } = await open(t, [trino.url('tpch'), trino.url('memory')]);
  assert.ok((await call('data_sources')).sources.some(({ name, kind }) => name === 'tpch_sf100000_lineitem' && kind === 'trino'));
  assert.match((await call('data_schema', { source: 'tiny_nation' })).ddl, /Trino's dialect.*about 25 rows.*"n_name" varchar\(25\)/s);
  assert.match((await call('data_schema', { source: 'pay' })).ddl, /Yearly pay.*A first name/s);
  assert.deepEqual(await rows('SELECT count(*) FROM tpch.tiny.region, names'), [[5]]);
  assert.deepEqual(noteCodes(await call('data_query', { sql: "SELECT n_comment FROM tiny_nation WHERE n_name = 'france'" })), ['no_match']);

  const hidden = await open(t, [trino.url('memory')], { '_smew/tables.ini': '[memory_pay]\nexclude = true\n' });
  assert.deepEqual((await hidden.call('data_sources')).sources, []);
});

test('values arrive as the same values of a local query', async (t) => {
  const { call } = await open(t, [trino.url('tpch/tiny')]);
  const pairs = [
    ["CAST('12345678901234567890.123456789' AS decimal(38,9))", "'12345678901234567890.123456789'::DECIMAL(38,9)"],
    ['9223372036854775807', '9223372036854775807'],
    ['0.1e0 + 0.2e0', '0.1::DOUBLE + 0.2'],
    ['-infinity()', "'-inf'::DOUBLE"],
    ["timestamp '2025-07-01 12:00:00.123456 America/New_York'", "timestamptz '2025-07-01 16:00:00.123456+00'"],
    ["timestamp '2025-07-01 12:00:00 +05:30'", "timestamptz '2025-07-01 06:30:00+00'"],
    ["from_unixtime(0)", "timestamptz '1970-01-01 00:00:00+00'"],
    ["timestamp '2025-07-01 12:00:00.123456789'", "'2025-07-01 12:00:00.123456789'::timestamp_ns"],
    ["time '10:00:01 +05:30'", "'10:00:01+05:30'::timetz"],
    ["interval '-14' month", "interval '-14 months'"],
    ["interval '-3' day - interval '90' minute", "interval '-3 days -90 minutes'"],
    ["from_hex('00ff41')", "'\\x00\\xffA'::blob"],
    [`json_parse('{"a":[1,null]}')`, `'{"a":[1,null]}'::json`],
    ["ARRAY['a,\"b', NULL, 'é' || chr(0)]", "['a,\"b', NULL, 'é' || chr(0)]"],
    ["map(ARRAY[1], ARRAY[ARRAY[date '2025-01-02']])", "MAP {1: [date '2025-01-02']}"],
    ["CAST(ROW(1.5, from_hex('ff')) AS ROW(a decimal(2,1), \"b c\" varbinary))", "{a: 1.5, 'b c': '\\xff'::blob}"],
    ["ROW(1, interval '2' day)", "{field0: 1, field1: interval '2 days'}"],
    ["uuid '12151fd2-7586-11e9-8f9e-2a86e4085a59'", "uuid '12151fd2-7586-11e9-8f9e-2a86e4085a59'"],
    ['transform(ARRAY[1], x -> x > 0)', '[true]'],
  ];
  const select = (side) => `SELECT ${pairs.map((pair, index) => `${pair[side]} AS c${index}`).join(', ')}`;
  const [there, here] = [await call('data_query', { sql: `${select(0)} FROM region LIMIT 1` }), await call('data_query', { sql: select(1) })];
  assert.deepEqual([there.error, here.error], [undefined, undefined]);
  assert.deepEqual(there.result, here.result);
});

test('files, steps, a filter and a profile work beside it', async (t) => {
  const { call, rows } = await open(t, [trino.url('tpch/tiny')], { 'watched.csv': 'key,why\n1,first\n3,third\n' });
  const joined = "SELECT why, count(*) FROM lineitem JOIN watched ON l_orderkey = key WHERE l_shipdate >= '1990-01-01' GROUP BY ALL ORDER BY 1";
  assert.deepEqual(await rows(joined), [['first', 6], ['third', 6]]);
  const script = 'CREATE TABLE sizes AS SELECT l_orderkey, count(*) AS n FROM lineitem GROUP BY 1; SELECT max(n) FROM sizes';
  assert.deepEqual((await call('data_script', { sql: script })).results[0].rows, [[7]]);
  assert.equal((await call('data_profile', { source: 'nation' })).columns[2].distinct, 5);
  assert.match((await rows('EXPLAIN SELECT * FROM nation'))[0][0], /TableScan/);

  const scope = { table: 'orders', clauses: [{ kind: 'range', column: 'o_orderdate', min: '1995-01-01', max: '1995-01-31' }] };
  const filtered = scratch(t).call('query', { sql: 'SELECT min(o_orderdate), max(o_orderdate) FROM scope', scope }, [trino.url('tpch/tiny'), ...PATIENT]);
  assert.deepEqual(filtered.result?.rows ?? filtered.error, [['1995-01-01', '1995-01-31']]);

  const large = await open(t, [trino.url('tpch/sf1')]);
  const { row_count: count, columns: [key] } = await large.call('data_profile', { source: 'customer' });
  assert.deepEqual([count, key.max, key.mean], [150000, 150000, 75000.5]);
});

test('with no access control on the server, a query can still only read the listed tables', async (t) => {
  const { call } = await open(t, [trino.url('tpch/tiny')]);
  const statements = [
    "SET SESSION query_max_run_time = '1d'",
    'SELECT 1 FROM nation; CREATE TABLE memory.default.made AS SELECT 1 AS n',
    'INSERT INTO memory.default.made SELECT 1 FROM nation',
    "CALL system.runtime.kill_query('x', 'y')",
    "SELECT * FROM nation, TABLE(tpch.system.query(query => 'SELECT 1'))",
    'SELECT * FROM nation, system.runtime.queries',
    'SELECT * FROM nation, tpch.sf1.nation AS other',
    'SELECT * FROM nation, "nation$properties"',
    'SELECT version() FROM nation',
  ];
  for (const sql of statements) assert.equal((await call('data_query', { sql })).error?.code, 'query/refused', sql);
  assert.match((await call('data_query', { sql: 'SELECT nope FROM nation' })).error.message, /Trino: .*'nope' cannot be resolved/);
});

test('a query that is stopped, or has given enough rows, leaves the server', async (t) => {
  const box = scratch(t);
  const huge = trino.url('tpch/sf1000');
  const { result } = box.call('data_query', { sql: 'SELECT * FROM lineitem' }, [huge, ...PATIENT]);
  assert.ok(result.truncated && result.row_count > 0);
  await until(async () => (await running()) === 0, 2);
  assert.equal(box.call('data_query', { sql: ENDLESS }, [huge, '--set', 'timeout_s=5']).error.code, 'query/timeout');
  await until(async () => (await running()) === 0, 2);

  const child = box.start(['query', `${ENDLESS} WHERE l_tax < 9`, huge]);
  await until(async () => (await trino.query("SELECT 1 FROM system.runtime.queries WHERE source = 'smew' AND state = 'RUNNING' AND query LIKE '%< 9%'")).length);
  child.kill('SIGINT');
  await once(child, 'exit');
  await until(async () => (await running()) === 0, 2);
});
