// What is generated from the tables of commands and tools: the reference, the man page and the
// completions, each in the program that reads it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build, project, scratch } from './support/smew.mjs';
import { terminal } from './support/terminal.mjs';

const share = join(build, 'share');

for (const page of ['tools.md', 'commands.md', 'notes.md'])
  test(`docs/${page} is up to date`, () => {
    const read = (folder) => readFileSync(join(folder, page), 'utf8');
    assert.ok(read(join(project, 'docs')) === read(join(build, 'reference')), 'Run: cmake --build build --target docs');
  });

test('the man page has every command, and groff finds no fault in it', (t) => {
  const made = spawnSync('groff', ['-man', '-ww', '-Tascii', '-P-cbou', join(share, 'man/man1/smew.1')], { encoding: 'utf8' });
  assert.deepEqual([made.status, made.stderr], [0, '']);
  const commands = [...scratch(t).run(['help']).stdout.matchAll(/^ {2}([a-z]+) /gm)];
  assert.ok(commands.length > 10);
  for (const [, name] of commands) assert.match(made.stdout, new RegExp(`^ {3}smew ${name}\\b`, 'm'));
});

const shells = {
  bash: [['bash', '--norc'], `source '${share}/bash-completion/completions/smew'`],
  zsh: [['zsh', '-f'], `fpath+='${share}/zsh/vendor-completions'; autoload compinit; compinit -uD`],
  fish: [
    ['fish', '--no-config', '--private'],
    `set fish_autosuggestion_enabled 0; source '${share}/fish/vendor_completions.d/smew.fish'`,
  ],
};
const completions = [
  ['smew qu', 'smew query'],
  ['smew query x --form', 'smew query x --format'],
  ['smew query x --format mark', 'smew query x --format markdown'],
  ['smew query x sal', 'smew query x sales.csv'],
  ['smew chart x -o sal', 'smew chart x -o sales.csv'],
  ['smew mcp --data-dir s', 'smew mcp --data-dir stock/'],
  ['smew mcp --set row_', 'smew mcp --set row_cap='],
  ['smew cache cl', 'smew cache clear'],
];

for (const [name, [command, setUp]] of Object.entries(shells))
  test(`${name} completes commands, flags, values and paths`, async (t) => {
    const box = scratch(t, { 'sales.csv': '', 'stock/a.csv': '' });
    // fish completes only for a program that exists.
    box.env.PATH = `${build}:${box.env.PATH}`;
    const window = terminal(t, box, command, { columns: 200 });
    window.type(`${setUp}; echo ready`);
    window.press('Enter');
    await window.shows(/^ready\n./m);
    for (const [typed, completed] of completions) {
      window.type(typed);
      window.press('Tab');
      await window.shows(new RegExp(`${completed}=?$`));
      window.press('C-u');
    }
  });
