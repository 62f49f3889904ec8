import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as samples from './support/sample-books.mjs';
import { noteCodes, scratch } from './support/smew.mjs';
import { ods, odsContent, xlsx, xlsxParts, xml2003, zip } from './support/workbooks.mjs';
import { biff, compound, record, wide, workbookStream, xls } from './support/xls.mjs';

const SHEET = 'xl/worksheets/sheet1.xml';
const small = () => xlsxParts({ One: [['n'], [1], [2]] });
const withSheet = (xml) => zip({ ...small(), [SHEET]: `<worksheet><sheetData>${xml}</sheetData></worksheet>` });

function read(t, name, bytes, sql = 'FROM data') {
  const box = scratch(t);
  const reply = box.call('data_query', { sql }, [box.write(name, bytes)]);
  assert.equal(reply.error, undefined);
  const { rows, schema } = reply.result;
  return { rows, names: schema.map(({ name }) => name), types: schema.map(({ type }) => type), ...reply };
}

const tableNames = (box) => box.call('data_sources').sources.map(({ name }) => name).sort();

test('xlsx: each kind of cell keeps its value and its type', (t) => {
  const got = read(t, 'all.xlsm', xlsx({ All: samples.xlsxSample }));
  assert.equal(got.types.join(' '), 'VARCHAR BIGINT DECIMAL(24,6) BOOLEAN DATE TIMESTAMP TIME INTERVAL VARCHAR BIGINT');
  assert.deepEqual(got.rows, [
    ['Nuts & <bolts>\n😀 _x0041_', -7, 0.3, true, '2024-02-29', '2024-02-29T18:00:00', '08:30:00', 'PT36H', '00501', null],
    ['aé<b>', 45351, 0.0015, false, '2020-01-02', '1900-02-28T00:00:00', '00:00:00', 'PT6H', '90210', -14],
  ]);
  assert.ok(noteCodes(got).includes('padded_numbers'));
  assert.ok(noteCodes(got).includes('missing_values'));
});

test('xlsx and ods: a number that is shown as a code is read as shown', (t) => {
  const cases = [
    [501, '00000', '00501'],
    [5010012, '00000\\-0000', '00501-0012'],
    [1234567890, '000"-"00"-"0000', '1234-56-7890'],
    [-501, '00000', '-00501', -501],
    [7, '00', '07', 7],
  ];
  const names = cases.map((_, i) => `c${i}`);
  const expected = [cases.map(([, , shown, value = shown]) => value)];
  const cell = (number, shown) => ({ has: `office:value-type="float" office:value="${number}"`, xml: `<text:p>${shown}</text:p>` });
  assert.deepEqual(read(t, 'a.xlsx', xlsx({ One: [names, cases.map(([number, format]) => ({ number, format }))] })).rows, expected);
  assert.deepEqual(read(t, 'a.ods', ods({ One: [names, cases.map(([number, , shown]) => cell(number, shown))] })).rows, expected);
  assert.deepEqual(read(t, 'b.ods', ods({ One: [['paid'], [cell(1, 'TRUE')], [cell(0, 'FALSE')]] })).rows, [[true], [false]]);
});

test('xlsx: notes above a whole header stay out of it, though one is merged', (t) => {
  const body = [['name', 'age', 'kids', 'pets'], ['Ada', 36, 3, 1], ['Bo', 41, 0, 2]];
  const after = '<mergeCells><mergeCell ref="B1:C1"/></mergeCells>';
  const names = (top) => read(t, 'a.xlsx', xlsx({ One: { rows: [top, ...body], after } })).names;
  assert.deepEqual(names(['Draft', 'ask Cy first', null, 'v2']), body[0]);
  assert.deepEqual(names([null, 'Now']), ['name', 'Now age', 'Now kids', 'pets']);
});

test('xlsx: 45.000 as text is a guess, and as a number is none', (t) => {
  const codes = (value) => noteCodes(read(t, 'a.xlsx', xlsx({ One: [['miles'], [value]] })));
  assert.deepEqual([codes('45.000'), codes(45.125)], [['decimal_mark'], []]);
});

test('xlsx and xls: days may count from 1904', (t) => {
  const modern = xlsx({ One: [['day'], [{ number: 43889, format: 14 }]] }, '<workbookPr date1904="true"/>');
  const binary = xls({ One: [biff.label(0, 0, 'day'), biff.number(1, 0, 43889, 1)] }, [biff.from1904]);
  assert.deepEqual(read(t, 'mac.xlsx', modern).rows, [['2024-02-29']]);
  assert.deepEqual(read(t, 'mac.xls', binary).rows, [['2024-02-29']]);
});

test('xlsx: prefixes, missing addresses, a wrong dimension and missing parts change nothing', (t) => {
  const text = (word) => `<x:c t='inlineStr'><x:is><x:t>${word}</x:t></x:is></x:c>`;
  const sheet = `\ufeff<x:worksheet xmlns:x="x"><x:dimension ref="A1"/><x:sheetData>
    <x:row>${text('a')}${text('b')}</x:row>
    <x:row> <x:c> <x:v> 1 </x:v> </x:c> <x:c><x:v>2</x:v></x:c> </x:row>
    <x:row><x:c r = "B3"><x:v>4</x:v></x:c><x:c r="A3"><x:v>3</x:v></x:c></x:row></x:sheetData></x:worksheet>`;
  const parts = { 'XL\\workbook.xml': small()['xl/workbook.xml'], [SHEET]: sheet };
  assert.deepEqual(read(t, 'odd.xlsx', zip(parts)).rows, [[1, 2], [3, 4]]);
});

test('xlsx: a long sheet arrives whole, and a merged header is joined', (t) => {
  const rows = [['id', 'Sales', null], [null, 'units', 'note']];
  for (let id = 1; id <= 20000; id++) rows.push([id, id % 7, `note ${id}`]);
  rows[5000][2] = 'x'.repeat(300000);
  const after = '<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells>';
  const sql = 'SELECT count(*), sum(id), max(length("Sales note")), count(DISTINCT "Sales note") FROM data';
  assert.deepEqual(read(t, 'long.xlsx', xlsx({ One: { rows, after } }), sql).rows, [[20000, 200010000, 300000, 20000]]);
});

test('each sheet with a value is a table, and hidden sheets and rows get a note', (t) => {
  const box = scratch(t, {
    'a.xlsx': xlsx({
      Old: { rows: [['n'], [9]], state: 'hidden' },
      Empty: [],
      'Q1 & Q2': { rows: [['n'], [1], [2]], hiddenRows: [3] },
    }),
    'b.ods': ods({ Hidden: [['n'], [9]], Empty: [[null]], Shown: [['n'], [3]] }),
    'c.xls': xls({ Hidden: [biff.label(0, 0, 'n'), biff.number(1, 0, 9)], Empty: [], Shown: [biff.label(0, 0, 'n')] }),
  });
  assert.deepEqual(tableNames(box), ['a_old', 'a_q1_q2', 'b_hidden', 'b_shown', 'c_hidden', 'c_shown']);
  const shown = box.call('data_query', { sql: 'FROM a_q1_q2' });
  assert.deepEqual([shown.result.rows, noteCodes(shown)], [[[1], [2]], ['hidden_rows']]);
  for (const table of ['a_old', 'b_hidden', 'c_hidden']) {
    const hidden = box.call('data_query', { sql: `FROM ${table}` });
    assert.deepEqual([hidden.result.rows, noteCodes(hidden)], [[[9]], ['hidden_sheet']]);
  }
});

test('sheets that one query names, in any order, each give their own rows', (t) => {
  const sheets = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`s${n}`, [['n', 'word'], [n, `w${n}`]]]));
  const order = [2, 3, 5, 1, 4];
  for (const [name, bytes] of Object.entries({ 'b.xlsx': xlsx(sheets), 'b.ods': ods(sheets) })) {
    const got = read(t, name, bytes, order.map((n) => `FROM b_s${n}`).join(' UNION ALL '));
    assert.deepEqual(got.rows, order.map((n) => [n, `w${n}`]));
  }
});

test('xlsx: formulas that were never calculated get a note', (t) => {
  const sheet = (xml) => ({ One: [['n', 'twice'], [1, { xml }], [2, { xml }]] });
  const unsaved = read(t, 'a.xlsx', xlsx(sheet('<f>A2*2</f><v/>')));
  assert.deepEqual(unsaved.rows, [[1, null], [2, null]]);
  assert.ok(noteCodes(unsaved).includes('formulas_not_calculated'));
  const zeros = sheet('<f>A2*2</f><v>0</v>');
  const stale = read(t, 'b.xlsx', xlsx(zeros, '<calcPr fullCalcOnLoad="1"/>'));
  assert.deepEqual([stale.rows, noteCodes(stale)], [unsaved.rows, ['formulas_not_calculated']]);
  assert.deepEqual(noteCodes(read(t, 'c.xlsx', xlsx(zeros))), []);
});

test('xlsx: a result of 0 is a true one where its column has others', (t) => {
  const formula = (result) => ({ xml: `<f>A2</f><v>${result}</v>` });
  const rows = [['n', 'known', 'unknown'], [1, formula(0), formula(0)], [2, formula(4), formula(0)]];
  const got = read(t, 'a.xlsx', xlsx({ One: rows }, '<calcPr fullCalcOnLoad="1"/>'));
  assert.deepEqual(got.rows, [[1, 0, null], [2, 4, null]]);
});

test('a cell that is formatted as Text stays text', (t) => {
  const versions = ['1.1', '1.10'], want = versions.map((text) => [text]);
  const header = { text: 'version', format: '@' };
  assert.deepEqual(read(t, 'a.xlsx', xlsx({ One: [[header], ...versions.map((text) => [{ text, format: '@' }])] })).rows, want);
  assert.deepEqual(read(t, 'b.xlsx', xlsx({ One: [[header], ['1'], ['2']] })).rows, [[1], [2]]);

  const cell = (text) => [{ has: 'office:value-type="string" table:style-name="T"', xml: `<text:p>${text}</text:p>` }];
  const style = '<style:style style:name="T" style:data-style-name="N100"/></office:automatic-styles>';
  const content = odsContent({ One: [['version'], ...versions.map(cell)] }).replace('</office:automatic-styles>', style);
  assert.deepEqual(read(t, 'a.ods', zip({ 'content.xml': content })).rows, want);

  const row = (text) => `<Row><Cell ss:StyleID="T"><Data ss:Type="String">${text}</Data></Cell></Row>`;
  const styles = '<Styles><Style ss:ID="T"><NumberFormat ss:Format="@"/></Style></Styles><Worksheet';
  assert.deepEqual(read(t, 'a.xls', xml2003(['version', ...versions].map(row).join('')).replace('<Worksheet', styles)).rows, want);

  const textStyle = record(0xe0, [0, 0, 49, 0], Buffer.alloc(16));
  const labels = versions.map((text, i) => record(0x204, [i + 1, 0, 0, 0, 2, 0], wide(text)));
  assert.deepEqual(read(t, 'b.xls', xls({ One: [biff.label(0, 0, 'version'), ...labels] }, [textStyle])).rows, want);
});

test('xls: blank formulas get a note, unless a spreadsheet program calculated them', (t) => {
  const sheets = { One: [biff.label(0, 0, 'n'), biff.label(0, 1, 'twice'), biff.number(1, 0, 1), biff.formula(1, 1, 0)] };
  const unsaved = read(t, 'a.xls', xls(sheets));
  assert.deepEqual([unsaved.rows, noteCodes(unsaved)[0]], [[[1, null]], 'formulas_not_calculated']);
  assert.deepEqual(noteCodes(read(t, 'b.xls', xls(sheets, [record(0x1c1, Buffer.alloc(8))]))), []);
});

test('ods: each kind of cell keeps its value, and repeats are expanded', (t) => {
  const repeated = ['a  b\nc\td', 2.5, 2.5, 0.12, true, '2024-02-29', '08:30:00.000125', 'PT36H'];
  assert.deepEqual(read(t, 'all.ods', ods({ All: samples.odsSample })).rows, [
    repeated,
    repeated,
    ['e', null, 1, null, null, null, null, null],
  ]);
});

test('ods: the cells under a merged one keep their place', (t) => {
  const group = { has: 'table:number-columns-spanned="2"', xml: '<text:p>Sales</text:p>' };
  const got = read(t, 'merged.ods', ods({ One: [[null, group, { covered: true }], ['id', 'units', 'value'], [1, 2, 3], [4, 5, 6]] }));
  assert.deepEqual(got.names, ['id', 'Sales units', 'Sales value']);
});

test('xls: each kind of cell keeps its value, in whatever order it was written', (t) => {
  const padding = record(0x5c, Buffer.alloc(5000)); // takes the stream out of the small sectors
  for (const shared of [samples.xlsStrings, [padding, ...samples.xlsStrings]])
    assert.deepEqual(read(t, 'all.xls', xls({ All: samples.xlsSample }, shared)).rows, [
      ['Zoë 😀', -7, 12.34, '2024-02-29', true, 2.25, 'yes'],
      ['abвг', 2, 1.5, '1900-03-01', false, null, null],
    ]);
});

test('xls: the text of Excel 95 is in its stated code page', (t) => {
  const cells = [biff.byteLabel(0, 0, [0xe3, 0xee, 0xe4]), biff.number(1, 0, 1995)];
  const got = read(t, 'old.xls', xls({ Old: cells }, [biff.codepage(1251)], 0x500));
  assert.deepEqual([got.names, got.rows], [['год'], [[1995]]]);
});

test('a workbook is read by its content, whatever its extension says', (t) => {
  assert.deepEqual(read(t, 'a.xls', zip(small())).rows, [[1], [2]]);
  assert.deepEqual(read(t, 'b.xls', xml2003(samples.xml2003Sample)).rows, [
    ['a & b', null, 2.5, '2024-02-29'],
    ['c', true, 4, null],
  ]);
  const text = read(t, 'c.xls', 'a\tb\n1\t2\n');
  assert.deepEqual([text.rows, noteCodes(text)], [[[1, 2]], ['other_format']]);
});

const repeats = (rows, columns) =>
  ods({
    One: [
      {
        has: `table:number-rows-repeated="${rows}"`,
        cells: [{ has: `office:value-type="float" office:value="1" table:number-columns-repeated="${columns}"` }],
      },
    ],
  });
const stream = workbookStream({ All: samples.xlsSample }, samples.xlsStrings);

const unreadable = {
  'empty.xlsx': ['', /is empty/],
  'blank.xlsx': [xlsx({ One: [] }), /holds no table/],
  'cut.xlsx': [zip(small()).subarray(0, 700), /damaged.*cut short/],
  'checksum.xlsx': [zip(small(), { [SHEET]: { crc: 1 } }), /damaged.*sheet1.xml is corrupt/],
  'sheetless.xlsx': [zip({ ...small(), [SHEET]: undefined }), /damaged.*sheet1.xml is missing/],
  'unclosed.xlsx': [zip({ ...small(), [SHEET]: '<worksheet><sheetData><row>' }), /damaged.*cut short/],
  'string.xlsx': [withSheet('<row><c r="B1" t="s"><v>99</v></c></row>'), /cell B1 of sheet "One" names a string/],
  'entity.xlsx': [withSheet('<row><c t="str"><v>&outside;</v></c></row>'), /no known reference/],
  'archive.xlsx': [zip({ 'notes.txt': 'hello' }), /no workbook in it/],
  'page.xls': ['<html><table></table></html>', /web page/],
  'cut.xls': [compound('Workbook', stream.subarray(0, -40)), /damaged.*cut short/],
  'secret.xlsx': [compound('EncryptedPackage', Buffer.alloc(100)), /password/],
  'secret.xls': [xls({ All: [] }, [biff.password]), /password/],
  'secret.ods': [zip({ 'content.xml': 'x', 'META-INF/manifest.xml': '<m><e><m:encryption-data/></e></m>' }), /password/],
  'zipped.ods': [zip({ 'content.xml': odsContent({}) }, { 'content.xml': { flags: 1 } }), /password/],
  'bomb.xlsx': [zip(small(), { [SHEET]: { size: 1 << 30 } }), /limit.*unpacks to 1024 MB/],
  'liar.xlsx': [zip(small(), { [SHEET]: { size: 10 } }), /more than its stated size|corrupt/],
  'wide.ods': [repeats(1, 20000), /limit.*16384 columns/],
  'many.ods': [repeats(1000000, 1000), /limit.*million cells/],
};

test('a damaged, protected or oversized workbook gets an error that names it and the cause', (t) => {
  const box = scratch(t);
  for (const [name, [bytes, cause]] of Object.entries(unreadable)) {
    const path = box.write(name, bytes);
    const { error } = box.call('data_query', { sql: 'FROM data' }, [path]);
    assert.equal(error?.code, 'source/unreadable', name);
    assert.match(error.message, cause);
    assert.ok(error.message.includes(name), error.message);
  }
});

test('one damaged sheet or workbook does not stop the rest', (t) => {
  const parts = xlsxParts({ Bad: [], Good: [['n'], [5]] });
  const box = scratch(t, { 'book.xlsx': zip({ ...parts, [SHEET]: '<worksheet>' }), 'cut.xlsx': unreadable['cut.xlsx'][0] });
  assert.deepEqual(box.rows('FROM book_good'), [[5]]);
  assert.equal(box.call('data_query', { sql: 'FROM book_bad' }).error.code, 'source/unreadable');
});
