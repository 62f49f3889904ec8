// The answer card. It draws the rows that it is given, and reaches for more only through `whole`.
import { messageOf } from "../../shared/chart/json";
import type { MountOptions } from "../../shared/mount";
import { type Choice, firstChoice } from "../chart/choice";
import { chartEditor } from "../chart/editor";
import { ChartElement } from "../chart/element";
import { type View, viewOf } from "../chart/view";
import type { Picker } from "../filter/these";
import type { Answer, Order, Slice, Table } from "../server";
import { button, type Child, download, fill, h, iconButton, toggle } from "../ui/dom";
import { icon } from "../ui/icons";
import { attempt, copyButton, infoList, toast, warningList } from "../ui/notices";
import { Watched } from "../ui/state";
import { csvOf } from "./csv";
import { count } from "./format";
import { Grid } from "./grid";
import { figures, filterLine, foldedSql, plan } from "./parts";

/** The result that the card's rows are the start of. */
export interface Whole {
  rows(slice: Slice, signal?: AbortSignal): Promise<Table>;
  csv(order?: Order): Promise<Blob>;
}

export interface CardOptions {
  /** Names the chart and the CSV file. */
  title: string;
  frame: MountOptions["frame"];
  actions?: Child;
  choice?: Choice | null;
  /** Hears each change of chart. Without it, the chart cannot be changed. */
  onChoice?: (choice: Choice | null) => void;
  whole?: Whole;
  /** Its rows are from an earlier day, so its query runs only when the reader asks. */
  isKept?: boolean;
  /** The same query's rows with no filter. */
  unfiltered?: Table;
  /** Shown as it is, in place of the one that the card would work out. */
  view?: View;
  /** Its chart is drawn out of sight too, so that it prints. */
  isEager?: boolean;
  /** The card whose place it takes. It opens as that one stands, so that nothing moves. */
  replaces?: Card;
}

/** The most rows that a chart draws. */
const chartRows = 50_000;

export class Card {
  readonly element: HTMLElement;
  readonly view: Watched<View>;
  choice: Choice | null;
  /** Settles once its chart has all the rows that it will get unasked. */
  ready: Promise<void> = Promise.resolve();
  /** The rows that its chart draws. */
  private drawn: Table;
  private isDrawnWhole: boolean;
  private chart?: ChartElement;
  private picker?: Picker;
  private keyPlace?: number;
  /** What the reader turned it to. */
  private turnedTo?: "chart" | "table";
  private readonly grid: Grid;
  private readonly plain: HTMLElement;
  private readonly switcher = h("span.switcher");
  private readonly these = h("span");
  private readonly settings = h("div");
  private readonly remarks = h("div");
  private readonly hint = h("p.pick-hint", { hidden: true });
  private readonly drawing = h("div.drawing");
  private readonly edit = iconButton("sliders", "Change the chart", () => this.toggleEditor());

  constructor(
    readonly answer: Answer,
    private readonly options: CardOptions,
  ) {
    const { result, notes } = answer;
    const { whole, replaces } = options;
    this.drawn = result;
    this.isDrawnWhole = !result.truncated || !whole;
    this.choice = options.choice ?? null;
    this.turnedTo = replaces?.turnedTo;
    this.view = new Watched(options.view ?? viewOf(result, this.choice, options.unfiltered));
    this.grid = new Grid(answer, { fetch: whole && ((slice, signal) => whole.rows(slice, signal)), beside: (row, column) => this.rowButton(row, column) });
    const isFigure = (options.view ?? viewOf(result, null, options.unfiltered)).kind === "figure";
    this.plain = plan(result) ?? (isFigure ? figures(answer) : this.grid.element);

    const canEdit = options.onChoice && result.rows.length > 0 && !this.plain.matches(".plan");
    const save = iconButton("download", "Download CSV", () => attempt(() => this.save(save)));
    const actions = h("div.actions", {}, this.these, options.actions, canEdit && this.edit, copyButton("SQL", () => answer.ran ?? answer.sql), save);
    const total = result.truncated ? result.total_rows_available : result.rows.length;
    const size = typeof total !== "number" ? `Over ${count(result.rows.length, "row")}` : count(total, "row");
    const isCut = result.truncated && !whole;
    this.element = h(
      "article.card",
      { ariaLabel: options.title },
      h("header", {}, this.switcher, h("span.size", { className: isCut ? "cut" : "" }, isCut ? `First ${result.rows.length.toLocaleString()} of ${size.toLowerCase()}` : size), actions),
      filterLine(answer),
      warningList(notes),
      [this.settings, this.remarks, this.drawing, this.plain],
      foldedSql(answer.sql, answer.ran, infoList(notes)),
    );
    this.edit.ariaExpanded = "false";
    this.show();
  }

  get showsChart(): boolean {
    return this.view.value.spec !== undefined && (this.turnedTo ?? this.view.value.kind) === "chart";
  }

  private show(): void {
    const { options } = this;
    const { spec } = this.view.value;
    if (spec && this.chart) this.chart.draw(spec);
    else if (spec) {
      const onPick = (row: number) => this.pick(this.drawn.rows[row]);
      const onMarks = (pickable: boolean) => (this.hint.hidden = !pickable || this.places.length === 0);
      this.chart = new ChartElement({ frame: options.frame, label: options.title, isEager: options.isEager, onPick, onMarks }, spec, options.replaces?.chart);
      fill(this.drawing, this.chart, this.hint);
    }
    // The card that it replaced may go now.
    options.replaces = undefined;
    const turn = (to: "chart" | "table") => () => {
      this.turnedTo = to;
      this.showSide();
    };
    fill(this.switcher, spec && toggle("View", { Chart: turn("chart"), Table: turn("table") }, this.showsChart ? 0 : 1));
    this.showSide();
    this.offer();
  }

  private showSide(): void {
    const { spec, notes } = this.view.value;
    const waits = this.showsChart && !this.isDrawnWhole;
    const drawAll = waits && this.options.isKept && h("p.more", {}, button("Run again to draw every row", () => this.drawWhole(), "refresh"));
    this.drawing.hidden = !this.showsChart;
    this.plain.hidden = this.showsChart;
    fill(this.remarks, (this.showsChart || !spec) && warningList(notes), drawAll);
    if (waits && !this.options.isKept) this.ready = this.drawWhole();
  }

  private async drawWhole(): Promise<void> {
    this.isDrawnWhole = true;
    this.drawing.ariaBusy = "true";
    try {
      const rows = await this.options.whole?.rows({ limit: chartRows });
      this.drawn = { ...this.drawn, ...rows, total_rows_available: this.answer.result.total_rows_available };
      this.turnedTo ??= "chart";
      this.redraw();
    } catch (error) {
      fill(this.remarks, warningList([{ code: "chart_cut", message: `The chart has only the first rows. ${messageOf(error)}` }]));
    }
    this.drawing.ariaBusy = null;
  }

  private redraw(): void {
    this.view.set(viewOf(this.drawn, this.choice, this.options.unfiltered));
    this.show();
  }

  private choose(choice: Choice | null): void {
    this.choice = choice;
    this.turnedTo = choice ? "chart" : undefined;
    this.redraw();
    this.options.onChoice?.(choice);
  }

  private toggleEditor(): void {
    const opens = !this.settings.hasChildNodes();
    this.edit.ariaExpanded = String(opens);
    if (!opens) return fill(this.settings);
    const table = this.options.unfiltered ?? this.drawn;
    const first = this.choice ?? firstChoice(table);
    const close = () => (this.toggleEditor(), this.edit.focus());
    const buttons = [button("Reset", () => (this.choose(null), close())), button("Done", close)];
    fill(this.settings, chartEditor(table, first, (choice) => this.choose(choice), buttons));
    this.turnedTo = "chart";
    if (this.view.value.spec) this.show();
    else this.choose(first);
  }

  private async save(control: HTMLButtonElement): Promise<void> {
    const { result } = this.answer;
    const { title, whole } = this.options;
    const isCut = result.truncated || (result as { cell_truncated?: boolean }).cell_truncated;
    if (!isCut || !whole) {
      download(title, "csv", "text/csv", csvOf({ ...result, rows: this.grid.rows }));
      if (isCut) toast("Saved only the rows that this page holds.", 8000);
    } else if (!control.ariaDisabled) {
      control.ariaDisabled = "true";
      toast("Fetching every row…");
      const rows = await whole.csv(this.grid.order).finally(() => (control.ariaDisabled = null));
      // Reading text takes a byte-order mark off, so its bytes tell.
      download(title, "csv", "text/csv", new Uint8Array(await rows.slice(0, 1).arrayBuffer())[0] === 0xef ? "" : "\uFEFF", rows);
      toast("Saved every row.");
    }
  }

  /** The columns that name a mark, if a filter can name them too. */
  private get places(): number[] {
    return this.picker?.placesOf(this.view.value.keys) ?? [];
  }

  private pick(row: unknown[] | undefined, places = this.places): void {
    if (row && places.length > 0) this.picker?.toggle(places, row);
  }

  private rowButton(row: unknown[], column: number): Child {
    if (column !== this.keyPlace) return undefined;
    return iconButton("filter", "Filter to this", () => this.pick(row, this.places.includes(column) ? this.places : [column]));
  }

  private offer(): void {
    const { picker, places } = this;
    this.hint.hidden ||= places.length === 0;
    if (!picker || places.length === 0) return;
    const picked = picker.picked(places, this.drawn.rows);
    this.chart?.offer(picked);
    fill(this.hint, icon("filter"), picked.length > 0 ? "Click it again to take the filter off" : `Click a mark to filter by ${picker.describe(places)}`);
  }

  /** Lets its marks and rows set the filter. */
  allowPicking(picker: Picker): void {
    const { whole } = this.options;
    const place = (this.keyPlace = picker.keyPlace(this.view.value.keys));
    this.picker = picker;
    picker.watch(this.element, () => this.offer());
    if (place === undefined || !whole || this.answer.result.rows.length === 0) return;
    const values = async (distinct: number, limit: number) => (await whole.rows({ distinct, limit })).rows;
    const these = button("Filter to these", () => attempt(() => picker.takeAll(place, values)), "filter");
    these.title = `Filter by the values of ${picker.describe([place])} in this result`;
    fill(this.these, these);
    this.grid.draw();
  }
}
