// A table's profile: a small card for each column.
import { isIdentifier, isNumberType } from "../../shared/chart/table";
import { exact, speller } from "../card/format";
import type { ColumnProfile, Value } from "../server";
import { h } from "../ui/dom";

const percent = new Intl.NumberFormat(undefined, { style: "percent", maximumSignificantDigits: 3, roundingMode: "trunc" } as Intl.NumberFormatOptions);
const shownValues = 5;

function commonest({ top = [] }: ColumnProfile): HTMLElement | false {
  const most = Math.max(...top.map(({ count }) => count));
  const items = top.slice(0, shownValues).map(({ value, count }) => {
    const item = h("li", {}, h("span", { title: exact(value) }, exact(value)), h("small", {}, count.toLocaleString()));
    item.style.setProperty("--share", `${(100 * count) / most}%`);
    return item;
  });
  return most > 1 && h("ul.commonest", { ariaLabel: "Commonest values" }, items);
}

function columnCard(column: ColumnProfile, rows: number): HTMLElement {
  const { name, type, nulls } = column;
  // A mean is no year, whatever its column is.
  const measure = { name: "", type: "DOUBLE" };
  const spelt = (value: Value | undefined, field = { name, type }) => (value ?? null) !== null && speller(field, [value], { isAmount: field === measure })(value);
  const isMeasured = !isIdentifier(name);
  const facts = {
    Empty: nulls ? `${nulls.toLocaleString()} (${percent.format(nulls / rows)})` : "none",
    Distinct: spelt(column.distinct, measure),
    Least: spelt(column.min),
    Greatest: spelt(column.max),
    Mean: isMeasured && spelt(column.mean, isNumberType(type) ? measure : column),
    "Std. deviation": isMeasured && spelt(column.stddev, measure),
    Outliers: isMeasured && Boolean(column.outliers) && spelt(column.outliers, measure),
  };
  const entries = Object.entries(facts).map(([label, text]) => text && [h("dt", {}, label), h("dd", { title: text }, text)]);
  const heading = h("header", {}, h("h3", { title: name }, name), h("code", { title: type }, type.toLowerCase()));
  return h("article.column", { ariaLabel: name }, heading, h("dl", {}, entries), commonest(column));
}

export const profileCards = (columns: ColumnProfile[], rows: number): HTMLElement =>
  h("div.cards", {}, columns.map((column) => columnCard(column, rows)));
