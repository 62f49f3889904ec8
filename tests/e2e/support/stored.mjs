// The fixtures of tests/stored, as homes to run in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqlite } from './databases.mjs';
import { project, scratch } from './smew.mjs';
import { store } from './store.mjs';

export const stored = join(project, 'tests/stored');

/** A home as that format left it, with the files that it knows. */
export function homeOf(t, format) {
  const shop = Object.fromEntries(Object.entries(store).map(([name, text]) => [`shop/${name}`, text]));
  const box = scratch(t, { ...shop, 'shop/draft.csv': 'a\n1\n', 'visits.csv': 'day,count\n01/02/2024,5\n', 'new.csv': 'a\n1\n' });
  const read = (name) => readFileSync(join(stored, format, name), 'utf8').replaceAll('{DATA}', box.data);
  box.write('../home/config.ini', read('config.ini'));
  const state = join(box.home, 'state.sqlite');
  sqlite(state, `.read ${box.write('../state.sql', read('state.sql'))}`);
  return { ...box, state };
}
