// The console with a model: a whole visit, and a restart.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { mockModel } from '../e2e/support/model.mjs';
import { serve } from '../e2e/support/servers.mjs';
import { scratch } from '../e2e/support/smew.mjs';
import { byRegion, store } from '../e2e/support/store.mjs';
import { launch, openPage } from './support/chromium.mjs';
import { becomes, chartOf, openConsole, press, rowsOf } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

const never = () => new Promise(() => {});
const all = [['east', '240'], ['north', '180'], ['south', '180']];

test('from opening a folder to the same conversation after a restart', async (t) => {
  const box = scratch(t, store);
  const script = {
    'by region': [{ sql: 'SELECT * FROM sales' }, { sql: byRegion }, 'East leads, with 240.'],
    'How many': [{ sql: 'SELECT count(*) AS customers FROM scope' }, 'Two of them.'],
  };
  const model = await mockModel(t, script, { starters: ['What is the revenue by region?', 'Who buys most?'] });
  const flags = ['--data-dir', box.data, ...model.flags];
  const server = await serve(box, flags);
  const { page, view, go, ask, answered, pickColumn, saved, requests, problems } = await openConsole(t, browser, server);
  const first = page.locator('.turn').first();
  const panel = page.getByRole('complementary', { name: 'Artifacts' });
  const tally = () => page.locator('.tally').textContent();

  await t.test('opening a folder lists its tables', async () => {
    await press(view, 'Open a folder');
    await press(page.getByRole('dialog'), box.data);
    await becomes(() => page.getByRole('list', { name: 'Tables' }).locator('span').allTextContents(), ['customers', 'orders']);
    assert.ok(!page.url().includes(server.token));
  });

  await t.test('a starter question is answered with a chart, after a retry', async () => {
    await press(page, 'What is the revenue by region?');
    await answered();
    assert.equal(await first.locator('.words').textContent(), 'East leads, with 240.');
    assert.equal(await first.locator('details.earlier .failure').count(), 1);
    assert.equal(await (await chartOf(first)).locator('.mark-rect.role-mark path').count(), 3);
    await press(first, 'Table');
    assert.deepEqual(await rowsOf(first), all);
    assert.equal(await saved(first, 'Download CSV'), '\uFEFFregion,revenue\r\neast,240\r\nnorth,180\r\nsouth,180\r\n');
    await press(first, 'Pin');
  });

  await t.test('its chip opens the artifact panel, which makes versions', async () => {
    await press(first, 'Open chart');
    await chartOf(panel);
    await panel.getByText('Change this chart').click();
    await panel.getByLabel('Type').selectOption('line');
    await press(panel, 'Save as v2');
    await becomes(() => panel.getByLabel('Version').inputValue(), '2');
    assert.equal(await (await chartOf(panel)).locator('.mark-symbol.role-mark path').count(), 3);
    await panel.getByLabel('Version').selectOption('1');
    await becomes(() => panel.frameLocator('iframe').locator('.mark-rect.role-mark path').count(), 3);
    assert.match(await saved(panel, 'SVG'), /^<svg.*north.*What is the revenue by region/s);
    await press(panel, 'Close the panel');
  });

  await t.test('the filter bar sets the scope of a follow-up', async () => {
    const dialog = await pickColumn('customers', 'region');
    await dialog.getByLabel('north').check();
    await press(dialog, 'Apply');
    await becomes(tally, '2 of 4 rows in customers');
    const turn = await ask('How many customers is that?');
    assert.equal(await turn.locator('.figures dd').textContent(), '2');
    assert.match(await turn.locator('.filtered').textContent(), /region.*north/);
    assert.match(JSON.stringify(model.requests().at(-1).messages), /East leads/);
    await press(turn, 'Pin');
    await page.getByRole('navigation').getByText('2', { exact: true }).waitFor();
  });

  await t.test('the pins follow the filter, which a click on a bar sets too', async () => {
    await go('Board');
    await becomes(async () => [await rowsOf(view), await view.locator('.figures dd').allTextContents()], [[['north', '180']], ['2']]);
    await press(page, 'Clear');
    await becomes(() => view.locator('.figures dd').allTextContents(), ['4']);
    await (await chartOf(view)).locator('.mark-rect.role-mark path').first().click();
    await becomes(() => view.locator('.figures dd').allTextContents(), ['1']);
    assert.deepEqual(await rowsOf(view), all);
    await press(page, 'Clear');
  });

  await t.test('a pin that was turned to its table stays so, and Ask leads back to the conversation', async () => {
    const settled = () => becomes(() => view.locator('.tile[aria-busy]').count(), 0);
    await settled();
    await press(view, 'Table');
    await press(view, 'Refresh');
    await settled();
    assert.equal(await view.getByRole('button', { pressed: true }).textContent(), 'Table');
    await press(view, 'Chart');
    await go('Ask');
    await view.getByText('Two of them.').waitFor();
    await go('Board');
  });

  await t.test('the board is saved as a file that works offline', async (t) => {
    const file = join(box.root, 'board.html');
    assert.ok(!(await saved(view, 'Save as HTML', file)).includes(server.token));
    const offline = await openPage(t, browser, { offline: true });
    await offline.page.goto(pathToFileURL(file).href);
    assert.equal(await (await chartOf(offline.page)).locator('.mark-rect.role-mark path').count(), 3);
    assert.deepEqual(await rowsOf(offline.page), all);
    assert.deepEqual(offline.requests.map((request) => request.url()), [pathToFileURL(file).href]);
    assert.deepEqual(offline.problems, []);
  });

  await t.test('after a restart the conversation shows its kept rows, and only pins run again', async () => {
    assert.deepEqual(problems, []);
    assert.deepEqual(requests.filter((request) => !request.url().startsWith(server.origin)), []);
    await server.close();
    box.write('orders.csv', `${store['orders.csv']}200,3,2024-04-15,1000\n`);
    const again = await serve(box, flags);
    const asked = model.requests().length;
    requests.length = 0;
    await page.goto(again.link);
    await page.getByRole('link', { name: 'What is the revenue by region?' }).click();
    await becomes(() => page.locator('.words').allTextContents(), ['East leads, with 240.', 'Two of them.']);
    assert.deepEqual(await rowsOf(first), all);
    await first.getByRole('button', { name: 'Open chart v2' }).waitFor();
    assert.deepEqual(requests.filter((request) => /api\/(run|rows|ask)/.test(request.url())), []);
    assert.equal(model.requests().length, asked);

    await go('Board');
    await becomes(async () => (await rowsOf(view))[0], ['south', '1,180']);
    await again.close();
  });
});

test('by keyboard alone, the focus is never lost', async (t) => {
  const box = scratch(t, { ...store, 'torn.parquet': 'PAR1' });
  const model = await mockModel(t, { Who: [{ sql: 'SELECT customer_id, name FROM customers WHERE customer_id > 2' }, 'Two.'], slowly: [never] });
  const server = await serve(box, [box.data, ...model.flags]);
  const { page, view, answered, enter, focused } = await openConsole(t, browser, server);
  const say = async (question) => {
    await becomes(focused, 'Question');
    await page.keyboard.type(`${question}\n`);
    await page.getByRole('heading', { name: question }).waitFor();
  };

  await say('Who?');
  await answered();
  await say('Count slowly');
  await page.keyboard.press('Escape');
  await answered();
  await enter('Ask again', 'Shift+Tab');
  await becomes(() => page.locator('.turn').count(), 3);
  assert.equal(await focused(), 'Question');
  await page.keyboard.press('Escape');
  await becomes(() => view.getByText('Stopped.').count(), 2);
  assert.equal(await view.getByRole('button', { name: 'Ask again' }).count(), 1);
  assert.equal(await view.getByText('torn.parquet').count(), 1);

  await enter('Pin', 'Shift+Tab');
  await enter('Filter to these', 'Shift+Tab');
  await enter('customers.customer_id 3, 4', 'Shift+Tab');
  await page.getByRole('checkbox').nth(3).waitFor();
  for (const key of ['Tab', 'Space', 'Enter']) await page.keyboard.press(key);
  await becomes(() => page.locator('.tally').textContent(), '3 of 4 rows in customers');
  assert.equal(await focused(), 'Add filter');

  await enter('Board1', 'Shift+Tab');
  await view.locator('tbody').waitFor();
  await enter('Unpin');
  await page.getByRole('dialog').waitFor();
  await enter('Unpin');
  await view.getByText('Nothing is pinned yet').waitFor();
  await enter('New conversation', 'Shift+Tab');
  await view.getByText('What would you like to know?').waitFor();
  await becomes(focused, 'Question');
  await server.close();
});

test('Stop ends an answer, which is kept as far as it got', async (t) => {
  const box = scratch(t, store);
  const model = await mockModel(t, { slowly: [{ sql: 'SELECT count(*) AS n FROM orders' }, never], broken: [{ status: 400, message: 'No such model.' }] });
  const server = await serve(box, [box.data, ...model.flags]);
  const { page, ask } = await openConsole(t, browser, server);
  await page.getByRole('textbox', { name: 'Question' }).fill('Count slowly');
  await press(page, 'Send');
  await page.locator('.figures').waitFor();
  await press(page, 'Stop');
  await page.getByText('Stopped.').waitFor();
  assert.match(await (await ask('Is it broken?')).getByRole('alert').textContent(), /No such model/);

  await page.reload();
  await becomes(() => page.locator('.turn').first().locator('dd, .ending .hint').allTextContents(), ['12', 'Stopped.']);
  await page.getByRole('button', { name: 'Delete: Count slowly' }).click();
  await press(page.getByRole('dialog'), 'Delete');
  await page.getByRole('heading', { name: 'What would you like to know?' }).waitFor();
  await becomes(() => page.getByRole('link', { name: 'Count slowly' }).count(), 0);
  await server.close();
});

test('markup in cells, column names, file names and the model’s words stays text', async (t) => {
  const image = '<img src=/leak onerror=document.title=1>';
  const script = '</script><script>document.title=2</script>';
  const words = `${image} ![x](/leak) [link](javascript:alert(1)) ${script} {{script}} $& <!--`;
  const box = scratch(t, { '<b>notes.csv': `${image},n\n${script},3\n=1+1,2\n{{nonce}} $',1\n` });
  const sql = `SELECT * FROM b_notes ORDER BY n DESC -- ${image}`;
  const model = await mockModel(t, { Show: [{ sql }, words] }, { starters: [`Show ${image}?`] });
  const server = await serve(box, [box.data, ...model.flags]);
  const { page, view, go, answered, pickColumn, saved, requests, problems } = await openConsole(t, browser, server);
  const rows = [[script, '3'], ['=1+1', '2'], ["{{nonce}} $'", '1']];
  const planted = (within) => within.locator('body').locator('img, b, script:not([nonce], [id]), [href*="javascript"]').count();

  await press(page, `Show ${image}?`);
  await answered();
  assert.equal(await view.locator('.words').textContent(), `${image} x link (javascript:alert(1)) ${script} {{script}} $& <!--`);
  assert.equal(await planted(await chartOf(view)), 0);
  await view.locator('.sql summary').click();
  assert.equal(await view.locator('.sql pre').textContent(), sql);
  assert.deepEqual(await rowsOf(view), rows);
  assert.match(await saved(view, 'Download CSV'), /\r\n'=1\+1,2\r\n/);
  await press(view, 'Pin');

  const dialog = await pickColumn('b_notes', image);
  await dialog.getByLabel(script).check();
  await dialog.getByLabel('nonce').check();
  await press(dialog, 'Apply');
  await go('Sources');
  await view.getByRole('link', { name: 'b_notes' }).click();
  await view.getByRole('cell', { name: image, exact: true }).waitFor();
  assert.equal(await planted(page), 0);

  await go('Board');
  const file = join(box.root, 'board.html');
  await saved(view, 'Save as HTML', file);
  await page.goto(pathToFileURL(file).href);
  assert.equal(await planted(await chartOf(page)), 0);
  assert.deepEqual(await rowsOf(page), [rows[0], rows[2]]);
  assert.equal(await page.title(), 'Board · smew');
  assert.equal(await planted(page), 0);
  assert.deepEqual(requests.filter((request) => request.url().includes('leak')), []);
  assert.deepEqual(problems, []);
  await server.close();
});
