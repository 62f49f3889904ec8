// Random related tables and random queries. The truth comes from a model of each query in plain
// JavaScript, which works out the answer as written and as each mend would give it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { chance, checkCodes, csv, unhurried } from './support/checks.mjs';
import { mcp } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';

const firstSeed = Number(process.env.SMEW_SEED ?? 1);
const seeds = Number(process.env.SMEW_SEEDS ?? 6);
const queriesPerSeed = 18;

/** teams <- players <- goals. Each kind of flaw is in about half of the seeds. */
function makeTables({ below, pick, oneIn }) {
  const [loose, varied, padded, many] = [oneIn(2), oneIn(2), oneIn(3), !oneIn(4)];
  const rows = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
  const spell = (word) => (varied ? pick([word, word, word.toUpperCase(), `${word} `]) : word);
  const teams = rows(5, (id) => ({ team_id: id, city: spell(pick(['oslo', 'lima'])), fee: 1 + below(50) }));
  const players = rows(9, (id) => ({
    player_id: id,
    team_id: loose && id > 1 && oneIn(3) ? pick([null, 77]) : 1 + below(4),
    side: id < 3 ? ['left', 'right'][id - 1] : pick(['left', 'right']),
    wage: 1 + below(50),
    shirt: id === 9 ? 'spare' : String(padded ? 10 + below(80) : pick([1 + below(9), 10 + below(80)])),
    seen: `2025-05-0${1 + below(3)} ${id === 1 ? '12' : pick(['00', '09', '17'])}:00:00`,
  }));
  const goals = rows(many ? 14 : 6, (id) => ({ goal_id: id, player_id: many ? 1 + below(9) : id, points: 1 + below(5) }));
  return { teams, players, goals };
}

const fold = (text) => text?.trim().toLowerCase();
const sum = (numbers) => (numbers.length ? numbers.reduce((a, b) => a + b) : null);

// A filter is {sql, keeps(row, mend)}, over rows {p: player, t: team, g: goal}.
function makeFilter({ below, pick }, tables, joinsTeams) {
  const day = `2025-05-0${1 + below(4)}`;
  const side = pick(['left', 'right', 'Left']);
  const wage = below(50);
  const city = pick(tables.teams).city;
  const filters = [
    { sql: `@wage > ${wage}`, keeps: ({ p }) => p.wage > wage },
    {
      sql: pick([`@side = '${side}'`, `@side IN ('${side}')`]),
      keeps: ({ p }, mend) => p.side === (mend === 'no_match' ? fold(side) : side),
    },
    {
      sql: pick([`@seen <= '${day}'`, `@seen BETWEEN '2025-01-01' AND DATE '${day}'`]),
      keeps: ({ p }, mend) => p.seen <= `${day} ${mend === 'day_cut_off' ? '24' : '00'}:00:00`,
    },
    {
      sql: `@player_id NOT IN (SELECT x.team_id FROM players x WHERE x.wage > ${wage})`,
      keeps({ p }, mend) {
        const listed = tables.players.filter((x) => x.wage > wage).map((x) => x.team_id);
        return !listed.includes(p.player_id) && (mend === 'not_in_null' || !listed.includes(null));
      },
    },
  ];
  const byCity = {
    sql: `@city = '${city}'`,
    keeps: ({ t }, mend) => (mend === 'value_variants' ? fold(t?.city) === fold(city) : t?.city === city),
  };
  return pick(joinsTeams ? [...filters, byCity] : filters);
}

function makeQuery(random, tables) {
  const { pick, oneIn } = random;
  const teams = pick([null, 'JOIN', 'JOIN', 'LEFT JOIN']);
  const goals = pick([null, 'JOIN', 'LEFT JOIN']);
  const measures = [
    ['sum', 'p', 'wage'],
    ['avg', 'p', 'wage'],
    ['count', 'p', 'wage'],
    ['max', 'p', 'shirt'],
    ['min', 'p', 'shirt'],
    ...(teams ? [['sum', 't', 'fee']] : []),
    ...(goals ? [['sum', 'g', 'points']] : []),
  ];
  const filter = oneIn(4) ? null : makeFilter(random, tables, teams);
  const key = pick([null, 'side', ...(teams && !filter?.sql.includes('city') ? ['city'] : [])]);
  return { teams, goals, measure: pick(measures), filter, key };
}

/** One of many spellings of the query. */
function spell({ teams, goals, measure: [call, , column], filter, key }, { pick, oneIn }) {
  const table = (name, alias) => `${oneIn(4) ? `(SELECT * FROM ${name})` : name} ${alias}`;
  const where = [];
  let from = table('players', 'p');
  const joins = [[teams, 'teams', 't', 'team_id'], [goals, 'goals', 'g', 'player_id']].filter(([kind]) => kind);
  const commas = joins.every(([kind]) => kind === 'JOIN') && oneIn(3);
  for (const [kind, name, alias, id] of oneIn(2) ? joins : joins.toReversed()) {
    const equal = pick([`p.${id} = ${alias}.${id}`, `${alias}.${id} = p.${id}`]);
    if (commas) {
      from = oneIn(2) ? `${from}, ${table(name, alias)}` : `${table(name, alias)}, ${from}`;
      where.push(equal);
    } else from += ` ${kind} ${table(name, alias)} ${oneIn(2) ? `USING (${id})` : `ON ${equal}`}`;
  }
  const clause = (parts) => (parts.length ? ` WHERE ${parts.join(' AND ')}` : '');
  const select = (prefix, source, parts) =>
    `SELECT ${key ? `${prefix}${key} AS k, ` : ''}${call}(${prefix}${column}) FROM ${source}${clause(parts)}` +
    (key ? ` GROUP BY ${pick(['1', 'k', 'ALL', prefix + key])}` : '');
  const direct = filter ? [filter.sql.replace('@player_id', 'p.player_id').replace('@', '')] : [];
  if (oneIn(2)) return select('', from, [...where, ...direct]);

  const columns = ['p.player_id', 'side', 'wage', 'shirt', 'seen', ...(teams ? ['city', 'fee'] : []), ...(goals ? ['points'] : [])];
  const outside = filter && oneIn(2);
  const renamed = columns.map((name) => `${name} AS my_${name.replace('p.', '')}`).join(', ');
  const inner = `SELECT ${renamed} FROM ${from}${clause(outside ? where : [...where, ...direct])}`;
  const parts = outside ? [filter.sql.replace('@', 'my_')] : [];
  return oneIn(2) ? select('my_', `(${inner})`, parts) : `WITH a AS (${inner}), b AS (FROM a) ${select('my_', 'b', parts)}`;
}

function joinedRows({ teams, goals, measure: [, owner] }, tables, mend) {
  // A team's own fee is not lost with a player who has no team.
  const keepsLoose = teams !== 'JOIN' || (mend === 'join_dropped_rows' && owner !== 't');
  return tables.players.flatMap((p) => {
    const t = tables.teams.find((team) => team.team_id === p.team_id);
    const own = goals ? tables.goals.filter((g) => g.player_id === p.player_id) : [];
    if (!t && (!keepsLoose || (teams === 'JOIN' && owner === 'g' && own.length === 0))) return [];
    return own.length || goals === 'JOIN' ? own.map((g) => ({ p, t, g })) : [{ p, t }];
  });
}

function aggregate([call, owner, column], rows, mend) {
  const sources = rows.map((row) => row[owner]).filter(Boolean);
  const values = (mend === 'join_fanout' ? [...new Set(sources)] : sources).map((source) => source[column]);
  if (call === 'count') return values.length;
  if (call === 'sum') return sum(values);
  if (call === 'avg') return values.length ? Number((sum(values) / values.length).toFixed(9)) : null;
  const numbers = values.filter((value) => value !== 'spare').sort((a, b) => a - b);
  return (mend === 'text_order' && numbers.length ? numbers : values.sort()).at(call === 'min' ? 0 : -1) ?? null;
}

const inOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();

/** The query's rows, with the fault that `mend` names put right. */
function answer(query, tables, mend) {
  const rows = joinedRows(query, tables, mend).filter((row) => !query.filter || query.filter.keeps(row, mend));
  if (!query.key) return inOrder([[aggregate(query.measure, rows, mend)]]);
  const keyOf = ({ p, t }) => (query.key === 'side' ? p.side : t?.city) ?? null;
  const groups = Map.groupBy(rows, (row) => (mend === 'value_variants' ? fold(keyOf(row)) : keyOf(row)));
  return inOrder([...groups.values()].map((group) => [keyOf(group[0]), aggregate(query.measure, group, mend)]));
}

/** The notes on a lone sum quote it as written and as mended. Gives how many did. */
function assertFigures(query, tables, reply, context) {
  const notes = query.key || query.measure[0] !== 'sum' ? [] : reply.notes.filter(({ code }) => code.startsWith('join_'));
  for (const { code, message } of notes) {
    const figures = /: ([\d,]+), against ([\d,]+) with/.exec(message).slice(1);
    const truth = [undefined, code].map((mend) => JSON.parse(answer(query, tables, mend)[0])[0] ?? 0);
    assert.deepEqual(figures.map((figure) => Number(figure.replaceAll(',', ''))), truth, context);
  }
  return notes.length;
}

test('a note fires exactly when mending its fault changes the answer', async (t) => {
  const codes = ['day_cut_off', 'join_dropped_rows', 'join_fanout', 'no_match', 'not_in_null', 'text_order', 'value_variants'];
  const seen = new Set();
  const wrong = [];
  for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
    const random = chance(seed);
    const tables = makeTables(random);
    const box = scratch(t, Object.fromEntries(Object.entries(tables).map(([name, rows]) => [`${name}.csv`, csv(rows)])));
    const session = await mcp(box, [box.data, '--read', 'header_row=1', '--read', 'type.shirt=text', ...unhurried]);
    for (let i = 0; i < queriesPerSeed; i++) {
      const query = makeQuery(random, tables);
      const sql = spell(query, random);
      const reply = await session.call('data_query', { sql });
      assert.equal(reply.error, undefined, sql);
      const written = answer(query, tables);
      const rounded = (cell) => (typeof cell === 'number' ? Number(cell.toFixed(9)) : cell);
      assert.deepEqual(inOrder(reply.result.rows.map((row) => row.map(rounded))), written, `seed ${seed}: ${sql}`);

      const truth = codes.filter((code) => !isDeepStrictEqual(answer(query, tables, code), written));
      const got = checkCodes(reply).filter((code) => code === 'checks_incomplete' || codes.includes(code));
      if (!isDeepStrictEqual(got, truth)) wrong.push(`seed ${seed}: [${got}] for [${truth}] ${sql}`);
      if (assertFigures(query, tables, reply, `seed ${seed}: ${sql}`) > 0) seen.add('figures');
      seen.add(truth.length ? 'flawed' : 'sound');
      for (const code of truth) seen.add(code);
    }
    await session.close();
  }
  assert.deepEqual(wrong, []);
  assert.deepEqual([...seen].sort(), [...codes, 'figures', 'flawed', 'sound'].sort());
});
