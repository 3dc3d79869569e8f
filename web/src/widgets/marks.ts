// The areas, bars, lines and guides of a chart.
import { range } from "../base/arrays";
import { type Child, svg } from "../base/dom";
import { fit, widthOf } from "../base/text";
import type { Chart, Guide, Numbers, Series } from "../data";
import { type Plot, SOFT } from "./axes";

export interface Styled extends Series {
  colour: string;
  isNamesake: boolean; // of an earlier series, whose colour it therefore has
}

/** A series as it is drawn: from `base` up to `top`, which differ from 0 and y in a stack. */
export interface Layer extends Styled {
  base?: Numbers;
  top: Numbers;
}

const MAX_MARKERS = 60;

/** Negative values stack downwards. */
export function stack(chart: Chart, series: Styled[]): Layer[] {
  const sides = [0, 1].map(() => new Float64Array(chart.labels.length));
  return series.map((one) => {
    if (!chart.stacked || one.role === "ideal") return { ...one, top: one.y };
    const base = Array.from(one.y, (y, i) => sides[Number(y < 0)][i]);
    const top = Array.from(one.y, (y, i) => (sides[Number(y < 0)][i] += y || 0));
    return { ...one, base, top, low: undefined, high: undefined };
  });
}

export function extent(chart: Chart, layers: Layer[]): [number, number] {
  const levels = chart.guides?.filter((guide) => !guide.upright).map((guide) => guide.at);
  let [least, most] = [Infinity, -Infinity];
  for (const values of [levels, ...layers.flatMap(({ top, low, high }) => [top, low, high])]) {
    for (const value of values ?? []) {
      if (!Number.isFinite(value) || (chart.y.log && value <= 0)) continue;
      [least, most] = [Math.min(least, value), Math.max(most, value)];
    }
  }
  return least <= most ? [least, most] : [1, 1];
}

/** The runs of neighbouring indices at which there is a value. */
function stretches(values: Numbers): number[][] {
  const all: number[][] = [];
  for (const i of range(values.length)) {
    if (Number.isNaN(values[i])) continue;
    if (i === 0 || Number.isNaN(values[i - 1])) all.push([]);
    all[all.length - 1].push(i);
  }
  return all;
}

function through(plot: Plot, values: Numbers, at: number[]): string {
  return at.map((i) => `${plot.xs[i].toFixed(1)},${plot.y(values[i]).toFixed(1)}`).join("L");
}

function band(plot: Plot, low: Numbers, high: Numbers): string {
  return stretches(high)
    .map((at) => `M${through(plot, high, at)}L${through(plot, low, at.toReversed())}Z`)
    .join("");
}

/** It may leave the plot, and is cut off there. */
function interval(plot: Plot, low: Numbers, high: Numbers, fill: string): Child {
  const d = band({ ...plot, y: (value) => plot.freeY(value) - plot.top }, low, high);
  return svg(
    "svg",
    { y: plot.top, height: plot.bottom - plot.top },
    svg("path", { d, fill, opacity: 0.14 }),
  );
}

function whiskers(plot: Plot, { low, high }: Layer, shift: number, stroke: string): Child {
  if (!low || !high) return false;
  const d = plot.xs.map((x, i) =>
    high[i] > low[i] ? `M${x + shift - 3},${plot.y(low[i])}h6h-3V${plot.y(high[i])}h-3h6` : "",
  );
  return svg("path", { d: d.join(""), stroke, fill: "none" });
}

function bars(plot: Plot, layer: Layer, place: number, places: number): Child {
  const width = Math.min(plot.slot * (plot.slot > 6 ? 0.74 : 1), 110) / places;
  const shift = (place - (places - 1) / 2) * width;
  const d = plot.xs.map((x, i) => {
    const [from, to] = [plot.y(layer.base?.[i] ?? 0), plot.y(layer.top[i])];
    return layer.y[i] ? `M${x + shift - width / 2},${from}V${to}h${width}V${from}Z` : "";
  });
  return [
    svg("path", { d: d.join(""), fill: layer.colour, "fill-opacity": layer.isNamesake ? 0.7 : 1 }),
    whiskers(plot, layer, shift, "currentColor"),
  ];
}

/** Along the line's first or, if it is level, its last stretch. */
function lineLabel(plot: Plot, layer: Layer, at: number[]): Child {
  const seen = at.filter((i) => plot.y(layer.y[i]) < plot.bottom);
  if (seen.length < 2) return false;
  const [from, to] = [seen[0], seen[seen.length - 1]].map((i) => [plot.xs[i], plot.y(layer.y[i])]);
  const angle = (180 / Math.PI) * Math.atan2(to[1] - from[1], to[0] - from[0]);
  const [x, y] = angle === 0 ? to : from;
  const place = { transform: `translate(${x} ${y}) rotate(${angle})`, y: -4, x: angle ? 6 : 0 };
  return svg(
    "text",
    { ...place, "text-anchor": angle ? "start" : "end", "font-size": 11, ...SOFT },
    layer.name,
  );
}

function line(plot: Plot, layer: Layer, isJoined: boolean): Child {
  const { colour, role, banded, low, high, y } = layer;
  const all = stretches(y);
  const isIdeal = role === "ideal";
  const hasLine = isIdeal || (isJoined && role !== "marks");
  const hasMarkers = !hasLine || (!isIdeal && !banded && y.length <= MAX_MARKERS);
  const pen = {
    fill: "none",
    stroke: colour,
    "stroke-width": role === "whole" ? 2.4 : isIdeal || y.length > MAX_MARKERS ? 1.3 : 1.8,
    "stroke-linejoin": "round",
    "stroke-dasharray": (isIdeal && !layer.labelled) || layer.isNamesake ? "5 4" : undefined,
  };
  const marked = (hasMarkers ? all : all.filter((at) => at.length === 1)).flat();
  const r = isJoined ? (y.length > MAX_MARKERS ? 1.8 : 3.2) : 5;
  return [
    banded ? low && high && interval(plot, low, high, colour) : whiskers(plot, layer, 0, colour),
    hasLine && svg("path", { d: all.map((at) => `M${through(plot, y, at)}`).join(""), ...pen }),
    marked.map((i) => svg("circle", { cx: plot.xs[i], cy: plot.y(y[i]), r, fill: colour })),
    layer.labelled && lineLabel(plot, layer, all.flat()),
  ];
}

export function drawLayers(chart: Chart, plot: Plot, layers: Layer[]): Child {
  const solid = layers.filter((layer) => layer.role !== "ideal");
  return layers.map((layer) => {
    if (layer.role === "ideal" || chart.kind === "line" || chart.kind === "scatter") {
      return line(plot, layer, chart.kind !== "scatter");
    }
    if (chart.kind === "bar") {
      return layer.base
        ? bars(plot, layer, 0, 1)
        : bars(plot, layer, solid.indexOf(layer), solid.length);
    }
    const base = layer.base ?? new Float64Array(layer.y.length);
    return svg("path", { d: band(plot, base, layer.top), fill: layer.colour });
  });
}

/** An upright guide's label goes above the plot, or on the next free line inside it. */
export function drawGuides(plot: Plot, guides: (Guide & { colour: string })[]): Child {
  const free = [0, 0, 0];
  return guides
    .toSorted((a, b) => a.at - b.at)
    .map(({ upright, at, label, link, colour }) => {
      const pen = { stroke: colour, "stroke-dasharray": "4 3", "stroke-opacity": 0.8 };
      if (!upright) {
        const y = plot.y(at);
        return [
          svg("line", { x1: plot.left, x2: plot.right, y1: y, y2: y, ...pen }),
          svg("text", { x: plot.right, y: y - 4, "text-anchor": "end", ...SOFT }, label),
        ];
      }
      const [x, text] = [plot.x(at), fit(label, 200)];
      const start = Math.min(x + 4, plot.right - widthOf(text));
      const level = free.findIndex((end) => end <= start);
      if (level >= 0) free[level] = start + widthOf(text) + 6;
      const caption = level >= 0 && svg("text", { x: start, y: plot.top + 12 + 14 * level }, text);
      return [
        svg("line", { x1: x, x2: x, y1: plot.top, y2: plot.bottom, ...pen }),
        link && caption
          ? svg("a", { href: link, target: "_blank", rel: "noreferrer" }, caption)
          : caption,
      ];
    });
}
