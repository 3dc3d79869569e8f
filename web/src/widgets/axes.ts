// The scales of a chart, and the frame of ticks and titles around its marks.
import { scaleLinear, scaleLog } from "d3-scale";
import { clamp, range } from "../base/arrays";
import { type Child, svg } from "../base/dom";
import { amount, isTime } from "../base/format";
import { fit, widest, widthOf } from "../base/text";
import type { Axis, Chart } from "../data";

export interface Plot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  xs: number[]; // of each label
  x: (value: number) => number;
  y: (value: number) => number; // never outside the plot
  freeY: (value: number) => number;
  slot: number; // the width that each label has to itself
}

export const FAINT = { stroke: "currentColor", "stroke-opacity": 0.12 };
export const SOFT = { "fill-opacity": 0.7 };

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 6,
});

export function tickText(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4))
    return Number(value.toPrecision(6)).toExponential();
  return size >= 1e4
    ? compact.format(value).replace("B", "G")
    : String(Number(value.toPrecision(10)));
}

/** "s" for the label "time [s]"; nothing unless the axis has times. */
export function timeUnitOf({ label }: Axis): string {
  const unit = /\[([^\]]*)\]$/.exec(label)?.[1] ?? "";
  return isTime(unit) ? unit : "";
}

/** The label and the ticks' texts. Times get units that suit them, if theirs does not. */
function uprightTexts(axis: Axis, ticks: number[]): [string, string[]] {
  const unit = timeUnitOf(axis);
  const isAwkward = (size: number) => (size > 0 && size < 0.01) || (size >= 1e4 && unit !== "s");
  if (unit && ticks.some((tick) => isAwkward(Math.abs(tick))))
    return [axis.label.slice(0, -unit.length - 2), ticks.map((tick) => amount(tick, unit))];
  const text = (tick: number) => (axis.log === 2 && tick < 1 ? `1/${1 / tick}` : tickText(tick));
  return [axis.label, ticks.map((tick) => text(tick) + (axis.percent ? "%" : ""))];
}

function upright(axis: Axis, [least, most]: [number, number], span: [number, number]) {
  const [min, max] = [axis.min ?? undefined, axis.max ?? undefined];
  if (axis.log) {
    const power = (value: number) => Math.log(value) / Math.log(axis.log ?? 10);
    const first = Math.floor(power(min ?? least) + 1e-9);
    const last = Math.max(Math.ceil(power(max ?? most) - 1e-9), first + 1);
    const stride = Math.ceil((last - first) / 7);
    const powers = range(Math.floor((last - first) / stride) + 1).map((i) => first + i * stride);
    const scale = scaleLog([axis.log ** first, axis.log ** last], span);
    return { scale, ticks: powers.map((exponent) => (axis.log ?? 10) ** exponent) };
  }
  const pad = axis.zoomed ? 0.05 * (most - least || Math.abs(most)) : 0;
  const low =
    min ?? (axis.zoomed ? Math.max(least - pad, least < 0 ? -Infinity : 0) : Math.min(least, 0));
  const high = max ?? (axis.zoomed ? most + pad : Math.max(most, 0));
  const scale = scaleLinear([low, high > low ? high : low + 1], span).nice(6);
  return { scale, ticks: scale.ticks(6) };
}

function across(chart: Chart, left: number, right: number) {
  const count = chart.labels.length;
  const slot = (right - left) / Math.max(count, 1);
  if (!chart.values || chart.kind === "bar") {
    const x = (index: number) => left + (index + 0.5) * slot;
    return { x, xs: range(count).map(x), slot };
  }
  const inset = chart.kind === "area" ? 0 : 14;
  const domain = [chart.values[0], chart.values[count - 1]];
  const x = (chart.x.log ? scaleLog : scaleLinear)(domain, [left + inset, right - inset]);
  return { x, xs: Array.from(chart.values, x), slot };
}

/** Labels along the bottom, less those that would touch the one before or leave the picture. */
export function bottomTicks(ticks: [x: number, text: string][], y: number, width: number): Child {
  let free = 0;
  return ticks.map(([x, label]) => {
    if (!label || x < free) return false;
    const text = fit(label, Math.max(width / ticks.length - 32, 130));
    const half = widthOf(text) / 2;
    const middle = clamp(x, half, width - half);
    if (middle - half < free) return false;
    free = middle + half + 16;
    return [
      svg("line", { x1: x, x2: x, y1: y, y2: y + 4, ...FAINT, "stroke-opacity": 0.4 }),
      svg("text", { x: middle, y: y + 17, "text-anchor": "middle", ...SOFT }, text),
    ];
  });
}

export function bottomTitle(text: string, left: number, right: number, bottom: number): Child {
  const place = { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" };
  return svg("text", place, fit(text, right - left));
}

/** `extent` is the least and the greatest y. Gives the plot, and the frame to draw below it. */
export function frame(
  chart: Chart,
  extent: [number, number],
  width: number,
  height: number,
): [Plot, Child] {
  const [top, bottom, right] = [26, height - 42, width - 6];
  const { scale, ticks } = upright(chart.y, extent, [bottom, top]);
  const [title, texts] = uprightTexts(chart.y, ticks);
  const left = 10 + Math.max(widest(texts), 20);
  const freeY = (value: number) =>
    chart.y.log && value <= 0 ? height : clamp(scale(value), -1e6, 1e6);
  const y = (value: number) => clamp(freeY(value), top, bottom);
  const plot = { left, right, top, bottom, y, freeY, ...across(chart, left, right) };
  const labels = chart.labels.some(Boolean)
    ? chart.labels.map((label, i): [number, string] => [plot.xs[i], label])
    : scaleLinear([chart.values?.[0] ?? 0, chart.values?.[plot.xs.length - 1] ?? 0], [0, 1])
        .ticks(width / 110)
        .map((tick): [number, string] => [plot.x(tick), tickText(tick)]);
  const drawn = [
    svg("text", { x: 0, y: 12 }, fit(title, width)),
    ticks.map((tick, i) => [
      svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick), ...FAINT }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end", ...SOFT }, texts[i]),
    ]),
    bottomTicks(labels, bottom, width),
    bottomTitle(chart.x.label, left, right, bottom),
  ];
  return [plot, drawn];
}
