// The SQL view: an editor over the cards of its last run.
import { artifactChip } from "../artifacts/chip";
import type { Card } from "../card/card";
import { liveCard } from "../card/live";
import { pendingCard } from "../card/parts";
import { viewOf } from "../chart/view";
import type { Answer, Run, Source } from "../server";
import { address, type View } from "../shell/view";
import { button, type Child, fill, h, link, primary } from "../ui/dom";
import { failure } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { editor } from "./editor";
import { openHistory } from "./history";
import { typedName } from "./language";
import { placeOfMistake } from "./mistake";

/** A name for a result that no question names, such as "revenue by region". */
function titleOf({ result }: Answer): string {
  const view = viewOf(result);
  const keys = view.kind === "chart" ? view.keys : [];
  const others = result.schema.map(({ name }) => name).filter((name) => !keys.includes(name));
  const listed = others.slice(0, 3).join(", ") + (others.length > 3 ? "…" : "");
  return [listed, keys.join(" and ")].filter(Boolean).join(" by ");
}

const columnsOf = ({ result }: Answer) => JSON.stringify(result.schema.map(({ name }) => name));

export function sqlView(workspace: Workspace): View {
  const box = editor(tables, run, () => workspace.drafts.set("sql", box.text()));
  const start = primary(button("Run", run, "run"));
  const stop = button("Stop", () => (latest.stop(), finish(h("p.hint", {}, "Stopped."))), "stop");
  const hint = h("span.hint");
  const steps = h("div.steps", { role: "group", ariaLabel: "Steps" });
  const output = h("div.parts.output");
  const latest = new Latest();
  let cards: Card[] = [];

  /** With no filter, SQL that came from an answer still has its `scope`: the whole table. */
  const scopeTable = () => (workspace.conditions.value.length > 0 ? undefined : workspace.errand.value?.scopeTable);

  function tables(): Source[] {
    const all = workspace.catalog.value?.sources ?? [];
    const filtered = all.filter(({ name }) => name === (workspace.tally.value?.table ?? scopeTable()));
    return [...all, ...filtered.map((table) => ({ ...table, name: "scope" }))];
  }

  function finish(...children: Child[]): void {
    if (document.activeElement === stop) box.focus();
    stop.hidden = true;
    fill(output, children);
  }

  /** A query that is run again with the same columns keeps the chart that was chosen for it. */
  function cardOf(answer: Answer): Card {
    const choice = cards.find((card) => columnsOf(card.answer) === columnsOf(answer))?.choice;
    return liveCard(workspace, answer, { title: titleOf(answer), choice, onChoice: () => {} });
  }

  function present({ answers, kept, error }: Run): void {
    if (answers.length > 0) cards = answers.map(cardOf);
    const shown = answers.length > 0 ? cards.map((card) => [card.element, artifactChip(workspace, card, titleOf(card.answer))]) : [];
    const done = kept.length > 0 ? `Kept as ${kept.length > 1 ? "steps" : "a step"}: ${kept.join(", ")}.` : !error && answers.length === 0 && "Done.";
    finish(error && failure(error.message), done && h("p.hint", { role: "status" }, done), shown);
    void workspace.loadCatalog();
  }

  function run(): void {
    const { text, from } = box.chosen();
    const whole = box.text();
    if (!text.trim()) return box.focus();
    stop.hidden = false;
    box.mark();
    fill(output, pendingCard(text));

    async function work(signal: AbortSignal): Promise<Run> {
      await workspace.catalogRead;
      const table = scopeTable();
      return workspace.server.run(text, { conditions: workspace.conditions.value, scope: table ? { table } : undefined }, signal);
    }

    function show(outcome: Run): void {
      const passed = outcome.answers.reduce((at, { sql }) => Math.max(at, text.indexOf(sql, at) + sql.length), 0);
      const at = outcome.error && placeOfMistake(outcome.error.message, text, passed);
      if (at !== undefined && box.text() === whole) box.mark(from + at);
      present(outcome);
    }
    void latest.run(work, show, (error) => finish(failure(error)));
  }

  stop.hidden = true;
  box.setText(workspace.drafts.get("sql"));
  workspace.errand.watch((errand) => {
    if (!errand) return;
    box.setText(errand.sql);
    latest.stop();
    finish();
    if (errand.runs) run();
  });
  workspace.tally.watch((tally) =>
    fill(hint, tally ? [h("code", {}, "scope"), ` holds the filtered rows of ${tally.table}.`] : "Ctrl+Enter runs the selection, or everything."),
  );
  workspace.catalog.watch((catalog) => {
    const [first] = catalog?.sources ?? [];
    const kept = (catalog?.sources ?? []).filter(({ kind }) => kind === "step").map(({ name }) => link(address("sources", name), "step", name));
    fill(steps, kept.length > 0 ? ["Steps", kept] : [h("span", {}, h("code", {}, "CREATE TABLE name AS …"), " keeps a query as a step, which other queries can read.")]);
    if (first && !box.text() && !output.hasChildNodes()) box.setText(`SELECT *\nFROM ${typedName(first.name)}\nLIMIT 100`);
  });
  const history = button("History", () => openHistory(workspace, (sql) => (box.setText(sql), box.focus())), "clock");
  const desk = h("div.desk", {}, box.element, h("div.row", {}, hint, h("div.actions", {}, history, stop, start)));
  return { title: "SQL", element: h("div.view", {}, h("div.page", {}, h("h1", {}, "SQL"), desk, steps, output)), show: box.focus };
}
