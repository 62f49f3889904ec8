// The frame's tooltip. Values are only ever set as text.
import { isObject } from "../shared/chart/json";
import { rowKey } from "./picking";

const box = document.createElement("dl");
const gap = 12;

function add(tag: string, value: unknown): void {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  box.appendChild(document.createElement(tag)).textContent = text;
}

export function tooltip(_handler: unknown, event: MouseEvent, _item: unknown, value: unknown): void {
  box.replaceChildren();
  if (value === null || value === undefined || value === "") return box.remove();
  for (const [name, item] of isObject(value) ? Object.entries(value) : [["", value]]) {
    if (String(name).endsWith(rowKey)) continue;
    add("dt", name);
    add("dd", item);
  }
  document.body.append(box);
  const place = (at: number, size: number, room: number) =>
    `${Math.max(0, at + gap + size > room ? at - gap - size : at + gap)}px`;
  box.style.left = place(event.clientX, box.offsetWidth, innerWidth);
  box.style.top = place(event.clientY, box.offsetHeight, innerHeight);
}
