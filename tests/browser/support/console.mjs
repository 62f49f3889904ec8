// The console in a page, and the steps that a reader takes in it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPage } from './chromium.mjs';

/** Waits until `read()` gives `wanted`, and fails with the difference if it never does. */
export async function becomes(read, wanted) {
  for (const deadline = Date.now() + 20_000; ; await new Promise((resolve) => setTimeout(resolve, 30))) {
    try {
      return assert.deepEqual(await read(), wanted);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Without refused requests, and the style that Chromium gives text typed over a coloured selection, which the page's policy drops. */
export const faultsAmong = (problems) => problems.filter((problem) => !/status of 4|inline style/.test(problem));

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

export const rowsOf = (card) => card.locator('tbody tr:not(.blank)').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The inside of the chart under `within`, once it is drawn. */
export async function chartOf(within) {
  await within.locator('smew-chart').scrollIntoViewIfNeeded();
  await within.locator('iframe[data-verdict=drawn]').waitFor();
  return within.frameLocator('iframe');
}

export const marksOf = async (within, type = 'rect') => (await chartOf(within)).locator(`.mark-${type}.role-mark path`);

export async function openConsole(t, browser, server, options) {
  const opened = await openPage(t, browser, { locale: 'en-GB', ...options });
  const { page } = opened;
  const view = page.locator('.view:visible');
  // Until the tables are known, the editor completes nothing and may still fill itself.
  const [catalog] = await Promise.all([page.waitForResponse(/api\/catalog/), page.goto(server.link)]);
  await catalog.finished();

  const go = (name) => page.getByRole('navigation').getByRole('link', { name }).click();
  const answered = () => page.locator('.turn:last-child .ending').waitFor({ state: 'attached' });

  async function ask(question) {
    await page.getByRole('textbox', { name: 'Question' }).fill(question);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: question }).waitFor();
    await answered();
    return page.locator('.turn').last();
  }

  async function runSql(sql) {
    await page.getByRole('textbox', { name: 'SQL' }).fill(sql);
    await page.keyboard.press('Control+Enter');
    await view.locator('.output > :not(.pending)').first().waitFor();
    return view.locator('.card');
  }

  async function pickColumn(table, column) {
    await press(page, 'Add filter');
    await press(page.getByRole('dialog').getByRole('group', { name: table }), column);
    return page.getByRole('dialog');
  }

  /** The text of the file that a button saves, which is also copied to `path`. */
  async function saved(within, name, path) {
    const [download] = await Promise.all([page.waitForEvent('download'), press(within, name)]);
    if (path) await download.saveAs(path);
    return readFileSync(await download.path(), 'utf8');
  }

  /** What a screen reader would call the focused control. */
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

  /** Goes to a control by keyboard alone, and presses Enter. */
  async function enter(name, key = 'Tab') {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert.ok(presses < 40, `${key} does not reach ${name}`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press('Enter');
  }

  /** With SMEW_SHOTS naming a folder, saves the page there in both themes, and at a phone's width. */
  async function look(name) {
    if (!process.env.SMEW_SHOTS) return;
    const size = page.viewportSize();
    for (const [colorScheme, viewport] of [['dark', size], ['dark', { width: 375, height: 800 }], ['light', size]]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      await page.waitForTimeout(700);
      await page.screenshot({ path: join(process.env.SMEW_SHOTS, `${name}-${colorScheme}-${viewport.width}.png`) });
    }
  }

  return { ...opened, look, focused, enter, view, go, ask, answered, runSql, pickColumn, saved };
}
