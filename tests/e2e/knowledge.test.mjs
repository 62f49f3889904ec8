// What a team writes in _smew/.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { referencesOf } from './support/checks.mjs';
import { assertFails, sqlite } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { xlsx, zip } from './support/workbooks.mjs';

const shop = {
  'clients.csv': 'client_id,badge\n1,11\n2,12\n3,13\n',
  'sales.csv': 'client_id,seen,amount,refunded\n1,11,10,false\n1,12,5,true\n2,12,7,false\n',
};
const names = (reply) => reply.sources.map(({ name }) => name);
const messages = (reply) => reply.notes.map(({ message }) => message).join('\n');

test('definitions come before the tables, and an edit shows at the next call', async (t) => {
  const box = scratch(t, { ...shop, '_smew/definitions.md': '\uFEFFRevenue excludes refunds.\r\n\r\nA year starts in April.\r\n' });
  const session = await mcp(box);
  const start = "-- The team's definitions:\n-- Revenue excludes refunds.\n--\n-- A year starts in April.\n\nCREATE";
  for (const args of [{}, { source: 'sales' }])
    assert.equal((await session.call('data_schema', args)).ddl.slice(0, start.length), start);
  box.write('_smew/definitions.md', 'Revenue includes tax.');
  assert.match((await session.call('data_schema')).ddl, /-- Revenue includes tax\.\n/);
});

test('long definitions are cut with a note, and leave room for the tables', (t) => {
  const reply = scratch(t, { ...shop, '_smew/definitions.md': 'A line of the handbook.\n'.repeat(5000) }).call('data_schema');
  assert.ok(JSON.stringify(reply).length <= 24_000);
  assert.ok(noteCodes(reply).includes('definitions_cut'));
  assert.match(reply.ddl, /CREATE TABLE "sales"/);
});

test('definitions that cannot be read get a note', (t) => {
  const box = scratch(t, { ...shop, '_smew/views/.keep': '', '../private.md': 'Not for the model.' });
  symlinkSync(join(box.root, 'private.md'), join(box.data, '_smew/definitions.md'));
  const reply = box.call('data_schema');
  assert.doesNotMatch(JSON.stringify(reply), /Not for the model/);
  assert.match(messages(reply), /definitions\.md/);
});

test('knowledge governs no file outside its folder', (t) => {
  const box = scratch(t, { ...shop, 'old/_smew/definitions.md': 'Stale.', 'old/_smew/tables.ini': '[sales]\nexclude = true\n' });
  assert.doesNotMatch(box.call('data_schema').ddl, /Stale/);
  assert.deepEqual(names(box.call('data_sources')), ['clients', 'sales']);
});

const governed = {
  'hr/wages.csv': 'pay\n987654\n',
  'hr/old/wages.csv': 'pay\n987654\n',
  'hr/days.csv': 'day\n01/02/2024\n',
  'hr/old/days.csv': 'day\n01/02/2024\n',
  'hr/old/stays.csv': 'day\n01/02/2024\n',
  'hr/_smew/tables.ini': '[wages]\nexclude = true\n[days]\ndate_order = dmy\n[stays]\ndate_order = dmy\n',
  'hr/_smew/definitions.md': 'Pay is gross.',
};

test('exclude and reading keys hold however a file was reached', (t) => {
  const box = scratch(t, governed);
  symlinkSync('hr/wages.csv', join(box.data, 'link.csv'));
  assert.deepEqual(names(box.call('data_sources')), ['days', 'old_days', 'stays']);
  for (const path of ['hr/wages.csv', 'hr/old/wages.csv', 'link.csv']) {
    assertFails(box.call('data_query', { sql: 'FROM data' }, [path]), 'query/refused');
    for (const grant of [path, '.']) assertFails(box.call('run_sql', { path: join(box.data, path), query: 'FROM data' }, [grant]), 'source/refused', /excluded/);
  }
  for (const path of ['hr/days.csv', '.']) assert.deepEqual(box.rows('FROM days', [path]), [['2024-02-01']]);
  assert.deepEqual(box.rows('FROM days, stays', ['hr/old']), [['2024-01-02', '2024-02-01']]);
});

test('definitions count below a grant, and are not shown from above one', (t) => {
  const box = scratch(t, governed);
  assert.match(box.call('data_schema').ddl, /under hr\/:\n-- Pay is gross/);
  assert.doesNotMatch(box.call('data_schema', {}, ['hr/old']).ddl, /gross/);
});

test('an exclusion holds under every name that its table has had or could have', (t) => {
  const secret = 'pay\n987654\n';
  const family = Object.fromEntries([...'abcde'].map((name) => [`staff/${name}.csv`, secret]));
  for (const [heading, files] of [
    ['pay', { 'pay (1).csv': secret, 'pay_2025-01.csv': secret, 'pay.zip': zip({ 'inner.csv': secret }), 'pack.zip': zip({ 'x/pay.csv': secret }) }],
    ['pay', { 'pay/year=2024/part-0.csv': secret, 'book.xlsx': xlsx({ Pay: [['pay'], [987654]], Other: [['n'], [1]] }) }],
    ['staff', family],
    ['b/pay.csv', { 'a/pay.csv': 'n\n1\n', 'b/pay.csv': secret }],
    ['b_pay', { 'b/pay.csv': secret }],
    ['pay_2', { 'a/pay.csv': 'n\n1\n', 'b/pay.csv': secret }],
  ]) {
    const box = scratch(t, { ...files, 'open.csv': 'n\n1\n', '_smew/tables.ini': `[${heading}]\nexclude = true\n` });
    assert.match(JSON.stringify(box.call('data_schema')), /open/);
    for (const path of ['.', ...Object.keys(files)]) assert.doesNotMatch(JSON.stringify(box.call('data_schema', {}, [path])), /987654/, `[${heading}] ${path}`);
  }
});

test('a second table in a file can be excluded, and no range reaches its cells', (t) => {
  const box = scratch(t, {
    'club.xlsx': xlsx({ All: [['Members'], ['name', 'age', 'town'], ['Ada', 36, 'Oslo'], ['Bo', 41, 'Bern'], ['Cy', 29, 'Riga'], [], [], ['Wages'], ['role', 'pay'], ['chair', 987654], ['clerk', 5]] }),
  });
  assert.deepEqual(box.rows('SELECT max(pay) FROM club_wages'), [[987654]]);
  box.write('_smew/tables.ini', '[club_wages]\nexclude = true\n');
  assert.deepEqual(names(box.call('data_sources')), ['club']);
  for (const [tool, args] of [
    ['run_sql', { path: 'club.xlsx', query: 'FROM data', table: 'All/Wages' }],
    ['run_sql', { path: 'club.xlsx', query: 'FROM data', options: { range: 'A9:B11' } }],
    ['data_connect', { path: 'club.xlsx', name: 'other', options: { header_row: 9 } }],
    ['data_peek', { source: 'club' }],
    ['data_peek', { source: 'club.xlsx' }],
  ])
    assert.match(box.call(tool, args).error?.code ?? 'answered', /^source\//, `${tool} ${JSON.stringify(args)}`);
  assert.doesNotMatch(JSON.stringify(box.call('data_schema')), /987654/);
});

test('an excluded table stays hidden once it has grown to be the main one', (t) => {
  const club = (rows) => `Members\nname,age\nAda,36\nBo,41\nCy,29\n\n\nWages\nrole,pay\n${'clerk,987654\n'.repeat(rows)}`;
  const box = scratch(t, { 'club.csv': club(2), '_smew/tables.ini': '[club_wages]\nexclude = true\n' });
  assert.deepEqual(box.rows('SELECT sum(age) FROM club'), [[106]]);
  box.write('club.csv', club(20));
  assert.equal(box.call('data_query', { sql: 'FROM club' }).error.code, 'source/refused');
  assert.deepEqual(box.rows('SELECT sum(age) FROM club_members'), [[106]]);
});

const MEMBERS = 'Members\nname,age,town\nAda,36,Oslo\nBo,41,Bern\nCy,29,Riga\nDi,33,Graz\n';
const PAY = 'role,pay\nchair,987654\nclerk,5\n';
const cellsOf = (text) => text.split('\n').map((line) => line.split(',').filter(Boolean).map((cell) => Number(cell) || cell));

/** Whether the figure 987654 shows in the schema, or in the rows or the cells of any of these tables. */
function shows(box, tables) {
  const replies = [box.call('data_schema'), ...tables.flatMap((source) => [box.call('data_query', { sql: `FROM ${source}` }), box.call('data_peek', { source })])];
  return /987654/.test(JSON.stringify(replies));
}

test('an excluded table stays hidden when a change in its file gives it another name', (t) => {
  const shelf = (title, item) => `${title}\nitem,stock\n${item},987654\nJam,4\n`;
  const stock = `${shelf('Cellar', 'Tea').replace('987654', '7')}\n${shelf('Vault', 'Gold')}`;
  const leaks = [
    ['club_wages', { 'club.csv': `Wages\n${PAY}` }],
    ['club_wages', { 'club.csv': `Wages\nNot for the board\n\n${PAY}` }],
    ['club_wages', { 'club.csv': `Wages\nNot for the board\n${PAY}\n\n${MEMBERS}` }],
    ['club_wages', { 'club.csv': `Wages\nrole,pay\nchair,USD 987654 net\n\n\n${MEMBERS}` }],
    ['club_wages', { 'club.csv': `Members\nrole,pay\nAda,36\nBo,41\nWages\n${PAY}` }],
    ['club_vault', { 'club.csv': `${stock}\n\n${MEMBERS}${'Ed,50,Linz\n'.repeat(9)}` }],
    ['club_wages', { 'club.xlsx': xlsx({ All: cellsOf(`Wages\n${PAY}`) }) }],
    ['club_all_wages', { 'club.xlsx': xlsx({ All: cellsOf(`Wages\n${PAY}`) }) }],
    ['club_wages', { 'club.xlsx': xlsx({ Wages: cellsOf(PAY) }) }],
    ['club_wages', { 'club.json': JSON.stringify({ wages: [{ pay: 987654 }] }) }],
    ['club_wages', { 'club.html': '<h2>Wages</h2><table><tr><th>role<th>pay<tr><td>chair<td>987654</table>' }],
    ['club_wages', { 'club_2025-01.csv': `Wages\n${PAY}`, 'club_2025-02.csv': `Wages\n${PAY}` }],
  ].filter(([heading, files]) => shows(scratch(t, { ...files, '_smew/tables.ini': `[${heading}]\nexclude = true\n` }), ['club']));
  assert.deepEqual(leaks, []);
});

test('an exclusion by a count or by _all holds when what it counted has moved up', (t) => {
  const whole = `${PAY}cook,6\n`;
  const leaks = [
    ['club_2', { 'club.csv': PAY }],
    ['club_2', { 'club.xlsx': xlsx({ All: cellsOf(PAY) }) }],
    ['club_2', { 'club.csv': `${MEMBERS}\n\nWages\n${PAY}` }],
    ['club_3', { 'club.csv': `${MEMBERS}\n\n${PAY}` }],
    ['club_all_2', { 'club.xlsx': xlsx({ All: cellsOf(PAY), Other: [['n'], [1]] }) }],
    ['club_wages_2', { 'club.csv': `${MEMBERS}\n\nWages\n${PAY}` }],
    ['club_wages_2', { 'club.xlsx': xlsx({ Wages: cellsOf(PAY), Other: [['n'], [1]] }), 'club_wages.csv': 'n\n1\n' }],
    ['club_2_wages', { 'club.xlsx': xlsx({ Wages: cellsOf(PAY), Other: [['n'], [1]] }) }],
    ['club_2', { 'club_2025-01.csv': 'n\n1\n', 'club_2025-02.csv': 'n\n2\n', 'club_2025-03.csv': 'n\n3\n', 'club_2025-04.csv': PAY, 'club_2025-05.csv': PAY }],
    ['club_all', { 'club_2025-01.csv': whole, 'club_2025-02.csv': whole }],
    ['club_all', { 'club/a.csv': PAY }],
    ['club_wages', { 'club/year=2024/members-0.csv': 'n\n1\n', 'club/year=2024/wages-0.csv': PAY }],
  ].filter(([heading, files]) => shows(scratch(t, { ...files, '_smew/tables.ini': `[${heading}]\nexclude = true\n` }), ['club', heading]));
  assert.deepEqual(leaks, []);
  const box = scratch(t, { 'club.csv': PAY, '_smew/tables.ini': '[club_2]\nexclude = true\n' });
  assertFails(box.call('data_query', { sql: 'FROM club' }), 'source/refused', /by the number 2/);
});

test('an exclusion that still names its table hides no other', (t) => {
  const ages = MEMBERS.replace('Members\n', '');
  for (const [heading, files, table = 'club'] of [
    ['club_2', { 'club.csv': `${ages}\n\n${PAY}` }],
    ['club_2', { 'club.csv': ages, 'club.xlsx': xlsx({ All: cellsOf(PAY) }) }],
    ['club_2', { 'club.csv': ages, 'club (2).csv': PAY }],
    ['club_2', { 'club.xlsx': xlsx({ 1: cellsOf(ages), 2: cellsOf(PAY) }) }, 'club_1'],
    ['club_2', { 'club_1.csv': ages, 'club_3.csv': ages }, 'club_1'],
    ['club_2024', { 'club.csv': ages }],
    ['club_wages', { 'club.csv': ages }],
    ['club_wages', { 'club.csv': `${ages}\nWages\n\n\nWages\n${PAY}` }],
  ]) {
    const box = scratch(t, { ...files, '_smew/tables.ini': `[${heading}]\nexclude = true\n` });
    assert.deepEqual(box.rows(`SELECT sum(age) FROM ${table}`), [[139]], JSON.stringify(Object.keys(files)));
  }
});

test('neither a range in tables.ini nor a long table above opens the cells of an excluded one', (t) => {
  const ini = (keys) => `[club]\n${keys}\n[club_wages]\nexclude = true\n`;
  const box = scratch(t, { 'club.csv': `${MEMBERS}\n\nWages\n${PAY}`, '_smew/tables.ini': ini('range = A2:C6') });
  assert.deepEqual(box.rows('SELECT sum(age) FROM club'), [[139]]);
  assert.ok(!shows(box, ['club']));
  assertFails(box.call('run_sql', { path: 'club.csv', query: 'FROM data', options: { range: 'A10:B12' } }), 'source/refused');
  box.write('_smew/tables.ini', ini('range = A2:C12'));
  assertFails(box.call('data_query', { sql: 'FROM club' }), 'source/refused');

  box.write('_smew/tables.ini', ini(''));
  box.write('club.csv', `${MEMBERS}${'Ed,50,Linz\n'.repeat(100_000)}\n\nWages\n${PAY}`);
  assert.deepEqual(box.rows('SELECT max(age) FROM club'), [[50]]);
  assertFails(box.call('data_peek', { source: 'club', offset: 100_000 }), 'source/refused');
  assertFails(box.call('run_sql', { path: 'club.csv', query: 'FROM data', options: { range: 'A100010' } }), 'source/refused');
});

test('an excluded array of a JSON object is not read through the object', (t) => {
  const text = JSON.stringify({ members: [{ age: 36 }, { age: 41 }], wages: [{ pay: 987654 }, { pay: 5 }] });
  const box = scratch(t, { 'club.json': text, 'day_1.json': text, 'day_2.json': text, '_smew/tables.ini': '[club_wages]\nexclude = true\n[day_wages]\nexclude = true\n' });
  assert.deepEqual(box.rows('SELECT sum(age) FROM club_members'), [[77]]);
  for (const [tool, args] of [
    ['data_query', { sql: 'FROM club' }],
    ['data_query', { sql: 'FROM day' }],
    ['data_query', { sql: 'FROM day_1' }],
    ['run_sql', { path: 'club.json', query: 'FROM data' }],
  ])
    assert.ok(box.call(tool, args).error, JSON.stringify(args));
  assert.deepEqual(box.call('data_search', { text: '987654' }).hits, []);
});

test('a database view over an excluded table is excluded too', (t) => {
  const box = scratch(t, { '_smew/tables.ini': '[hr_pay]\nexclude = true\n' });
  sqlite(join(box.data, 'hr.sqlite'), 'CREATE TABLE staff AS SELECT 1 a; CREATE TABLE pay AS SELECT 987654 b; CREATE VIEW one AS SELECT * FROM PAY; CREATE VIEW two AS SELECT b FROM one');
  assert.deepEqual(names(box.call('data_sources')), ['hr_staff']);
  for (const args of [{ table: 'two', query: 'FROM data' }, { attach: [{ alias: 'db', path: 'hr.sqlite' }], query: 'FROM db.two' }])
    assert.ok(box.call('run_sql', { path: 'hr.sqlite', ...args }).error);
});

test('a saved view is a table, and may read another', (t) => {
  const box = scratch(t, {
    ...shop,
    '_smew/views/Kept Sales.sql': '-- No refunds.\nFROM sales WHERE NOT refunded;\n',
    '_smew/views/revenue.sql': 'SELECT sum(amount) AS total FROM kept_sales',
  });
  assert.deepEqual(box.rows('FROM revenue'), [[17]]);
  assert.match(box.call('data_schema').ddl, /-- A saved view: SELECT sum\(amount\).*\nCREATE TABLE "revenue" \( -- 1 row\n {2}"total"/);
});

test('a view passes the gate like any query, and a bad one stops no other table', async (t) => {
  const views = {
    writes: "COPY sales TO 'copy.csv'",
    reads_file: "FROM read_csv('sales.csv')",
    two: 'FROM sales; FROM clients',
    settings: "SELECT current_setting('allowed_paths')",
    circle: 'FROM circle',
    typo: 'FROM sale',
  };
  const files = Object.entries(views).map(([name, sql]) => [`_smew/views/${name}.sql`, sql]);
  const session = await mcp(scratch(t, { ...shop, ...Object.fromEntries(files) }));
  const schema = await session.call('data_schema');
  for (const name of Object.keys(views)) {
    assertFails(await session.call('data_query', { sql: `FROM ${name}` }), 'query/refused', new RegExp(`view ${name}`));
    assert.match(messages(schema), new RegExp(`${name} cannot be read`));
  }
  assert.deepEqual(await session.rows('SELECT count(*) FROM sales'), [[3]]);
});

test('tables.ini adds a reference, removes one, and names a wrong one', (t) => {
  const box = scratch(t, shop);
  assert.deepEqual(referencesOf(box.call('data_sources')), ['sales.client_id -> clients.client_id']);
  box.write('_smew/tables.ini', '[sales]\nreferences.client_id = none\nreferences.Seen = Clients.badge\nreferences.amount = prices.id\n');
  const reply = box.call('data_sources');
  assert.deepEqual(referencesOf(reply), ['sales.seen -> clients.badge']);
  assert.match(messages(reply), /references\.amount = prices\.id/);
  assert.match(box.call('data_schema').ddl, /"seen" BIGINT REFERENCES "clients" \("badge"\)/);
});

test('an excluded table is neither shown nor readable, by any tool', async (t) => {
  const box = scratch(t, {
    ...shop,
    'wages.csv': 'client_id,pay\n1,987654\n',
    '_smew/tables.ini': '[wages]\nexclude = true\n',
    '_smew/views/leak.sql': 'FROM wages',
  });
  const session = await mcp(box);
  const path = join(box.data, 'wages.csv');
  assert.deepEqual(names(await session.call('data_sources')), ['clients', 'leak', 'sales']);
  assert.doesNotMatch(JSON.stringify(await session.call('data_schema')), /987654|"pay\\?"/);
  for (const [tool, args] of [
    ['data_query', { sql: 'FROM wages' }],
    ['data_query', { sql: 'FROM leak' }],
    ['data_schema', { source: 'wages' }],
    ['data_profile', { source: 'wages' }],
    ['data_export', { sql: 'FROM wages', format: 'csv' }],
    ['data_connect', { path, name: 'other' }],
    ['run_sql', { path, query: 'FROM data' }],
    ['run_sql', { path: join(box.data, 'sales.csv'), query: 'FROM w', extra_tables: [{ name: 'w', path }] }],
  ]) {
    const { error } = await session.call(tool, args);
    assert.match(error?.code ?? 'answered', /^(source|query)\//, `${tool} ${JSON.stringify(args)}`);
  }
});

test('one table of a database can be excluded, and so can a file of a series', (t) => {
  const box = scratch(t, {
    'log_2024-01.csv': 'id,n\n1,1\n',
    'log_2024-02.csv': 'id,n\n2,2\n',
    'log_2024-03.csv': 'id,n\n3,4\n',
    '_smew/tables.ini': '[hr_pay]\nexclude = true\n[log_2024-02.csv]\nexclude = true\n',
  });
  sqlite(join(box.data, 'hr.sqlite'), 'CREATE TABLE staff (a); CREATE TABLE pay (b); CREATE TABLE desks (c);');
  assert.deepEqual(names(box.call('data_sources')), ['hr_desks', 'hr_staff', 'log']);
  const reply = box.call('data_query', { sql: 'SELECT sum(n) FROM log' });
  assert.deepEqual(reply.result.rows, [[5]]);
  assert.match(messages(reply), /leaves out 1 file \(excluded/);
  assert.doesNotMatch(messages(reply), /2024-02/);
  assertFails(box.call('data_query', { sql: 'FROM hr_pay' }), 'query/refused');
});

test('a tables.ini with a slip closes its folder, since it may have meant to exclude', (t) => {
  const box = scratch(t, { ...shop, '_smew/tables.ini': '[sales]\nexlude = true\n' });
  assertFails(box.call('data_query', { sql: 'FROM sales' }), 'source/unreadable', /unknown key exlude/);
});

test('an exclusion holds in a tables.ini with other line ends, or closes its folder in another encoding', (t) => {
  const box = scratch(t, { 'nóminas.csv': PAY, 'open.csv': 'n\n1\n', '_smew/tables.ini': '# Ours\r[nóminas]\rexclude = true\r' });
  assert.deepEqual(names(box.call('data_sources')), ['open']);
  box.write('_smew/tables.ini', '[nóminas]\nexclude = true\n'.normalize('NFD'));
  assert.deepEqual(names(box.call('data_sources')), ['open']);
  box.write('_smew/tables.ini', Buffer.from('# Aquí\n[nóminas]\nexclude = true\n', 'latin1'));
  const reply = box.call('data_sources');
  assert.deepEqual(names(reply), []);
  assert.match(messages(reply), /Line 2 is not UTF-8/);
  box.write('_smew/tables.ini', Buffer.from('[open]\ntype.año = text\n', 'latin1'));
  assert.ok(names(box.call('data_sources')).includes('open'), 'only a heading decides what is hidden');
});

test('reading keys apply to their table', (t) => {
  const box = scratch(t, {
    'days.csv': 'day,code\n01/02/2024,7\n',
    '_smew/tables.ini': '[days]\ndate_order = dmy\ntype.code = VARCHAR\n',
  });
  assert.deepEqual(box.rows('FROM days'), [['2024-02-01', '7']]);
});

test('a key may name a column with brackets, and a comment may be indented', (t) => {
  const box = scratch(t, {
    'parts.csv': 'Price [EUR],mass[kg]\n1,2\n',
    '_smew/tables.ini': '[parts]\r\n  ; units\r\n  type.Price [EUR] = VARCHAR\r\n  type.mass[kg] = VARCHAR\r\n',
  });
  assert.deepEqual(box.rows('FROM parts'), [['1', '2']]);
});

test('connecting an excluded file says why it gives no table', (t) => {
  const box = scratch(t, { ...shop, '_smew/tables.ini': '[sales]\nexclude = true\n', '_smew/views/data.sql': 'FROM clients' });
  assertFails(box.call('data_connect', { path: 'sales.csv' }), 'source/refused', /excluded/);
});

test('knowledge that was saved as UTF-16 is named, and not read as its first letter', (t) => {
  const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const box = scratch(t, { 'pay.csv': 'n\n1\n', '_smew/definitions.md': wide('Pay is gross.') });
  assert.match(box.call('data_schema').notes.find(({ code }) => code === 'knowledge_unreadable').message, /UTF-16/);
  box.write('_smew/tables.ini', Buffer.from('# Private\n[pay]\nexclude = true\n', 'utf16le'));
  assert.match(box.call('data_query', { sql: 'FROM pay' }).error.message, /UTF-16/);
});
