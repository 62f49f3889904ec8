// JSON, JSON Lines and Parquet.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { assertFails } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';

const RECORDS = [{ id: 1, name: 'Zoë' }, { id: 2, name: 'Bo' }];
const lines = (records, end = '\n') => records.map((record) => JSON.stringify(record) + end).join('');

test('every way to save the same records gives the same rows', async (t) => {
  const files = {
    'array.json': JSON.stringify(RECORDS, null, 2),
    'wrapped.json': JSON.stringify({ count: 2, tags: ['x'], items: RECORDS }),
    'nested.json': JSON.stringify({ meta: { page: 1 }, data: { results: RECORDS } }),
    'lines.jsonl': lines(RECORDS),
    'spaced.ndjson': lines(RECORDS, '\r\n\r\n'),
    'misnamed.json': lines(RECORDS),
    'marked.json': `\ufeff${JSON.stringify(RECORDS)}`,
    'wide.json': Buffer.from(`\ufeff${JSON.stringify(RECORDS)}`, 'utf16le'),
    'packed.jsonl.gz': gzipSync(lines(RECORDS)),
  };
  const server = await mcp(scratch(t, files));
  for (const file of Object.keys(files))
    assert.deepEqual(await server.rows(`FROM "${file.split('.')[0]}"`), [[1, 'Zoë'], [2, 'Bo']], file);
  await server.close();
});

test('a key or a type that first appears late is kept', (t) => {
  const early = Array.from({ length: 30_000 }, (_, id) => ({ id, amount: 1 }));
  const box = scratch(t, { 'late.jsonl': lines([...early, { id: 30_000, amount: 0.5, refund: 7 }]) });
  assert.deepEqual(box.rows('SELECT sum(amount), sum(refund) FROM late'), [[30_000.5, 7]]);
});

test('a large file is checked to its end, whatever its first rows hold', (t) => {
  const early = Array.from({ length: 60_000 }, (_, id) => ({ id, text: 'a "}" b\\', day: null, o: { n: 1 }, filler: 'x'.repeat(20) }));
  const last = { id: 60_000, day: '2025-01-31', o: { n: 0.25, more: [true] }, late: 7 };
  const box = scratch(t, {
    'lines.jsonl': lines([...early, last]),
    'pretty.json': JSON.stringify({ page: 1, items: [...early, last] }, null, 1),
    'broken.jsonl': `${lines(early)}{"id": 1,, }\n${lines(early)}`,
  });
  for (const name of ['lines', 'pretty'])
    assert.deepEqual(box.rows(`SELECT count(*), sum(o.n), max(o.more), year(max(day)), sum(late), max(text) FROM ${name}`),
      [[60_001, 60_000.25, [true], 2025, 7, 'a "}" b\\']]);
  assertFails(box.call('data_query', { sql: 'FROM broken' }), 'source/unreadable', /line 60001, column 10/);
});

test('amounts add up exactly, in records and inside them', (t) => {
  const box = scratch(t, { 'a.jsonl': lines([0.1, 0.2, -0.3, 123456789012.34, -123456789012.34].map((x) => ({ x, o: { l: [x] } }))) });
  assert.deepEqual(box.rows('SELECT sum(x) = 0, sum(o.l[1]) = 0, max(o.l[1]) = 123456789012.34 FROM a'), [[true, true, true]]);
});

test('each of several arrays in a wrapper is a table', (t) => {
  const box = scratch(t, { 'shop.json': JSON.stringify({ people: RECORDS, orders: [{ n: 5 }] }) });
  assert.deepEqual(box.rows('SELECT len(people) FROM shop'), [[2]]);
  assert.deepEqual(box.rows('SELECT count(*), max(n) FROM shop_people, shop_orders'), [[2, 5]]);
});

test('an object whose keys are ids is a map', (t) => {
  const box = scratch(t, { 'a.jsonl': lines(Array.from({ length: 300 }, (_, id) => ({ seen: { [`u${id}`]: { n: id } } }))) });
  assert.deepEqual(box.rows("SELECT sum(cardinality(seen)), max(seen['u7'].n) FROM a"), [[300, 7]]);
});

test('dates and mixed values follow the rules of any other table', (t) => {
  const box = scratch(t, { 'a.json': '[{"day": "01-02-2024", "code": 1, "zip": "007"}, {"day": "03-04-2024", "code": "x", "zip": "010"}]' });
  const reply = box.call('data_query', { sql: 'FROM a' });
  assert.deepEqual(reply.result.rows, [['2024-01-02', '1', '007'], ['2024-03-04', 'x', '010']]);
  assert.deepEqual(noteCodes(reply).toSorted(), ['date_order', 'mixed_values']);
  assert.deepEqual(box.rows('SELECT min(day) FROM a', [box.data, '--read', 'date_order=dmy']), [['2024-02-01']]);
});

test('flat records get the types that they would have beside a nested value', (t) => {
  const record = (extra) => String.raw`[
    {"n": 1, "x": 2, "big": 1e3, "ok": true, "none": null, "mixed": 1, "at": "9:05", "s": "a\": [", "odd": 1 ${extra}},
    {"ok": false, "x": -0.5, "mixed": "", "n": -0, "late": "12", "odd": true, "at": "23:59:59"}]`;
  const box = scratch(t, { 'flat.json': record(''), 'nested.json': record(', "list": [1]'), 'nan.json': '[{"x": 1}, {"x": NaN}]' });
  const table = (sql) => box.call('data_query', { sql }).result;
  const flat = table('FROM flat');
  assert.deepEqual(flat, table('SELECT * EXCLUDE (list) FROM nested'));
  assert.deepEqual(flat.rows, [
    [1, 2, 1000, true, null, 1, '09:05:00', 'a": [', '1', null],
    [0, -0.5, null, false, null, null, '23:59:59', null, 'true', '12']]);
  assert.deepEqual(table('FROM nan').rows, [[1], ['NaN']]);
});

test('an empty string in a column of mixed values stays a string', (t) => {
  const box = scratch(t, { 'a.json': '[{"code": 1}, {"code": ""}, {"code": "x"}, {"code": null}]' });
  assert.deepEqual(box.rows('FROM a').flat(), ['1', '', 'x', null]);
});

test('a long whole number keeps its digits', (t) => {
  const box = scratch(t, { 'a.json': '[{"id": 123456789012345678901234567890123456789012}, {"id": 1}]' });
  assert.deepEqual(box.rows('SELECT id::TEXT FROM a'), [['123456789012345678901234567890123456789012'], ['1']]);
});

test('long numbers are seen under an escaped key, and beside keys that differ in case', (t) => {
  const box = scratch(t, {
    'a.json': String.raw`[{"n\u00famero": 123456789012345678901234}, {"número": 1}]`,
    'b.json': '[{"id": 123456789012345678901234, "ID": 1}]',
  });
  assert.deepEqual(box.rows('SELECT número FROM a'), [['123456789012345678901234'], ['1']]);
  assert.deepEqual(box.rows('FROM b'), [['123456789012345678901234', 1]]);
});

test('ids and versions are not made into something else', (t) => {
  const box = scratch(t, { 'a.json': '[{"id": 12345678901234567890, "n": 9007199254740993, "v": "1-2-3"}, {"id": 1, "n": -1, "v": "2-0-1"}]' });
  const { result } = box.call('data_query', { sql: 'FROM a' });
  assert.deepEqual(result.schema.map(({ type }) => type), ['VARCHAR', 'BIGINT', 'VARCHAR']);
  assert.deepEqual(result.rows, [['12345678901234567890', '9007199254740993', '1-2-3'], ['1', -1, '2-0-1']]);
});

test('the files of one table agree on its types and its order of dates', (t) => {
  const box = scratch(t, {
    'log_1.jsonl': lines([{ day: '03/04/2025', n: null, kg: 1 }]),
    'log_2.jsonl': lines([{ kg: 'N/A', n: 5, day: '25/04/2025' }, { n: 6, day: '26/04/2025' }]),
  });
  const reply = box.call('data_query', { sql: 'SELECT day, n, kg FROM log' });
  assert.deepEqual(reply.result.rows, [['2025-04-03', null, 1], ['2025-04-25', 5, null], ['2025-04-26', 6, null]]);
  assert.deepEqual(noteCodes(reply).toSorted(), ['files_merged', 'missing_values']);
});

test('a type key converts, and never rounds', (t) => {
  const box = scratch(t, { 'a.json': '[{"price": "1,50", "day": 20250131, "kg": 1.5}]' });
  const read = (file, ...keys) => box.call('data_query', { sql: 'FROM data' }, [file, ...keys.flatMap((key) => ['--read', key])]);
  assert.deepEqual(read('a.json', 'type.price=decimal_comma', 'type.day=date').result.rows, [[1.5, '2025-01-31', 1.5]]);
  assertFails(read('a.json', 'type.kg=integer'), 'input/invalid', /1\.5/);
  assert.ok(noteCodes(read('a.json', 'type.prize=text')).includes('key_unused'));
  assert.equal(box.run(['export', 'SELECT 1.5::DOUBLE AS kg, 2.0::DOUBLE AS n', '-o', 'b.parquet']).status, 0);
  assert.equal(read('b.parquet', 'type.n=integer').result.schema[1].type, 'BIGINT');
  assert.match(read('b.parquet', 'type.kg=integer').error.message, /1\.5 is no BIGINT/);
});

test('a type key changes no value of a Parquet file', (t) => {
  const box = scratch(t);
  const values = `SELECT * FROM (VALUES (123456.78e0, '1.234', 9007199254740993, '1.5', 1e-20, '01/02/03', '9007199254740993'),
    (NULL, '-2,5', NULL, NULL, NULL, NULL, NULL), (NULL, NULL, NULL, NULL, NULL, NULL, NULL)) t(price, "k@g", id, point, tiny, day, code)`;
  assert.equal(box.run(['export', values, '-o', 'a.parquet']).status, 0);
  const read = (column, type) => box.call('data_query', { sql: `SELECT "${column}"::TEXT FROM data` }, ['a.parquet', '--read', `type.${column}=${type}`]);
  assert.equal(read('price', 'decimal').result.rows[0][0], '123456.78');
  assert.deepEqual(read('k@g', 'decimal_comma').result.rows.flat(), ['1234.0', '-2.5', null]);
  assert.equal(read('id', 'number').result.rows[0][0], '9007199254740993');
  assert.match(read('point', 'decimal_comma').error.message, /1\.5 is no number with a decimal comma/);
  assert.match(read('tiny', 'decimal').error.message, /1e-20 is no DECIMAL/);
  assert.match(read('price', 'boolean').error.message, /123456\.78 is no BOOLEAN/);
  assert.match(read('day', 'date').error.message, /01\/02\/03 is no DATE/);
  assert.match(read('day', 'timestamp').error.message, /01\/02\/03 is no TIMESTAMP/);
  assert.match(read('code', 'number').error.message, /9007199254740993 is no number/);
  assert.deepEqual(read('point', 'number').result.rows.flat(), ['1.5', null, null]);
});

test('keys that look alike keep their own values', (t) => {
  const id = '123e4567-e89b-12d3-a456-426614174000';
  const box = scratch(t, {
    'a.json': '[{"line": "x", "line_2": 123456789012345678901234567890}, {"line": 1}]',
    'b.json': JSON.stringify([{ n: 1, N: 2, id }]),
  });
  assert.deepEqual(box.rows('FROM a'), [['x', '123456789012345678901234567890'], ['1', null]]);
  assert.deepEqual(box.rows('FROM b'), [[1, 2, id]]);
});

test('a folder named for a day gives a date', (t) => {
  const box = scratch(t, { 'log/day=2025-01-31/a.jsonl': '{"n": 1}', 'log/day=2025-02-01/a.jsonl': '{"n": 2}' });
  assert.deepEqual(box.rows('SELECT n FROM log WHERE month(day) = 2'), [[2]]);
});

test('too many keys are refused', (t) => {
  const box = scratch(t, { 'a.jsonl': lines(Array.from({ length: 5000 }, (_, id) => ({ [`user${id}`]: 1 }))) });
  assertFails(box.call('data_query', { sql: 'FROM a' }), 'source/unreadable', /4000 different keys/);
});

test('JSON without records says so', (t) => {
  const box = scratch(t, { 'a.json': '{"x": [1, 2], "y": [3, 4]}' });
  assert.deepEqual(noteCodes(box.call('data_query', { sql: 'FROM a' })), ['json_no_records']);
});

test('damaged or too deeply nested JSON is an error that names the file', (t) => {
  const box = scratch(t, { 'cut.json': '[{"a": 1}, {"a"', 'broken.jsonl': '{"a": 1}\n{a: 2}\n', 'deep.json': `[{"a": ${'['.repeat(5000)}${']'.repeat(5000)}}]` });
  assertFails(box.call('data_query', { sql: 'FROM cut' }), 'source/unreadable', /cut\.json/);
  assertFails(box.call('data_query', { sql: 'FROM broken' }), 'source/unreadable', /broken\.jsonl/);
  assertFails(box.call('data_query', { sql: 'FROM deep' }), 'source/unreadable', /deep\.json.*nest/);
});

test('Parquet keeps its types, and its parts are one table', (t) => {
  const box = scratch(t);
  const save = (sql, name) => assert.equal(box.run(['export', sql, '-o', join(box.data, name)]).status, 0);
  save("SELECT 1 AS id, 1.50::DECIMAL(4, 2) AS price, ['a'] AS tags", 'items_1.parquet');
  save("SELECT ['b'] AS tags, 2 AS id, 2.25::DECIMAL(4, 2) AS price", 'items_2.parquet');
  const { result } = box.call('data_query', { sql: 'FROM items ORDER BY id' });
  assert.deepEqual(result.schema.map(({ type }) => type), ['INTEGER', 'DECIMAL(4,2)', 'VARCHAR[]', 'VARCHAR']);
  assert.deepEqual(result.rows, [[1, 1.5, ['a'], 'items_1.parquet'], [2, 2.25, ['b'], 'items_2.parquet']]);
});
