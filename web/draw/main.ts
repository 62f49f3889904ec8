// The jobs of the smew-draw worker. This runs in QuickJS, with no files, network or eval.
import "./shims";
import * as vega from "vega";
import { bind } from "../shared/chart/bind";
import { asList, asObject, type Json, messageOf, type Note, parseSpec } from "../shared/chart/json";
import { recommend } from "../shared/chart/recommend";
import { render } from "../shared/chart/render";
import type { Table } from "../shared/chart/table";
import { measure } from "./measure";
import { expressions } from "./shortcuts";

type Request =
  | { job: "bind"; table: Table; spec: string | null; title: string | null }
  | { job: "draw"; code: string; dark: boolean; width?: number };

const usualWidth = 720;
/** Past this many rows, a label on every mark is no help to a screen reader. */
const describedRows = 300;

Object.assign((vega as unknown as { textMetrics: object }).textMetrics, { width: measure });

function bindJob(table: Table, text: string | null, title?: string): Json {
  const choice = text === null ? recommend(table) : undefined;
  const { spec, notes } = bind(table, choice?.spec ?? parseSpec(text ?? ""), title);
  if (choice?.view === "table") {
    const message = `No chart suits this result, so the picture is a table. ${choice.reason}`;
    notes.push({ code: "chart_table", message });
  }
  const { mark, x, y, series } = choice ?? {};
  return { code: JSON.stringify(spec), notes, choice: mark && { mark, x, y, series } };
}

interface SceneNode {
  role?: string;
  items?: SceneNode[];
}

const hasMarks = ({ role, items = [] }: SceneNode): boolean =>
  role === "mark" ? items.length > 0 : !/^(axis|legend|title)/.test(role ?? "") && items.some(hasMarks);

async function drawJob(code: string, dark: boolean, width: number): Promise<{ svg: string; notes: Note[] }> {
  let rows = 0;
  const adapt = (spec: Json) => {
    rows = asList(asObject(spec.data).values).length;
    return rows > describedRows ? { mark: { aria: false } } : {};
  };
  const { view, notes } = await render(code, { theme: dark ? "dark" : "light", width, adapt, expressions });
  try {
    (vega as unknown as { resetSVGDefIds(): void }).resetSVGDefIds();
    const svg = await view.toSVG();
    if (rows > 0 && !hasMarks((view.scenegraph() as unknown as { root: SceneNode }).root))
      notes.push({ code: "chart_empty", message: "The chart has no marks: every row was filtered out or has no value." });
    return { svg, notes };
  } finally {
    view.finalize();
  }
}

async function run(request: Request): Promise<object> {
  if (request.job === "bind") return bindJob(request.table, request.spec, request.title ?? undefined);
  return drawJob(request.code, request.dark, request.width || usualWidth);
}

Object.assign(globalThis, {
  runJob: (request: Request) =>
    run(request).then(JSON.stringify, (error) => JSON.stringify({ refusal: messageOf(error) })),
});
