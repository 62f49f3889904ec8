// The only way that text reaches the page: as text nodes and properties, never as markup.
import { icon, type IconName } from "./icons";

export type Child = Node | string | false | null | undefined | Child[];
type Tag = keyof HTMLElementTagNameMap;
type Properties<T> = Partial<Omit<T, "innerHTML" | "outerHTML" | "srcdoc" | "style">>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodes(children));
}

/** Runs `change`. If that takes away the focused control, `fallback` gets the focus. */
export function keepingFocus(change: () => void, fallback: () => HTMLElement | null | undefined): void {
  const focused = document.activeElement;
  change();
  if (focused && !focused.isConnected) fallback()?.focus({ preventScroll: true });
}

/** An element, named as `tag.class.class`. */
export function h<T extends Tag>(
  name: T | `${T}.${string}`,
  properties: Properties<HTMLElementTagNameMap[T]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag as T), properties);
  if (classes.length > 0) element.classList.add(...classes);
  fill(element, children);
  return element;
}

export function button(label: string, onclick: () => unknown, glyph?: IconName): HTMLButtonElement {
  return h("button.button", { type: "button", onclick }, glyph && icon(glyph), h("span", {}, label));
}

export function iconButton(glyph: IconName, label: string, onclick: () => unknown): HTMLButtonElement {
  return h("button.icon-button", { type: "button", ariaLabel: label, title: label, onclick }, icon(glyph));
}

export const link = (href: string, glyph: IconName | undefined, ...children: Child[]): HTMLAnchorElement =>
  h("a", { href }, glyph && icon(glyph), children);

export function primary(element: HTMLButtonElement): HTMLButtonElement {
  element.classList.add("primary");
  return element;
}

/** Buttons of which one is pressed. The one at `first` is pressed to begin with. */
export function toggle(label: string, choices: Record<string, () => void>, first = 0): HTMLElement {
  const buttons = Object.entries(choices).map(([text, choose], index) => {
    const element = h("button", { type: "button", ariaPressed: String(index === first) }, text);
    element.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === element);
      choose();
    };
    return element;
  });
  return h("div.toggle", { role: "group", ariaLabel: label }, buttons);
}

/** A form that is sent by script alone. */
export function form(className: string, submit: () => unknown, ...children: Child[]): HTMLFormElement {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { className, onsubmit }, children);
}

export const skeleton = (shape: "line" | "block" | "starter"): HTMLElement =>
  h(`div.skeleton.${shape}`, { ariaHidden: "true" });

export function emptyState(glyph: IconName, title: string, ...rest: Child[]): HTMLElement {
  return h("div.empty", {}, icon(glyph), h("h2", {}, title), rest);
}

/** A labelled list to choose from, of [value, text] pairs. */
export function chooser(label: string, choices: [string, string][], chosen: string, change: (value: string) => void): HTMLLabelElement {
  const select = h("select", { ariaLabel: label }, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
  select.onchange = () => change(select.value);
  return h("label", {}, h("span", {}, label), select);
}

/** `search` hears its text a moment after the last key. */
export function searchBox(label: string, search: (text: string) => void, delay = 0): HTMLInputElement {
  const box = h("input", { type: "search", placeholder: label, ariaLabel: label, spellcheck: false });
  let typing: number | undefined;
  box.oninput = () => {
    clearTimeout(typing);
    if (delay) typing = setTimeout(() => search(box.value), delay);
    else search(box.value);
  };
  return box;
}

export const folded = (className: string, summary: Child, ...content: Child[]): HTMLDetailsElement =>
  h("details", { className }, h("summary", {}, icon("right"), h("span", {}, summary)), content);

export const stemOf = (title: string): string =>
  title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "").toLowerCase() || "smew";

export function download(title: string, extension: string, type: string, ...content: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(content, { type }));
  h("a", { href, download: `${stemOf(title)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
