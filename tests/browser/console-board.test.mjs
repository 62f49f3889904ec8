// The board and its charts, with each figure compared to what the engine gives.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve } from '../e2e/support/servers.mjs';
import { project, scratch } from '../e2e/support/smew.mjs';
import { launch, openPage } from './support/chromium.mjs';
import { becomes, chartOf, faultsAmong, marksOf, openConsole, press } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

const shop = [join(project, 'examples/shop')];
const pins = {
  Orders: 'SELECT count(*) AS orders, sum(amount) AS revenue FROM orders',
  Grouped: 'SELECT segment AS region, category, sum(amount) AS revenue FROM sales GROUP BY ALL ORDER BY ALL',
  Monthly: "SELECT date_trunc('month', day) AS month, category, sum(amount) AS revenue FROM sales GROUP BY ALL ORDER BY ALL",
  Idle: 'SELECT count(*) AS never_ordered FROM customers LEFT JOIN orders USING (customer_id) WHERE order_id IS NULL',
  Shares: 'SELECT category, sum(amount) / sum(sum(amount)) OVER () AS share FROM sales GROUP BY 1 ORDER BY 1',
};

test('a board is made, filtered by clicks, saved, and the same after a restart', async (t) => {
  const box = scratch(t);
  let server = await serve(box, shop);
  const { page, view, go, runSql, pickColumn, saved, look, problems } = await openConsole(t, browser, server, { viewport: { width: 1280, height: 1100 } });
  const api = async (name, json = {}) => (await server.fetch(`/console/api/${name}`, { json })).json();
  const tile = (name) => view.locator('.tile').nth(Object.keys(pins).indexOf(name));
  const figures = (name) => tile(name).locator('dd').evaluateAll((cells) => cells.map((cell) => Number(cell.title)));
  const ordersWhere = (test) => box.rows(`SELECT count(*), sum(amount) FROM orders JOIN customers USING (customer_id) JOIN products USING (product_id) WHERE ${test}`, shop)[0];
  const settled = () => becomes(() => view.locator('.tile[aria-busy], .pending').count(), 0);
  const chips = () => page.locator('.chip').allTextContents();
  const panel = page.getByRole('complementary', { name: 'Artifacts' });
  for (const [title, sql] of Object.entries(pins)) await api('keep-pin', { title, sql });
  await page.reload();
  await go('Board');
  await settled();

  await t.test('a click on a grouped bar filters by both of its keys, and leaves that chart whole', async () => {
    const bars = await marksOf(tile('Grouped'));
    const [all, [[segment, category]]] = [await bars.count(), box.rows(pins.Grouped, shop)];
    await tile('Grouped').getByText('Click a mark to filter by products.category and customers.segment').waitFor();
    await bars.first().click();
    await becomes(chips, [`products.category ${category}`, `customers.segment ${segment}`]);
    await becomes(() => figures('Orders'), ordersWhere(`segment = '${segment}' AND category = '${category}'`));
    await becomes(async () => [await bars.count(), await bars.and((await chartOf(tile('Grouped'))).locator('.faded')).count()], [all, all - 1]);
    await settled();
    await look('board');
    await press(page, 'Undo');
    await becomes(() => figures('Orders'), ordersWhere('true'));
  });

  await t.test('a click on a computed key filters by that expression, and another takes it off', async () => {
    const point = (await marksOf(tile('Monthly'), 'symbol')).nth(5);
    const [month, category] = box.rows(pins.Monthly, shop)[5];
    await point.dispatchEvent('click');
    await becomes(() => figures('Orders'), ordersWhere(`date_trunc('month', day) = '${month}' AND category = '${category}'`));
    await point.dispatchEvent('click');
    await becomes(chips, []);
  });

  await t.test('series keep their colours, a share stays one of the total, and a pin may opt out', async () => {
    const strokes = async () => (await marksOf(tile('Monthly'), 'line')).evaluateAll((lines) => lines.map((line) => line.getAttribute('stroke')));
    await settled();
    const before = await strokes();
    const [category, share] = box.rows(pins.Shares, shop).at(-1);
    const dialog = await pickColumn('products', 'category');
    await dialog.getByLabel(category).check();
    await press(dialog, 'Apply');
    await becomes(strokes, [before.at(-1)]);
    await becomes(async () => Number(await tile('Shares').locator('td.number').getAttribute('title')).toFixed(9), share.toFixed(9));
    assert.match(await tile('Idle').locator('.notes').textContent(), /Not filtered by products.category/);
    assert.deepEqual(await figures('Idle'), box.rows(pins.Idle, shop)[0]);
    await press(tile('Orders'), 'Ignore the filter');
    await becomes(() => figures('Orders'), ordersWhere('true'));
  });

  await t.test('the board is saved as a report that runs, under its filter', async () => {
    await press(view, 'Save as a report');
    await look('report-dialog');
    const file = join(box.root, 'board.md');
    await saved(page.getByRole('dialog'), 'Save the file', file);
    const done = box.run(['report', file, ...shop, '-o', join(box.root, 'out.html')]);
    assert.equal(done.status, 0, done.stderr);
    await press(view, 'Save as a report');
    await press(page.getByRole('dialog'), 'Make a page');
    const made = await openPage(t, browser);
    await made.page.goto(pathToFileURL(await page.getByRole('dialog').locator('.help code').textContent()).href);
    const text = await made.page.locator('body').textContent();
    assert.deepEqual(box.rows(pins.Shares, shop).map(([category]) => text.includes(category)), [false, false, false, true]);
    assert.ok((await made.page.locator('svg').count()) >= 2);
    await page.keyboard.press('Escape');
    await press(page, 'Clear');
  });

  await t.test('a chart is chosen for a listing, pinned once by a double click, and exported with its title', async () => {
    await go('SQL');
    const card = await runSql('FROM sales');
    await press(card, 'Change the chart');
    await card.getByLabel('Type').selectOption('columns');
    await card.getByLabel('X axis').selectOption('region');
    await card.getByLabel('Y axis').selectOption({ label: 'amount' });
    await card.getByLabel('Colour').selectOption({ label: 'Green' });
    await card.getByLabel('Title').fill('Takings by region');
    const sums = box.rows('SELECT region, sum(amount) FROM sales GROUP BY 1', shop);
    await becomes(async () => (await marksOf(card)).evaluateAll((bars) => bars.map(({ __data__: { datum } }) => [datum.region, +datum.sum_amount.toFixed(2)]).sort()), sums.sort());
    await look('chart-editor');
    await card.getByRole('button', { name: 'Pin' }).dblclick();
    await page.getByText('That is on the board.').waitFor();
    assert.equal((await api('pins')).length, 6);
    await press(view, 'Open chart');
    assert.match(await saved(panel, 'SVG'), /Takings by region/);
    await panel.getByText('Change this chart').click();
    await look('panel');
    await press(panel, 'Delete: Takings by region');
    await press(page.getByRole('dialog'), 'Delete');
    await panel.getByText('No artifacts yet').waitFor();
    await press(panel, 'Close the panel');
  });

  await t.test('every type of chart draws', async () => {
    const card = await runSql(pins.Monthly);
    await press(card, 'Change the chart');
    for (const [type, mark] of Object.entries({ bars: 'rect', area: 'area', columns: 'rect', scatter: 'symbol', heatmap: 'rect', line: 'line', pie: 'arc', histogram: 'rect' })) {
      await card.getByLabel('Type').selectOption(type);
      await becomes(async () => (await (await marksOf(card, mark)).count()) > 1, true);
      assert.doesNotMatch(await card.textContent(), /does not fit/, type);
      if (process.env.SMEW_SHOTS) await card.screenshot({ path: join(process.env.SMEW_SHOTS, `type-${type}.png`) });
    }
  });

  await t.test('a saved board has drawn every chart without being scrolled, so that it prints', async (t) => {
    await go('Board');
    await becomes(() => view.locator('.tile').count(), 6);
    const file = join(box.root, 'board.html');
    await saved(view, 'Save as HTML', file);
    const offline = await openPage(t, browser, { viewport: { width: 700, height: 300 } });
    await offline.page.goto(pathToFileURL(file).href);
    await becomes(() => offline.page.locator('iframe[data-verdict=drawn]').count(), 4);
    if (process.env.SMEW_SHOTS) await offline.page.pdf({ path: join(process.env.SMEW_SHOTS, 'board.pdf') });
  });

  await t.test('a rename that fails is taken back, and the rest outlasts a restart', async () => {
    assert.deepEqual(faultsAmong(problems), []);
    await settled();
    await server.close();
    const title = tile('Orders').getByLabel('Title');
    await title.fill('Lost');
    await title.press('Enter');
    await becomes(() => title.inputValue(), 'Orders');

    server = await serve(box, shop);
    await page.goto(server.link);
    await go('Board');
    const chosen = view.locator('.tile').last();
    const bars = await marksOf(chosen);
    assert.equal(await bars.first().getAttribute('fill'), '#009e73');
    const region = await bars.first().evaluate((bar) => bar.__data__.datum.region);
    await bars.first().click();
    await becomes(chips, [`customers.region ${region}`]);
    await tile('Orders').getByText('This pin ignores the filter.').waitFor();
    await settled();
    await look('restarted');
  });
  await server.close();
});
