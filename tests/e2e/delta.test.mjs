// Delta Lake tables: the log says which files count, and what the columns are.
import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails } from './support/databases.mjs';
import { parquet } from './support/parquet.mjs';
import { scratch } from './support/smew.mjs';

const field = (name, type, metadata = {}) => ({ name, type, nullable: true, metadata });
const schemaOf = (fields) => JSON.stringify({ type: 'struct', fields });
const metaData = (fields, more = {}) => ({ metaData: { id: '1', schemaString: schemaOf(fields), partitionColumns: [], configuration: {}, ...more } });
const protocol = (minReaderVersion, readerFeatures) => ({ protocol: { minReaderVersion, minWriterVersion: 2, readerFeatures } });
const add = (path, more = {}) => ({ add: { path, partitionValues: {}, size: 1, dataChange: true, ...more } });
const remove = (path, more = {}) => ({ remove: { path, dataChange: true, ...more } });
const ID = [field('id', 'long')];
const logFile = (version, ending) => `t/_delta_log/${String(version).padStart(20, '0')}${ending}`;

/** The table `t`, whose files 1.parquet to 3.parquet each hold their number. */
function delta(t) {
  const box = scratch(t);
  for (const n of [1, 2, 3]) box.write(`t/${n}.parquet`, parquet(box, `SELECT ${n} AS id`));
  const commit = (version, actions, ending = '.json') => box.write(logFile(version, ending), actions.map((action) => `${JSON.stringify(action)}\n`).join(''));
  const ask = () => box.call('data_query', { sql: 'FROM t ORDER BY ALL' });
  return { ...box, commit, ask, all: () => box.rows('FROM t ORDER BY ALL') };
}

test('a file that was removed or never added does not count, and a new commit is seen', (t) => {
  const box = delta(t);
  box.commit(0, [protocol(1), metaData(ID)]);
  assert.deepEqual([box.ask().result.schema, box.all()], [[{ name: 'id', type: 'BIGINT' }], []]);
  box.commit(1, [add('1.parquet')]);
  assert.deepEqual(box.all(), [[1]]);
  box.commit(2, [add('2.parquet'), remove('1.parquet')]);
  assert.deepEqual(box.all(), [[2]]);
  assert.deepEqual(box.call('data_peek', { source: 't' }).result.rows, [[1, 2]]);
});

test('partitions, new columns and renamed ones come from the log', (t) => {
  const box = delta(t);
  const mapped = (name, type, stored) => field(name, type, { 'delta.columnMapping.physicalName': stored });
  const fields = [mapped('day', 'date', 'c1'), mapped('key', 'long', 'id'), mapped('code', 'string', 'c2'), mapped('at', 'timestamp', 'c3'), mapped('fee', 'decimal(9,2)', 'c4')];
  box.write('t/a b/4.parquet', parquet(box, "SELECT 4 AS id, TIMESTAMP '2025-01-01 23:00' AS c3, 1.5 AS c4, 'dropped' AS c5"));
  box.commit(0, [
    protocol(2),
    metaData(fields, { partitionColumns: ['day', 'code'], configuration: { 'delta.columnMapping.mode': 'name' } }),
    add('1.parquet', { partitionValues: { c1: '2025-01-01', c2: '7' } }),
    add('2.parquet', { partitionValues: { c1: '', c2: null } }),
    add('a%20b/4.parquet', { partitionValues: { c1: '2025-01-02', c2: '8' } }),
  ]);
  assert.deepEqual(box.rows('SELECT day, key, code, epoch("at"), fee FROM t ORDER BY key', [box.data, '--set', 'timezone=Asia/Tokyo']), [
    ['2025-01-01', 1, '7', null, null],
    [null, 2, null, null, null],
    ['2025-01-02', 4, '8', Date.UTC(2025, 0, 1, 23) / 1000, 1.5],
  ]);
});

test('a checkpoint stands for the commits before it, unless a part is missing', (t) => {
  const box = delta(t);
  const adding = (path) => `SELECT {path: '${path}', partitionValues: MAP {}::MAP(VARCHAR, VARCHAR)} AS add`;
  const head = `SELECT {minReaderVersion: 1} AS protocol UNION ALL BY NAME SELECT {schemaString: '${schemaOf(ID)}', partitionColumns: []::VARCHAR[]} AS "metaData"`;
  box.write(logFile(10, '.checkpoint.parquet'), parquet(box, `${head} UNION ALL BY NAME ${adding('1.parquet')} UNION ALL BY NAME SELECT {path: '2.parquet'} AS remove`));
  box.commit(10, [add('1.parquet')]);
  box.commit(11, [add('3.parquet')]);
  assert.deepEqual(box.all(), [[1], [3]]);

  box.write(logFile(11, '.checkpoint.0000000001.0000000002.parquet'), parquet(box, `${head} UNION ALL BY NAME ${adding('1.parquet')}`));
  assert.deepEqual(box.all(), [[1], [3]]);
  box.write(logFile(11, '.checkpoint.0000000002.0000000002.parquet'), parquet(box, adding('3.parquet')));
  rmSync(join(box.data, logFile(10, '.checkpoint.parquet')));
  assert.deepEqual(box.all(), [[1], [3]]);

  box.commit(12, [protocol(3, ['v2Checkpoint']), metaData(ID), { sidecar: { path: 'new.parquet' } }], '.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json');
  box.write('t/_delta_log/_sidecars/old.parquet', parquet(box, adding('1.parquet')));
  assertFails(box.ask(), 'source/unreadable', /_sidecars is missing/);
  box.write('t/_delta_log/_sidecars/new.parquet', parquet(box, adding('2.parquet')));
  assert.deepEqual(box.all(), [[2]]);
});

test('a table whose rows cannot be known is refused, with the cause', (t) => {
  const box = delta(t);
  const deletionVector = { storageType: 'u', pathOrInlineDv: 'ab', offset: 1, cardinality: 1 };
  const start = [protocol(3, ['deletionVectors']), metaData(ID), add('1.parquet')];
  box.commit(0, start);
  assert.deepEqual(box.all(), [[1]]);
  box.write('outside.parquet', parquet(box, 'SELECT 9 AS id'));
  for (const [actions, cause] of [
    [[add('1.parquet', { deletionVector }), remove('1.parquet')], /deletion vectors/],
    [[protocol(3, ['catalogManaged'])], /the feature catalogManaged/],
    [[protocol(4)], /newer version/],
    [[metaData([field('id', 'variant')])], /the type variant/],
    [[protocol(2), metaData(ID, { configuration: { 'delta.columnMapping.mode': 'id' } })], /column mapping by id/],
    [[add('../outside.parquet')], /outside its folder/],
    [[add('s3://bucket/1.parquet')], /lie elsewhere/],
    [[add('gone.parquet')], /lacks gone\.parquet/],
    [['{"add": '], /0001\.json cannot be read/],
  ]) {
    box.commit(1, actions);
    assertFails(box.ask(), 'source/unreadable', cause);
  }
  box.commit(1, [add('1.parquet', { deletionVector }), remove('1.parquet')]);
  box.commit(2, [remove('1.parquet', { deletionVector }), add('2.parquet')]);
  assert.deepEqual(box.all(), [[2]]);
  box.commit(4, [add('3.parquet')]);
  assertFails(box.ask(), 'source/unreadable', /lacks its version 3/);
});

test('a log cannot tell, through a link, whether a file outside the grants exists', (t) => {
  const box = delta(t);
  box.write('../far/real.parquet', parquet(box, 'SELECT 9 AS id'));
  symlinkSync(join(box.root, 'far'), join(box.data, 't/link'));
  const [real, none] = ['real', 'none'].map((name) => {
    box.commit(0, [protocol(1), metaData(ID), add(`link/${name}.parquet`)]);
    return JSON.stringify(box.ask().error).replace(`${name}.parquet`, '');
  });
  assert.match(real, /source\/refused/);
  assert.equal(none, real);
});

test('the checks read the first rows of a long table under its declared names', (t) => {
  const box = scratch(t);
  const mapped = (name, type, stored) => field(name, type, { 'delta.columnMapping.physicalName': stored });
  const bytes = parquet(box, "SELECT range AS c1, ['EUR', 'USD'][1 + range % 2] AS c2 FROM range(2100)");
  for (const n of [1, 2]) box.write(`t/${n}.parquet`, bytes);
  const columns = metaData([mapped('amount', 'long', 'c1'), mapped('unit', 'string', 'c2')], { configuration: { 'delta.columnMapping.mode': 'name' } });
  box.write(logFile(0, '.json'), [protocol(2), columns, add('1.parquet'), add('2.parquet')].map((action) => `${JSON.stringify(action)}\n`).join(''));
  const { notes } = box.call('data_query', { sql: 'SELECT sum(amount) FROM t' });
  assert.deepEqual(notes.filter(({ level }) => level === 'warning').map(({ code }) => code), ['mixed_currencies']);
});
