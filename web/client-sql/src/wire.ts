// The shapes that cross the network, under the names that OpenBB's agent protocol gives them.
import { MAX_ERROR_CHARACTERS, spelled } from './limits.js';

/** A widget's `metadata.data_table`: all that an agent learns of its rows before a query. */
export interface DataTable {
  dialect: 'duckdb-wasm';
  table_name: string;
  description?: string;
  row_count: number;
  columns: { name: string; type: string; label?: string }[];
}

export type ParamValue = string | number | boolean | readonly string[];

/** An entry of a request's `widgets.primary`. */
export interface WireWidget {
  uuid: string;
  origin: string;
  widget_id: string;
  name: string;
  description: string;
  params: { name: string; type: 'text' | 'number' | 'boolean'; description: string; current_value: ParamValue }[];
  metadata: { data_table?: DataTable };
}

/** One query of an `execute_client_sql` call. */
export interface Query {
  sql: string;
  widget_uuids: string[];
  row_limit?: number;
}

export interface QuerySuccess {
  /** `content` is a JSON array of row objects. */
  items: [{ content: string; data_format: { data_type: 'object'; parse_as: 'table' } }];
  /** This field and the next two are smew's additions. Types are DuckDB's names. */
  schema: { name: string; type: string }[];
  truncated: boolean;
  notes: { code: 'table_cut' | 'result_cut'; message: string }[];
}

export interface QueryFailure {
  error_type: 'unexpected';
  content: string;
}

export type QueryResult = QuerySuccess | QueryFailure;

/** The data of a `copilotFunctionCall` event. */
export interface FunctionCall {
  function: string;
  input_arguments: { queries: Query[] };
  extra_state?: unknown;
}

/** The data of a `copilotStatusUpdate` event. An agent reports its failures this way too. */
export interface Status {
  eventType: 'INFO' | 'WARNING' | 'ERROR';
  message: string;
  details?: unknown[];
  artifacts?: Artifact[];
}

/** The data of a `copilotMessageArtifact` event. */
export interface Artifact {
  type: 'table' | 'chart';
  uuid: string;
  name: string;
  description: string;
  content: Record<string, unknown>[];
  chart_params?: Record<string, unknown>;
}

export function failure(cause: unknown): QueryFailure {
  const message = cause instanceof Error ? cause.message : String(cause);
  const rest = message.length - MAX_ERROR_CHARACTERS;
  const content =
    rest > 0 ? `${message.slice(0, MAX_ERROR_CHARACTERS)}… (${spelled(rest)} more characters)` : message;
  return { error_type: 'unexpected', content };
}
