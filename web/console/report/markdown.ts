// Writes a report's Markdown (docs/reports.md). Words from a model or a file stay words in it.
import { Lexer, type MarkedToken, type Token } from "marked";
import type { Json } from "../../shared/chart/json";

export interface Block {
  name: string;
  sql: string;
  title?: string;
  isChart: boolean;
  spec?: Json;
}

/** A word joiner keeps two braces from asking for a value. */
const unbraced = (text: string) => text.replace(/{(?={)/g, "{\u2060");

export const literal = (text: string): string => unbraced(text).replace(/[\\`*_[\]<>|~&#]/g, "\\$&");

function fenced(info: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${info}\n${text.trim()}\n${fence}`;
}

const inline = (tokens: Token[] = []) => (tokens as MarkedToken[]).map(spell).join("");
const blocks = (tokens: Token[]) => (tokens as MarkedToken[]).map(spell).filter(Boolean).join("\n\n");

function spell(token: MarkedToken): string {
  switch (token.type) {
    case "space":
    case "def":
      return "";
    case "heading":
      return `### ${inline(token.tokens)}`;
    case "strong":
      return `**${inline(token.tokens)}**`;
    case "em":
      return `*${inline(token.tokens)}*`;
    case "del":
      return `~~${inline(token.tokens)}~~`;
    case "codespan":
      return /[`\n]/.test(token.text) ? literal(token.text) : `\`${token.text}\``;
    case "code":
      return fenced("text", token.text);
    case "br":
      return "\\\n";
    case "hr":
      return "***";
    case "blockquote":
      return blocks(token.tokens).replace(/^/gm, "> ");
    case "list":
      return token.items.map((item, i) => `${token.ordered ? `${Number(token.start) + i}.` : "-"}`.padEnd(4) + blocks(item.tokens).replaceAll("\n", "\n    ")).join("\n");
    case "table": {
      const rule = token.align.map((side) => (side === "right" ? "--:" : "---"));
      const cells = (row: { tokens: Token[] }[]) => row.map(({ tokens }) => inline(tokens));
      return [cells(token.header), rule, ...token.rows.map(cells)].map((row) => `| ${row.join(" | ")} |`).join("\n");
    }
    default:
      return "tokens" in token && token.tokens ? inline(token.tokens) : literal("text" in token ? token.text : token.raw);
  }
}

/** The subset that the page draws: no link, image, HTML or query. */
export const prose = (markdown: string): string => blocks(Lexer.lex(markdown));

export function frontMatter(title: string, description: string): string {
  const lines = Object.entries({ title, description }).flatMap(([key, text]) => (text ? `${key}: ${JSON.stringify(unbraced(text))}` : []));
  return ["---", ...lines, "---"].join("\n");
}

export function block({ name, sql, title, isChart, spec }: Block): string {
  const options = [title && `--| title: ${JSON.stringify(unbraced(title))}`, spec && `--| spec: ${JSON.stringify(spec)}`];
  return fenced(`sql ${name}${isChart ? " chart" : ""}`, [...options.filter(Boolean), sql.trim().replace(/^--\|/, "-- |")].join("\n"));
}
