// Vega-Lite sorts categories by the alphabet, which scrambles weekdays and undoes an ORDER BY.
import { asObject } from "./json";
import { periodOrder } from "./periods";
import { distinct, present } from "./table";
import { valuesOf, type View } from "./views";

/** Vega-Lite turns a list to sort by into one nested expression. */
const longestSort = 60;
const positions = /^(x|y|row|column|facet)$/;
const legends = /^(color|fill|stroke|shape|strokeDash|xOffset|yOffset)$/;
const sortsAsText = (value: unknown) => /^(\d{4}\b|Q[1-4]$|\d\d:\d\d)/.test(String(value));

export function mendOrder(views: View[]): void {
  const channels = views.flatMap((view) => view.channels.map((channel) => ({ view, channel })));
  // Layers share a scale, so an order that one of them gives must meet no other.
  const sorted = new Set(
    channels.filter(({ channel }) => "sort" in channel.whole).map(({ channel }) => channel.whole.field),
  );
  for (const { view, channel } of channels) {
    const { name, own, whole } = channel;
    const discrete = whole.type === "nominal" || whole.type === "ordinal";
    if (!discrete || !own.field || sorted.has(own.field) || whole.timeUnit || whole.bin) continue;
    if (!positions.test(name) && !legends.test(name)) continue;
    const values = distinct(present(valuesOf(view, channel) ?? []));
    if (values.length === 0) continue;
    const inTime = typeof values[0] === "string" ? periodOrder(values) : undefined;
    const natural = values.every((v) => (typeof v === "number" ? whole.type === "ordinal" : sortsAsText(v)));
    if (!inTime) {
      if (positions.test(name) && !natural) own.sort = null;
    } else if (!natural || inTime.some((value, i) => i > 0 && String(value) < String(inTime[i - 1]))) {
      if (inTime.length <= longestSort || !/^[xy]$/.test(name)) own.sort = inTime;
      else own.scale = { domain: inTime, ...asObject(whole.scale) };
    }
  }
}
