// The whole round trip: the example dashboard, the wasm engine, `smew serve` and a scripted model.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { buildSync } from 'esbuild';
import { mockModel } from '../e2e/support/model.mjs';
import { serve } from '../e2e/support/servers.mjs';
import { project, scratch } from '../e2e/support/smew.mjs';
import { launch, openPage } from './support/chromium.mjs';
import { becomes, press, rowsOf } from './support/console.mjs';

const shop = join(project, 'examples/shop');
const browser = await launch();
after(() => browser.close());

const [{ text: rowsScript }] = buildSync({
  entryPoints: [join(project, 'examples/dashboard/rows.ts')],
  write: false,
}).outputFiles;
const { visits, stock, deliveries } = await import(`data:text/javascript,${encodeURIComponent(rowsScript)}`);

const REGIONS = ['East', 'North', 'South', 'West'];
const BY_REGION = 'SELECT region, sum(visits) AS visits FROM web_visits_7c1e40a2 GROUP BY region ORDER BY region';
const sum = (rows, pick) => rows.reduce((total, row) => total + pick(row), 0);
const visitsIn = (region) => sum(visits, (row) => (row.region === region ? row.visits : 0));

function revenueIn(wanted) {
  const lines = (name) => readFileSync(join(shop, name), 'utf8').trim().split('\n').map((line) => line.split(','));
  const regionOf = new Map(lines('customers.csv'));
  const counts = ([, , customer, , , , status]) => regionOf.get(customer) === wanted && status !== 'refunded';
  return sum(lines('orders.csv').filter(counts), (order) => Number(order[5]));
}

/** A step that sends SQL to the page, with a uuid from the model's instructions. */
const inPage = (...statements) => (request) => {
  const [uuid] = /[0-9a-f]{8}-[0-9a-f-]{27}/.exec(request.messages[0].content);
  const queries = statements.map((sql) => ({ sql, widget_uuids: [uuid] }));
  return { calls: [{ name: 'execute_client_sql', arguments: { queries } }] };
};

function joinWithFiles(request) {
  const [kept] = /client_sql_\w+/.exec(request.messages.at(-1).content);
  const sql = `SELECT region, visits, round(revenue / visits, 2) AS per_visit
FROM ${kept} JOIN (SELECT region, sum(amount) AS revenue FROM sales GROUP BY region) USING (region)
ORDER BY region`;
  return { sql };
}

async function openDashboard(t, script) {
  const model = script && (await mockModel(t, script));
  const server = await serve(scratch(t), [shop, ...(model?.flags ?? [])]);
  const opened = await openPage(t, browser);
  const { page } = opened;
  page.setDefaultTimeout(120_000);
  await page.goto(`${server.origin}/dashboard#token=${server.token}`);

  async function ask(question) {
    await page.getByRole('textbox', { name: 'Question' }).fill(question);
    await page.keyboard.press('Enter');
    const turn = page.locator('article', { hasText: question }).last();
    await turn.locator('.progress').waitFor({ state: 'detached' });
    return turn;
  }
  return { ...opened, model, server, ask };
}

test('a question goes to the page, back, and through the local files; only results leave', async (t) => {
  const LATE = "SELECT count(*) AS late, sum(cost) AS cost, '<img src=x>' AS text FROM deliveries_3ad85f19 WHERE days > 3";
  const { page, requests, problems, model, server, ask } = await openDashboard(t, {
    Hello: ['Ask me about <b>the widgets</b>.'],
    'per visit': [inPage(BY_REGION), joinWithFiles, 'North earns the most from a visit.'],
    late: [inPage('DROP TABLE deliveries_3ad85f19', LATE), 'Those were late.'],
  });
  const fetched = (pattern) => requests.filter((it) => it.method() === 'GET' && pattern.test(it.url())).length;
  const posts = () => requests.filter((it) => it.method() === 'POST').map((it) => it.postDataJSON());
  const byRegion = REGIONS.map((region) => ({ region, visits: visitsIn(region) }));

  await t.test('nothing of the engine loads before the first query', async () => {
    assert.deepEqual(await page.locator('section h2').allTextContents(), [
      'Web visits4,380 rows',
      'Stock12 rows',
      'Deliveries1,095 rows',
    ]);
    assert.equal(await (await ask('Hello?')).locator('.words').textContent(), 'Ask me about <b>the widgets</b>.');
    assert.deepEqual(requests.filter((it) => /wasm|worker|engine/.test(it.url())), []);
    assert.deepEqual(page.workers(), []);
    assert.equal(page.url(), `${server.origin}/dashboard`);
  });

  await t.test("the page's result is joined with the files", async () => {
    const turn = await ask('What is the revenue per visit in each region?');
    const spelled = (rows) => rows.map((row) => Object.values(row).map(String));
    const joined = byRegion.map((row) => ({ ...row, per_visit: Number((revenueIn(row.region) / row.visits).toFixed(2)) }));
    assert.deepEqual(await rowsOf(turn.locator('figure.page')), spelled(byRegion));
    assert.deepEqual(await rowsOf(turn.locator('figure.server')), spelled(joined));
    assert.equal(await turn.locator('.words').textContent(), 'North earns the most from a visit.');
    assert.equal(await page.locator('#tally').textContent(), '5,487 rows in this page · 4 rows of results sent');
    assert.deepEqual([fetched(/\.wasm/), fetched(/worker/), fetched(/engine/)], [1, 1, 1]);
  });

  const lateRows = [];
  await t.test('a write is refused, and a changed widget gives a new answer', async () => {
    for (const since of ['2025-01-01', '2025-10-01']) {
      await page.getByLabel('Period').selectOption(since);
      const turn = await ask(`How many were late since ${since}?`);
      assert.ok(model.requests().at(-1).messages[0].content.includes(`"params":{"first_day":"${since}","last_day":"2025-12-31"}`));
      const late = deliveries.filter(({ day, days }) => day >= since && days > 3);
      const cost = sum(late, (row) => Math.round(row.cost * 100)) / 100;
      lateRows.push([{ late: late.length, cost, text: '<img src=x>' }]);
      assert.match(await turn.locator('.warning').textContent(), /Expected a single SELECT/);
      assert.deepEqual(await rowsOf(turn.locator('figure')), [[`${late.length}`, `${cost}`, '<img src=x>']]);
    }
  });

  await t.test("the network log holds the results, and none of the widgets' rows", async () => {
    for (const request of requests) {
      const what = `${request.method()} ${request.url().replace(server.origin, '')}`;
      assert.match(what, /^POST \/v1\/query$|^(GET|HEAD) \/dashboard(\/[\w.-]+(\?url)?)?$/);
    }
    const results = posts().at(-1).messages.flatMap(({ data = [] }) => data.flatMap(({ items = [] }) => items));
    assert.deepEqual(results.map(({ content }) => JSON.parse(content)), [byRegion, ...lateRows]);

    const toServer = JSON.stringify(posts());
    const toModel = JSON.stringify(model.requests());
    const telltales = [...deliveries.flatMap((row) => [row.parcel, row.carrier]), ...stock.map((row) => row.shelf), 'newsletter'];
    assert.deepEqual(telltales.filter((value) => toServer.includes(value) || toModel.includes(value)), []);
    assert.match(toModel, /deliveries_3ad85f19/);
    assert.deepEqual(problems, []);
  });
});

test('the chat says when the token or the model is missing', async (t) => {
  const { page, server, ask } = await openDashboard(t);
  await page.goto(`${server.origin}/dashboard/#token=wrong`);
  assert.match(await (await ask('One?')).locator('.error').textContent(), /needs the token of smew serve/);
  await page.goto(`${server.origin}/dashboard/#token=${server.token}`);
  await page.waitForURL(`${server.origin}/dashboard/`);
  assert.match(await (await ask('Two?')).locator('.error').textContent(), /model_provider/);
});

test('Stop ends a question, and the next one is answered', async (t) => {
  const { page, model, ask } = await openDashboard(t, { late: [() => new Promise(() => {})], Next: ['Here.'] });
  await press(page, 'Which carrier is late most often?');
  await becomes(() => model.requests().length, 1);
  await press(page, 'Stop');
  await page.getByText('Stopped.').waitFor();
  assert.equal(await (await ask('Next?')).locator('.words').textContent(), 'Here.');
});

test("only the dashboard's own files are served", async (t) => {
  const box = scratch(t);
  const outside = box.write('outside.js', 'private');
  const { origin } = await serve(box);
  const status = async (name) => (await fetch(`${origin}/dashboard/${name}`, { method: 'HEAD' })).status;
  assert.equal(await status('main.js'), 200);
  for (const name of ['missing.js', '..%2fsmew-worker', outside, encodeURIComponent('../'.repeat(12) + outside)])
    assert.equal(await status(name), 404, name);
});
