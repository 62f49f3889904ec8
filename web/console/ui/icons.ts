// Strokes on a grid of 16.
const paths = {
  ask: "M2.5 3.5h11v7.5H7.5L4.5 13.5V11h-2z",
  bird: "M1.5 6.5 4 5.6a2.6 2.6 0 0 1 5 .9c0 .9-.4 1.5-.9 2h3.4l3-1.5c0 4-2.5 6-6 6C5.5 13 4 11.8 4 10.3c0-1.2 1-2 1-2.8zM6.3 5.6v.1M8 4 10 3",
  board: "M2.5 2.5h4.5v6H2.5zM9 2.5h4.5v3H9zM9 7.5h4.5v6H9zM2.5 10.5H7v3H2.5z",
  chart: "M2.5 2.5v11h11M6 11V8M9 11V4.5M12 11V6.5",
  clock: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 5v3.2l2.2 1.3",
  close: "M4 4l8 8M12 4l-8 8",
  code: "M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  download: "M8 2.5v8M4.5 7.5 8 10.5l3.5-3M2.5 13.5h11",
  edit: "M2.5 13.5 3.2 10.6 10.8 3 13 5.2 5.4 12.8zM9.3 4.5l2.2 2.2",
  filter: "M2 3h12L9.5 8.5v4l-3 1.5V8.5z",
  folder: "M1.5 3.5H6l1.5 2h7v7h-13z",
  info: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 7.5v3.2M8 5.3v.1",
  left: "M10 3.5 5.5 8l4.5 4.5",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  pin: "M5 2.5h6M6 2.5V7L3.5 10h9L10 7V2.5M8 10v4",
  plus: "M8 3v10M3 8h10",
  refresh: "M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.5v3.3H9.7",
  report: "M3.5 2h6l3 3v9h-9zM9.5 2v3h3M5.8 8.5h4.4M5.8 11h4.4",
  right: "M6 3.5 10.5 8 6 12.5",
  run: "M4.5 3v10l8-5z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2",
  send: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  sliders: "M2.5 5h6M11.5 5h2M2.5 11h2M7.5 11h6M8.5 3.5h3v3h-3zM4.5 9.5h3v3h-3z",
  step: "M2.5 13.5V10H6V6.5h3.7V3h3.8",
  stop: "M4.5 4.5h7v7h-7z",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M9.5 3v10M11 3.8v8.4M12.3 5v6",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  unfilter: "M2 3h12L9.5 8.5v4l-3 1.5V8.5zM2 14 14 1",
  warning: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.1",
};

export type IconName = keyof typeof paths;

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", paths[name]);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
