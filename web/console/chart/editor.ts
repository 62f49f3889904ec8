// The controls that choose a chart. Each change is told at once.
import { columnsOf, type Table } from "../../shared/chart/table";
import { themes } from "../../shared/tokens";
import { type Child, chooser, fill, h } from "../ui/dom";
import { chartTypes, type Choice, combinings, isNumeric, repeats } from "./choice";

type Pairs = [string, string][];

const paints = ["Blue", "Orange", "Green", "Pink", "Sky", "Red"].map((name, index): [string, string] => [themes.light.series[index] ?? "", name]);

/** What each type calls its x, its y and its series. One with no name is not offered. */
const labels: Record<Choice["type"], [string, string, string]> = {
  bars: ["Categories", "Values", "Colour"],
  columns: ["X axis", "Y axis", "Colour"],
  line: ["X axis", "Y axis", "Colour"],
  area: ["X axis", "Y axis", "Colour"],
  scatter: ["X axis", "Y axis", "Colour"],
  pie: ["Slices", "Values", ""],
  heatmap: ["X axis", "Values", "Y axis"],
  histogram: ["X axis", "", "Colour"],
};

export function chartEditor(table: Table, first: Choice, changed: (choice: Choice) => void, ...more: Child[]): HTMLElement {
  const columns = columnsOf(table).filter(({ role }) => role !== "other");
  const numbers = columns.filter(isNumeric).map(({ name }) => name);
  const measures = columns.filter(({ role }) => role === "measure").map(({ name }) => name);
  const controls = h("div.controls");
  const title = h("input", { value: first.title ?? "", maxLength: 200, placeholder: "None" });
  let choice = first;

  /** Mends what the change has made impossible. */
  function settled(next: Choice): Choice {
    const { type } = next;
    const x = type === "histogram" && !numbers.includes(next.x) ? (next.y[0] ?? numbers[0] ?? next.x) : next.x;
    const y = type === "scatter" && next.y.length === 0 ? numbers.filter((name) => name !== x).slice(0, 1) : /^(pie|heatmap)$/.test(type) ? next.y.slice(0, 1) : next.y;
    const other = columns.find(({ name, role }) => name !== x && role !== "measure")?.name;
    const series = type === "pie" || y.length > 1 ? undefined : type === "heatmap" ? (next.series ?? other) : next.series;
    const mended = { ...next, x, y, series };
    return { ...mended, combine: y.length > 0 && repeats(mended, table) ? (next.combine ?? "sum") : undefined };
  }

  function change(part: Partial<Choice>): void {
    const focused = controls.contains(document.activeElement) && document.activeElement?.ariaLabel;
    changed((choice = settled({ ...choice, ...part })));
    draw();
    [...controls.querySelectorAll<HTMLElement>("select, input")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  function valueChoices(): Pairs {
    const together = /^(pie|heatmap)$/.test(choice.type) ? [] : [choice.y, measures.filter((name) => name !== choice.x).slice(0, 8)].filter((names) => names.length > 1);
    const lists = [...numbers.map((name) => [name]), ...together, ...(choice.type === "scatter" ? [] : [[]])];
    return [...new Map(lists.map((names) => [JSON.stringify(names), names.join(", ") || "Number of rows"]))];
  }

  function seriesChooser(label: string): HTMLElement {
    const isRows = choice.type === "heatmap";
    const byColumn = columns.map(({ name }): [string, string] => [`:${name}`, isRows ? name : `By ${name}`]);
    const chosen = choice.series === undefined ? (choice.paint ?? "") : `:${choice.series}`;
    const choose = (value: string) => change(value.startsWith(":") ? { series: value.slice(1), paint: undefined } : { series: undefined, paint: value || undefined });
    return chooser(label, isRows ? byColumn : [["", "Plain"], ...byColumn, ...paints], chosen, choose);
  }

  function draw(): void {
    const { type, x, y, series, combine, isStacked = false } = choice;
    const [xLabel, yLabel, seriesLabel] = labels[type];
    const types = Object.entries(chartTypes).filter(([name]) => numbers.length > 0 || !/^(scatter|histogram)$/.test(name));
    const xs = type === "histogram" ? numbers : columns.map(({ name }) => name);
    const stack = h("input", { type: "checkbox", ariaLabel: "Stack", checked: isStacked, onchange: () => change({ isStacked: !isStacked }) });
    fill(
      controls,
      chooser("Type", types, type, (name) => change({ type: name as Choice["type"] })),
      chooser(xLabel, xs.map((name) => [name, name]), x, (name) => change({ x: name })),
      yLabel && chooser(yLabel, valueChoices(), JSON.stringify(y), (names) => change({ y: JSON.parse(names) as string[] })),
      combine && chooser("Combine rows", Object.entries(combinings), combine, (how) => change({ combine: how as Choice["combine"] })),
      seriesLabel && y.length <= 1 && seriesChooser(seriesLabel),
      /^(bars|columns|area)$/.test(type) && (series !== undefined || y.length > 1) && h("label.check", {}, stack, "Stack"),
    );
  }

  title.oninput = () => changed((choice = { ...choice, title: title.value.trim() || undefined }));
  draw();
  return h("div.chart-editor", { role: "group", ariaLabel: "Chart settings" }, controls, h("div.ends", {}, h("label", {}, "Title", title), more));
}
