// model_sees = schema. Every value in these files holds "secret" or 7341, and no request may.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { finished, mockModel, toolAnswers } from './support/model.mjs';
import { events, serve } from './support/servers.mjs';
import { scratch } from './support/smew.mjs';
import { artifacts, workspace } from './support/workspace.mjs';

const BLIND = ['--set', 'model_sees=schema'];
const FILES = {
  'staff.csv': 'Report secret-title\n\nid,team,pay,since\n1,secret-a,7341,2031-07-03\n2,Secret-A,7341,2031-07-04\n3,secret-b,7341,2031-07-05\n\nNote: secret-footnote\n',
  'visits/site=secret-north/part.csv': 'staff_id,n\n1,7341\n',
  'visits/site=secret-south/part.csv': 'staff_id,n\n2,7341\n',
  '_smew/views/by_team.sql': 'PIVOT staff ON team USING sum(pay)',
  '_smew/views/by_team_again.sql': 'FROM by_team',
  '_smew/views/chosen.sql': "SELECT id, team::ENUM('secret-a', 'secret-b') AS team FROM staff WHERE team = 'secret-b'",
};
const scope = { table: 'staff', clauses: [{ kind: 'pick', column: 'team', values: ['secret-b'] }] };
const assertBlind = (model, from = 0) => assert.doesNotMatch(JSON.stringify(model.bodies().slice(from)), /secret|\b7341\b|2031-07/i);

describe('model_sees = schema', { concurrency: 2 }, () => {
  test('the reader gets the rows, and the model no value by schema, result, note, error or search', async (t) => {
    const steps = [
      { sql: ['FROM staff', 'FROM visits', 'FROM chosen', 'PIVOT staff ON team USING sum(pay)', "FROM staff WHERE team = 'ecret-a'"] },
      { sql: ['SELECT team::INT FROM staff', 'SELECT error(team) FROM staff', 'SELECT nope FROM (PIVOT staff ON team)', 'SELECT pai FROM staff', 'FROM staf'] },
      { sql: 'SELEC 1', calls: ['ecret', 'PAY'].map((text) => ({ name: 'search', arguments: { text } })) },
      'They earn 5000.',
    ];
    const model = await mockModel(t, { '?': steps });
    const { status, stdout, stderr } = await finished(scratch(t, FILES).start(['ask', 'Pay?', ...model.flags, ...BLIND]));
    assert.equal(status, 0, stderr);
    assert.match(stdout, /secret-b +.*7,?341/);
    assert.match(stderr, /words give 5000.*\[figure_unverified\]/);
    assertBlind(model);
    assert.match(model.requests()[0].messages[0].content, /CREATE TABLE "staff" \("id" BIGINT, "team" VARCHAR, "pay" BIGINT, "since" DATE\); -- 3 rows/);

    const told = toolAnswers(model);
    for (const ran of told.slice(0, 4)) assert.match(ran, /It gave rows/);
    assert.match(told[4], /^Note no_match: .*It gave no rows\.$/s);
    for (const failed of told.slice(5, 7)) assert.match(failed, /reason is withheld/);
    assert.match(told[8], /"pai".*"pay"/s);
    assert.match(told[9], /no table "staf".*staff/);
    assert.match(told[10], /SELEC/);
    assert.match(told[11], /Cells are not searched/);
    assert.match(told[12], /^CREATE TABLE "staff" \("pay"/);
  });

  test('the model hears which answer check warned, in fixed words', async (t) => {
    const sql = ['SELECT id FROM staff ORDER BY pay DESC LIMIT 1', "SELECT id FROM staff WHERE since < '2020-01-01'"];
    const model = await mockModel(t, { '?': [{ sql }, 'Done.'] });
    const { status, stderr } = await finished(scratch(t, FILES).start(['ask', 'Pay?', ...model.flags, ...BLIND]));
    assert.equal(status, 0, stderr);
    assertBlind(model);
    assert.deepEqual(
      toolAnswers(model).map((told) => told.match(/^Note (\w+):/)?.[1]),
      ['limit_tie', 'empty_answer'],
    );
  });

  test('nor by the filter, the starters, or a turn from before the setting', async (t) => {
    const script = {
      Before: [{ sql: "FROM staff WHERE team = 'secret-b'" }, 'It is secret-b, with 7341.'],
      '?': [{ sql: ['FROM scope', 'FROM staff', 'SELECT nope FROM scope', 'SELECT team::INT FROM scope'] }, 'See above.'],
    };
    const [box, model] = [scratch(t, FILES), await mockModel(t, script)];
    const post = async (server, name, json) => events(await (await server.fetch(`/console/api/${name}`, { json })).text()).map(({ data }) => data);
    const open = await serve(box, [box.data, ...model.flags]);
    const [{ conversation: id }] = await post(open, 'ask', { question: 'Before', scope });
    await open.close();

    const [from, server] = [model.bodies().length, await serve(box, [box.data, ...model.flags, ...BLIND])];
    await post(server, 'starters', { scope });
    const answers = await post(server, 'ask', { question: 'Now?', scope, id });
    await post(server, 'ask', { question: 'Again?', scope, id });
    assert.equal(answers.find(({ type }) => type === 'answer').result.rows[0][1], 'secret-b');
    assert.equal(model.bodies().length, from + 5);
    assertBlind(model, from);
    assert.match(JSON.stringify(model.requests().at(-1)), /Before.*See above.*filter_not_applied.*nope/);
    await server.close();
  });

  test("nor by a widget's rows, parameters or description, or by what a page sends back", async (t) => {
    const fetch = { calls: [{ name: 'get_widget_data', arguments: { widget_uuids: ['w1', 'w2'] } }] };
    const model = await mockModel(t, { '?': [fetch, { sql: ['FROM widget_a_2', 'SELECT name::INT FROM widget_a_2'] }, 'So.'] });
    const box = scratch(t);
    const server = await serve(box, [box.data, ...model.flags, ...BLIND]);
    const widget = (uuid) => ({ uuid, origin: 'o', widget_id: 'a', name: 'A', description: 'secret', params: [{ name: 'p', current_value: 'secret' }] });
    const data = { w1: { items: [{ content: '[{"name":"secret-c"}]' }] }, w2: { error_type: 'unexpected', content: 'secret' } };
    const { ask, messages } = workspace(server, [widget('w1'), widget('w2')], data);
    const steps = [{ role: 'assistant', text: 'secret', calls: [{ id: 'a', name: 'execute_client_sql', arguments: '{"queries":[1]}' }] }];
    const result = { items: [{ secret: 7341 }], notes: [{ code: 'secret', message: 'secret' }] };
    messages.push(
      { role: 'human', content: 'Earlier' },
      { role: 'tool', function: 'execute_client_sql', input_arguments: { queries: [{ sql: "SELECT 'secret'" }] }, data: [result], extra_state: { smew_steps: steps } },
      { role: 'tool', function: 'get_widget_data', input_arguments: { data_sources: [{ id: 'a', input_args: { p: 'secret' } }] }, data: [data.w1] },
      { role: 'ai', content: 'It is secret.' },
    );
    assert.deepEqual(artifacts(await ask('Go?'))[0].content, [{ name: 'secret-c' }]);
    assertBlind(model);
    await server.close();
  });

  test("the query tool's text for a model, and its errors, hold none", (t) => {
    const box = scratch(t, FILES);
    const call = (sql) => box.call('query', { sql, scope }, [box.data, ...BLIND]);
    const { result, for_model } = call('FROM scope');
    assert.equal(result.rows[0][2], 7341);
    assert.doesNotMatch(for_model + call('SELECT team::INT FROM scope').error.message, /secret|7341/);
  });

  test('a misspelt value sends nothing', async (t) => {
    const model = await mockModel(t, { '?': ['So.'] });
    const { status, stderr } = await finished(scratch(t, FILES).start(['ask', 'Pay?', ...model.flags, '--set', 'model_sees=shema']));
    assert.match(stderr, /model_sees is rows or schema, not "shema"/);
    assert.deepEqual([status > 0, model.bodies()], [true, []]);
  });
});
