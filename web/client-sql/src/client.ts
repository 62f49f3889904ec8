import type { Engine } from './engine/engine.js';
import { DEFAULT_RESULT_ROWS, MAX_QUERIES, MAX_RESULT_ROWS, MAX_TABLES, spelled } from './limits.js';
import { tableName } from './names.js';
import { checkWidget, WidgetTable, type Widget } from './table.js';
import { failure, type Query, type QueryResult, type QuerySuccess, type WireWidget } from './wire.js';

export interface ClientSqlOptions {
  /** Where the page's own origin serves `@duckdb/duckdb-wasm/dist/duckdb-eh.wasm`. */
  wasmUrl: string | URL;
  /** The same for `duckdb-browser-eh.worker.js`. */
  workerUrl: string | URL;
}

function ownUrl(options: ClientSqlOptions, key: keyof ClientSqlOptions): string {
  const url = options[key] ? new URL(options[key], document.baseURI) : undefined;
  if (url?.origin !== location.origin) {
    throw new TypeError(`${key} must be an address on the page's own origin, not ${options[key]}.`);
  }
  return url.href;
}

function readQuery(input: unknown): Required<Query> {
  const { sql, widget_uuids, row_limit } = (input ?? {}) as Partial<Query>;
  if (typeof sql !== 'string') throw new Error('Each query needs its "sql" as a string.');
  if (!Array.isArray(widget_uuids)) throw new Error('Each query needs "widget_uuids" as a list.');
  const rows = row_limit ?? DEFAULT_RESULT_ROWS;
  if (!Number.isInteger(rows) || rows < 1) {
    throw new Error(`"row_limit" must be a whole number from 1 to ${spelled(MAX_RESULT_ROWS)}.`);
  }
  return { sql, widget_uuids, row_limit: Math.min(rows, MAX_RESULT_ROWS) };
}

/** A page's widgets as tables. Nothing of DuckDB is fetched before the first query. */
export class ClientSql {
  readonly #wasmUrl: string;
  readonly #workerUrl: string;
  readonly #tables = new Map<string, WidgetTable>();
  #engine: Engine | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closing = new AbortController();

  constructor(options: ClientSqlOptions) {
    this.#wasmUrl = ownUrl(options, 'wasmUrl');
    this.#workerUrl = ownUrl(options, 'workerUrl');
  }

  /** Adds a widget, or replaces the one with its uuid. Call it again whenever the rows change. */
  setWidget(widget: Widget): void {
    checkWidget(widget);
    this.#tables.set(widget.uuid, new WidgetTable(widget, this.#nameFor(widget)));
  }

  /** No later query can read the widget. */
  removeWidget(uuid: string): void {
    this.#tables.delete(uuid);
  }

  /** The widgets for a request's `widgets.primary`: names, params, types and row counts, but no cells. */
  widgets(): WireWidget[] {
    return [...this.#tables.values()].map((table) => table.describe());
  }

  /**
   * Runs the `input_arguments` of an `execute_client_sql` call, and returns the tool message's
   * `data`: a result or a failure for each query, in order. Rejects only when aborted or closed.
   */
  execute(
    input: { queries: readonly Query[] },
    options: { signal?: AbortSignal } = {},
  ): Promise<QueryResult[]> {
    const signal = AbortSignal.any([this.#closing.signal, options.signal ?? []].flat());
    const results = this.#queue.then(() => this.#runAll(input?.queries, signal));
    this.#queue = results.catch(() => undefined);
    return results;
  }

  /** Stops any query, and frees the engine's memory. The next query starts it again. */
  close(): void {
    this.#closing.abort();
    this.#closing = new AbortController();
    this.#engine?.stop();
  }

  /** New rows never move a name that the agent already knows. */
  #nameFor({ uuid, name }: Widget): string {
    const earlier = this.#tables.get(uuid);
    if (earlier?.widget.name === name) return earlier.name;
    const others = [...this.#tables.values()].filter((table) => table !== earlier);
    return tableName(name, uuid, new Set(others.map((table) => table.name)));
  }

  async #runAll(queries: unknown, signal: AbortSignal): Promise<QueryResult[]> {
    const refusal = failure(`"queries" must be a list of 1 to ${MAX_QUERIES} queries. None was run.`);
    if (!Array.isArray(queries) || queries.length === 0) return [refusal];
    if (queries.length > MAX_QUERIES) return queries.map(() => refusal);
    const results: QueryResult[] = [];
    for (const query of queries) {
      results.push(await this.#run(query, signal).catch(failure));
      signal.throwIfAborted();
    }
    return results;
  }

  async #run(input: unknown, signal: AbortSignal): Promise<QuerySuccess> {
    const query = readQuery(input);
    const needed = this.#tablesFor(query);
    const current = new Set(this.#tables.values());
    signal.throwIfAborted();
    if (!this.#engine?.running) {
      const { Engine } = await import('./engine/engine.js');
      this.#engine = await Engine.start(this.#wasmUrl, this.#workerUrl, signal);
    }
    await this.#engine.hold(needed, current);
    const { json, schema, cut, tablesRead } = await this.#engine.query(query.sql, query.row_limit, signal);

    const notes: QuerySuccess['notes'] = [];
    for (const table of current) {
      if (table.cut && tablesRead.has(table.name)) notes.push({ code: 'table_cut', message: table.cut });
    }
    if (cut) notes.push({ code: 'result_cut', message: cut });
    const data_format = { data_type: 'object', parse_as: 'table' } as const;
    return { items: [{ content: json, data_format }], schema, truncated: cut !== undefined, notes };
  }

  #tablesFor({ sql, widget_uuids }: Query): WidgetTable[] {
    const unknown = widget_uuids.filter((uuid) => !this.#tables.has(uuid));
    if (unknown.length > 0) {
      const known = [...this.#tables].map(([uuid, table]) => `${uuid} (${table.name})`).join(', ');
      throw new Error(`No widget has the uuid ${unknown.join(', ')}. The page has: ${known || 'none'}.`);
    }
    // Models forget a uuid, and whether that works must not depend on what happens to be loaded.
    const words = new Set(sql.toLowerCase().match(/\w+/g));
    const needed = [...this.#tables.values()].filter(
      (table) => widget_uuids.includes(table.widget.uuid) || words.has(table.name),
    );
    if (needed.length > MAX_TABLES) {
      throw new Error(`A query can read ${MAX_TABLES} widgets at most, and this one names ${needed.length}.`);
    }
    return needed;
  }
}
