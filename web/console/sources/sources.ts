// The Sources view: every table, or one of them.
import type { Catalog, Source } from "../server";
import { adoptionOffer } from "../shell/adopt";
import { address, type View } from "../shell/view";
import { button, type Child, emptyState, fill, h, keepingFocus, link, skeleton } from "../ui/dom";
import { icon } from "../ui/icons";
import { failure, notesList } from "../ui/notices";
import type { Workspace } from "../workspace";
import { connectButton, skippedList } from "./connect";
import { iconOf, sizeOf, tablePage } from "./table";

/** The page says these in its own way. */
const shownOtherwise = ["no_sources", "files_skipped"];

function sourceCard(source: Source): HTMLElement {
  const heading = h("header", {}, icon(iconOf(source)), h("h2", {}, source.name), h("code", {}, source.kind));
  const isCorrected = Object.keys(source.corrections ?? {}).length > 0;
  const names = h("p.names", {}, source.description ?? source.columns.slice(0, 30).map(({ name }) => name).join(", "));
  const card = link(address("sources", source.name), undefined, heading, h("p", {}, sizeOf(source) || "Not read", isCorrected && " · corrected"), names);
  return Object.assign(card, { className: "source", title: source.path ?? "" });
}

function overview(workspace: Workspace, { sources, skipped, notes }: Catalog): Child {
  const remarks = notesList(notes.filter(({ code }) => !shownOtherwise.includes(code)));
  const passedOver = skipped.length > 0 && skippedList(skipped, workspace.opening.folders);
  const help = h("p", {}, "CSV, Parquet, JSON, spreadsheets and SQLite files become tables. They are read where they are, and never changed.");
  if (sources.length === 0) return [emptyState("folder", "Open your data", help, connectButton(workspace)), remarks, passedOver];
  const tools = h("div.actions", {}, button("Refresh", () => workspace.loadCatalog(), "refresh"), connectButton(workspace));
  return [h("div.row", {}, h("h1", {}, "Sources"), tools), adoptionOffer(workspace), remarks, h("div.cards", {}, sources.map(sourceCard)), passedOver];
}

export function sourcesView(workspace: Workspace): View {
  const page = h("div.page", { tabIndex: -1 });
  const element = h("div.view", { hidden: true }, page);
  const opened = { tab: "" };
  let table = "";
  let drawn = "";

  /** A table's page stays as it is while only other tables change. */
  function draw(): void {
    const catalog = workspace.catalog.value;
    const source = catalog?.sources.find(({ name }) => name === table);
    const facts = JSON.stringify([table, source ?? catalog]);
    if (element.hidden || facts === drawn) return;
    drawn = facts;
    page.classList.toggle("roomy", source !== undefined);
    const content = !catalog
      ? [h("div.row", {}, h("h1", {}, table || "Sources")), skeleton("block")]
      : source
        ? tablePage(workspace, source, opened)
        : [table && failure(`There is no table named ${table}.`), overview(workspace, catalog)];
    keepingFocus(() => fill(page, content), () => page);
  }

  function show(name: string): void {
    [table, drawn, opened.tab] = [name, "", ""];
    draw();
  }

  workspace.catalog.watch(draw);
  return { title: "Sources", element, show };
}
