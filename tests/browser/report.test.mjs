import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { project, scratch } from '../e2e/support/smew.mjs';
import { launch, openPage } from './support/chromium.mjs';

test('a report needs nothing else, and shows each chart once on a desk, a phone and paper', async (t) => {
  const box = scratch(t);
  assert.equal(box.run(['report', join(project, 'examples/review.md'), join(project, 'examples/shop'), '-o', 'out.html']).status, 0);
  const browser = await launch();
  const { page, requests, problems } = await openPage(t, browser);
  t.after(() => browser.close());
  await page.goto(pathToFileURL(join(box.data, 'out.html')).href);

  /** How far each visible chart is scaled, which is how far its lettering is. */
  const scales = () => page.locator('svg:visible').evaluateAll((all) => all.map((svg) => svg.clientWidth / svg.viewBox.baseVal.width));
  for (const [width, media] of [[1280, 'screen'], [375, 'screen'], [700, 'print']]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ media });
    assert.deepEqual((await scales()).map((scale) => scale > 0.85), [true, true, true, true], `${media} at ${width}`);
    assert.equal(await page.locator('html').evaluate((html) => html.scrollWidth), width);
  }
  assert.deepEqual([requests.length, problems], [1, []]);
});
