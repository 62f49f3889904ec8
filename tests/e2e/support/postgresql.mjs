// Debian's PostgreSQL, in a folder of its own and on a free port of loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

/** Waits until `look` gives something true, and gives that. A throw counts as not yet. */
export async function until(look, seconds = 60) {
  for (const end = Date.now() + seconds * 1000; ; await sleep(50)) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    if (Date.now() > end) throw new Error(`not so within ${seconds} s: ${look}`);
  }
}

/** Writes a key and a certificate for localhost that signs itself, as NAME.key and NAME.crt. */
export function certificate(path, options = {}) {
  const kind = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync('openssl', ['req', '-x509', ...kind, ...subject, '-keyout', `${path}.key`, '-out', `${path}.crt`], { stdio: 'ignore', ...options });
  return `${path}.crt`;
}

/** The superuser is `boss`, who needs no password; any other role does. `settings` are KEY=VALUE. */
export async function startPostgresql(settings = []) {
  const release = readdirSync('/usr/lib/postgresql').sort((a, b) => b - a)[0];
  const bin = (name) => `/usr/lib/postgresql/${release}/bin/${name}`;
  const root = mkdtempSync(join(tmpdir(), 'smew-postgresql-'));
  const data = join(root, 'data');
  // It refuses to run as root.
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const owner = process.getuid() === 0 ? { uid: id('-u'), gid: id('-g') } : {};
  if (owner.uid) chownSync(root, owner.uid, owner.gid);
  const quiet = { ...owner, cwd: root, stdio: 'ignore' };
  execFileSync(bin('initdb'), ['-D', data, '-U', 'boss', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync'], quiet);
  writeFileSync(join(data, 'pg_hba.conf'), 'local all all trust\nhost all boss all trust\nhost all all all scram-sha-256\n');
  const trusted = certificate(join(data, 'server'), owner);

  const port = await freePort();
  const log = ['logging_collector=on', `log_directory=${root}`, 'log_filename=log', 'log_statement=all'];
  const all = ['listen_addresses=127.0.0.1', `port=${port}`, `unix_socket_directories=${root}`, 'ssl=on', 'fsync=off', ...log, ...settings];
  const child = spawn(bin('postgres'), ['-D', data, ...all.flatMap((setting) => ['-c', setting])], quiet);
  process.once('exit', () => child.kill('SIGQUIT'));

  /** What psql prints: a line for each row, with | between the values. */
  function psql(sql, database = 'postgres', input = undefined) {
    const flags = ['-XAtq', '-v', 'ON_ERROR_STOP=1', '-h', '127.0.0.1', '-p', port, '-U', 'boss', '-d', database, '-c', sql];
    return execFileSync(bin('psql'), flags, { encoding: 'utf8', stdio: 'pipe', input, maxBuffer: 1 << 28 }).trimEnd();
  }
  await until(() => psql('SELECT 1'));
  return {
    port,
    bin,
    psql,
    socketFolder: root,
    trusted,
    url: (database, user = 'boss') => `postgresql://${user}@127.0.0.1:${port}/${database}`,
    log: () => readFileSync(join(root, 'log'), 'utf8'),
    async stop() {
      child.kill('SIGQUIT');
      await once(child, 'exit');
      rmSync(root, { recursive: true, force: true });
    },
  };
}
