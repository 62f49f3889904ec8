// From the rows of an answer to conditions: a click on a mark, and "Filter to these".
import { columnsOf, distinct } from "../../shared/chart/table";
import type { Answer, Condition, Lineage, Value } from "../server";
import type { Workspace } from "../workspace";
import { sameSubject } from "./conditions";
import { canFilter } from "./picker";

/** The most that a condition holds. */
const mostValues = 10_000;

export class Picker {
  private readonly names: string[];

  /** `pin` is the pin that shows the answer, if one does. */
  constructor(
    private readonly workspace: Workspace,
    private readonly answer: Answer,
    private readonly lineage: Lineage[],
    private readonly pin?: string,
  ) {
    this.names = columnsOf(answer.result).map(({ name }) => name);
  }

  private isTraced(index: number): boolean {
    const field = this.answer.result.schema[index];
    return this.lineage[index]?.table !== undefined && field !== undefined && canFilter(field);
  }

  private condition(index: number, values: unknown[]): Condition {
    const { table = "", column, sql = "" } = this.lineage[index] ?? {};
    const computed = column === undefined ? { sql, type: this.answer.result.schema[index]?.type ?? "" } : undefined;
    return { table, clause: { kind: "pick", column: column ?? this.names[index] ?? "", computed, values: values as Value[] }, pin: this.pin };
  }

  /** The places of a chart's keys. None unless a filter can name them all, as fewer would pick other marks too. */
  placesOf(keys: string[]): number[] {
    const places = keys.map((key) => this.names.indexOf(key));
    return places.every((place) => this.isTraced(place)) ? places : [];
  }

  /** The column that best names a row: one that tells them all apart, else a chart's key, else any label. */
  keyPlace(keys: string[]): number | undefined {
    const columns = columnsOf(this.answer.result);
    const labels = columns.flatMap(({ role }, index) => (role !== "measure" && this.isTraced(index) ? [index] : []));
    const isUnique = (index: number) => distinct(columns[index]?.values ?? []).length === this.answer.result.rows.length;
    const drawn = labels.filter((index) => keys.includes(this.names[index] ?? ""));
    return drawn.find(isUnique) ?? labels.find(isUnique) ?? drawn.find((index) => columns[index]?.role === "label") ?? drawn[0] ?? labels[0];
  }

  describe(places: number[]): string {
    return places.map((place) => this.condition(place, [])).map(({ table, clause }) => `${table}.${clause.column}`).join(" and ");
  }

  private held(places: number[]): (Condition | undefined)[] {
    return places.map((place) => this.workspace.conditions.value.find((other) => sameSubject(other, this.condition(place, []))));
  }

  /** The rows that the filter names by all of these columns. */
  picked(places: number[], rows: unknown[][]): number[] {
    const lists = this.held(places).map((held) => new Set<unknown>(held && held.clause.kind !== "range" ? held.clause.values : []));
    return rows.flatMap((row, index) => (places.every((place, i) => lists[i]?.has(row[place])) ? [index] : []));
  }

  /** Filters to one row's values, or takes that filter off again. */
  toggle(places: number[], row: unknown[]): void {
    const { workspace } = this;
    const held = this.held(places);
    const isAlone = held.every((condition) => condition?.clause.kind !== "range" && condition?.clause.values.length === 1);
    if (isAlone && this.picked(places, [row]).length > 0) workspace.setFilter(workspace.conditions.value.filter((other) => !held.includes(other)));
    else workspace.narrow(places.map((place) => this.condition(place, [row[place]])));
  }

  /** Filters to every value of a column, in the whole result. */
  async takeAll(place: number, whole: (distinct: number, limit: number) => Promise<unknown[][]>): Promise<void> {
    const { rows, truncated } = this.answer.result;
    const values = truncated ? (await whole(place, mostValues + 1)).flat() : distinct(rows.map((row) => row[place]));
    if (values.length > mostValues)
      throw new Error(`${this.names[place]} has more than ${mostValues.toLocaleString()} values here, which is more than a filter holds. Narrow the query, or keep it as a step.`);
    this.workspace.narrow([this.condition(place, values)]);
  }

  /** Calls `watcher` now and whenever the filter changes, while `node` is on the page. */
  watch(node: Node, watcher: () => void): void {
    this.workspace.conditions.watchWhile(node, watcher);
  }
}
