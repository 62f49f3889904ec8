// The pages point only at what is there: files, headings, paths in the checkout, and note codes.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { project } from './support/smew.mjs';

const pagesUnder = (folder) =>
  readdirSync(join(project, folder), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));
const manual = ['README.md', ...pagesUnder('docs'), ...pagesUnder('skills')];

const prose = (page) => readFileSync(join(project, page), 'utf8').replace(/^ *(`{3,})[^]*?^ *\1$/gm, '');
const found = (page, pattern) => [...prose(page).matchAll(pattern)].map((match) => match[1]);

// As GitHub spells them.
const anchors = (page) =>
  found(page, /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

function links(page) {
  return found(page, /\]\((?![a-z]+:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split('#');
    return { link, anchor, file: path ? join(dirname(page), path) : page };
  });
}

test('each relative link leads to a file, and to a heading that it has', () => {
  const all = [...manual, 'CHANGELOG.md'].flatMap((page) => links(page).map((link) => ({ page, ...link })));
  assert.ok(all.some(({ anchor }) => anchor));
  const broken = all.filter(({ file, anchor }) => !existsSync(join(project, file)) || (anchor && !anchors(file).includes(anchor)));
  assert.deepEqual(
    broken.map(({ page, link }) => `${page}: ${link}`),
    [],
  );
});

test('the README links to every page of docs/', () => {
  const linked = links('README.md').map(({ file }) => file);
  assert.deepEqual(
    pagesUnder('docs').filter((page) => !linked.includes(page)),
    [],
  );
});

test('each path of the checkout that a page names exists', () => {
  const missing = manual.flatMap((page) =>
    found(page, /`((?:bench|examples|include|packaging|scripts|src|tests|web)\/[\w./-]+)/g)
      .filter((path) => !existsSync(join(project, path)))
      .map((path) => `${page}: ${path}`),
  );
  assert.deepEqual(missing, []);
});

test('each note that a page names is in docs/notes.md', () => {
  const codes = found('docs/notes.md', /^\| `(\w+)`/gm);
  const unlisted = manual.flatMap((page) =>
    [...found(page, /\b(?:note|warning)\s`(\w+)`/g), ...found(page, /\ban?\s`(\w+_\w+)`\s(?:note|warning)/g)]
      .filter((code) => !codes.includes(code))
      .map((code) => `${page}: ${code}`),
  );
  assert.deepEqual(unlisted, []);
});
