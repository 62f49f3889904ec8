// Encodings, zip archives and web pages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { mcp } from './support/servers.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { xlsx, zip } from './support/workbooks.mjs';

const encode = (text, encoding) => execFileSync('iconv', ['-f', 'UTF-8', '-t', encoding], { input: text, maxBuffer: 1 << 26 });
const table = (rows) => `<table>${rows.map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('')}</table>`;

const TEXTS = {
  CP1252: ['Crème brûlée à 5 €', 'Hôtel de la forêt', 'Fenêtre côté été'],
  CP1250: ['Příliš žluťoučký kůň', 'České Budějovice', 'Množství zboží'],
  CP1251: ['Оплата по счету', 'Нижний Новгород', 'Остаток на складе'],
  'KOI8-R': ['Оплата по счету', 'Нижний Новгород', 'Остаток на складе'],
  CP1253: ['Πωλήσεις του μήνα', 'Θεσσαλονίκη', 'Ποσότητα προϊόντων'],
  CP1254: ['Satış müdürlüğü', 'Şanlıurfa şubesi', 'Ödeme yapılmıştır'],
  CP1255: ['מכירות החודש', 'ירושלים', 'כמות המוצרים במחסן'],
  CP1256: ['مبيعات الشهر', 'الإسكندرية', 'كمية المنتجات في المخزن'],
  CP932: ['東京の売上です', 'ソース表 C:\\data', '①とんかつ定食'],
  GBK: ['本月的销售额', '北京市海淀区', '办公用品的数量'],
  CP949: ['이번 달 매출', '서울특별시 강남구', '사무용품의 수량'],
  'UTF-16LE': ['Казань', '上海', 'Zoë'],
  'UTF-16BE': ['Казань', '上海', 'Zoë'],
};

test('text and JSON in any common encoding keep their letters', async (t) => {
  const box = scratch(t);
  const cases = Object.entries(TEXTS).map(([encoding, texts], index) => {
    const name = String.fromCharCode(97 + index);
    box.write(`csv_${name}.csv`, encode(`text;n\n${texts.map((text) => `${text};1\n`).join('')}`, encoding));
    box.write(`json_${name}.jsonl`, encode(texts.map((text) => `${JSON.stringify({ text })}\n`).join(''), encoding));
    return { name, encoding, texts };
  });
  const server = await mcp(box);
  for (const { name, encoding, texts } of cases)
    for (const kind of ['csv', 'json'])
      assert.deepEqual((await server.rows(`SELECT text FROM ${kind}_${name}`)).flat(), texts, `${kind} in ${encoding}`);
  await server.close();
});

test('letters that come after much ASCII decide the encoding', (t) => {
  const lines = (line) => line('x').repeat(300_000) + TEXTS.CP1251.map(line).join('');
  const box = scratch(t, {
    'a.csv.gz': gzipSync(encode(`text,n\n${lines((text) => `${text},1\n`)}`, 'CP1251')),
    'b.jsonl': encode(lines((text) => `{"text":"${text}"}\n`), 'CP1251'),
  });
  for (const name of ['a', 'b']) assert.deepEqual(box.rows(`SELECT max(text) FROM ${name}`), [['Остаток на складе']]);
});

test('a web page named .xls is read, and says what it is', (t) => {
  const page = `<html><body>${table([['town', 'n'], ['Köln', 1], ['Pau', 2]])}</body></html>`;
  const box = scratch(t, { 'plain.xls': page, 'wide.xls': Buffer.from(`\ufeff${page}`, 'utf16le') });
  for (const name of ['plain', 'wide']) {
    const reply = box.call('data_query', { sql: `FROM ${name}` });
    assert.deepEqual([reply.result.rows, noteCodes(reply)], [[['Köln', 1], ['Pau', 2]], ['other_format']]);
  }
});

test('each table of a page is a table, named by its heading', (t) => {
  const box = scratch(t, {
    'report.html': `<h1>Report</h1><h2>Sales</h2>${table([['item', 'n'], ['a', 1], ['b', 2], ['c', 4]])}
      <h2>Staff</h2>${table([['name', 'age'], ['Ann', 30], ['Bo', 40]])}`,
  });
  assert.deepEqual(box.rows('SELECT sum(n) FROM report', ['report.html']), [[7]]);
  assert.deepEqual(box.rows('SELECT sum(age) FROM report_staff', ['report.html']), [[70]]);
});

test('a folder gives the pages that hold a table, and no others', (t) => {
  const box = scratch(t, { 'a.csv': 'n\n1\n', 'index.html': '<p>Hello</p>' });
  assert.deepEqual(box.rows('FROM data'), [[1]]);
  box.write('towns.htm', table([['town', 'n'], ['Pau', 2]]));
  assert.deepEqual(box.rows('SHOW TABLES').flat(), ['a', 'towns']);
});

test("the pages of Excel's web archive are sheets", (t) => {
  const part = (name, body) => `--p\r\nContent-Location: file:///C:/x/${name}\r\nContent-Type: text/html\r\n\r\n${body}\r\n`;
  const sheet = (name, page) => `<x:Name>${name}</x:Name>\r\n <x:WorksheetSource HRef="x_files/${page}"/>`;
  const box = scratch(t, {
    'book.xls': `MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="p"\r\n\r\n${[
      part('x.htm', `<script>"<table>"</script><!--${sheet('North', 'sheet001.htm')}${sheet('South', 'sheet002.htm')}-->`),
      part('x_files/tabstrip.htm', table([['North', 'South']])),
      part('x_files/sheet001.htm', table([['n'], [1]])),
      part('x_files/sheet002.htm', table([['n'], [2]])),
    ].join('')}--p--\r\n`,
  });
  assert.deepEqual(box.rows('FROM book_north, book_south'), [[1, 2]]);
});

test('a zip archive is a folder', (t) => {
  const box = scratch(t, {
    'export.zip': zip({
      '2025/': '',
      '2025/sales_01.csv': 'n\n1\n',
      '2025\\sales_02.csv': 'n\n2\n',
      'staff.xlsx': xlsx({ People: [['name'], ['Ann']] }),
      'log.jsonl.gz': gzipSync('{"ok": true}\n'),
      '__MACOSX/._sales_01.csv': '\0\0',
      '../outside.csv': 'n\n9\n',
      'README.txt': 'Hello',
    }),
    'notes.zip': zip({ 'counts.txt': 'k\tn\nx\t5\n' }),
  });
  assert.deepEqual(box.rows('SELECT (SELECT sum(n) FROM sales), name, ok FROM staff, log'), [[3, 'Ann', true]]);
  assert.deepEqual(box.rows('SHOW TABLES').flat(), ['counts', 'log', 'sales', 'staff']);
  assert.deepEqual(box.rows('FROM data', ['notes.zip']), [['x', 5]]);
});

test('a damaged, locked or swollen archive is refused', (t) => {
  const member = { 'a.csv': 'n\n1\n2\n' };
  const archives = {
    cut: [zip(member).subarray(0, 60), /cut short/],
    checksum: [zip(member, { 'a.csv': { crc: 1 } }), /damaged/],
    liar: [zip(member, { 'a.csv': { size: 2 } }), /damaged/],
    bomb: [zip(member, { 'a.csv': { size: 300 << 20 } }), /256 MB/],
    locked: [zip(member, { 'a.csv': { flags: 1 } }), /password/],
  };
  const box = scratch(t);
  for (const [name, [bytes, message]] of Object.entries(archives))
    assert.match(box.call('data_query', { sql: 'FROM data' }, [box.write(`${name}.zip`, bytes)]).error.message, message);
});

test('a member with a path past the limit is skipped by name, and a web archive of too many pages is refused', (t) => {
  const page = '--p\nContent-Type: text/html\n\n<table><tr><th>a<th>b<tr><td>1<td>2</table>\n';
  const box = scratch(t, {
    'deep.zip': zip({ [`${'a/'.repeat(30_000)}far.csv`]: 'n\n9\n', 'near.csv': 'n\n1\n' }),
    'book.xls': `MIME-Version: 1.0\nContent-Type: multipart/related; boundary="p"\n\n${page.repeat(1001)}--p--\n`,
    '_smew/tables.ini': '[other]\nexclude = true\n',
  });
  assert.deepEqual(box.rows('SHOW TABLES'), [['near']]);
  const listing = JSON.stringify(box.call('data_sources'));
  assert.match(listing, /32 folders/);
  assert.match(listing, /more than 1000 pages/);
});

test('a few Western accents are read as Windows-1252', (t) => {
  const names = ['Zoë', 'Björk', 'Søren', 'Niño', 'Renée'];
  const box = scratch(t, Object.fromEntries(names.map((name, i) => [`${'abcde'[i]}.csv`, Buffer.from(`who${i},n\nJohn,1\n${name},2\n`, 'latin1')])));
  assert.deepEqual(names.map((_, i) => box.rows(`FROM ${'abcde'[i]} WHERE n = 2`)[0][0]), names);
});
