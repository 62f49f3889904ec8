// DuckDB's SQL, as far as colouring and completing it need.
import { SQLDialect } from "@codemirror/lang-sql";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { h } from "../ui/dom";

export const duckdb = SQLDialect.define({
  keywords: `all and anti as asc asof between by case cast columns create cross cube current desc describe distinct drop else end
    except exclude exists explain filter first following from full group grouping having ilike in inner intersect
    interval is join last lateral left like limit natural not nulls offset on or order outer over partition pivot
    preceding qualify range recursive replace right rollup row rows sample select semi sets summarize table then
    try_cast unbounded union unpivot using values view when where window with`.replace(/\s+/g, " "),
  types: "bigint boolean date decimal double float hugeint integer time timestamp timestamptz varchar",
  builtin: `abs any_value arg_max arg_min avg ceil coalesce concat contains corr count date_diff date_part date_trunc
    dayname dense_rank floor greatest lag lead least length lower max median min monthname nullif quantile_cont rank
    regexp_extract regexp_matches round row_number split_part stddev strftime string_agg strptime substring sum trim
    unnest upper`.replace(/\s+/g, " "),
  doubleDollarQuotedStrings: true,
});

export const quotedName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quotedText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** These two are standard SQL, since a server may run what the page writes. */
export const asText = (value: string): string => `CAST(${value} AS VARCHAR)`;
export const containsText = (value: string, text: string): string => `strpos(lower(${asText(value)}), lower(${quotedText(text)})) > 0`;

/** What duckdb_keywords() lists as reserved, or as only a type's or function's name. */
const reserved = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate
  collation column columns concurrently constraint create cross default deferrable desc describe distinct do else end
  except false fetch for foreign freeze from full generated glob group having ilike in initially inner intersect into is
  isnull join lambda lateral leading left like limit map natural not notnull null offset on only or order outer overlaps
  pivot pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar
  some struct summarize symmetric table tablesample then to trailing true try_cast tuple union unique unpack unpivot
  using variadic verbose when where window with`.split(/\s+/),
);

/** The name as people type it: in quotes only when it needs them. */
export const typedName = (name: string): string =>
  /^[a-z_][a-z0-9_]*$/i.test(name) && !reserved.has(name.toLowerCase()) ? name : quotedName(name);

export function mentions(sql: string, name: string): boolean {
  const escaped = name.replaceAll('"', '""').replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, "iu").test(sql);
}

export function highlighted(sql: string): HTMLElement {
  const code = h("pre.code", { tabIndex: 0 });
  const put = (text: string, className: string) => code.append(className ? h("span", { className }, text) : text);
  highlightCode(sql, duckdb.language.parser.parse(sql), classHighlighter, put, () => code.append("\n"));
  return code;
}
