import { inferType, isColumnType, knownTypes, type ColumnType } from './columns.js';
import { MAX_TABLE_ROWS, spelled } from './limits.js';
import { columnName } from './names.js';
import type { DataTable, ParamValue, WireWidget } from './wire.js';

export interface Widget {
  uuid: string;
  name: string;
  description?: string;
  /** What its rows are narrowed to, such as a period. The model is told, so that it compares like with like. */
  params?: Readonly<Record<string, ParamValue>>;
  /** One object for each row, keyed by column. */
  rows: readonly object[];
  /** Types by key, for the columns whose values don't show theirs. */
  types?: Readonly<Record<string, ColumnType>>;
}

export interface Column {
  key: string;
  name: string;
  type: ColumnType;
}

function paramType(value: unknown): WireWidget['params'][number]['type'] | undefined {
  if (typeof value === 'boolean') return 'boolean';
  if (Number.isFinite(value)) return 'number';
  return [value].flat().every((one) => typeof one === 'string') ? 'text' : undefined;
}

export function checkWidget({ uuid, name, rows, types = {}, params = {} }: Widget): void {
  if (typeof uuid !== 'string' || uuid === '' || typeof name !== 'string') {
    throw new TypeError('A widget needs a uuid and a name, both strings.');
  }
  if (!Array.isArray(rows)) throw new TypeError(`The rows of "${name}" must be an array.`);
  const odd = rows.findIndex((row) => typeof row !== 'object' || row === null || Array.isArray(row));
  if (odd >= 0) throw new TypeError(`rows[${odd}] of "${name}" must be an object, keyed by column.`);
  for (const [key, type] of Object.entries(types)) {
    if (!isColumnType(type)) throw new TypeError(`The type of "${key}" is ${type}; use ${knownTypes}.`);
  }
  for (const [key, value] of Object.entries(params)) {
    if (!paramType(value)) throw new TypeError(`The param "${key}" must be text, a list of texts, a number or a boolean.`);
  }
}

/** One version of a widget's rows. The page keeps it, as the engine may lose its copy at any time. */
export class WidgetTable {
  readonly name: string;
  readonly widget: Widget;
  readonly #totalRows: number;
  #columns: Column[] | undefined;

  constructor(widget: Widget, name: string) {
    this.name = name;
    this.widget = { ...widget, params: structuredClone(widget.params ?? {}), rows: widget.rows.slice(0, MAX_TABLE_ROWS) };
    this.#totalRows = widget.rows.length;
  }

  /** Found on first use, so that a widget that ticks costs little until someone asks about it. */
  get columns(): Column[] {
    return (this.#columns ??= this.#findColumns());
  }

  /** What a reader of any result from this table must know, if it lacks some of the widget's rows. */
  get cut(): string | undefined {
    if (this.#totalRows <= MAX_TABLE_ROWS) return undefined;
    return (
      `${this.name} holds only the first ${spelled(MAX_TABLE_ROWS)} of the widget's ` +
      `${spelled(this.#totalRows)} rows, so counts and totals from it leave the rest out.`
    );
  }

  cells(key: string): unknown[] {
    // A row that lacks a column called "constructor" must not lend it Object's.
    const inherited = key in Object.prototype;
    return this.widget.rows.map((row) =>
      inherited && !Object.hasOwn(row, key) ? null : (row as Record<string, unknown>)[key],
    );
  }

  describe(): WireWidget {
    const { uuid, name, description = '' } = this.widget;
    const metadata = this.columns.length > 0 ? { data_table: this.#dataTable() } : {};
    const params = Object.entries(this.widget.params ?? {}).map(([key, value]) => ({
      name: key,
      type: paramType(value) ?? 'text',
      description: '',
      current_value: value,
    }));
    return { uuid, origin: 'dashboard', widget_id: uuid, name, description, params, metadata };
  }

  #dataTable(): DataTable {
    // The cut goes here too, for agents that don't read a result's notes.
    const description = [this.widget.description, this.cut].filter(Boolean).join(' ');
    return {
      dialect: 'duckdb-wasm',
      table_name: this.name,
      ...(description && { description }),
      row_count: this.widget.rows.length,
      columns: this.columns.map(({ key, name, type }) => ({
        name,
        type,
        ...(key !== name && { label: key }),
      })),
    };
  }

  #findColumns(): Column[] {
    const declared = new Map(Object.entries(this.widget.types ?? {}));
    const keys = new Set<string>();
    for (const row of this.widget.rows) for (const key of Object.keys(row)) keys.add(key);
    for (const key of declared.keys()) keys.add(key);

    const taken = new Set<string>();
    return [...keys].map((key) => {
      const name = columnName(key, taken);
      taken.add(name);
      return { key, name, type: declared.get(key) ?? inferType(this.cells(key)) };
    });
  }
}
