import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { assertFails, SALES } from './support/databases.mjs';
import { mcp } from './support/servers.mjs';
import { project, scratch } from './support/smew.mjs';
import { sheetNames, unzip } from './support/unzip.mjs';

const block = (head, sql) => `\`\`\`sql ${head}\n${sql}\n\`\`\`\n\n`;
const read = (path) => readFileSync(path, 'utf8');
const count = (text, part) => text.split(part).length - 1;

/** A scratch() with sales.csv, whose reports are written outside the data folder. */
function reportBox(t, files = {}) {
  const box = scratch(t, { 'sales.csv': SALES, ...files });
  const at = (name) => join(box.root, name);
  const report = (markdown, name, ...flags) => box.run(['report', box.write('../in.md', markdown), box.data, '-o', at(name), ...flags]);
  function made(markdown, name, ...flags) {
    const done = report(markdown, name, ...flags);
    assert.equal(done.status, 0, done.stderr);
    return name.endsWith('xlsx') ? unzip(at(name)) : read(at(name));
  }
  return { ...box, at, report, made };
}

for (const month of ['2025-05', '2025-11']) {
  test(`the monthly review of ${month} has the shop's figures in each format`, (t) => {
    const box = scratch(t);
    const paid = read(join(project, 'examples/shop/orders.csv')).trim().split('\n').map((line) => line.split(','))
      .filter(([, day, , , , , status]) => day.startsWith(month) && status !== 'refunded');
    const cents = paid.reduce((sum, order) => sum + Math.round(order[5] * 100), 0);
    const revenue = `€${Math.round(cents / 100).toLocaleString('en')}`;
    for (const name of ['out.html', 'out.xlsx', 'out.md']) {
      const done = box.run(['report', join(project, 'examples/review.md'), join(project, 'examples/shop'), '--param', `month=${month}`, '-o', name]);
      assert.equal(done.stderr, `Wrote ${name}\n`);
    }
    const page = read(join(box.data, 'out.html'));
    assert.ok(page.includes(`Revenue was <strong>${revenue}</strong> from ${paid.length} orders`));
    assert.deepEqual([count(page, '<div class="chart wide"><svg'), count(page, '<div class="chart narrow"><svg')], [4, 4]);
    assert.match(page, /orders\.csv<\/span> <span>changed \d{4}-/);
    assert.ok(!page.includes(project));

    const markdown = read(join(box.data, 'out.md'));
    assert.ok(markdown.includes(`Revenue was **${revenue}**`));
    const pictures = [...markdown.matchAll(/!\[.*]\((.*)\)/g)].map(([, name]) => read(join(box.data, name)).slice(0, 4));
    assert.deepEqual(pictures, Array(4).fill('<svg'));

    const parts = unzip(join(box.data, 'out.xlsx'));
    assert.deepEqual(sheetNames(parts), ['headline', 'by_month', 'movers', 'regions', 'pace', 'segments', 'cohorts', 'About']);
    assert.equal(Object.keys(parts).filter((name) => name.startsWith('xl/charts/')).length, 4);
    const back = box.call('run_sql', { path: 'out.xlsx', table: 'headline', query: 'SELECT revenue, orders FROM data' });
    assert.deepEqual(back.result.rows, [[cents / 100, paid.length]]);
  });
}

test('a parameter is a value, and one that the report lacks is an error', (t) => {
  const box = reportBox(t);
  const markdown = `---\r\nparams:\r\n  region: north\r\n  least: 8\r\n---\r\n{{$region}}: {{ total.n }} and {{total.most}}\r\n\r\n${block('total hidden', 'SELECT count(*) AS n, max(amount) AS most FROM sales WHERE region = $region AND amount >= $least;')}`;
  assert.match(box.made(markdown, 'a.md'), /^north: 1 and 10\n/);
  assert.match(box.made(markdown, 'a.md', '--param', 'least=0'), /^north: 2 and 10\n/);
  assert.match(box.made(markdown, 'a.md', '--param', "region=x' OR 1=1 OR region='x"), /: 0 and –\n/);
  assert.match(box.report(markdown, 'a.md', '--param', 'regoin=south').stderr, /no parameter regoin\. It has: region, least/);
});

test('cells, titles and parameters stay text, and the report brings nothing in', (t) => {
  const box = reportBox(t);
  const text = '=1+1</title><script>a()</script> | ![b](https://example.invalid/b.png) {{$note}}';
  const markdown = `---\ntitle: "{{$note}}"\n---\n<script>c()</script>\n\nA <img src="https://example.invalid/d.png"> ![e](sales.csv) [f](javascript:g()) [h](https://example.invalid/)
{{cells.v}} \`{{kept}}\` <!-- unseen -->\n\n${block('cells', '--| title: "{{cells.v}}"\nSELECT $note AS v, 1 AS "<b>|"')}${block('bars chart', '--| title: "{{$note}}"\nSELECT $note || i AS v, i + 5 AS n FROM range(2) t(i)')}`;
  const made = (name) => box.made(markdown, name, '--param', `note=${text}`);
  const page = made('a.html');
  assert.doesNotMatch(page, /<script|<img|<b>\||href="(?!https:\/\/example.invalid\/")|unseen/);
  assert.match(page, /<td class="long">=1\+1&lt;\/title&gt;.*\{\{\$note}}<\/td>/);
  assert.match(page, /<code>\{\{kept}}<\/code>/);

  const prose = made('a.md').replace(/```sql[^]*?```|<\/?(details|summary)>/g, '');
  assert.doesNotMatch(prose, /(?<!\\)<|!\[[be]]|javascript/);
  assert.equal(prose.split('\n').find((line) => line.startsWith('| =1')).split(/(?<!\\)\|/).length, 4);

  assert.match(box.made('- ```sql a\n  SELECT 1\n  ```\n  B <img src="c">\n- D\n', 'b.md'), /<\/details>\n *\n +B \\<img/);

  const parts = made('a.xlsx');
  assert.doesNotMatch(Object.values(parts).join(), /<f[ >]|<c:f>[^<]*1\+1|<hyperlink/);
  assert.match(parts['xl/worksheets/sheet1.xml'], /<t>=1\+1&lt;\/title&gt;/);
});

test('a failure names its line, and leaves the last good output', (t) => {
  const box = reportBox(t);
  const good = `---\ntitle: T\n---\n${block('bars chart', 'SELECT region, sum(amount) AS amount FROM sales GROUP BY 1')}`;
  box.made(good, 'out.md');
  const files = () => readdirSync(box.root).filter((name) => name.includes('out')).map((name) => [name, read(box.at(name))]);
  const before = files();
  const cases = [
    [block('b', 'SELECT amont FROM sales'), /Line 8, block b: .*amont/],
    [block('b', "COPY sales TO 'x.csv'"), /query\/refused.*Line 8/],
    [block('b', "FROM read_text('sales.csv')"), /Line 8, block b: .*read_text/],
    [block('b', 'SELECT $unset'), /Line 8, block b: .*unset/],
    [block('b', '--| spec: {mark: bar, data: {url: sales.csv}}\nFROM sales'), /chart\/invalid.*Line 8/],
    [block('b', '--| title: a\n--| formats: [\nFROM sales'), /Line 1[01]: .*YAML/],
    [block('b', '--| formats: {amount: money}\nFROM sales'), /Line 8: "money" is no number format/],
    [block('b', '--| titel: a\nFROM sales'), /Line 8: .*no option titel/],
    [block('b pie', 'FROM sales'), /Line 8: After sql/],
    [block('BARS', 'FROM sales'), /Line 8: The block on line 4/],
    [block('sales', 'SELECT 1'), /Line 8, block sales: There is a table/],
    ['One\nand {{bars.total}}', /Line 9: The block bars has no column total\. It has: region, amount/],
  ];
  for (const [more, message] of cases) {
    const done = box.report(good.replace('sum(', 'max(') + more, 'out.md');
    assert.equal(done.status, 1, more);
    assert.match(done.stderr, message);
  }
  assert.deepEqual([files(), before.length, existsSync(join(box.data, 'x.csv'))], [before, 2, false]);
  assert.match(box.report(good, 'in.md').stderr, /is the report itself/);
  assert.equal(box.report(good, 'out.pdf').status, 2);
});

test('a warning stands beside the figure that it concerns', (t) => {
  const box = reportBox(t);
  const wrong = "SELECT sum(amount) AS total FROM sales WHERE region = 'North'";
  const markdown = `${block('fine', 'SELECT count(*) AS n FROM sales')}${block('shown', wrong)}It is {{quoted.total}}.\n\nLater.\n\n${block('quoted hidden', wrong)}`;
  const [fine, shown] = box.made(markdown, 'a.html').split('<figure').slice(1);
  assert.doesNotMatch(fine, /Warning/);
  assert.match(shown, /class="warning".*north[^]*<\/figure>\n<p>It is –.<\/p>\n<p class="warning".*\n<p>Later/);
  assert.equal(count(box.made(markdown, 'a.md'), '> **Warning**'), 2);
  assert.match(box.made(markdown, 'a.xlsx')['xl/comments1.xml'], /north/);
  assert.match(box.report(markdown, 'a.html').stderr, /Block shown: .*north/);
});

test('numbers take their file\'s units, a block\'s formats, or one that suits the column', (t) => {
  const box = reportBox(t, { 'deals.csv': 'deal_id,year,fee,share\n100234,2024,"£1,200.50",12.5%\n100235,2025,£7.00,50%\n' });
  const markdown = block('a hidden', 'SELECT deal_id, year, fee AS paid, share FROM deals ORDER BY 1') +
    block('b', '--| formats: {kg: "0.0 kg"}\nSELECT *, year * 1000 AS big, year / 3 AS third, 1 / year AS small, 2 AS kg FROM a');
  assert.match(box.made(markdown, 'a.md'), /\| 100234 \| 2024 \| £1,200.50 \| 12.5% \| 2,024,000 \| 674.67 \| 0.000494 \| 2.0 kg \|/);
});

test('a page says when a table is cut, and a workbook has every row', (t) => {
  const box = reportBox(t);
  const markdown = block('history', 'FROM range(1500) t(n)') + block('none chart', 'FROM sales WHERE false') +
    block('spread', '--| spec: {mark: boxplot, encoding: {x: {field: region}, y: {field: amount}}}\nFROM sales');
  assert.match(box.made(markdown, 'a.html'), /The first 1000 of 1500 rows[^]*No rows/);
  const parts = box.made(markdown, 'a.xlsx');
  assert.match(parts['xl/worksheets/sheet1.xml'], /<c r="A1501"/);
  assert.deepEqual([sheetNames(parts), 'xl/media/image1.png' in parts], [['history 2', 'none', 'spread', 'About'], true]);
});

test('with no front matter, the first heading is the title', (t) => {
  const page = reportBox(t).made(`# {{a.n}} *sales*\n\n${block('a hidden', 'SELECT count(*) AS n FROM sales')}`, 'a.html');
  assert.deepEqual([page.includes('<title>4 sales</title>'), count(page, '<h1>')], [true, 1]);
});

test('a later block reads a PIVOT that finds its own columns', (t) => {
  const markdown = block('grid hidden', 'PIVOT (SELECT region, amount FROM sales) ON region USING sum(amount)') + block('b', 'SELECT north, south FROM grid');
  assert.match(reportBox(t).made(markdown, 'a.md'), /\| 17 \| 25 \|/);
});

test('the tool writes a new file each time, and its blocks do not outlast the call', async (t) => {
  const box = reportBox(t);
  const server = await mcp(box, [box.data]);
  const markdown = block('bars chart', 'SELECT region, sum(amount) * $k AS amount FROM sales GROUP BY 1');
  const make = (more) => server.call('data_report', { markdown, params: { k: 2 }, ...more });
  const replies = [await make(), await make({ filename: 'Q1.md' }), await make({ filename: 'Q1', format: 'md' }), await make({ format: 'xlsx' })];
  assert.deepEqual(replies.map(({ path }) => basename(path)), ['report.html', 'Q1.md', 'Q1 (2).md', 'report.xlsx']);
  assert.match(read(replies[2].path), /\(Q1%20%282%29-bars\.svg\)/);
  assertFails(await make({ filename: '../a.html' }), 'write/refused');
  assertFails(await make({ params: {} }), 'input/invalid', /Line 1/);
  assert.equal(readdirSync(dirname(replies[0].path)).length, 6);
  assert.ok((await server.call('data_query', { sql: 'FROM bars' })).error);
  await server.close();
});
