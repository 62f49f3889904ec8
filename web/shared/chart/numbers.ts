// How numbers are written on axes, in legends and in cells.
import { asObject, type Json, texts } from "./json";
import { type Channel, valuesOf, type View } from "./views";

const largest = (values: unknown[]) => values.reduce<number>((most, value) => Math.max(most, Math.abs(Number(value)) || 0), 0);

/** A short format for the cells of a heat map, and the most letters that it takes. */
export function cellFormat(numbers: number[], mayBeShares: boolean): { format: string; letters: number } {
  const reach = largest(numbers);
  const sign = Number(numbers.some((number) => number < 0));
  const digits = String(Math.round(reach)).length;
  const whole = numbers.every(Number.isInteger);
  if (mayBeShares && reach <= 1 && !whole) return { format: ".0%", letters: 4 + sign };
  if (reach >= 1e5) return { format: ".3~s", letters: 5 + sign };
  if (whole || reach >= 100) return { format: ",.0f", letters: digits + Number(digits > 3) + sign };
  return { format: reach >= 10 ? ".1f" : reach >= 0.1 ? ".2f" : ".2~g", letters: (reach >= 0.1 ? 4 : 6) + sign };
}

/** About the largest value on a channel, where its rows tell. */
function reachOf(view: View, channel: Channel): number | undefined {
  const folded = view.transforms.find(([step]) => "fold" in step && texts(step.as)[1] === channel.whole.field);
  const values = folded
    ? texts(folded[0].fold).flatMap((name) => view.scope.rows.map((row) => row[name]))
    : valuesOf(view, channel);
  if (!values || /^(count|valid|missing|distinct)$/.test(String(channel.whole.aggregate))) return undefined;
  return channel.whole.aggregate === "sum" ? values.reduce<number>((sum, value) => sum + (Math.abs(Number(value)) || 0), 0) : largest(values);
}

const guideOf = ({ name }: Channel) => (/^[xy]$/.test(name) ? "axis" : /^(color|fill|size)$/.test(name) ? "legend" : undefined);

/** Writes 20,000,000,000 as 20B, on each axis and legend whose labels the spec leaves open. */
export function abbreviate(spec: Json, views: View[]): void {
  if (/"(numberFormat|format|labelExpr)"/.test(JSON.stringify(spec.config ?? {}))) return;
  const channels = views.flatMap((view) => view.channels.map((channel) => ({ view, channel })));
  const isWritten = (channel: Channel) => ["format", "labelExpr"].some((key) => key in asObject(channel.whole[guideOf(channel) ?? ""]));
  // Layers share an axis, so the format that one gives holds for all.
  const written = new Set(channels.filter(({ channel }) => isWritten(channel)).map(({ channel }) => channel.name));
  for (const { view, channel } of channels) {
    const { name, own, whole } = channel;
    const guide = guideOf(channel);
    const isAmount = whole.type === "quantitative" || (!whole.type && Boolean(whole.aggregate));
    if (!guide || !isAmount || !own.field || whole[guide] === null || written.has(name) || whole.stack === "normalize") continue;
    if (whole.bin && guide === "legend") continue;
    const reach = reachOf(view, channel);
    if (reach !== undefined && reach < 1e5) continue;
    // A logarithmic axis leaves most of its labels empty.
    const labelExpr = `datum.label && abs(datum.value) >= ${reach ? 1e3 : 1e6} ? replace(format(datum.value, '.12~s'), 'G', 'B') : datum.value === 0 ? '0' : datum.label`;
    own[guide] = { labelExpr, ...asObject(whole[guide]) };
  }
}
