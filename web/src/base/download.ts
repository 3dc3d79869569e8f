import { svg } from "./dom";
import { shorten } from "./format";
import { widthOf } from "./text";

export type Field = string | number;
export interface Key {
  label: string;
  colour: string;
  isNamesake?: boolean;
}

function save(title: string, extension: string, type: string, text: string): void {
  const link = document.createElement("a");
  const stem = title
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ")
    .trim()
    .replaceAll(" ", "-");
  link.download = `${stem.slice(0, 60) || "treering"}.${extension}`;
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvField(field: Field): string {
  if (typeof field === "number") {
    if (!Number.isFinite(field)) return "";
    return String(Math.abs(field) < 1e6 ? Number(field.toPrecision(7)) : field);
  }
  // A spreadsheet would run a text that starts like a formula.
  const text = /^[=+\-@]/.test(field) && Number.isNaN(Number(field)) ? `'${field}` : field;
  return /[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(title: string, rows: Field[][]): void {
  save(title, "csv", "text/csv", rows.map((row) => `${row.map(csvField).join(",")}\n`).join(""));
}

/** A copy in which each canvas has become an image. */
function frozen(picture: SVGSVGElement): SVGSVGElement {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const canvases = picture.querySelectorAll("canvas");
  copy.querySelectorAll("foreignObject").forEach((frame, i) => {
    const place = Object.fromEntries(Array.from(frame.attributes, (a) => [a.name, a.value]));
    const look = { preserveAspectRatio: "none", style: "image-rendering:pixelated" };
    frame.replaceWith(svg("image", { ...place, ...look, href: canvases[i].toDataURL() }));
  });
  return copy;
}

/** Saves the drawing in `box` as it looks now, with its title and its legend. */
export function saveSvg(title: string, box: Element, legend: Key[] = []): void {
  const picture = box.querySelector("svg");
  if (!picture) return;
  const [margin, top, line] = [16, 44, 20];
  const width = box.clientWidth + 2 * margin;
  let [x, y] = [margin, top + box.clientHeight + line];
  const entries = legend.map(({ label, colour }) => {
    const text = shorten(label, 60);
    const room = 32 + widthOf(text);
    if (x > margin && x + room > width) [x, y] = [margin, y + line];
    x += room;
    return [
      svg("rect", { x: x - room, y: y - 10, width: 11, height: 11, rx: 2, fill: colour }),
      svg("text", { x: x - room + 16, y }, text),
    ];
  });
  const { color, fontFamily, backgroundColor } = getComputedStyle(box);
  const whole = svg(
    "svg",
    { width, height: y + margin, color, fill: color, "font-family": fontFamily, "font-size": 12 },
    svg("rect", { width: "100%", height: "100%", fill: backgroundColor }),
    svg("text", { x: margin, y: 28, "font-size": 16, "font-weight": 600 }, title),
    svg("g", { transform: `translate(${margin} ${top})` }, frozen(picture)),
    entries,
  );
  save(title, "svg", "image/svg+xml", new XMLSerializer().serializeToString(whole));
}
