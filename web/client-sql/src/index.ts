export { Chat, type ChatEvent, type ChatOptions } from './chat.js';
export { ClientSql, type ClientSqlOptions } from './client.js';
export type { ColumnType } from './columns.js';
export type { Widget } from './table.js';
export type {
  Artifact,
  DataTable,
  ParamValue,
  Query,
  QueryFailure,
  QueryResult,
  QuerySuccess,
  Status,
  WireWidget,
} from './wire.js';
