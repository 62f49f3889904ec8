// One table: its schema, its profile, its rows, and how it is read.
import { count } from "../card/format";
import { Grid } from "../card/grid";
import { canFilter, editCondition } from "../filter/picker";
import type { Field, Slice, Source } from "../server";
import { address } from "../shell/view";
import { highlighted, quotedName, typedName } from "../sql/language";
import { confirmed } from "../ui/dialog";
import { button, type Child, fill, h, iconButton, link, skeleton, toggle } from "../ui/dom";
import type { IconName } from "../ui/icons";
import { attempt, failure, infoList, notesList, warningList } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { correctionTab } from "./correct";
import { profileCards } from "./profile";

type Tab = (workspace: Workspace, source: Source) => Promise<Child>;

export const iconOf = ({ sql }: Source): IconName => (sql === null ? "table" : "step");

export const sizeOf = ({ row_count: rows, column_count: columns }: Source): string =>
  [typeof rows === "number" && count(rows, "row"), typeof columns === "number" && count(columns, "column")].filter(Boolean).join(" · ");

const schemaTab: Tab = async (workspace, { name: table, columns }) => {
  const { notes } = await workspace.server.readingNotes(table);
  const joins = workspace.catalog.value?.references ?? [];
  const jump = (arrow: string, to: string, column: string) => link(address("sources", to), undefined, `${arrow} ${to}.${column}`);

  function row(field: Field): HTMLElement {
    const links = joins.map((join) => [
      join.table === table && join.column === field.name && jump("→", join.to_table, join.to_column),
      join.to_table === table && join.to_column === field.name && jump("←", join.table, join.column),
    ]);
    const filter = canFilter(field) && iconButton("filter", `Filter by ${field.name}`, () => editCondition(workspace, table, field));
    const type = h("td", { title: field.type }, h("code", {}, field.type.toLowerCase()));
    return h("tr", {}, h("td", { title: field.name }, field.name), type, h("td.joins", {}, links), h("td.tool", {}, filter));
  }
  const headings = h("tr", {}, ["Column", "Type", "Joins", ""].map((text) => h(text ? "th" : "td", {}, text)));
  const listing = h("table.schema", {}, h("thead", {}, headings), h("tbody", {}, columns.map(row)));
  return [warningList(notes), infoList(notes), columns.length > 0 && h("div.card", {}, h("div.scroller", {}, listing))];
};

const profileTab: Tab = async (workspace, { name }) => {
  const { columns, row_count: rows, notes } = await workspace.server.profile(name);
  return [notesList(notes), profileCards(columns, rows)];
};

const rowsTab: Tab = async ({ server }, { name, columns, row_count: rows }) => {
  const query = { sql: `SELECT * FROM ${quotedName(name)}`, width: columns.length };
  const fetch = (slice: Slice, signal?: AbortSignal) => server.rows(query, { ...slice, limit: 200 }, signal);
  const result = { ...(await fetch({})), total_rows_available: rows };
  return h("div.card", {}, new Grid({ result }, { fetch, pageRows: 15 }).element);
};

const sqlTab: Tab = async (_, { sql }) => h("div.card.sql", {}, highlighted(sql ?? ""));

/** `opened` holds the name of the tab on show, for when the page is drawn again. */
export function tablePage(workspace: Workspace, source: Source, opened: { tab: string }): Child {
  const { name, kind, sql } = source;
  const isStep = kind === "step";
  const body = h("div.stack");
  const latest = new Latest();
  const last: Record<string, Tab> = source.corrections ? { "File and corrections": correctionTab } : sql === null ? {} : { SQL: sqlTab };
  const tabs = Object.entries({ Schema: schemaTab, Profile: profileTab, Rows: rowsTab, ...last }).map(([label, load]) => {
    function open(): void {
      opened.tab = label;
      fill(body, skeleton("block"));
      void latest.run(() => load(workspace, source), (content) => fill(body, content), (error) => fill(body, failure(error)));
    }
    return [label, open] as const;
  });

  async function remove(): Promise<void> {
    const verb = isStep ? "Drop" : "Disconnect";
    if (!(await confirmed(`${verb} ${name}?`, isStep ? "Queries and pins that read this step will fail." : "smew forgets the table. Its file is not touched.", verb))) return;
    await workspace.server.disconnect(name);
    location.hash = "#/sources";
    await workspace.loadCatalog();
  }

  const actions = [
    button("Query", () => workspace.edit({ sql: `SELECT *\nFROM ${typedName(name)}\nLIMIT 100`, runs: true }), "code"),
    isStep && button("Edit", () => workspace.edit({ sql: `CREATE OR REPLACE TABLE ${typedName(name)} AS\n${sql}` }), "edit"),
    (isStep || source.corrections) && button(isStep ? "Drop" : "Disconnect", () => attempt(remove), "close"),
  ];
  const first = Math.max(0, tabs.findIndex(([label]) => label === opened.tab));
  tabs[first]?.[1]();
  return [
    h("div.row", {}, h("h1", {}, name), h("div.actions", {}, actions)),
    h("p.hint.about", {}, [kind, sizeOf(source), source.path].filter(Boolean).join(" · ")),
    source.description && h("p", {}, source.description),
    toggle("Show", Object.fromEntries(tabs), first),
    body,
  ];
}
