// The editor, results that are cut, Search and Sources.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { serve } from '../e2e/support/servers.mjs';
import { scratch } from '../e2e/support/smew.mjs';
import { store } from '../e2e/support/store.mjs';
import { launch } from './support/chromium.mjs';
import { becomes, faultsAmong, marksOf, openConsole, press, rowsOf } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

const day = (n) => new Date(Date.UTC(2018, 0, 1 + n)).toISOString().slice(0, 10);
const files = {
  ...store,
  'visits.csv': `day,visits\n${Array.from({ length: 2500 }, (_, n) => `${day(n)},${n + ((n * 7919) % 300)}\n`).join('')}`,
  'invoices.csv': 'Nummer,Jahr,order,Betrag,Anteil\n20250001,2023,a,"€7,194.00",12.5%\n20250002,2024,b,€12.50,7%\n',
  'deliveries.csv': 'when,crates\n01/02/2024,4\n03/02/2024,6\n',
  'stock.csv': 'shed,north\nitem,left\nnails,3\nscrews,4\n',
  'notes.docx': 'not a table',
};

test('the editor, Search and Sources, before and after a restart', async (t) => {
  const box = scratch(t, files);
  let server = await serve(box);
  const { page, view, go, runSql, saved, look, problems } = await openConsole(t, browser, server);
  const editor = page.getByRole('textbox', { name: 'SQL' });
  const text = async () => (await editor.locator('.cm-line').allTextContents()).join('\n');
  const table = (name) => page.getByRole('list', { name: 'Tables' }).getByRole('link', { name });

  await t.test('Enter starts a new line unless a completion was picked', async () => {
    await go('SQL');
    const lines = ['SELECT name, amount', 'FROM orders o', 'JOIN customers c', 'ON c.customer_id = o.customer_id', 'ORDER BY am'];
    await editor.getByText('LIMIT').waitFor();
    await editor.fill('');
    for (const line of lines) {
      await page.keyboard.type(line);
      await page.getByRole('listbox').waitFor();
      await page.keyboard.press(line === lines.at(-1) ? 'Tab' : 'Enter');
    }
    assert.equal(await text(), `${lines.join('\n')}ount`);
    await editor.fill('FROM invoices i SELECT ');
    await page.keyboard.type('i.ord');
    await page.getByRole('listbox').waitFor();
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    assert.equal(await text(), 'FROM invoices i SELECT i."order"');
  });

  await t.test('a mistake is marked where it is, also in a script', async () => {
    for (const [sql, word] of [['SELECT 1;\nSELECT name\nFROM customers WHERE WHERE name', 'WHERE'], ['SELECT name,\n  regoin FROM customers', 'regoin']]) {
      await runSql(sql);
      await becomes(() => editor.locator('.cm-mistake').allTextContents(), [word]);
    }
    await look('mistake');
  });

  await t.test('a script gives a card for each query, and its steps are listed', async () => {
    const cards = await runSql('CREATE TABLE large AS FROM orders WHERE amount > 50;\nSELECT count(*) AS n FROM large;\nSELECT max(amount) AS most FROM large;');
    assert.deepEqual(await cards.locator('dd').allTextContents(), box.rows('SELECT count(*), max(amount) FROM large')[0].map(String));
    await view.getByRole('group', { name: 'Steps' }).getByRole('link', { name: 'large' }).waitFor();
    await look('script');
  });

  await t.test('years and codes have no separators, and money has its sign and cents', async () => {
    assert.deepEqual((await rowsOf(await runSql('FROM invoices')))[0], ['20250001', '2023', 'a', '€7,194.00', '12.5%']);
    assert.deepEqual(await (await runSql('SELECT count(*), max(year(day)) AS latest, 7194.5::DOUBLE AS paid FROM visits')).locator('dd').allTextContents(), ['2,500', '2024', '7,194.50']);
  });

  await t.test('a result that was cut is drawn, sorted, saved and filtered by whole', async () => {
    const card = await runSql('FROM visits');
    await becomes(async () => (await (await marksOf(card, 'line')).getAttribute('d')).split('L').length, 2500);
    await look('long');
    await press(card, 'Table');
    await press(card, 'visits');
    await card.locator('th[aria-sort=ascending] button').click();
    const [[topDay, most]] = box.rows('FROM visits ORDER BY visits DESC LIMIT 1');
    await becomes(async () => (await rowsOf(card))[0], [topDay, most.toLocaleString('en')]);
    const lines = (await saved(card, 'Download CSV')).trimEnd().split(/\r?\n/);
    assert.deepEqual([lines.length, lines[0], lines[1]], [2501, '\uFEFFday,visits', `${topDay},${most}`]);
    await press(card, 'Filter to these');
    await becomes(() => page.locator('.tally').textContent(), '2,500 of 2,500 rows in visits');
    await press(page, 'Clear');
    assert.ok((await saved(await runSql("SELECT repeat('x', 5000000) AS long"), 'Download CSV')).length > 5_000_000);
  });

  await t.test('Search finds a value, and leads to its rows', async () => {
    await go('Search');
    await page.keyboard.type('NORTH\n');
    await view.getByRole('list', { name: 'Hits' }).waitFor();
    await look('search');
    await press(view, 'Show 2 rows');
    await becomes(() => rowsOf(view), [['1', 'Ada', 'north'], ['2', 'Bo', 'north']]);
  });

  await t.test('Sources says what was skipped, and follows a file that changes', async () => {
    await go('Sources');
    await view.getByText('1 file skipped').click();
    assert.match(await view.getByRole('list', { name: 'Skipped files' }).textContent(), /^notes\.docx/);
    await look('sources');
    box.write('customers.csv', `${store['customers.csv']}5,Ed,west\n`);
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await becomes(() => table('customers').locator('small').textContent(), '5');
    await press(view, 'Open a folder');
    await page.getByLabel('Path').fill(box.write('../elsewhere/x.csv', 'n\n1\n'));
    await page.keyboard.press('Enter');
    assert.match(await page.getByRole('alert').textContent(), /To grant a folder, start smew serve with --data-dir/);
    await page.keyboard.press('Escape');
  });

  await t.test('a guess is corrected beside the raw cells, and one that does not fit is refused', async () => {
    const read = () => box.rows('SELECT "when", crates FROM deliveries LIMIT 1')[0];
    await table('deliveries').click();
    await press(view, 'File and corrections');
    await view.getByRole('cell', { name: '01/02/2024' }).waitFor();
    await view.getByLabel('when', { exact: true }).selectOption('integer');
    await press(view, 'Apply');
    assert.match(await view.getByRole('alert').textContent(), /01\/02\/2024/);
    await look('correct');
    await view.getByLabel('when', { exact: true }).selectOption('');
    await view.getByLabel('Date order').selectOption('dmy');
    await view.getByLabel('crates').selectOption('text');
    await press(view, 'Apply');
    await page.getByText('Corrected.').waitFor();
    assert.deepEqual(read(), ['2024-02-01', '4']);
  });

  await t.test('a click on a row’s number makes it the header', async () => {
    await table('stock').click();
    await press(view, 'File and corrections');
    await press(view.locator('.raw'), '2');
    await becomes(() => view.locator('.types span').allTextContents(), ['item', 'left']);
    await view.getByLabel('Range').fill('A2:B3');
    await press(view, 'Apply');
    await becomes(() => table('stock').locator('small').textContent(), '1');
    assert.deepEqual(box.rows('FROM stock'), [['nails', 3]]);
  });

  await t.test('the draft, the history, the steps and the correction outlast a restart', async () => {
    await go('SQL');
    await Promise.all([page.waitForResponse(/keep-draft/), editor.fill('SELECT half a thought')]);
    assert.deepEqual(faultsAmong(problems), []);
    await server.close();
    server = await serve(box);
    await page.goto(server.link);
    await go('SQL');
    assert.equal(await text(), 'SELECT half a thought');
    await press(view, 'History');
    await page.locator('.history button').first().waitFor();
    await look('history');
    await page.keyboard.type('LARGE max\n');
    assert.match(await text(), /^CREATE TABLE large/);
    await table('deliveries').click();
    await press(view, 'File and corrections');
    assert.equal(await view.getByLabel('Date order').inputValue(), 'dmy');
    await press(view, 'Forget the corrections');
    await becomes(() => view.getByLabel('Date order').inputValue(), '');
    await table('large').click();
    await press(view, 'Drop');
    await press(page.getByRole('dialog'), 'Drop');
    await becomes(() => table('large').count(), 0);
  });
  await server.close();
});
