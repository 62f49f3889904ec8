// From a spec's text to a running Vega view: the same steps in the worker and in a browser.
import { type Loader, logger, mergeConfig, parse, View, Warn } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import type { ThemeName } from "../tokens";
import { themeConfig } from "./config";
import { contrastLayers } from "./contrast";
import { asObject, type Json, messageOf, type Note, parseSpec, shorten } from "./json";
import { fitGrid, fitSingle } from "./fit";
import { layout } from "./layout";
import { mend } from "./mend";
import { abbreviate } from "./numbers";
import { refuse } from "./refuse";
import { viewsOf } from "./views";

export interface RenderOptions {
  theme: ThemeName;
  width: number;
  /** Sees the checked spec, and gives config for this surface. */
  adapt(spec: Json): Json;
  /** In place of Vega's interpreter. */
  expressions?: typeof expressionInterpreter;
  /** Sees the view before it runs. */
  attach?(view: View): void;
  /** Hears errors that come after the first drawing. */
  onError?(message: string): void;
}

const refusal = () => Promise.reject(new Error("A chart loads nothing."));
const loader: Loader = { load: refusal, sanitize: refusal, http: refusal, file: refusal };

/** Warnings about the sizes chosen in layout.ts, or that a note already explains. */
const expected = /^(Dropping "fit|Infinite extent|Autosize "fit"|Conflicting axis property "label)/;

/** Also given for bars with labels, whose order Vega-Lite does keep. */
const sortConflict = "Domains that should be unioned has conflicting sort properties. Sort will be set to true.";

const explain = (error: unknown) => `The chart could not be drawn: ${shorten(messageOf(error), 300)}`;

/** Throws an Error that says what to change. The caller finalizes the view. */
export async function render(code: string, options: RenderOptions): Promise<{ view: View; notes: Note[] }> {
  const spec = parseSpec(code);
  refuse(spec);
  const notes = mend(spec);
  contrastLayers(spec, viewsOf(spec).map((view) => view.spec), options.theme);
  abbreviate(spec, viewsOf(spec));
  const planned = layout(spec, options.width);
  const configs = [themeConfig(options.theme), planned.config, options.adapt(spec)];

  // Vega hands an error in the dataflow to its logger, and carries on.
  const errors: unknown[] = [];
  const warnings = new Set<string>();
  let report = (error: unknown): unknown => errors.push(error);
  const log = logger(Warn, undefined, (_method, level, parts) => {
    const text = [...(parts as Iterable<unknown>)].map(messageOf).join(" ");
    if (level === "ERROR") report(text);
    else if (!expected.test(text)) warnings.add(shorten(text, 200));
  });

  let view: View | undefined;
  try {
    const config = mergeConfig(...configs) as TopLevelSpec["config"];
    const compiled = compile(spec as unknown as TopLevelSpec, { config, logger: log }).spec;
    if (!compiled.scales?.some(({ domain }) => asObject(domain).sort === true)) warnings.delete(sortConflict);
    const runtime = parse(compiled, undefined, { ast: true });
    const expr = options.expressions ?? expressionInterpreter;
    view = new View(runtime, { expr, loader, logger: log, renderer: "none" });
    options.attach?.(view);
    await view.runAsync();
    await (planned.across > 0 ? fitGrid(view, compiled, planned, options.width) : fitSingle(view, spec));
  } catch (error) {
    errors.push(error);
  }
  if (!view || errors.length > 0) {
    view?.finalize();
    throw new Error(explain(errors[0]));
  }
  report = (error) => options.onError?.(explain(error));
  for (const message of [...warnings].slice(0, 5)) notes.push({ code: "chart_warning", message });
  return { view, notes };
}
