// A table in pages, which sorts by a click on a heading. A result that was cut is sorted and paged by the server.
import { isNumberType } from "../../shared/chart/table";
import type { Answer, Order, Slice, Table } from "../server";
import { type Child, fill, h, iconButton } from "../ui/dom";
import { attempt } from "../ui/notices";
import { Latest } from "../ui/state";
import { exact, spellersOf } from "./format";

const shownCharacters = 2000;
const collator = new Intl.Collator(undefined, { numeric: true });

export interface GridOptions {
  pageRows?: number;
  /** More of the whole result. Without it, a result that was cut does not sort. */
  fetch?: (slice: Slice, signal: AbortSignal) => Promise<Table>;
  /** What goes beside a cell's value. */
  beside?: (row: unknown[], column: number) => Child;
}

function sorted({ schema, rows }: Table, { column, descending }: Order): unknown[][] {
  const numeric = isNumberType(schema[column]?.type ?? "");
  return rows.toSorted((one, other) => {
    const [a, b] = [one[column], other[column]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (descending ? -1 : 1) * ((numeric && Number(a) - Number(b)) || collator.compare(exact(a), exact(b)));
  });
}

export class Grid {
  readonly element: HTMLElement;
  order?: Order;
  /** Those that are here, in that order. */
  rows: unknown[][];
  private hasMore: boolean;
  private first = 0;
  private readonly pageRows: number;
  private readonly body = h("tbody");
  private readonly headings: HTMLElement[];
  private readonly place = h("span", { role: "status" });
  private readonly back = iconButton("left", "Previous page", () => this.first > 0 && this.draw(this.first - this.pageRows));
  private readonly next = iconButton("right", "Next page", () => attempt(() => this.turn()));
  private readonly loading = new Latest();

  constructor(
    private readonly answer: Pick<Answer, "result" | "lineage" | "formats">,
    private readonly options: GridOptions = {},
  ) {
    const { schema, rows, truncated } = answer.result;
    this.rows = rows;
    this.hasMore = Boolean(truncated && options.fetch);
    this.pageRows = options.pageRows ?? 8;
    this.headings = schema.map(({ name, type }, index) => {
      const onclick = () => attempt(() => this.sortBy(index));
      const sort = h("button", { type: "button", title: `${name}: ${type}`, onclick, disabled: Boolean(truncated && !options.fetch) }, name);
      return h("th", { scope: "col", className: isNumberType(type) ? "number" : "" }, sort);
    });
    this.element = h(
      "div.grid",
      {},
      h("div.scroller", {}, h("table", {}, h("thead", {}, h("tr", {}, this.headings)), this.body)),
      rows.length === 0 && h("p.no-rows", {}, "No rows."),
      this.isPaged && h("div.pager", {}, this.place, this.back, this.next),
    );
    this.draw(0);
  }

  private get isPaged(): boolean {
    return this.hasMore || this.rows.length > this.pageRows;
  }

  draw(first = this.first): void {
    const { result } = this.answer;
    const page = this.rows.slice(first, first + this.pageRows);
    const spellers = spellersOf({ ...this.answer, result: { ...result, rows: [...result.rows, ...page] } });
    const cell = (row: unknown[], index: number) => {
      const value = row[index];
      const className = isNumberType(result.schema[index]?.type ?? "") ? "number" : "";
      const beside = this.options.beside?.(row, index);
      if (value === null) return h("td.null", { className }, "null", beside);
      return h("td", { className, title: exact(value).slice(0, shownCharacters) }, spellers[index]?.(value).slice(0, shownCharacters), beside);
    };
    // Blank rows keep the pager in its place on the last page.
    const blanks = Array.from({ length: this.isPaged ? this.pageRows - page.length : 0 }, () => h("tr.blank", { ariaHidden: "true" }));
    fill(this.body, page.map((row) => h("tr", {}, row.map((_, index) => cell(row, index)))), blanks);
    const total = (this.hasMore ? result.total_rows_available : this.rows.length)?.toLocaleString() ?? "many";
    this.first = first;
    this.place.textContent = `${(first + 1).toLocaleString()}–${(first + page.length).toLocaleString()} of ${total}`;
    // Not `disabled`, which would drop the keyboard's focus.
    this.back.ariaDisabled = String(first === 0);
    this.next.ariaDisabled = String(first + this.pageRows >= this.rows.length && !this.hasMore);
  }

  /** Gives nothing if another request has taken its place. */
  private async load(slice: Slice): Promise<unknown[][] | undefined> {
    const signal = this.loading.start();
    this.element.ariaBusy = "true";
    try {
      const table = await this.options.fetch?.(slice, signal);
      this.hasMore = Boolean(table?.truncated);
      return table?.rows;
    } catch (error) {
      if (!signal.aborted) throw error;
      return undefined;
    } finally {
      if (!signal.aborted) this.element.ariaBusy = null;
    }
  }

  private async turn(): Promise<void> {
    const first = this.first + this.pageRows;
    if (this.hasMore && first + this.pageRows > this.rows.length) {
      const more = await this.load({ order: this.order, offset: this.rows.length });
      if (!more) return;
      this.rows = [...this.rows, ...more];
    }
    if (first < this.rows.length) this.draw(first);
  }

  private async sortBy(column: number): Promise<void> {
    const { result } = this.answer;
    const before = this.order?.column === column ? this.order : undefined;
    const order = before?.descending ? undefined : { column, descending: before !== undefined };
    const rows = result.truncated ? await this.load({ order }) : order ? sorted(result, order) : result.rows;
    if (!rows) return;
    [this.rows, this.order] = [rows, order];
    this.headings.forEach((heading, index) => (heading.ariaSort = index !== order?.column ? null : order.descending ? "descending" : "ascending"));
    this.draw(0);
  }
}
