// The dialog that makes or changes one condition: first a column, then its values or its range.
import { isIdentifier, isNumberType } from "../../shared/chart/table";
import { brief, exact } from "../card/format";
import type { Clause, Field, Value } from "../server";
import { containsText, quotedName } from "../sql/language";
import { openDialog } from "../ui/dialog";
import { button, fill, form, h, searchBox, skeleton } from "../ui/dom";
import { failure } from "../ui/notices";
import { Latest } from "../ui/state";
import type { Workspace } from "../workspace";

const listed = 200;
const isDate = (type: string) => /^(DATE|TIMESTAMP)/.test(type) && !type.endsWith("]");
export const canFilter = ({ type }: Field): boolean => !/^(STRUCT|MAP|UNION|BLOB)|\]$/.test(type);

interface Editing {
  workspace: Workspace;
  table: string;
  field: Field;
  before?: Clause;
  apply(clause: Clause): void;
}

const applyButton = () => h("button.button.primary", {}, "Apply");

function valuesForm({ workspace, table, field, before, apply }: Editing): HTMLElement {
  const chosen = new Set<Value>(before?.kind === "range" ? [] : before?.values);
  const search = searchBox("Find a value", load, 150);
  const list = h("div.choices", {}, skeleton("line"));
  const submit = Object.assign(applyButton(), { disabled: chosen.size === 0 });
  const latest = new Latest();

  function choice(value: Value, rows?: unknown): HTMLElement {
    const onchange = () => {
      if (!chosen.delete(value)) chosen.add(value);
      submit.disabled = chosen.size === 0;
    };
    const label = h("span", { className: value === null ? "null" : "" }, brief(value));
    const tally = typeof rows === "number" && h("small", {}, rows.toLocaleString());
    return h("label", {}, h("input", { type: "checkbox", checked: chosen.has(value), onchange }), label, tally);
  }

  function show(rows: unknown[][]): void {
    const found = new Set(rows.map(([value]) => value));
    const others = search.value ? [] : [...chosen].filter((value) => !found.has(value));
    const remark = rows.length === listed ? `The ${listed} commonest. Search for others.` : rows.length === 0 && "No values.";
    fill(list, others.map((value) => choice(value)), rows.map(([value, n]) => choice(value as Value, n)), remark && h("p.hint", {}, remark));
  }

  function load(): void {
    const column = before?.computed ? `(${before.computed.sql})` : quotedName(field.name);
    const where = search.value && `WHERE ${containsText(column, search.value)}`;
    const sql = `SELECT ${column}, count(*) FROM ${quotedName(table)} ${where} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${listed}`;
    void latest.run(
      (signal) => workspace.server.rows({ sql }, {}, signal),
      ({ rows }) => show(rows),
      (error) => fill(list, failure(error)),
    );
  }

  load();
  const send = () => apply({ kind: "pick", column: field.name, computed: before?.computed, values: [...chosen] });
  return form("stack", send, search, list, h("div.buttons", {}, submit));
}

function rangeForm({ workspace, table, field, before, apply }: Editing): HTMLElement {
  const type = isDate(field.type) ? "date" : "number";
  const was = before?.kind === "range" ? before : undefined;
  const from = h("input", { type, step: "any", value: String(was?.min ?? "") });
  const to = h("input", { type, step: "any", value: String(was?.max ?? "") });
  const extent = h("p.hint", {}, "Both ends are included.");
  const column = quotedName(field.name);
  const end = (which: string) => (type === "date" ? `CAST(${which}(${column}) AS DATE)` : `${which}(${column})`);
  workspace.server.rows({ sql: `SELECT ${end("min")}, ${end("max")} FROM ${quotedName(table)}` }).then(
    ({ rows }) => extent.prepend(`The values run from ${rows[0]?.map(exact).join(" to ")}. `),
    (error) => extent.replaceWith(failure(error)),
  );

  // A number that a double would change goes as text.
  const bound = ({ value }: HTMLInputElement) => (String(Number(value)) === value ? Number(value) : value || undefined);
  function check(): void {
    const backwards = from.valueAsNumber > to.valueAsNumber && "The end comes before the start.";
    to.setCustomValidity(backwards || (from.value || to.value ? "" : "Give a start, an end or both."));
  }
  from.oninput = to.oninput = check;
  check();
  const send = () => apply({ kind: "range", column: field.name, min: bound(from), max: bound(to) });
  const ends = h("div.ends", {}, h("label", {}, "From", from), h("label", {}, "To", to));
  return form("stack", send, ends, extent, h("div.buttons", {}, applyButton()));
}

export function editCondition(workspace: Workspace, table: string, field: Field, anchor?: Element, given?: Clause): void {
  const isOnField = ({ column, computed }: Clause) => column === field.name && !computed;
  const before = given ?? workspace.conditions.value.find((other) => other.table === table && isOnField(other.clause))?.clause;
  const measures = isDate(field.type) || (isNumberType(field.type) && !isIdentifier(field.name));
  const ranged = before ? before.kind === "range" : measures;
  function apply(clause: Clause): void {
    dialog.close();
    workspace.narrow([{ table, clause }]);
  }
  const content = (ranged ? rangeForm : valuesForm)({ workspace, table, field, before, apply });
  const dialog = openDialog(`${table} · ${field.name}`, content, anchor);
}

export function addCondition(workspace: Workspace, anchor: Element): void {
  const search = searchBox("Find a column", show);
  const list = h("div.choices");

  function entry(table: string, field: Field): HTMLElement {
    const element = button(field.name, () => {
      dialog.close();
      editCondition(workspace, table, field, anchor);
    });
    element.append(h("small", { ariaHidden: "true" }, field.type.toLowerCase()));
    return element;
  }

  function show(): void {
    const wanted = search.value.toLowerCase();
    const groups = (workspace.catalog.value?.sources ?? []).flatMap(({ name, columns }) => {
      const fields = columns.filter((field) => canFilter(field) && `${name}.${field.name}`.toLowerCase().includes(wanted));
      const entries = fields.map((field) => entry(name, field));
      return fields.length > 0 ? [h("div", { role: "group", ariaLabel: name }, h("h3", {}, name), entries)] : [];
    });
    fill(list, groups, groups.length === 0 && h("p.hint", {}, "No such column."));
  }

  show();
  const first = () => list.querySelector("button")?.click();
  const dialog = openDialog("Filter by", form("stack", first, search, list), anchor);
}
