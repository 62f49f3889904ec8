// Vega-Lite stacks coloured bars and areas, and a stack of averages or rates has a height that means nothing.
import { asObject, type Json } from "./json";
import { type Channel, valuesOf, type View } from "./views";

/** Past this many bars, side by side is too thin to be worth it on a mere doubt. */
const mostInDoubt = 60;
const averageName = /(^|[^a-z])(avg|average|mean|median|quantile\w*|min|max|rate|ratio)([^a-z]|$)/i;

/** Division leaves digits that no sum of amounts has, even with a double's rounding. */
const isQuotient = (value: number) => /\.\d{7}/.test(String(Number(value.toPrecision(12))));

/** The totals of the stacks; none if no two rows share a place. */
function stackTotals(places: unknown[], values: number[]): number[] {
  const totals = new Map<unknown, number>();
  places.forEach((place, row) => totals.set(place, (totals.get(place) ?? 0) + (values[row] ?? 0)));
  return totals.size < places.length ? [...totals.values()] : [];
}

function addsUp(view: View, value: Channel, place: Channel, floats: Set<string>): boolean {
  const { aggregate, field } = value.whole;
  if (aggregate) return !/^(mean|average|median|q[13]|min|max|stdevp?|variancep?)$/.test(String(aggregate));
  const values = valuesOf(view, value)?.map((each) => Number(each) || 0);
  const totals = values ? stackTotals(valuesOf(view, place) ?? [], values) : [];
  if (!values || totals.length === 0 || /^(sum|count)\(/.test(String(field))) return true;
  const areShares = [1, 100].some((whole) => totals.every((total) => Math.abs(total - whole) <= whole / 50));
  if (areShares) return true;
  if (averageName.test(String(field)) || values.some(isQuotient)) return false;
  // Counts are integers and sums of money are decimals, but a rounded average is a double.
  const inDoubt = floats.has(String(field)) && !values.every(Number.isInteger);
  return !(inDoubt && view.mark === "bar" && values.length <= mostInDoubt);
}

/** Sets bars side by side, and lays areas over each other, unless the spec says how to stack. `floats` names the DOUBLE columns. */
export function unstackAverages(views: View[], floats: Set<string>): void {
  for (const view of views) {
    const channel = (name: RegExp) => view.channels.find((each) => name.test(each.name));
    const [x, y, color] = [channel(/^x$/), channel(/^y$/), channel(/^(color|fill)$/)];
    if (!/^(bar|area)$/.test(String(view.mark)) || !x || !y || !color?.own.field || channel(/^[xy](2|Offset)$/)) continue;
    const isValue = ({ whole }: Channel) => Boolean(whole.aggregate) || (whole.type === "quantitative" && !whole.bin);
    const [value, place] = isValue(y) ? [y, x] : [x, y];
    const isSeries = color.whole.type !== "quantitative" && color.own.field !== place.whole.field;
    if (!isValue(value) || !isSeries || "stack" in value.whole || addsUp(view, value, place, floats)) continue;
    const encoding = view.spec.encoding as Json;
    value.own.stack = null;
    const hasBands = place.whole.timeUnit || /^(nominal|ordinal)$/.test(String(place.whole.type));
    if (view.mark === "bar" && hasBands) {
      if (place.whole.timeUnit) place.own.type = "ordinal";
      delete place.own.bandPosition;
      encoding[`${place.name}Offset`] = { field: color.own.field, type: "nominal", sort: color.own.sort };
    } else if (asObject(view.spec.mark).opacity === undefined) {
      encoding.opacity ??= { value: 0.5 };
    }
  }
}
