import { messageOf } from "../../shared/chart/json";
import { count } from "../card/format";
import type { Condition, Tally } from "../server";
import { button, fill, h, iconButton, keepingFocus } from "../ui/dom";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";
import { demand, nameOf } from "./conditions";
import { addCondition, editCondition } from "./picker";

export function filterBar(workspace: Workspace): HTMLElement {
  const chips = h("span.chips");
  const tally = h("span.tally", { role: "status" });
  const add = button("Add filter", () => addCondition(workspace, add), "filter");
  const clear = button("Clear", () => keep([]));
  const undo = button("Undo", () => (workspace.undoFilter(), undo.hidden && add.focus()), "undo");
  const counting = new Latest();

  function keep(conditions: Condition[]): void {
    add.focus();
    workspace.setFilter(conditions);
  }

  function chip(condition: Condition): HTMLElement {
    const { table, clause } = condition;
    const columns = workspace.catalog.value?.sources.find(({ name }) => name === table)?.columns;
    const field = clause.computed ? { name: clause.column, type: clause.computed.type } : columns?.find(({ name }) => name === clause.column);
    const onclick = () => field && editCondition(workspace, table, field, edit, clause);
    const label = [h("span", {}, nameOf(condition)), " ", h("strong", {}, demand(condition))];
    const edit: HTMLElement = h("button", { type: "button", title: clause.computed?.sql ?? "Change this filter", onclick }, label);
    const remove = () => keep(workspace.conditions.value.filter((other) => other !== condition));
    return h("span.chip", {}, edit, iconButton("close", `Remove the filter on ${clause.column}`, remove));
  }

  function countRows(conditions: Condition[]): void {
    function show(counted: Tally): void {
      const partly = counted.used < conditions.length && `, by ${counted.used} of ${count(conditions.length, "condition")}`;
      workspace.tally.set(counted);
      fill(tally, `${counted.rows.toLocaleString()} of ${count(counted.all, "row")} in ${counted.table}`, partly);
    }
    counting.stop();
    fill(tally);
    workspace.tally.set(undefined);
    if (conditions.length > 0) void counting.run((signal) => workspace.server.tally(conditions, signal), show, (error) => fill(tally, messageOf(error)));
  }

  workspace.catalog.watch((catalog) => (add.disabled = !catalog?.sources.length));
  workspace.conditions.watch((conditions) => {
    keepingFocus(() => fill(chips, conditions.map(chip)), () => add);
    clear.hidden = conditions.length === 0;
    undo.hidden = workspace.earlierFilters.length === 0;
    countRows(conditions);
  });
  return h("section.filter-bar", { ariaLabel: "Filter" }, add, chips, clear, undo, tally);
}
