// Saves tables and pictures. Away from the page, a file still says what it is of.
import { origin } from "../data";
import { type Child, html, svg } from "./dom";
import { shorten } from "./format";
import { fit, widthOf } from "./text";

export type Field = string | number;
export interface Key {
  label: string;
  colour: string;
  isNamesake?: boolean;
}

/** What is shown, such as { metric: "time [s]", filter: "ranks=8" }. An empty one is left out. */
export type Facts = Record<string, Fact | (() => Fact)>;
type Fact = string | false | undefined;

let clicked: Facts = {}; // of all that surrounds the last click
addEventListener("click", () => (clicked = {}), { capture: true });

/** Gives the facts to every download that starts among the children. */
export function about(facts: Facts, ...children: Child[]): HTMLElement {
  const element = html("div", { class: "about" }, children);
  element.addEventListener("click", () => Object.assign(clicked, facts), { capture: true });
  return element;
}

function allFacts(): [name: string, text: string][] {
  const facts: Facts = { input: origin.words ?? document.title, ...clicked };
  return Object.entries(facts).flatMap(([name, fact]) => {
    const text = typeof fact === "function" ? fact() : fact;
    return text ? [[name, text]] : [];
  });
}

/** "lulesh_call-tree_time-s_ranks=27" */
function fileName(title: string): string {
  const [[, input], ...facts] = allFacts();
  const stems = input.replace(/[^ =]*\/(?=[^ /])|(\.[a-z]\w{1,4})+(?= |$)/g, ""); // no folder or ending
  const slug = (text: string) =>
    shorten(text.toLowerCase().replace(/[^\p{L}\p{N}=.]+/gu, "-"), 48)
      .replace("…", "--")
      .replace(/^[-.]+|[-.]+$/g, "");
  const parts = [stems, title, ...facts.map(([, text]) => text)].map(slug);
  return [...new Set(parts)].filter(Boolean).join("_").slice(0, 200);
}

function save(title: string, extension: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.download = `${fileName(title) || "treering"}.${extension}`;
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvField(field: Field): string {
  if (typeof field === "number") {
    if (!Number.isFinite(field)) return "";
    return String(Math.abs(field) < 1e6 ? Number(field.toPrecision(7)) : field);
  }
  // A spreadsheet runs a cell that starts like a formula, and in many locales a semicolon starts one.
  const isNumber = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(field);
  const text = isNumber ? field : field.replace(/(^|[;\t\n\r])(?=[ "]*[=+\-@])/g, "$1'");
  return /[",;\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The first row has the headings. A share is a fraction, as in the command line's CSV. The facts
 * are further columns, so that the file stays a plain table and can be joined with others. */
export function saveCsv(title: string, [headings, ...rows]: Field[][]): void {
  const facts = allFacts();
  const names = facts.map(([name]) => (headings.includes(name) ? `chosen ${name}` : name));
  const texts = facts.map(([, text]) => text);
  const table = [[...headings, ...names], ...rows.map((row) => [...row, ...texts])];
  const text = table.map((row) => `${row.map(csvField).join(",")}\n`).join("");
  // Without this mark, Excel does not read UTF-8.
  save(title, "csv", "text/csv", /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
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

/** Saves the drawing in `box` as it looks now, with its title, the facts and its legend. */
export function saveSvg(title: string, box: Element, legend: Key[] = []): void {
  const picture = box.querySelector("svg");
  if (!picture) return;
  const facts = allFacts().map(([name, text]) => `${name}: ${text}`);
  const [margin, line] = [16, 20];
  const top = 44 + line * facts.length;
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
    svg("desc", {}, facts.join("\n")),
    facts.map((fact, i) =>
      svg("text", { x: margin, y: 48 + line * i, opacity: 0.7 }, fit(fact, box.clientWidth)),
    ),
    svg("g", { transform: `translate(${margin} ${top})` }, frozen(picture)),
    entries,
  );
  save(title, "svg", "image/svg+xml", new XMLSerializer().serializeToString(whole));
}
