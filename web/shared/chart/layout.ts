// Fits a chart to the width it is given, with labels that neither collide nor fall off.
// Whatever the spec says itself is left as it is.
import { asList, asObject, isObject, type Json, objects, texts } from "./json";
import { placesInTime } from "./periods";
import { distinct } from "./table";
import { type Channel, valuesOf, type View, viewsOf } from "./views";

/** Pixels. Text is only estimated here, on the wide side; Vega measures it later. */
const letterWidth = 6.4;
const axisRoom = 80;
const legendRoom = 110;
const headerRoom = 56;
const gridRoom = 24;
const widestBand = 110;
const narrowestCell = 150;
const lowCell = 130;
const compact = 480;
const legendBelow = { orient: "bottom", columns: 2, layout: { bottom: { direction: "vertical" } } };

const isDiscrete = ({ whole }: Channel) =>
  whole.type === "nominal" || whole.type === "ordinal" || (!whole.type && !whole.aggregate && !whole.bin && !whole.timeUnit);

function find(views: View[], name: RegExp): [View, Channel] | undefined {
  for (const view of views) {
    const channel = view.channels.find((each) => name.test(each.name) && each.own.field);
    if (channel) return [view, channel];
  }
  return undefined;
}

/** Each time unit's most labels, and the letters in one. */
const unitLabels: Record<string, [number, number]> = {
  day: [7, 3],
  month: [12, 3],
  quarter: [4, 2],
  hours: [24, 5],
  date: [31, 2],
  year: [Infinity, 4],
  yearmonth: [Infinity, 8],
};

function labelValues(view: View, channel: Channel): unknown[] {
  const folded = view.transforms.find(([step]) => "fold" in step && texts(step.as)[0] === channel.whole.field);
  const listed = Array.isArray(channel.whole.sort) && channel.name === "facet" ? channel.whole.sort : undefined;
  return folded ? texts(folded[0].fold) : (listed ?? distinct(valuesOf(view, channel) ?? []));
}

/** How many labels a discrete channel has, and how wide the widest is. */
function labelsOf([view, channel]: [View, Channel]): { count: number; width: number } {
  const values = labelValues(view, channel);
  const count = values.length || 8;
  if (channel.whole.timeUnit) {
    const [most, letters] = unitLabels[String(channel.whole.timeUnit)] ?? [Infinity, 12];
    return { count: Math.min(count, most), width: letters * letterWidth };
  }
  const letters = (value: unknown) => String(value).replace(/[\u2e80-\uffff]|[A-Z]{2}/g, "$&x").length;
  const longest = values.reduce<number>((most, value) => Math.max(most, letters(value)), 0);
  return { count, width: (longest || 12) * letterWidth };
}

/** Level if they fit, slanted if not, and thinned out when even upright ones would touch. */
function turnLabels(views: View[], width: number): void {
  for (const view of views)
    for (const channel of view.channels) {
      const { name, own, whole } = channel;
      if (name !== "x" || !own.field || !isDiscrete(channel) || whole.axis === null) continue;
      const labels = labelsOf([view, channel]);
      const room = typeof view.spec.width === "number" && !view.spec.autosize ? view.spec.width : width;
      const band = room / labels.count;
      const inSequence = whole.timeUnit || labels.width <= 4 * letterWidth || placesInTime(labelValues(view, channel));
      const skippable = whole.type === "ordinal" && inSequence && (labels.count > 8 || band < 18);
      const labelAngle = labels.width + 6 <= band || skippable ? 0 : band >= 18 ? -40 : -90;
      const labelOverlap = Boolean(skippable) || band < 12;
      const labelSeparation = labelAngle === 0 ? 6 : 0;
      own.axis = { labelAngle, labelOverlap, labelSeparation, ...asObject(whole.axis) };
    }
}

function wrap(text: unknown, letters: number): unknown {
  if (typeof text !== "string" || text.length <= letters) return text;
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gu"))?.slice(0, 6);
}

function wrapTitle(spec: Json, width: number): void {
  if (spec.title === undefined) return;
  const title = isObject(spec.title) ? spec.title : { text: spec.title };
  const [text, subtitle] = [wrap(title.text, Math.floor(width / 8.8)), wrap(title.subtitle, Math.floor(width / 6.6))];
  // Vega-Lite drops a subtitle that has no title.
  const alone = { text: subtitle, subtitle: undefined, fontSize: 12, fontWeight: "normal" };
  spec.title = text || !subtitle ? { ...title, text, subtitle } : { ...title, ...alone };
}

/** Low plots stay readable when they are narrower too. */
const isLow = ({ height }: Json) => typeof height === "number" && height <= 100;

const hidesLabels = (y: unknown) => asObject(asObject(y).axis).labels === false;

/** How many plots stand side by side, after wrapping those that may wrap; 0 for a single plot. */
function plotsAcross(spec: Json, views: View[], room: number): number {
  const fitting = Math.max(1, Math.min(3, Math.floor(room / (isLow(spec) ? lowCell : narrowestCell))));
  const wrapped = (count: number) => (count === 4 ? Math.min(2, fitting) : Math.min(count, fitting));
  const facet = find(views, /^facet$/);
  const column = find(views, /^column$/);
  const listed = Array.isArray(spec.repeat) ? spec.repeat : spec.concat;
  if (facet) {
    const holder = facet[0].spec.facet ? facet[0].spec : facet[1].own;
    return Number((holder.columns ??= facet[0].spec.columns ?? wrapped(labelsOf(facet).count)));
  }
  if (listed) return Number((spec.columns ??= wrapped(asList(listed).length)));
  if (column) return labelsOf(column).count;
  const { row, column: repeated } = asObject(spec.repeat);
  const side = views.map((view) => asList(view.spec.hconcat ?? repeated).length);
  return Math.max(...side, spec.vconcat || row || find(views, /^row$/) ? 1 : 0);
}

export interface Layout {
  config: Json;
  /** The width of one plot, and how many stand side by side; 0 for a single plot. */
  plot: number;
  across: number;
}

/** Changes `spec`, and gives the config that goes with it. */
export function layout(spec: Json, width: number): Layout {
  if (width < compact && spec.hconcat) {
    // A plot that read its labels off its neighbour now needs its own.
    const [first, ...others] = objects(spec.hconcat).map((plot) => asObject(asObject(plot.encoding).y));
    for (const y of others) if (hidesLabels(y) && y.field === first?.field) y.axis = first?.axis;
    spec.vconcat = spec.hconcat;
    delete spec.hconcat;
  }
  const views = viewsOf(spec);
  for (const view of views)
    for (const side of ["width", "height"]) if (view.spec[side] === "container") view.spec[side] = undefined;
  const legendAside = width >= compact && find(views, /^(color|fill|stroke|size|shape)$/);
  const room = width - axisRoom - (legendAside ? legendRoom : 0) - (find(views, /^row$/) ? headerRoom : 0);
  const across = plotsAcross(spec, views, room);
  const x = find(views, /^x$/);
  const bands = x && isDiscrete(x[1]) ? labelsOf(x).count : 0;
  const labelLimit = Math.max(100, Math.round(width * 0.4));
  const ys = views.map((view) => find([view], /^y$/));
  const rowLabels = Math.max(...ys.map((y) => (y && isDiscrete(y[1]) ? Math.min(labelsOf(y).width, labelLimit) - 30 : 0)));

  let plot = Math.max(room - rowLabels, 60);
  let outer = width;
  if (across > 0) {
    const sharesLabels = views.some((view) => hidesLabels(asObject(view.spec.encoding).y));
    const ownAxes = sharesLabels || find(views, /^(facet|column)$/) ? 22 : axisRoom;
    plot = Math.max(Math.round((plot - gridRoom + ownAxes) / across - ownAxes), x && placesInTime(labelValues(...x)) ? 0 : Math.min(bands * 14, 300), 60);
  } else if (spec.width === undefined) {
    const grouped = find(views, /^xOffset$/);
    const needed = views[0]?.mark === "arc" ? 300 : bands && !grouped ? Math.max(bands * widestBand, 260) : plot;
    outer -= Math.max(0, plot - needed);
    plot = Math.min(plot, needed);
    spec.width = outer;
    spec.autosize ??= { type: "fit-x", contains: "padding" };
  }
  turnLabels(views, typeof spec.width === "number" && !spec.autosize ? spec.width : plot);
  wrapTitle(spec, outer - 24);
  const step = views[0]?.mark === "boxplot" ? 36 : find(views, /^yOffset$/) ? 14 : 24;
  const config = {
    view: { continuousWidth: plot, discreteWidth: plot, continuousHeight: across > 0 ? 160 : 280, discreteHeight: { step } },
    axis: { labelLimit },
    legend: width < compact ? { ...legendBelow, labelLimit: room / 2 - 30 } : {},
    header: { labelLimit: Math.max(plot, 100) },
  };
  return { config, plot, across };
}
