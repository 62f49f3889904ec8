// What a workbook declares of its layout, and the tables of one file as a user meets them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noteCodes, scratch } from './support/smew.mjs';
import { odsContent, xlsx, zip } from './support/workbooks.mjs';
import { biff, record, wide, xls } from './support/xls.mjs';

function open(t, name, bytes) {
  const box = scratch(t);
  const path = box.write(name, bytes);
  const query = (sql) => {
    const reply = box.call('data_query', { sql }, [path]);
    assert.equal(reply.error, undefined);
    return reply;
  };
  return { query, rows: (sql) => query(sql).result.rows, tables: () => box.call('data_schema', {}, [path]).tables };
}

const grouped = [['a', 12, 'Design'], ['b', 22, 'Design'], ['c', 40, 'Build']];

test('each table of a file has a name, and its titles as its description', (t) => {
  const text = 'USD in thousands\n\nLoans\nbranch,n\nMill,410\nQuay,275\n\nFines paid\nreason,sum\nLate,37\n';
  const file = open(t, 'desk.csv', text);
  assert.deepEqual(file.tables().map(({ name }) => name), ['desk', 'desk_fines_paid']);
  for (const table of file.tables()) assert.match(JSON.stringify(table), /USD in thousands/);
  assert.deepEqual(file.rows('FROM desk_fines_paid'), [['Late', 37]]);
});

test('xlsx: declared tables that touch are two, and a declared totals row is no record', (t) => {
  const rows = [['van', 'km', 'driver', 'shifts'], ['V1', 610, 'Ines', 14], ['V2', 540, 'Tom', 9], ['V3', 702, null, 14]];
  const tables = ['displayName="Fuel" ref="A1:B4"', 'displayName="Drivers" ref="C1:D4" totalsRowCount="1"'];
  const file = open(t, 'fleet.xlsx', xlsx({ Fleet: { rows, tables } }));
  assert.deepEqual(file.rows('SELECT count(*), sum(km) FROM fleet'), [[3, 1852]]);
  const drivers = file.query('FROM fleet_drivers');
  assert.deepEqual(drivers.result.rows, [['Ines', 14], ['Tom', 9]]);
  assert.deepEqual(noteCodes(drivers), ['total_rows']);
});

test('xlsx: rows that were added under a declared table are part of it', (t) => {
  const rows = [['k', 'n'], ['a', 1], ['b', 2], ['c', 4]];
  const file = open(t, 'a.xlsx', xlsx({ One: { rows, tables: ['displayName="T" ref="A1:B3"'] } }));
  assert.deepEqual(file.rows('SELECT sum(n) FROM data'), [[7]]);
});

test('xlsx: a declared header wins over a guess, and notes beside the table stay out of it', (t) => {
  const rows = [['Stock', 'checked'], ['k', '7'], ['a', 1, null, 'Ask Ann'], ['b', 2]];
  const file = open(t, 'a.xlsx', xlsx({ One: { rows, tables: ['displayName="T" ref="A2:B4"'] } }));
  assert.deepEqual(file.rows('SELECT k, "7" FROM data'), [['a', 1], ['b', 2]]);
  assert.equal(file.tables()[0].columns.length, 2);
  assert.match(JSON.stringify(file.tables()), /Ask Ann/);
});

test('xlsx: indented rows have their parent as a column, whether it sums or averages them', (t) => {
  const child = (text, n) => [{ text, indent: 1 }, n];
  for (const design of [34, 17]) {
    const rows = [['k', 'n'], ['Design', design], child('a', 12), child('b', 22), ['Build', 40], child('c', 40)];
    assert.deepEqual(open(t, 'a.xlsx', xlsx({ One: rows })).rows('FROM data'), grouped);
  }
});

test('xlsx: indented rows that are only a part of their parent stay, with a warning', (t) => {
  const rows = [['k', 'n'], ['Sales', 100], [{ text: 'abroad', indent: 1 }, 30], ['Fees', 20]];
  const reply = open(t, 'a.xlsx', xlsx({ One: rows })).query('SELECT count(n) FROM data');
  assert.deepEqual([reply.result.rows, noteCodes(reply)], [[[3]], ['nested_rows']]);
});

test('xlsx: the summary rows of an outline are left out, below their rows too', (t) => {
  const rows = [['k', 'n'], ['a', 12], ['b', 22], ['Design', 34], ['c', 40], ['d', 7], ['Build', 47]];
  const file = open(t, 'a.xlsx', xlsx({ One: { rows, levels: { 2: 1, 3: 1, 5: 1, 6: 1 } } }));
  assert.deepEqual(file.rows('SELECT count(*), sum(n) FROM data'), [[4, 81]]);
});

test('xls and ods: indents and row groups count too', (t) => {
  const rows = [['Design', 34], ['a', 12], ['b', 22], ['Build', 40], ['c', 40]];
  const isChild = (label) => label.length === 1;
  const indented = record(0xe0, [0, 0, 0, 0, 0, 0, 0, 0, 1], Buffer.alloc(11));
  const cells = rows.flatMap(([label, n], i) => [
    record(0x204, [i + 1, 0, 0, 0, isChild(label) ? 2 : 0, 0], wide(label)),
    biff.number(i + 1, 1, n),
  ]);
  const header = [biff.label(0, 0, 'k'), biff.label(0, 1, 'n')];
  assert.deepEqual(open(t, 'a.xls', xls({ One: [...header, ...cells] }, [indented])).rows('FROM data'), grouped);

  const content = odsContent({
    One: [['k', 'n'], ...rows.map((row) => ({ has: isChild(row[0]) ? 'child=""' : '', cells: row }))],
  }).replace(/<table:table-row child="">.*?<\/table:table-row>/g, '<table:table-row-group>$&</table:table-row-group>');
  assert.deepEqual(open(t, 'a.ods', zip({ 'content.xml': content })).rows('FROM data'), grouped);
});

test('many labels that only start with Total are records, and are judged in linear time', (t) => {
  const rows = Array.from(
    { length: 60_000 },
    (_, i) => `${i % 2 ? 'Total Access' : 'Esso'} ${i},${((i * 7919) % 9973) + 1}\n`,
  );
  const files = { 'fuel.csv': `station,litres\n${rows.join('')}` };
  assert.deepEqual(scratch(t, files).rows('SELECT count(*) FROM fuel'), [[60_000]]);
});

/** Reads each text as a CSV file of its own: the reply to `sql`, with that text. */
function readAll(t, texts, sql) {
  const box = scratch(t, Object.fromEntries(texts.map((text, i) => [`${i}/file.csv`, text])));
  return texts.map((text, i) => ({ text, ...box.call('data_query', { sql }, [`${i}/file.csv`]) }));
}
const warnings = (reply) => reply.notes.filter(({ level }) => level === 'warning').map(({ code }) => code);

test('a parent of two rows is no record, however they are set in', (t) => {
  const texts = [' ', '  ', '- ', '-', '– ', '• ', '..', '> ', '└─ '].map((mark) => `item,amount\nFood,300\n${mark}Fruit,100\n${mark}Bread,200\nRent,900\n`);
  texts.push(
    'item,amount\nFood,300\n- Fruit,100\n-- Apple,60\n-- Pear,40\n- Bread,200\nRent,900\nTotal,1200\n',
    'amount,item\n300,Food\n100,- Fruit\n200,- Bread\n900,Rent\n',
    'id,item,amount\n1,Food,300\n2,  Fruit,100\n3,  Bread,200\n4,Rent,900\n',
    'year,item,amount\n2024,Food,300\n2024,- Fruit,100\n2024,- Bread,200\n2024,Rent,900\n',
  );
  for (const reply of readAll(t, texts, "SELECT sum(amount), sum(amount) FILTER (section = 'Food') FROM data"))
    assert.deepEqual([reply.result.rows, warnings(reply)], [[[1200, 300]], []], reply.text);
  const [below] = readAll(t, ['item,amount\n- Fruit,100\n- Bread,200\nFood,300\nRent,900\n'], 'SELECT sum(amount) FROM data');
  assert.deepEqual(below.result.rows, [[1200]]);
});

test('indented rows that may be only a part of their parent get a warning, and stray spaces none', (t) => {
  const cases = [
    ['item,amount\nFood,300\n  fruit,100\n  bread,150\nRent,900\n', 1450, ['nested_rows']],
    ['item,amount\nFood,300\n- davon Obst,100\nRent,900\n', 1300, ['nested_rows']],
    ['item,amount\nFood,300\n  Bread,300\nRent,900\n', 1500, ['nested_rows']],
    ['item,year,amount\nFood,2024,300\n  Fruit,2024,100\n  Bread,2024,200\nRent,2024,900\n  Garage,2024,50\n', 1250, ['nested_rows']],
    ['name,amount\nAda,36\n Bo,21\nCy,29\nDi,40\n', 126, []],
    ['name,amount\nJava,36\n.NET,21\nC,29\n', 86, []],
    ['name,amount\n1 to 5 years,36\n> 5 years,21\n', 57, []],
  ];
  readAll(t, cases.map(([text]) => text), 'SELECT sum(amount) FROM data').forEach((reply, i) =>
    assert.deepEqual([reply.result.rows[0][0], warnings(reply)], cases[i].slice(1), reply.text));
});

test('a first row that is spelled as the rows under it is a record', (t) => {
  const texts = [
    'ada@example.org\nbo@example.org\ncy@mail.example\n',
    'Home,https://example.org/\nAbout,https://example.org/about\nShop,https://example.org/shop\n',
    'SKU-1001,Red mug\nSKU-1002,Blue mug\nSKU-1003,Plate\n',
    '192.168.0.1,router\n192.168.0.12,printer\n10.0.0.5,nas\n',
    'Ada,+44 20 7946 0018\nBo,+44 161 496 0000\nCy,+1 202-555-0143\n',
    'Ada,12 High Street\nBo,7 Mill Lane\nCy,301 Park Road\n',
    'Januar;kalt\nFebruar;nass\nMärz;windig\n',
    '山田,東京\n佐藤,大阪\n鈴木,東京\n田中,東京\n',
    'Ada,Sales,London\nBo,Support,London\nCy,Sales,York\n',
    'Ada,n/a\nBo,41\nCy,29\n',
    '1001,Ada,pending\n1002,Bo,2024-01-05\n1003,Cy,2024-01-09\n',
  ];
  for (const reply of readAll(t, texts, 'SELECT count(column_1) FROM data'))
    assert.deepEqual(reply.result?.rows, [[reply.text.split('\n').length - 1]], reply.text);
});

test('a first row that may be a record or a header gets a warning, and a plain header none', (t) => {
  const doubtful = ['Ada,Sales\nBo,Support\nCy,Sales\n', 'Rent,2000\nFood,450\nCar,120\n', 'Ada,,London\nBo,41,Leeds\nCy,29,York\n', 'Ada,1,2,3\nBo,4,2,9\nCy,7,7,1\n'];
  for (const reply of readAll(t, doubtful, 'SELECT count(*) FROM data'))
    assert.deepEqual([reply.result.rows, warnings(reply)], [[[2]], ['header_in_doubt']], reply.text);
  const plain = [
    'name,email\nAda,ada@example.org\nBo,bo@example.org\n',
    'ISO,Country\nDEU,Germany\nAUT,Austria\n',
    'Q1,Q2\nA1,B2\nA2,B1\n',
    'Name,Vegan,Halal\nAda,Vegan,\nBo,,Halal\n',
    'Name,Paid\nAda,Paid\nBo,Unpaid\n',
    'Name,Town\nAda,Oslo\nName,Town\nCy,Riga\n',
    'item,2023\nRent,900\nFood,450\n',
    'name,x\nAda,1\nBo,2\n',
  ];
  for (const reply of readAll(t, plain, 'SELECT count(*) FROM data'))
    assert.deepEqual([reply.result.rows, warnings(reply)], [[[2]], []], reply.text);
});

test('a list of words says that its first was taken as its name, unless that stands out', (t) => {
  const notesOf = (texts) => readAll(t, texts, 'SELECT count(*) FROM data').map(noteCodes);
  assert.deepEqual(notesOf(['apple\nbanana\ncherry\ndate\nelder\n', 'Ada King\nCy Long\nBo Marsh\nDi Oak\n']), [['header_assumed'], ['header_assumed']]);
  const plain = ['name\nAda\nCy\nBo\n', 'Email\na@example.org\nc@example.org\nb@example.org\n', 'Fruit\nApple\nBanana\nCherry\nDate\n', 'Size\n1\n2\n5\n', 'Name,Town\nAda,Oslo\nCy,Riga\nBo,Rome\n'];
  assert.deepEqual(notesOf(plain).flat(), []);
});

test('a base that its answers add up to gets a warning, whatever few rows stand around them', (t) => {
  const [head, base, answers] = ['Answer,All,North,South\n', 'Weighted,1000,480,520\n', 'Yes,300,140,160\nNo,450,220,230\nUnsure,250,120,130\n'];
  const [asked, score] = ['Asked,1002,470,532\n', 'Score,3,4,2\n'];
  for (const reply of readAll(t, [head + asked + base + answers, head + base + answers + score, head + asked + base + answers + score], 'FROM data'))
    assert.match(reply.notes.find((note) => note.code === 'nested_rows').message, /"Weighted"/, reply.text);
  const plain = [head + asked + answers + score, 'item,cost\nDesk,120\nRent,900\nFood,500\nCar,400\nTea,7\n', 'item,n,m\na,9,1\nb,5,3\nc,2,1\nd,3,2\ne,7,4\n'];
  assert.deepEqual(readAll(t, plain, 'FROM data').flatMap(warnings), []);
});

const payments = (end = '') => ['15.04.2024;Miete;-800,25', '16.04.2024;Lohn;2.000,00', '19.04.2024;Laden;-55,10'].map((row) => `${row}${end}\n`).join('');

test('dated balances go where the records lead from one to the next, and are warned of elsewhere', (t) => {
  const [head, opening, closing] = ['day,text,amount\n', '2024-03-01,Opening balance,1000.00\n', '2024-03-31,Closing\u00a0balance,2154.50\n'];
  const [rent, pay, fuel] = ['2024-03-02,Rent,-800.00\n', '2024-03-14,Salary,2000.00\n', '2024-03-15,CB TOTAL,-45.50\n'];
  const proven = [
    head + opening + rent + pay + fuel + closing,
    `${head}${rent}${pay}${fuel}Kontostand,Girokonto,2154.50\n`,
    `${head}${opening}${rent}2024-03-02,SALDO DO DIA,200.00\n${pay}${fuel}2024-03-15,SALDO DO DIA,2154.50\n`,
    `${head}${rent}${pay},Übertrag,1200.00\n${head},Übertrag,1200.00\n${fuel},Summe,1154.50\n`,
    `${head}${rent}${pay}2024-03-14,Month total,1200.00\n2024-03-14,Year to date,1200.00\n2024-04-15,Fuel,-45.50\n2024-04-30,Month total,-45.50\n2024-04-30,Year to date,1154.50\n`,
    `${head}${opening}${rent}${pay}${fuel},Total,2154.50\n${closing}`,
    'day,text,amount,out\n2024-03-01,Balance b/f,90.00,\n2024-03-02,Sale,1000.00,\n2024-03-03,Rent,,800.00\n2024-03-04,Sale,154.50,\n2024-03-31,Balance c/f,,444.50\n',
  ];
  const sql = 'SELECT count(*), sum(amount) FROM data';
  for (const reply of readAll(t, proven, sql)) assert.deepEqual([reply.result.rows, warnings(reply)], [[[3, 1154.5]], []], reply.text);
  for (const reply of readAll(t, [head + opening + rent + pay + fuel, head + rent + pay + fuel + closing], sql))
    assert.deepEqual([reply.result.rows[0][0], warnings(reply)], [4, ['total_rows_kept']], reply.text);
  const days = ['01,Opening balance,10', '01,Closing balance,14', '02,Opening balance,14', '02,Closing balance,19'];
  const transfers = 'day,kind,text,amount\n2024-03-01,Karte,Aral,-45\n2024-03-02,Übertrag,Lohn,2000\n2024-03-03,Karte,Bäcker,-3\n2024-03-04,Übertrag,Miete,-800\n';
  const plain = [transfers, head + days.map((row) => `2024-03-${row}\n`).join(''), 'account,amount\nOpening balance,7\nRent,5\nFood,9\nFuel,3\n'];
  for (const reply of readAll(t, plain, sql)) assert.deepEqual([reply.result.rows[0][0], warnings(reply)], [4, []], reply.text);
});

test('averages, counts, results and rows under the total go; plain rows that look so by chance stay', (t) => {
  const marks = 'name,math,art\nAnn,78,81\nBen,92,75\nCat,65,88\nDan,88,70\n';
  const cases = [
    [`${marks}Class average,80.75,78.5\n`, 4, []],
    [`${marks}Mean Machine,71,64\n`, 5, []],
    ['n,code,sum,day\n101,a-1,20.50,2024-03-02\n102,b-2,25.00,2024-03-14\n\n2,record(s) downloaded,\n', 2, []],
    ['name,id,class,quiz,essay\n    Points possible,,,10,50\nJo,5011,B1,8,44\nLi,5012,B1,10,31\nAl,5013,B1,9,40\n', 4, ['total_rows_kept']],
    ['dept,name,pay\nHR,Ann,3000\nHR,Bob,2500\nHR Average,,2750\nIT,Cy,4100\nIT,Di,3900\nIT,Ed,3400\nIT Average,,3800\nGrand Average,,3380\n', 5, []],
    ['dept,name,pay\nHR,Ann,3000\nHR,Bob,2500\nHR Count,,2\nIT,Cy,4100\nIT Count,,1\nGrand Count,,3\n', 3, []],
    ['rating,n\nExcellent,10\nAbove average,25\nFair,31\nBelow average,22\nTotal,88\n', 4, []],
    ['name,score\nA,71\nB,84\nC,66\nD,93\nE,58\nAverage,74.4\nHighest,93\nLowest,58\n', 5, []],
    ['item,cost\nVenue,4200\nFood,3150\nBand,900\nTotal,8250\nBudget,9000\nRemaining,750\n', 3, []],
    ['item,cost\nVenue,4200\nFood,3150\nBand,900\nTotal,8250\nBudget,9000\n', 4, ['total_rows_kept']],
    ['month,n\nJan,710\nFeb,845\nMar,660\nApr,930\nYTD,3145\nLast year,2900\nVariance,245\n', 4, []],
    ['line,amount\nRevenue,134200\nCost of sales,75100\nGross profit,59100\nPay,9200\nRent,22800\nTotal expenses,32000\nNet profit,27100\n', 4, []],
    ['day,kind,sum,,kind,total\n2025-01-02,Food,52,,Food,83\n2025-01-03,Car,70,,Car,115\n2025-01-04,Food,31,,Total,198\n2025-01-05,Car,45\n', 4, []],
    ['fund,shares,price\nA,52.330,290.15\nB,200,230.10\nC,48.910,27.35\nD,150,62.20\nTotal,451.240,\n', 4, []],
    ['town,people\nA,68.351\nB,26.471\nC,850\nTotal,95.672\n', 3, []],
    ['day,text,amount\n2025-01-05,Deposit,500\n2025-02-05,Second,500\n2025-03-05,Balance,1000\n', 3, []],
    ['day,text,amount,balance\n2024-03-01,Opening balance,,1000\n2024-03-02,Rent,-800,200\n2024-03-14,Pay,2000,2200\n', 3, []],
    [`day,year,metric,n\n${['01-31,2025,Sales,1026', '01-31,2025,Orders,160', '01-31,2025,Closing balance,1490', '02-28,2025,Sales,6015', '02-28,2025,Orders,287', '02-28,2025,Closing balance,6547'].map((row) => `2025-${row}\n`).join('')}`, 6, ['total_rows_kept']],
    ['channel,source,visits,orders\nDirect,,5200,140\nPaid,google,3100,95\nPaid,meta,1800,40\nMail,news,900,31\n', 4, []],
    ['what,unit,n\nLength,mm,120\nHole count,,1\nWidth,mm,40\nHeight,mm,15\n', 4, []],
    ['rating,n\nExcellent,7\nGood,7\nFair,1\nBelow average,5\n', 4, []],
    ['item,n\nPay,2100\nOther,800\nTotal,2900\nRent,1300\nFood,1600\n', 4, ['total_rows_kept']],
    ['label,n\nEast,4\nQuin,1\nXi,3\nWest,9\nAl,3\nBo,6\n,13\n', 4, []],
    ['ledger,n\nCash,100 Dr\nRent,75 Dr\nBank,200 Dr\nTotal,375 Dr\n', 3, []],
    ['id,name,amount\n1,Ann,100.00\n2,Bo,200.50\n3,,150.00\n', 3, []],
    ['town,sex,people\nAba,Total,74\nBel,Total,55\nCor,Total,983\n', 3, []],
    ['item,plan,spent\nA,4000,1000\nB,1500,1000\nC,2500,6000\nD,2500,5000\nE,500,1000\nF,2500,3000\nG,1000,1000\nH,1000,6000\n', 8, []],
    ['item,plan,spent\nRent,4000,4000\nPay,2500,3500\nTravel,1500,2000\nAds,1000,1500\nPhones,1000,1000\n', 5, []],
  ];
  const replies = readAll(t, cases.map(([text]) => text), 'SELECT count(*) FROM data');
  assert.deepEqual(replies.map((reply) => [reply.text, reply.result.rows[0][0], warnings(reply)]), cases);
});

test('a sheet: a filtered subtotal, and dates that were half converted', (t) => {
  const rows = [['rep', 'sales'], ['A', 110], ['B', 220], ['C', 335], ['D', 47], ['E', 58], [null, 503]];
  const sheet = (content) => open(t, 'a.xlsx', xlsx({ Sheet1: content }));
  assert.deepEqual(sheet({ rows, hiddenRows: [3, 5] }).rows('SELECT count(*), sum(sales) FROM data'), [[5, 770]]);
  const dates = (...days) => sheet([['day'], ...days.map((number) => [{ number, format: 14 }]), ['13/03/2025'], ['28/03/2025']]).query('FROM data');
  assert.match(dates(45660, 45691).notes.find((note) => note.code === 'date_order').message, /swapped/);
  assert.deepEqual(noteCodes(dates(45660, 45680)), []);
});

test('a blank name stays blank, unless blanks are how the groups are shown', (t) => {
  const list = 'who,area,n\nAlder,East,120\nBirch,West,340\n,East,515\nDunn,East,90\nElm,West,275\n';
  const pivot = 'who,rep,n\nEast,Ann,310\n,Bob,425\nWest,Cy,150\n,Di,222\n,Ed,91\nNorth,Flo,77\nGrand Total,,1275\n';
  const cheques = pivot.replace('East', '1001').replace('West', '1002').replace('North', '1003').replace('Grand Total,', ',Total');
  assert.deepEqual(readAll(t, [list, pivot, cheques], 'SELECT count(*), count(who) FROM data').map(({ result }) => result.rows[0]), [[5, 4], [6, 6], [6, 3]]);
});

test('a statement keeps its dates and its sum, without its balances, rules and numbered footnotes', (t) => {
  const stars = '********;********;********\n';
  const texts = [
    `day;text;amount\n${payments()}Kontostand;30.04.2024;2.144,65\n`,
    `day;text;amount\nAnfang;;1.000,00\n${payments()}${payments().replaceAll(/-?[\d.]+,\d+/g, '0').repeat(3)}Ende;;2.144,65\n`,
    `${stars}day;text;amount\n${stars}${payments()}${stars}`,
  ];
  for (const reply of readAll(t, texts, "SELECT sum(amount), count(*) FILTER (day IS NULL OR day < DATE '2024-04-15') FROM data"))
    assert.deepEqual([reply.result?.rows, warnings(reply)], [[[1144.65, 0]], []], reply.text);

  const notes = 'area,people,homes\nQuebec,"8,874",31\nOntario,"14,078",52\nYukon,45,2\n\nFootnotes:\n1,Estimates are final.\n2,Revised.\n';
  const marks = 'area;people\nAlbacete;387.529\nÁvila;159.764\nBadajoz;665.155\nTotal;1.212.448\n';
  assert.deepEqual(readAll(t, [notes, marks], 'SELECT count(*), sum(people) FROM data').map((reply) => reply.result.rows[0]), [[3, 22997], [3, 1212448]]);
});

test('each account of a ledger has its rows, without the balances around them', (t) => {
  const account = (name, opening) => {
    const rows = Array.from({ length: 14 }, (_, i) => `2024-03-${i + 13},Shop,${i + 1}\n`).join('');
    return `${name},,\nOpening Balance,,${opening}\n${rows}Total ${name},,105\nClosing Balance,,${opening + 105}\n\n`;
  };
  const [reply] = readAll(t, [`day,text,amount\n${account('Bank', 4000)}${account('Savings', 70)}`], 'SELECT section, sum(amount) FROM data GROUP BY ALL ORDER BY ALL');
  assert.deepEqual([reply.result.rows, warnings(reply)], [[['Bank', 105], ['Savings', 105]], []]);
});

test('a row that may be a balance, or the sum of the rows under it, stays with a warning', (t) => {
  const cases = [
    [`day;text;amount\n14.04.2024;Stand;1.000,00\n${payments()}30.04.2024;Stand;2.144,65\n`, 5, ['total_rows_kept']],
    [`day;text;amount;valued\n${payments(';20.04.2024')}\n14.04.2024;Anfang;500,00;\n30.04.2024;Ende;9,00;\n`, 5, ['total_rows_kept']],
    [`day;text;amount\n14.04.2024;Sammelauftrag;1.350,55\n;Kasse;350,55\n;Miete;1.000,00\n${payments()}`, 6, ['nested_rows']],
    ['item,amount\nFood,345.67\nFruit,123.45\nBread,222.22\n', 3, ['nested_rows']],
    [`day;text;amount\n${payments()}Offen;Laden;-3,50\n`, 4, []],
  ];
  readAll(t, cases.map(([text]) => text), 'SELECT count(amount) FROM data').forEach((reply, i) =>
    assert.deepEqual([reply.result.rows[0][0], warnings(reply)], cases[i].slice(1), reply.text));
});
