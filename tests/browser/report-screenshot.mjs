// Makes docs/images/report.png, from examples/review.md. Run by scripts/screenshot.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { project, scratch } from '../e2e/support/smew.mjs';
import { launch, openPage } from './support/chromium.mjs';

test('the picture of a report', async (t) => {
  const box = scratch(t);
  assert.equal(box.run(['report', join(project, 'examples/review.md'), join(project, 'examples/shop'), '-o', 'out.html']).status, 0);
  const browser = await launch();
  const { page } = await openPage(t, browser, { viewport: { width: 880, height: 1400 }, deviceScaleFactor: 1.5 });
  t.after(() => browser.close());
  await page.goto(pathToFileURL(join(box.data, 'out.html')).href);
  const last = await page.locator('#movers').boundingBox();
  await page.screenshot({ path: join(project, 'docs/images/report.png'), clip: { x: 0, y: 0, width: 880, height: last.y + last.height + 20 } });
});
