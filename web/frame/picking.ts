// Which of the spec's rows a mark stands for.
import { asObject, type Json, objects } from "../shared/chart/json";
import { viewsOf } from "../shared/chart/views";

export const rowKey = "smew row";

/** Numbers the rows, since Vega copies them. A mark that adds rows up keeps the first one's number. */
export function numberRows(spec: Json): void {
  objects(asObject(spec.data).values).forEach((row, index) => (row[rowKey] = index));
  for (const { spec: view, mark, channels } of viewsOf(spec)) {
    const isSimple = view.mark && /^(arc|area|bar|circle|line|point|rect)$/.test(String(mark));
    if (isSimple && view.encoding && channels.some(({ own }) => own.aggregate))
      asObject(view.encoding).detail ??= { aggregate: "min", field: rowKey, type: "quantitative", title: rowKey };
  }
}

export function rowOf(item: unknown): number | undefined {
  const { datum, mark } = asObject(item);
  const row = asObject(datum)[rowKey] ?? asObject(datum)[`min_${rowKey}`];
  // A line or an area is one mark for many rows.
  return typeof row === "number" && !/^(line|area|trail|group)$/.test(String(asObject(mark).marktype)) ? row : undefined;
}

/** Gives whether any mark can be picked. */
export function markPickable(stage: Element, picked: number[]): boolean {
  const chosen = new Set(picked);
  let any = false;
  for (const element of stage.querySelectorAll(".role-mark > *")) {
    const row = rowOf((element as { __data__?: unknown }).__data__);
    if (row === undefined) continue;
    element.classList.add("pickable");
    element.classList.toggle("faded", chosen.size > 0 && !chosen.has(row));
    any = true;
  }
  return any;
}
