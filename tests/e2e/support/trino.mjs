// conda-forge's Trino as a coordinator and a worker, on free ports of loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, until } from './postgresql.mjs';

function startNode(prefix, folder, javaFlags, config) {
  const home = join(prefix, 'opt/trino-server');
  const write = (name, lines) => writeFileSync(join(folder, 'etc', name), `${lines.join('\n')}\n`);
  mkdirSync(join(folder, 'etc/catalog'), { recursive: true });
  write('catalog/tpch.properties', ['connector.name=tpch', 'tpch.column-naming=STANDARD', 'tpch.double-type-mapping=DECIMAL']);
  write('catalog/memory.properties', ['connector.name=memory']);
  // Loading every plugin takes most of a node's start.
  mkdirSync(join(folder, 'plugin'));
  for (const plugin of ['tpch', 'memory']) symlinkSync(join(home, 'plugin', plugin), join(folder, 'plugin', plugin));
  write('config.properties', ['node.environment=test', 'node.bind-ip=127.0.0.1', 'node.internal-address=127.0.0.1', ...config]);
  const flags = ['-Xmx1G', '-XX:+UseSerialGC', ...javaFlags, '-Djdk.attach.allowAttachSelf=true', '-Dconfig=etc/config.properties'];
  const log = openSync(join(folder, 'log'), 'w');
  const child = spawn(join(prefix, 'bin/java'), [...flags, '-cp', `${home}/lib/*`, 'io.trino.server.TrinoServer'], { cwd: folder, stdio: ['ignore', log, log] });
  process.once('exit', () => child.kill('SIGKILL'));
  return child;
}

/** `prefix` is the conda environment that holds trino-server. */
export async function startTrino(prefix, javaFlags = []) {
  const root = mkdtempSync(join(tmpdir(), 'smew-trino-'));
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const nodes = [
    startNode(prefix, join(root, 'coordinator'), javaFlags, ['node.id=coordinator', 'coordinator=true', `http-server.http.port=${port}`, `discovery.uri=${origin}`]),
    startNode(prefix, join(root, 'worker'), javaFlags, ['node.id=worker', 'coordinator=false', `http-server.http.port=${await freePort()}`, `discovery.uri=${origin}`]),
  ];

  /** Every row of a statement, by the plain protocol. */
  async function query(body, schema = 'tiny') {
    const headers = { 'X-Trino-User': 'test', 'X-Trino-Catalog': 'tpch', 'X-Trino-Schema': schema };
    const rows = [];
    for (let reply = await fetch(`${origin}/v1/statement`, { method: 'POST', body, headers }); ; ) {
      const page = await reply.json();
      if (page.error) throw new Error(page.error.message);
      for (const row of page.data ?? []) rows.push(row);
      if (!page.nextUri) return rows;
      reply = await fetch(page.nextUri, { headers });
    }
  }
  await until(async () => (await query("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'")).length === 2, 600);
  return {
    port,
    query,
    url: (path) => `trino://test@127.0.0.1:${port}/${path}`,
    async stop() {
      await Promise.all(nodes.map((node) => node.kill('SIGKILL') && once(node, 'exit')));
      rmSync(root, { recursive: true, force: true });
    },
  };
}
