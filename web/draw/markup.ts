// Stands in for Vega's SVG writer (see bundle.mjs), whose seven replacements for each attribute
// are a third of the time that a scatter plot takes, and let through what XML forbids.
import { namesResource } from "../shared/chart/refuse";

/** False for any text that `special` matches. Defined in src/draw-worker/script.c. */
declare function isPlain(text: string): boolean;

const special = /[&<>"]|[^ -\ufffd]/g;
const entities: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\t": "&#9;",
  "\n": "&#10;",
  "\r": "&#13;",
};
const escape = (text: string) => (isPlain(text) ? text : text.replace(special, (found) => entities[found] ?? "\ufffd"));

const paints = new Set(["fill", "stroke", "style", "stop-color"]);

type Attributes = Record<string, unknown>;

/** For `opacity`, librsvg paints a layer the size of the chart. With one paint, that paint's own looks the same. */
function foldOpacity(path: Attributes): void {
  if (typeof path.opacity !== "number" || (path.fill && path.stroke)) return;
  const name = path.fill ? "fill-opacity" : "stroke-opacity";
  path[name] = Math.min(path.opacity, 1) * Number(path[name] ?? 1);
  path.opacity = undefined;
}

class Markup {
  private readonly parts: string[] = [];
  private readonly tags: string[] = [];
  private readonly allowed = new Set<string>();
  /** The last tag, until its first child or its end closes it. */
  private started = "";

  open(tag: string, ...sets: (Attributes | null)[]): this {
    if (tag === "path" && sets[0]) foldOpacity(sets[0]);
    this.enter();
    this.tags.push(tag);
    this.started = `<${tag}`;
    for (const set of sets) for (const name in set) this.attr(name, set[name]);
    return this;
  }

  attr(name: string, value: unknown): this {
    if (value === null || value === undefined) return this;
    const text = String(value);
    if (paints.has(name) && !this.allowed.has(text)) this.allow(text);
    this.started += ` ${name}="${escape(text)}"`;
    return this;
  }

  text(value: unknown): this {
    this.enter();
    this.parts.push(escape(String(value)));
    return this;
  }

  close(): this {
    const tag = this.tags.pop();
    this.parts.push(this.started ? `${this.started}/>` : `</${tag}>`);
    this.started = "";
    return this;
  }

  toString(): string {
    return this.parts.join("");
  }

  private enter(): void {
    if (this.started) this.parts.push(`${this.started}>`);
    this.started = "";
  }

  /** A colour can come from the rows, so only here does it show whether one is an address. */
  private allow(paint: string): void {
    if (namesResource(paint)) throw new Error("A colour or style names an address, and a chart loads nothing. Use plain colours.");
    this.allowed.add(paint);
  }
}

export const markup = () => new Markup();
