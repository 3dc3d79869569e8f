// A region has one colour in every view, by its name. The largest get the palette, whose colours
// stand out from light and dark paper alike; the others get pale ones.
import { hsl, rgb } from "d3-color";

export const PALETTE = [
  ...["#3b82c4", "#eda12b", "#1fa583", "#d275a8", "#74bfe8", "#dd6236", "#7b68ce"],
  ...["#c9bd55", "#b0466e", "#86cfb4", "#8a8a45", "#f2a9b6", "#3a8a94", "#a97550"],
];
export const GREY = "#a2a9b3";
export const TONES = { good: "#1fa583", fair: "#eda12b", bad: "#d9432f" };
const ACTIVITIES = new Map([
  ["computing", "#1fa583"],
  ["MPI", "#3b82c4"],
  ["waiting for threads", "#7b68ce"],
  ["I/O", "#eda12b"],
  ["sleeping", "#74bfe8"],
  ["not running", "#dd6236"],
  ["launching and ending", GREY],
]);
const assigned = new Map<string, string>();

/** Hands out what is left of the palette, in this order. */
export function assignColours(names: Iterable<string>): void {
  for (const name of names) {
    if (assigned.size === PALETTE.length) return;
    if (!assigned.has(name)) assigned.set(name, PALETTE[assigned.size]);
  }
}

export function colourOf(name: string): string {
  const given = assigned.get(name) ?? ACTIVITIES.get(name);
  if (given) return given;
  let hash = 2166136261;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 16777619) >>> 0;
  return hsl(hash % 360, 0.3, 0.58 + 0.06 * ((hash >>> 16) % 4)).formatHex();
}

/** From -1, better, through grey to 1, worse. */
export function heat(level: number): string {
  const [from, to] = [rgb("#d9dde3"), rgb(level < 0 ? "#2f77c0" : "#d23c2c")];
  const part = Math.sqrt(Math.min(Math.abs(level) || 0, 1));
  const mix = (channel: "r" | "g" | "b") => from[channel] + part * (to[channel] - from[channel]);
  return rgb(mix("r"), mix("g"), mix("b")).formatHex();
}

export function inkOn(colour: string): string {
  const { r, g, b } = rgb(colour);
  return 0.299 * r + 0.587 * g + 0.114 * b > 135 ? "#14181f" : "#ffffff";
}
