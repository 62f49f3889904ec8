// What the first release stored, as the page shows it.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { serve } from '../e2e/support/servers.mjs';
import { homeOf } from '../e2e/support/stored.mjs';
import { launch } from './support/chromium.mjs';
import { becomes, marksOf, openConsole, press, rowsOf } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

test('a project takes over the records of format 1, which open whole', async (t) => {
  const server = await serve(homeOf(t, 'format-1'), ['shop']);
  const { page, view, go, look, problems } = await openConsole(t, browser, server);
  await go('Board');
  await view.getByText('1 pin, 1 conversation, 1 chart, and 1 filter').waitFor();
  await look('adopt');
  await press(view, 'Move them here');
  await becomes(() => rowsOf(view), [['north', '180']]);
  assert.deepEqual(await page.locator('.chip').allTextContents(), ['customers.region north']);

  await page.getByRole('link', { name: 'Which region earns most?' }).click();
  await becomes(() => view.locator('.words').allTextContents(), ['East leads.', 'North and south are level.']);
  await (await marksOf(view)).first().click();
  await becomes(() => page.locator('.chip').allTextContents(), ['customers.region east']);
  await view.getByRole('button', { name: 'Open chart v2' }).click();
  assert.equal(await (await marksOf(page.getByRole('complementary', { name: 'Artifacts' }), 'symbol')).count(), 3);
  assert.deepEqual(problems, []);
  await server.close();
});
