// The form that makes an artifact's next version: by the chart's controls, or in its spec.
import { bind } from "../../shared/chart/bind";
import { isDateText } from "../../shared/chart/dates";
import { asObject, isObject, type Json, objects, parseSpec } from "../../shared/chart/json";
import { distinct, present, type Table } from "../../shared/chart/table";
import { type Choice, choiceOfSpec, specOf } from "../chart/choice";
import { chartEditor } from "../chart/editor";
import type { Artifact } from "../server";
import { fill, folded, form, h } from "../ui/dom";
import { failure } from "../ui/notices";

function tableOf(rows: Json[]): Table {
  const names = distinct(rows.flatMap(Object.keys)) as string[];
  const schema = names.map((name) => {
    const values = present(rows.map((row) => row[name]));
    return { name, type: values.every((value) => typeof value === "number") ? "DOUBLE" : values.every(isDateText) ? "TIMESTAMP" : "VARCHAR" };
  });
  return { schema, rows: rows.map((row) => names.map((name) => row[name] ?? null)) };
}

const drawingOf = (choice: Choice) => JSON.stringify({ ...choice, title: undefined });

export function changeForm(artifact: Artifact, preview: (code: string) => void, save: (title: string, code: string) => Promise<void>): HTMLElement {
  const stored = parseSpec(artifact.code);
  const { data, ...rest } = stored;
  const table = tableOf(objects(asObject(data).values));
  const first = { ...choiceOfSpec(stored, table), title: artifact.title };
  const text = h("textarea.code", { value: JSON.stringify(rest, null, 2), rows: 14, spellcheck: false, ariaLabel: "Vega-Lite spec" });
  const submit = h("button.button.primary", {}, `Save as v${artifact.latest + 1}`);
  const problem = h("div");
  let last: Choice = first;
  let rows = data;

  const code = () => JSON.stringify({ data: rows, ...parseSpec(text.value) });

  async function guarded(work: () => Promise<void> | void): Promise<void> {
    fill(problem);
    submit.disabled = true;
    try {
      await work();
    } catch (error) {
      fill(problem, failure(error));
    }
    submit.disabled = false;
  }

  /** A new title leaves the rest of the spec alone. What stands under the title, such as a warning, stays. */
  function choose(choice: Choice): void {
    const before = parseSpec(text.value);
    const { data: bound, ...drawing } = drawingOf(choice) === drawingOf(last) ? { ...before, data: rows } : bind(table, specOf(choice, table)).spec;
    const title = { ...(isObject(before.title) ? before.title : {}), text: choice.title ?? "" };
    [last, rows] = [choice, bound];
    text.value = JSON.stringify({ ...drawing, title }, null, 2);
    preview(code());
  }

  text.onchange = () => guarded(() => preview(code()));
  const editor = chartEditor(table, first, (choice) => void guarded(() => choose(choice)));
  editor.querySelector(".controls")?.toggleAttribute("hidden", table.rows.length === 0);
  return form("stack", () => guarded(() => save(last.title ?? "", code())), editor, folded("spec", "Vega-Lite spec", text), problem, h("div.buttons", {}, submit));
}
