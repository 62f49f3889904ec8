// What a suite is given: peers, data, ways to run and time smew, and the table of results.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { McpClient } from './mcp.mjs';

const project = resolve(dirname(fileURLToPath(import.meta.url)), '../..');
const kept = process.env.SMEW_BENCH_DIR ?? join(project, '.deps/bench');
const quiet = { stdio: ['ignore', 'ignore', 'inherit'] };

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const figure = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export class Bench {
  smew = join(project, 'build/smew');
  missed = false;
  #servers = [];
  #warmed = new Set();

  constructor() {
    mkdirSync(join(kept, 'data'), { recursive: true });
    /** A folder that goes when the suite ends. */
    this.scratch = mkdtempSync(join(kept, 'run-'));
  }

  /** The prefix of an environment with these conda-forge packages, installed once. */
  conda(name, packages) {
    const prefix = join(kept, name);
    if (!existsSync(join(prefix, 'bin')))
      execFileSync('micromamba', ['create', '-qy', '-p', prefix, '-c', 'conda-forge', ...packages], quiet);
    return prefix;
  }

  /** The node_modules folder that holds these npm packages, installed once. */
  npm(name, packages) {
    const modules = join(kept, name, 'node_modules');
    if (!existsSync(modules))
      execFileSync('npm', ['install', '--loglevel=error', '--prefix', dirname(modules), ...packages], quiet);
    return modules;
  }

  /** The DuckDB command line. */
  get duckdb() {
    return join(this.conda('duckdb', ['duckdb-cli=1.5.1']), 'bin/duckdb');
  }

  /** A data file or folder, which `make(path)` writes the first time. It is in the page cache. */
  data(name, make) {
    const path = join(kept, 'data', name);
    if (!existsSync(path)) {
      const draft = join(this.scratch, name);
      make(draft);
      renameSync(draft, path);
    }
    // Or whatever is timed first would pay for the disk.
    if (!this.#warmed.has(path)) execFileSync('find', [path, '-type', 'f', '-exec', 'cat', '{}', '+'], quiet);
    this.#warmed.add(path);
    return path;
  }

  /** A data file that holds the rows of a DuckDB query, in the format of its extension. */
  dataFrom(name, sql) {
    return this.data(name, (path) => this.run(this.duckdb, ['-c', `COPY (${sql}) TO '${path}'`]));
  }

  /** Three million flights (date, delay, distance, origin, destination) as a 106 MB CSV. */
  get flights() {
    const modules = this.npm('vega-datasets', ['vega-datasets@3.2.1']);
    return this.dataFrom('flights.csv', `FROM '${modules}/vega-datasets/data/flights-3m.parquet'`);
  }

  /** An environment with a new, empty SMEW_HOME: a cold cache. */
  freshEnv() {
    return { ...process.env, SMEW_HOME: mkdtempSync(join(this.scratch, 'home-')) };
  }

  /** Runs a program to its end, and gives its output. Throws if it fails. */
  run(command, args, env = process.env) {
    const done = spawnSync(command, args, { env, encoding: 'utf8', maxBuffer: 1 << 30 });
    if (done.status !== 0) throw done.error ?? new Error(`${command} failed: ${done.stderr || done.stdout}`);
    return done.stdout;
  }

  /** The same, as {output, cpuMs}: the user and system time of it and of all that it waited for. */
  cpu(command, args, env) {
    const timed = 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&3; } 3>&2 2>&1';
    const [, output, user, system] = /^(.*?)([\d.]+) ([\d.]+)\n$/s.exec(this.run('bash', ['-c', timed, 'bash', command, ...args], env));
    return { output, cpuMs: (Number(user) + Number(system)) * 1000 };
  }

  /** Starts `smew mcp ARGS`, or another server, and gives its client. */
  mcp(args, env = this.freshEnv(), command = undefined) {
    const client = new McpClient(command ?? this.smew, command ? args : ['mcp', ...args], env);
    this.#servers.push(client);
    return client.initialize();
  }

  /** Waits until no snapshot is being built in this suite's homes, since a builder slows what follows. */
  async buildersDone() {
    const locks = readdirSync(this.scratch)
      .flatMap((home) => [0, 1].map((turn) => join(this.scratch, home, `cache/snapshots/builder-${turn}.lock`)))
      .filter((lock) => existsSync(lock));
    for (const lock of locks) await promisify(execFile)('flock', [lock, 'true']);
  }

  /** The median milliseconds of each piece of work. They take turns, so noise falls on all alike. */
  async time(runs, ...works) {
    const times = works.map(() => []);
    for (let run = 0; run < runs; run++) {
      for (const [index, work] of works.entries()) {
        const start = performance.now();
        await work();
        times[index].push(performance.now() - start);
      }
    }
    return times.map(median);
  }

  /**
   * One row of the table. `faster: 10` asks that the peer take at least ten times smew's figure,
   * `within: 1.3` that smew take at most 1.3 times the peer's; with neither it is only reported.
   */
  report(measure, { smew, peer, peerName, unit = 'ms', faster, within }) {
    const ratio = faster === undefined ? smew / peer : peer / smew;
    const holds = faster === undefined ? !(ratio > within) : ratio >= faster;
    const target = faster ? `at least ${faster}` : within !== undefined ? `at most ${within}` : '';
    this.missed ||= !holds;
    const cells = [
      measure,
      `${figure(smew)} ${unit}`,
      `${peerName}, ${figure(peer)} ${unit}`,
      `${figure(ratio)} times ${faster === undefined ? 'as much' : 'faster'}`,
      holds ? target : `${target}: MISSED`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }

  close() {
    for (const server of this.#servers) server.close();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 20 });
  }
}
