// Answers as they are drawn and kept, and a model that is set while the page is open.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { mockModel } from '../e2e/support/model.mjs';
import { serve } from '../e2e/support/servers.mjs';
import { scratch } from '../e2e/support/smew.mjs';
import { byRegion, store } from '../e2e/support/store.mjs';
import { launch } from './support/chromium.mjs';
import { becomes, chartOf, openConsole, press } from './support/console.mjs';

const browser = await launch();
after(() => browser.close());

const never = () => new Promise(() => {});
const misspelt = "SELECT name, customer_id * 1.0 AS size FROM customers WHERE region IN ('North', 'south', 'east')";
const words = `## East leads

It has **240**, as [this](https://example.org/a) and ![a picture](https://example.org/p.png) show. {{not.value}}

| Region | Revenue |
|---|--:|
| east | 240 |

- north has *180*
- south has \`180\`

\`\`\`sql secret
FROM missing
\`\`\`

That is all.`;

test('a conversation, from setting a model to a crash', async (t) => {
  const box = scratch(t, store);
  const model = await mockModel(t, {
    leads: [{ sql: misspelt }, { sql: misspelt.replace('North', 'north') }, { sql: ['FROM missing', byRegion] }, words],
    warned: [{ sql: misspelt }, 'Some.'],
    slowly: [{ text: 'Counting.', sql: 'SELECT count(*) AS n FROM orders' }, never],
  });
  let server = await serve(box);
  const { page, view, go, ask, saved, look, requests } = await openConsole(t, browser, server);
  const question = page.getByRole('textbox', { name: 'Question' });
  const titles = () => page.getByRole('list', { name: 'Conversations' }).locator('a span').allTextContents();

  await t.test('the setup is copied to the settings, and noticed without a restart', async () => {
    await go('Ask');
    await view.getByLabel('The model’s name').fill('mock');
    await look('setup');
    const settings = await view.locator('.help pre').textContent();
    box.write(await view.locator('.setup p code').first().textContent(), settings.replace(/http:\S+/, model.url));
    await view.getByText('What would you like to know?').waitFor();
  });

  await t.test('Markdown is drawn with no link or image, and its end is in view', async () => {
    const turn = await ask('Which region leads?');
    const shown = turn.locator('.words');
    assert.deepEqual(await shown.locator('h3, strong, em, li code, td').allTextContents(), ['East leads', '240', 'east', '240', '180', '180']);
    assert.equal(await shown.locator('a, img').count(), 0);
    assert.deepEqual(requests.filter((request) => request.url().includes('example.org')), []);
    await becomes(() => shown.getByText('That is all.').evaluate((end) => end.getBoundingClientRect().bottom < document.querySelector('.composer').getBoundingClientRect().top), true);
    await look('answer');
  });

  await t.test('a warned query that was mended is folded, and one that only failed is not said to be', async () => {
    const [warned, failed] = await view.locator('.earlier > summary').allTextContents();
    assert.match(warned, /^A query was warned about, and written again/);
    assert.match(failed, /^A query failed: /);
    assert.equal(await view.locator('.card:visible').count(), 2);
  });

  await t.test('it is renamed, and saved as a report in which the model’s words stay words', async () => {
    await press(view, 'Rename');
    await page.keyboard.type('Regions\n');
    await becomes(titles, ['Regions']);
    await press(view, 'Save as a report');
    const [file, out] = [join(box.root, 'talk.md'), join(box.root, 'talk.html')];
    await saved(page.getByRole('dialog'), 'Save the file', file);
    const done = box.run(['report', file, box.data, '-o', out]);
    assert.equal(done.status, 0, done.stderr);
    assert.match(readFileSync(out, 'utf8'), /Which region leads\?.*<svg.*<strong>240<\/strong>.*FROM missing/s);
    assert.doesNotMatch(readFileSync(out, 'utf8'), /href="https:\/\/example/);
  });

  await t.test('a chart from a warned answer keeps its warning', async () => {
    await press(page, 'New conversation');
    const turn = await ask('Show a warned chart');
    await chartOf(turn);
    await press(turn, 'Open chart');
    const panel = page.getByRole('complementary', { name: 'Artifacts' });
    assert.match(await saved(panel, 'SVG'), /Warning: .*North/s);
    await look('warned');
    await press(panel, 'Close the panel');
  });

  await t.test('conversations are found by what was said in them', async () => {
    await page.getByLabel('Find a conversation').fill('THAT IS ALL');
    await becomes(titles, ['Regions']);
    await page.getByLabel('Find a conversation').fill('');
    await becomes(titles, ['Show a warned chart', 'Regions']);
  });

  await t.test('a conversation is deleted while it is answered', async () => {
    await question.fill('Count slowly');
    await press(page, 'Send');
    await view.locator('.figures').waitFor();
    await press(view, 'Delete this conversation');
    await press(page.getByRole('dialog'), 'Delete');
    await becomes(titles, ['Regions']);
  });

  await t.test('a finished card and a draft outlast a crash', async () => {
    await view.getByText('What would you like to know?').waitFor();
    await question.fill('Count slowly again');
    await press(page, 'Send');
    await view.locator('.figures').waitFor();
    await Promise.all([page.waitForResponse((response) => response.request().postData()?.includes('And then')), question.fill('And then')]);
    server.child.kill('SIGKILL');
    await once(server.child, 'close');
    server = await serve(box);
    await page.goto(server.link);
    await page.getByRole('link', { name: 'Count slowly again' }).click();
    await becomes(() => view.locator('.words, dd, .failure').allTextContents(), ['Counting.', '12', 'This answer was not finished.']);
    assert.equal(await question.inputValue(), 'And then');
  });
  await server.close();
});
