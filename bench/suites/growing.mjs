// A log of 52 MB that gains five lines a second: its first answer, and the answers after that.
import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../lib/bench.mjs';
import { watch } from '../lib/watch.mjs';

const [ROWS, RUNS] = [1_100_000, 6];
const SQL = 'SELECT count(*) AS n, sum(line) AS lines FROM data';

export default async function growing(bench) {
  const lines = `SELECT i AS line, TIMESTAMP '2025-01-01' + to_seconds(i) AS moment, '/orders/' || i % 9973 AS page, 200 + i % 5 AS status, i % 997 AS ms FROM range(${ROWS}) t(i)`;
  const path = join(bench.scratch, 'requests.csv');
  copyFileSync(bench.dataFrom('requests.csv', lines), path);
  let written = ROWS;
  const writer = setInterval(() => appendFileSync(path, `${written++},2025-02-01 00:00:00,/orders/1,200,7\n`), 200);

  async function ask(env, ...flags) {
    const before = written;
    const { ms, output } = await watch(bench.smew, ['query', SQL, path, '--format', 'json', ...flags], env);
    const [{ n, lines: sum }] = JSON.parse(output);
    assert.deepEqual([n >= before && n <= written, Number(sum)], [true, (n * (n - 1)) / 2]);
    return ms;
  }

  try {
    const env = bench.freshEnv();
    await ask(env);
    await bench.buildersDone();
    const [whole, grown] = [[], []];
    while (whole.length < RUNS) {
      whole.push(await ask(bench.freshEnv(), '--set', 'cache_mb=0'));
      await sleep(200);
      grown.push(await ask(env));
    }
    bench.report('An answer once it has grown', { smew: median(grown), peer: median(whole), peerName: 'read from its beginning', within: 1 });
  } finally {
    clearInterval(writer);
  }
}
