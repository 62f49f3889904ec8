// A model's Markdown as DOM nodes. HTML stays text, a link is its words and address, and an image its description.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { highlighted } from "../sql/language";
import { type Child, h } from "../ui/dom";

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" };

const draw = (tokens: Token[] = []): Child[] => (tokens as MarkedToken[]).map(nodeOf);

function table({ header, rows }: Tokens.Table): HTMLElement {
  const line = (tag: "th" | "td", cells: Tokens.TableCell[]) =>
    h("tr", {}, cells.map(({ tokens, align }) => h(tag, { className: align === "right" ? "number" : "" }, draw(tokens))));
  return h("div.scroller", {}, h("table", {}, h("thead", {}, line("th", header)), h("tbody", {}, rows.map((row) => line("td", row)))));
}

function nodeOf(token: MarkedToken): Child {
  switch (token.type) {
    case "space":
    case "def":
      return undefined;
    case "paragraph":
      return h("p", {}, draw(token.tokens));
    case "heading":
      return h("h3", {}, draw(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, {}, draw(token.tokens));
    case "br":
    case "hr":
      return h(token.type);
    case "codespan":
      return h("code", {}, token.text);
    case "code":
      return token.lang === "sql" ? highlighted(token.text) : h("pre.code", {}, token.text);
    case "list": {
      const items = token.items.map((item) => h("li", {}, draw(item.tokens)));
      return token.ordered ? h("ol", { start: Number(token.start) }, items) : h("ul", {}, items);
    }
    case "table":
      return table(token);
    case "link":
      return [draw(token.tokens), token.raw !== token.text && token.href !== token.text && ` (${token.href})`];
    case "image":
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? draw(token.tokens) : token.text.replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name: string) => entities[name] ?? "");
    case "html":
      return token.block ? h("p", {}, token.raw.trimEnd()) : token.raw;
    default:
      return token.raw;
  }
}

export function markdown(text: string): Child {
  try {
    return draw(Lexer.lex(text));
  } catch {
    // Quotes or lists that are nested past the parser's stack.
    return h("p", {}, text);
  }
}
