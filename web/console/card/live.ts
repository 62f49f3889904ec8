// A card in the console, with the actions that need the server or the filter bar.
import { Picker } from "../filter/these";
import type { Answer, Pin, Query } from "../server";
import { button, type Child, iconButton } from "../ui/dom";
import { attempt, toast } from "../ui/notices";
import { frame, type Workspace } from "../workspace";
import { Card, type CardOptions } from "./card";

export interface LiveOptions extends Omit<CardOptions, "frame" | "whole"> {
  /** The pin that it shows. Any other card offers to be pinned. */
  pin?: string;
  /** It offers to open its SQL in the editor. */
  isEditable?: boolean;
}

/** What gives the answer's rows again. None for one from the first release that a filter narrowed. */
export function queryOf({ sql, ran, scope, filter, result }: Answer): Query | undefined {
  const width = result.schema.length;
  return ran ? { sql: ran, width } : filter && !scope?.clauses ? undefined : { sql, scope, width };
}

/** One at a time, so that a double click finds the first click's pin. */
let pinning = Promise.resolve();

async function pin(workspace: Workspace, { answer: { sql, scope }, choice }: Card, title: string): Promise<void> {
  // The chart's title becomes the pin's.
  const chart = choice && { ...choice, title: undefined };
  const isSame = (other: Pin) =>
    other.sql.trim() === sql.trim() && (!scope || other.scope_table === scope.table) && JSON.stringify(other.chart ?? null) === JSON.stringify(chart);
  if (workspace.pins.value.some(isSame)) return toast("That is on the board.");
  await workspace.server.keepPin({ title: choice?.title ?? title, sql, scope_table: scope?.table, chart });
  await workspace.loadPins();
  toast("Pinned to the board.");
}

export function liveCard(workspace: Workspace, answer: Answer, options: LiveOptions): Card {
  const { server } = workspace;
  const query = queryOf(answer);
  const actions: Child = [
    options.pin === undefined && button("Pin", () => (pinning = pinning.then(() => attempt(() => pin(workspace, card, options.title)))), "pin"),
    options.isEditable && iconButton("code", "Open in the SQL editor", () => workspace.edit({ sql: answer.sql, scopeTable: answer.scope?.table })),
  ];
  const whole: CardOptions["whole"] = query && { rows: (slice, signal) => server.rows(query, slice, signal), csv: (order) => server.download(query, order) };
  const card: Card = new Card(answer, { ...options, frame, actions, whole });
  // A query whose tables have gone cannot be traced, and its card then only shows its rows.
  const lineage = answer.lineage ? Promise.resolve(answer.lineage) : server.lineage({ sql: answer.sql, scope: answer.scope }).catch(() => []);
  void lineage.then((columns) => card.allowPicking(new Picker(workspace, answer, columns, options.pin)));
  return card;
}
