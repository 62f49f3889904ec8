// The console with no provider, which does everything but ask.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { serve } from '../e2e/support/servers.mjs';
import { scratch } from '../e2e/support/smew.mjs';
import { byRegion, store } from '../e2e/support/store.mjs';
import { launch } from './support/chromium.mjs';
import { becomes, chartOf, openConsole, press, rowsOf } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

test('with no model', async (t) => {
  const box = scratch(t, store);
  const server = await serve(box);
  const permissions = ['clipboard-read', 'clipboard-write'];
  const { page, view, go, runSql, pickColumn } = await openConsole(t, browser, server, { permissions });
  const editor = page.getByRole('textbox', { name: 'SQL' });
  const tally = () => page.locator('.tally').textContent();

  await t.test('Ask says how to set one', async () => {
    await go('Ask');
    assert.match(await view.locator('.help').textContent(), /model_provider = /);
  });

  await t.test('a source shows its schema, joins, profile and sample', async () => {
    await page.getByRole('list', { name: 'Tables' }).getByRole('link', { name: 'orders' }).click();
    await becomes(async () => (await rowsOf(view))[1], ['customer_id', 'bigint', '→ customers.customer_id', '']);
    await press(view, 'Profile');
    await becomes(() => view.getByRole('article', { name: 'amount' }).locator('dd').nth(3).textContent(), '120');
    await press(view, 'Rows');
    await becomes(async () => (await rowsOf(view))[0], ['101', '1', '2024-01-15', '10']);
  });

  await t.test('the editor completes names, and shows a refusal', async () => {
    await go('SQL');
    await editor.fill('SELECT * FROM orders WHERE ');
    await editor.pressSequentially('ordered');
    await page.getByRole('option', { name: 'ordered_on' }).click();
    assert.equal(await editor.textContent(), 'SELECT * FROM orders WHERE ordered_on');
    await runSql('DROP TABLE orders');
    assert.equal(await view.getByRole('alert').count(), 1);
  });

  await t.test('a table has eight rows a page, sorts, and goes on past the rows that it was sent', async () => {
    const card = await runSql("SELECT 'a' || range AS a, [range] AS b FROM range(1500)");
    assert.equal(await card.locator('.size').textContent(), '1,500 rows');
    assert.equal((await rowsOf(card)).length, 8);
    await press(card, 'Next page');
    assert.deepEqual((await rowsOf(card))[0], ['a8', '[8]']);
    await press(card, 'a');
    await becomes(async () => (await rowsOf(card)).slice(0, 3).map(([a]) => a), ['a0', 'a1', 'a10']);
    for (let turns = 0; turns < 125; turns++) await card.getByRole('button', { name: 'Next page' }).dispatchEvent('click');
    await becomes(() => card.locator('.pager span').textContent(), '1,001–1,008 of 1,500');
    assert.deepEqual((await rowsOf(card))[0][0], Array.from({ length: 1500 }, (_, i) => `a${i}`).sort()[1000]);
  });

  await t.test('a listing opens as a table, and a plan keeps its lines', async () => {
    const card = await runSql('FROM orders JOIN customers USING (customer_id)');
    assert.equal(await card.getByRole('button', { pressed: true }).textContent(), 'Table');
    assert.ok(await card.getByRole('cell', { name: 'Ada' }).first().isVisible());
    assert.ok((await (await runSql('EXPLAIN FROM orders')).locator('.plan').innerText()).split('\n').length > 2);
  });

  await t.test('"Filter to these" and a range narrow scope, and outlast a reload', async () => {
    const sql = 'SELECT customer_id, name FROM customers WHERE customer_id > 2';
    const card = await runSql(sql);
    await press(card, 'Copy SQL');
    await becomes(() => page.evaluate(() => navigator.clipboard.readText()), sql);
    await press(card, 'Filter to these');
    await becomes(tally, '2 of 4 rows in customers');
    assert.match(await (await runSql('SELECT sum(amount) FROM orders')).locator('.notes').textContent(), /does not narrow/);
    const dialog = await pickColumn('orders', 'ordered_on');
    await dialog.getByLabel('From').fill('2024-02-15');
    await Promise.all([page.waitForResponse(/keep-filter/), press(dialog, 'Apply')]);
    await page.reload();
    await becomes(tally, '4 of 12 rows in orders');
    assert.equal(await (await runSql('SELECT sum(amount) FROM scope')).locator('dd').textContent(), '350');
    await press(page, 'Clear');
  });

  await t.test('a chart follows the theme, which is remembered', async () => {
    const chart = await chartOf(await runSql(byRegion));
    const background = (within) => within.locator('html').evaluate((root) => getComputedStyle(root).backgroundColor);
    await press(view, 'Pin');
    await page.getByRole('navigation').getByText('1', { exact: true }).waitFor();
    await press(page, 'Switch between light and dark');
    await becomes(() => background(chart), 'rgb(20, 23, 28)');
    await page.reload();
    assert.equal(await background(page), 'rgb(20, 23, 28)');
  });

  await t.test('a narrow window is used by keyboard, and nothing overflows it', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    // Until the tables are listed this button is disabled, and Tab passes over it.
    await page.getByRole('button', { name: 'Add filter', disabled: false }).waitFor();
    await editor.focus();
    for (const key of ['Shift+Tab', 'Shift+Tab', 'Enter', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await chartOf(view.locator('.tile'));
    assert.equal(await page.title(), 'Board · smew');
    assert.equal(await page.getByRole('navigation').count(), 0);
    assert.equal(await view.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  await t.test('a wrong token is asked for again', async () => {
    await page.goto(`${server.origin}/#token=wrong`);
    await page.getByLabel('Token').fill(server.token);
    await page.keyboard.press('Enter');
    await view.locator('.tile').waitFor();
  });
  await server.close();
});
