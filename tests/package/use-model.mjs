// Reaches a model over TLS on loopback, from a system that keeps its authorities where Fedora does.
// Usage: use-model.mjs SYSTEM_ROOT LAUNCHER... SMEW
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';

const [system, launcher, ...args] = process.argv.slice(2);

const pem = execFileSync('openssl', ['req', '-x509', '-newkey', 'ed25519', '-nodes', '-keyout', '-', '-days', '1',
  '-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'], { stdio: 'pipe' });
const server = createServer({ key: pem, cert: pem }, (_, response) => response.end('{"data": [{"id": "m"}]}'));
await once(server.listen(0, '127.0.0.1').unref(), 'listening');

const settings = ['model_provider=openai', 'model=m', `model_url=https://127.0.0.1:${server.address().port}/v1`];
const doctor = () => new Promise((done) => {
  execFile(launcher, [...args, 'doctor', ...settings.flatMap((setting) => ['--set', setting])], (_, stdout) => done(stdout));
});

// The bundle's own authorities load, and do not vouch for this server.
assert.match(await doctor(), /self.signed certificate/);
mkdirSync(`${system}/etc/pki/ca-trust/extracted/pem`, { recursive: true });
writeFileSync(`${system}/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem`, pem);
assert.match(await doctor(), /answers, and lists m\n/);
rmSync(`${system}/etc/pki`, { recursive: true });
