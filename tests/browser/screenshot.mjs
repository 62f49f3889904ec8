// For scripts/screenshot. Runs under `node --test`, whose hooks stop the browser, the server and the model.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch } from './support/chromium.mjs';
import { chartOf, openConsole, press } from './support/console.mjs';
import { mockModel } from '../e2e/support/model.mjs';
import { serve } from '../e2e/support/servers.mjs';
import { project, scratch } from '../e2e/support/smew.mjs';

const sql = `SELECT date_trunc('month', day) AS month, category, sum(amount) AS revenue
FROM scope JOIN products USING (product_id)
GROUP BY ALL ORDER BY month, category`;
const words = 'Plants earn the most, and peak in May at €1,215.50, with a second rise in September. Seeds stay small all year. This counts paid orders only.';

test('docs/images/console.png', async (t) => {
  // A page's own scale factor does not reach the chart's frame.
  const browser = await launch('--force-device-scale-factor=2');
  const model = await mockModel(t, { revenue: [{ sql }, words] });
  const server = await serve(scratch(t), [join(project, 'examples/shop'), ...model.flags]);
  const window = { viewport: { width: 1140, height: 930 }, deviceScaleFactor: 2 };
  const { page, ask, pickColumn } = await openConsole(t, browser, server, window);
  t.after(() => browser.close());

  const dialog = await pickColumn('orders', 'status');
  await dialog.getByLabel('paid').check();
  await press(dialog, 'Apply');
  const turn = await ask('How did revenue move over the year, by category?');
  await chartOf(turn);
  assert.equal(await turn.locator('.notes, .failure').count(), 0);
  await page.locator('.tally:not(:empty)').waitFor();
  await turn.locator('.sql summary').click();
  await turn.locator('.sql pre').waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(project, 'docs/images/console.png') });
});
