// The example dashboard: three widgets become tables, and a chat answers from them.
import workerUrl from '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url';
import wasmUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { Chat, ClientSql } from 'smew-client-sql';
import { startChat } from './chat.js';
import { bars, card, count, find, grid } from './draw.js';
import { deliveries, LAST_DAY, stock, visits } from './rows.js';

const tables = new ClientSql({ wasmUrl, workerUrl });
const period = find<HTMLSelectElement>('#period');
const tally = { held: 0, sent: 0 };

function showTally(): void {
  find('#tally').textContent = `${count(tally.held)} in this page · ${count(tally.sent)} of results sent`;
}

function showWidgets(): void {
  const inPeriod = ({ day }: { day: string }): boolean => day >= period.value;
  const params = { first_day: period.value, last_day: LAST_DAY };
  const traffic = {
    uuid: '7c1e40a2-5d0b-4f6e-9a37-2b8c61d4e905',
    name: 'Web visits',
    description: 'Visits to the shop by day, region and channel.',
    params,
    rows: visits.filter(inPeriod),
  };
  const shelves = {
    uuid: 'b94f27d6-13a8-4c52-8e70-f5a0c39b1d48',
    name: 'Stock',
    description: 'Units on hand now. Reorder below the minimum.',
    rows: stock,
  };
  const parcels = {
    uuid: '3ad85f19-c6e4-47b1-b2d9-08e7a4f6c523',
    name: 'Deliveries',
    description: 'One row a parcel. Over 3 days is late.',
    params,
    rows: deliveries.filter(inPeriod),
    types: { cost: 'DECIMAL(6,2)' } as const,
  };
  const widgets = [traffic, shelves, parcels];
  for (const widget of widgets) tables.setWidget(widget);

  const byMonth = new Map<string, number>();
  for (const row of traffic.rows) {
    const month = new Date(row.day).toLocaleString('en', { month: 'short', timeZone: 'UTC' });
    byMonth.set(month, (byMonth.get(month) ?? 0) + row.visits);
  }
  find('#widgets').replaceChildren(
    card(traffic, bars(byMonth)),
    card(shelves, grid(shelves.rows)),
    card(parcels, grid(parcels.rows)),
  );
  tally.held = widgets.reduce((sum, { rows }) => sum + rows.length, 0);
  showTally();
}

const headers: Record<string, string> = {};

/** Moves the link's token out of the address. The console keeps its own under the same key. */
function takeToken(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given !== null) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  headers.Authorization = `Bearer ${sessionStorage.getItem('token') ?? ''}`;
}

takeToken();
addEventListener('hashchange', takeToken);
showWidgets();
period.addEventListener('change', showWidgets);
startChat(new Chat({ url: '/v1/query', tables, headers }), (rows) => {
  tally.sent += rows;
  showTally();
});
