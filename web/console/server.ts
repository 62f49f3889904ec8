// All that the page asks of the server. A method that fails throws an Error fit to be shown.
import type { Table } from "../shared/chart/table";
import type { Choice } from "./chart/choice";

export type { Table };
export type Field = Table["schema"][number];
export type Value = string | number | boolean | null;

export interface Note {
  code: string;
  /** A warning unless it says otherwise. */
  level?: "warning" | "info";
  message: string;
}

interface Subject {
  column: string;
  /** An expression over the table's columns, of which `column` is then only the name. */
  computed?: { sql: string; type: string };
}

export type Clause = Subject & ({ kind: "pick" | "semi_join"; values: Value[] } | { kind: "range"; min?: Value; max?: Value });

/** One chip of the filter bar. */
export interface Condition {
  table: string;
  clause: Clause;
  /** The pin that was clicked to make it, which it leaves whole. */
  pin?: string;
}

/** What the table `scope` holds. Only the server looks into its clauses. */
export interface Scope {
  table: string;
  clauses?: unknown[];
}

export interface Tally {
  /** The table that `scope` is of. */
  table: string;
  rows: number;
  all: number;
  /** How many of the conditions narrow it. */
  used: number;
}

/** Where a result's column comes from. With `table`, a condition on `sql` picks the rows that hold a value. */
export interface Lineage {
  is_amount: boolean;
  table?: string;
  sql?: string;
  /** Where `sql` is no more than a column. */
  column?: string;
}

export interface Query {
  sql: string;
  scope?: Scope;
  /** How many columns it gives, which sorting and `distinct` need. */
  width?: number;
}

export interface Answer extends Query {
  /** What ran in place of `sql`, with the filter written in. */
  ran?: string;
  result: Table;
  notes: Note[];
  /** In words, the filter that narrowed these rows. */
  filter?: string | null;
  /** The filter only picked rows: their shares, ranks and totals are among all. */
  keeps_figures?: boolean;
  /** An answer from the first release has neither of these. */
  lineage?: Lineage[];
  /** A pattern such as "€#,##0.00" or "0.0%" for each column that has a unit. */
  formats?: Record<string, string>;
}

export interface Refusal {
  sql: string;
  error: Note;
}

export interface Run {
  answers: Answer[];
  /** The steps that it made. */
  kept: string[];
  error?: Note;
}

export interface Order {
  column: number;
  descending: boolean;
}

/** A part of a query's whole result: the rows from `offset` on, or one column's `distinct` values. */
export interface Slice {
  order?: Order;
  offset?: number;
  limit?: number;
  distinct?: number;
}

export interface HistoryEntry {
  sql: string;
  failed: boolean;
  updated: number;
}

export type Part = { type: "text"; text: string } | ({ type: "answer" } & (Answer | Refusal));

export interface Ending {
  notes?: Note[];
  error?: Note;
}

export interface Turn extends Ending {
  id: string;
  question: string;
  parts: Part[];
  /** The table that its SQL knows as `scope`. */
  scope_table?: string | null;
}

export type AskEvent =
  | Part
  | { type: "started"; conversation: string; turn: string }
  | { type: "query"; sql: string }
  | { type: "waiting"; message: string };

export interface ArtifactLink {
  id: string;
  title: string;
  version: number;
}

export interface Artifact extends ArtifactLink {
  latest: number;
  code: string;
  /** On the query that an agent drew it from. */
  warnings?: string[];
}

/** What the reader made of an answer. */
export interface Chip {
  artifact?: string | null;
  chart?: Choice | null;
}

export interface Heading {
  id: string;
  title: string;
  asked_at: number;
}

export interface Conversation {
  title: string;
  turns: Turn[];
  /** The `id` is `TURN/N` for a turn's Nth answer. */
  chips: (Chip & { id: string })[];
}

export interface Pin {
  id: string;
  title: string;
  sql: string;
  scope_table?: string | null;
  /** Orders the board. */
  place: number;
  chart?: Choice | null;
  ignores_filter?: boolean;
}

/** What a saved board is made of. `page` has a {{slot}} for each of the others but `frame`. */
export type BoardPieces = Record<"page" | "script" | "style" | "nonce" | "frame", string>;

export interface Source {
  name: string;
  kind: string;
  path: string | null;
  row_count: number | null;
  column_count: number | null;
  columns: Field[];
  description?: string;
  /** Of a view or a step. */
  sql: string | null;
  /** The reading keys that were set here. Only a table from files has them. */
  corrections?: Record<string, string>;
}

export interface Reference {
  table: string;
  column: string;
  to_table: string;
  to_column: string;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Catalog {
  sources: Source[];
  references: Reference[];
  skipped: Skipped[];
  notes: Note[];
}

export interface ColumnProfile extends Field {
  nulls: number;
  distinct: number | null;
  min: Value;
  max: Value;
  mean: Value;
  stddev: Value;
  outliers: number | null;
  top?: { value: Value; count: number }[];
}

export interface Hit {
  table?: string;
  column?: string;
  value?: string;
  count?: number;
}

export interface Opening {
  model: string | null;
  /** Why a model that is partly set cannot be used. */
  model_help: string | null;
  config_file: string;
  /** Changes whenever that file does. */
  config_stamp: string;
  folders: string[];
  conditions: Condition[];
  drafts: { id: string; text: string }[] | null;
  /** How many records of each kind the first release left, which this project could take over. */
  adoptable: Record<string, number> | null;
}

export interface Question {
  question: string;
  /** The conversation that it follows on from. */
  id?: string;
  conditions: Condition[];
}

type Noted<T> = Promise<T & { notes: Note[] }>;

export interface Server {
  open(): Promise<Opening>;
  /** Reads the settings again. */
  reload(): Promise<unknown>;
  adopt(): Promise<unknown>;
  keepDraft(id: string, text: string): Promise<unknown>;
  keepFilter(conditions: Condition[]): Promise<unknown>;
  tally(conditions: Condition[], signal: AbortSignal): Promise<Tally>;

  catalog(): Promise<Catalog>;
  /** How its file was read. */
  readingNotes(source: string): Noted<object>;
  profile(source: string): Noted<{ row_count: number; columns: ColumnProfile[] }>;
  peek(source: string, offset: number): Noted<{ result: Table }>;
  search(text: string, signal: AbortSignal): Noted<{ hits: Hit[] }>;
  connect(path: string): Noted<{ sources: unknown[]; skipped: Skipped[] }>;
  disconnect(source: string): Promise<unknown>;
  /** Replaces its corrections. Those under which it cannot be read fail, and change nothing. */
  correct(table: string, keys: Record<string, string>): Promise<unknown>;

  /** A script from the editor, which goes into the history. Its `scope` is the filter's, unless one is given. */
  run(sql: string, filter: { conditions: Condition[]; scope?: Scope }, signal: AbortSignal): Promise<Run>;
  rows(query: Query, slice?: Slice, signal?: AbortSignal): Promise<Table>;
  /** Every row, as CSV. */
  download(query: Query, order?: Order): Promise<Blob>;
  lineage(query: Query): Promise<Lineage[]>;
  /** The same query with its `scope` written in. */
  standalone(query: Query): Promise<{ sql: string }>;
  history(): Promise<HistoryEntry[]>;
  clearHistory(): Promise<unknown>;
  report(markdown: string, format: "html" | "xlsx", filename: string): Noted<{ path: string }>;

  /** Aborting stops the model and its query. The turn is kept as far as it got. */
  ask(question: Question, listen: (event: AskEvent) => void, signal: AbortSignal): Promise<Ending>;
  starters(conditions: Condition[], listen: (text: string) => void, signal: AbortSignal): Promise<unknown>;
  /** With `text`, those that mention it. */
  conversations(text?: string): Promise<Heading[]>;
  conversation(id: string): Promise<Conversation>;
  renameConversation(id: string, title: string): Promise<unknown>;
  removeConversation(id: string): Promise<unknown>;
  keepChip(conversation: string, id: string, chip: Chip): Promise<unknown>;

  pins(): Promise<Pin[]>;
  /** Makes a new pin when there is no `id`. */
  keepPin(pin: Partial<Pin>): Promise<Pin>;
  removePin(id: string): Promise<unknown>;
  runPin(id: string, conditions: Condition[], signal: AbortSignal): Promise<Answer>;
  boardPieces(): Promise<BoardPieces>;

  artifacts(): Promise<ArtifactLink[]>;
  artifact(id: string, version?: number): Promise<Artifact>;
  /** Makes an artifact or, with an `id`, its next version. */
  keepArtifact(artifact: { id?: string; title: string; code: string }): Promise<{ id: string; version: number }>;
  removeArtifact(id: string): Promise<unknown>;
  /** One version with its title: as an SVG, a page that works offline, or Vega-Lite. */
  exportArtifact(id: string, version: number, format: "svg" | "html" | "json"): Promise<string>;
}
