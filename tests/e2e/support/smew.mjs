// Runs the built program from outside, in a scratch home that goes when the test ends.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const project = resolve(dirname(fileURLToPath(import.meta.url)), '../../..');
export const build = resolve(project, process.env.SMEW_BUILD ?? 'build');
export const program = join(build, 'smew');
export const sanitized = build.endsWith('sanitize');

/** A worker's fault may cost no more than a note or a cached copy, so its report must fail the test. */
export const assertNoReport = (stderr) => assert.doesNotMatch(String(stderr), /Sanitizer|runtime error:|GLib-CRITICAL/);

/** `files` are written into the data folder, as {relative path: text or bytes}. */
export function scratch(t, files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'smew-test-')));
  const data = join(root, 'data');
  const home = join(root, 'home');
  const env = { PATH: process.env.PATH, HOME: join(root, 'user'), SMEW_HOME: home, LANG: 'C.UTF-8' };
  const children = [];
  mkdirSync(data);
  t.after(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(root, { recursive: true, force: true, maxRetries: 20 });
  });

  function write(name, content) {
    const path = resolve(data, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Runs smew to its end: {status, stdout, stderr}. */
  function run(args, options = {}) {
    const defaults = { cwd: data, env, encoding: 'utf8', timeout: 120_000, maxBuffer: 1 << 28 };
    const done = spawnSync(program, args, { ...defaults, ...options });
    assertNoReport(done.stderr);
    return done;
  }

  /** Starts smew, and kills it when the test ends. */
  function start(args, options = {}) {
    const child = spawn(program, args, { cwd: data, env, ...options });
    children.push(child);
    return child;
  }

  /** One tool's reply. With no `flags`, the data folder is connected. */
  function call(tool, args = {}, flags = [data]) {
    const done = run(['call', tool, '-', ...flags], { input: JSON.stringify(args) });
    assert.ok(done.stdout, `no reply (status ${done.status}): ${done.stderr}`);
    const reply = JSON.parse(done.stdout);
    assert.equal(done.status, 'error' in reply ? 1 : 0, done.stderr);
    return reply;
  }

  /** The rows of a query that must succeed. */
  function rows(sql, flags) {
    const reply = call('data_query', { sql }, flags);
    assert.equal(reply.error, undefined);
    return reply.result.rows;
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return { root, data, home, env, write, run, start, call, rows };
}

export const noteCodes = (reply) => reply.notes.map((note) => note.code);
