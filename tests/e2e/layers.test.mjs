// The layers of docs/architecture.md hold: for each #include, and for each symbol that an object
// file takes from another, which covers `extern` and what a header passes on.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, project } from './support/smew.mjs';

// In each list, a part may use those after it.
const under = (folder, names) => names.split(' ').map((name) => `${folder}/${name}`);
const shared = ['protocol', 'os', 'base'];
const doors = under('doors', 'manual library cli console dashboard openbb mcp http');
const hostTop = under('host', 'app tools board report ask');
const hostRest = under('host', 'query registry schema gate chart remote session catalog fence state cache workers settings pages');
const sqlWorker = ['sql-worker', ...under('sql-worker', 'write narrow remote checks describe mount answer read gate duckdb modules')];
const stacks = [
  [...doors, ...hostTop, ...under('host', 'registry settings pages'), ...shared],
  [...hostTop, ...hostRest, ...shared],
  ...[sqlWorker, ['draw-worker'], ['report-worker'], ['remote-worker']].map((worker) => [...worker, 'sandbox', ...shared]),
];

const parts = [...new Set(stacks.flat())].sort((a, b) => b.length - a.length);
const partOf = (file) => parts.find((part) => file.startsWith(`${part}/`)) ?? assert.fail(`${file} is in no layer`);
const mayUse = (user, used) => stacks.some((stack) => stack.includes(user) && stack.indexOf(used) >= stack.indexOf(user));
const upward = (uses) => [...new Set(uses.filter(([user, used]) => !mayUse(partOf(user), partOf(used))).map((use) => use.join(' -> ')))];
const below = (folder, ending) => readdirSync(folder, { recursive: true }).filter((file) => ending.test(file));
const sources = below(join(project, 'src'), /\.[ch]$/).map((file) => [file, readFileSync(join(project, 'src', file), 'utf8')]);

test('every include points down', () => {
  const uses = sources.flatMap(([file, text]) => [...text.matchAll(/^#include "(?!smew\/)(.+)"/gm)].map(([, header]) => [file, header]));
  assert.ok(uses.length > 500);
  assert.deepEqual(upward(uses), []);
});

test('every symbol comes from below', () => {
  const sourceOf = (object) => /\.dir\/src\/(.+)\.o$/.exec(object)[1];
  const folder = join(build, 'CMakeFiles');
  const objects = below(folder, /\.dir\/src\/.+\.o$/).filter((object) => existsSync(join(project, 'src', sourceOf(object))));
  const listing = execFileSync('nm', ['--portability', '--print-file-name', '--extern-only', ...objects], { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28 });
  const symbols = [...listing.matchAll(/^(\S+): ([Ss]mew\S+) (\w)/gm)].map(([, object, name, kind]) => ({ file: sourceOf(object), name, kind }));
  // Two programs may each have a function of one name.
  const homes = Map.groupBy(symbols.filter(({ kind }) => kind !== 'U'), ({ name }) => name);
  const homeOf = (name, user) => (homes.get(name).find(({ file }) => file.split('/')[0] === user.split('/')[0]) ?? homes.get(name)[0]).file;
  const uses = symbols.filter(({ kind, name }) => kind === 'U' && homes.has(name)).map(({ file, name }) => [file, homeOf(name, file), name]);
  assert.ok(uses.length > 500);
  assert.deepEqual(upward(uses), []);
});

test('only os/ and sandbox/ know of /proc', () => {
  assert.deepEqual(sources.filter(([file, text]) => !/^(os|sandbox)\//.test(file) && text.includes('"/proc/')).map(([file]) => file), []);
});
