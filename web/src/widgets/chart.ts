// A chart with values under the pointer or the arrow keys, and a legend that toggles its series.
import { clamp, largestFirst, range, sum } from "../base/arrays";
import { colourOf, GREY, TONES } from "../base/colours";
import { type Child, drawing, html, keys, pointerIn, svg } from "../base/dom";
import { type Key, saveCsv, saveSvg } from "../base/download";
import * as format from "../base/format";
import { getAll, live, toggled } from "../base/state";
import type { Chart, Series } from "../data";
import { frame, type Plot, timeUnitOf } from "./axes";
import { card, chip, swatch } from "./controls";
import { drawGuides, drawLayers, extent, type Layer, stack } from "./marks";
import { hideTip, showTip, type TipLine } from "./tip";

export interface ChartOptions {
  id: string;
  height?: number;
  hiddenKey?: string; // charts with the same one toggle together
  noLegend?: boolean;
  names?: string[]; // the labels in full, if the axis has them abridged
  describe?: (index: number) => string; // an x in full
  pick?: (index: number) => void; // on a click or Enter
  picked?: number[];
  below?: Child;
}

const MAX_TIP_LINES = 14;

function labelOf({ name, detail }: Series): string {
  return name + (detail ?? "");
}

function colourOfSeries(chart: Chart, index: number): string {
  const { tone, colour, role, name } = chart.series[chart.series[index].like ?? index];
  if (colour) return colour;
  if (tone) return TONES[tone];
  return role === "whole"
    ? "currentColor"
    : role === "rest" || role === "ideal"
      ? GREY
      : colourOf(name);
}

function tipLines(chart: Chart, layers: Layer[], index: number, near?: Layer): TipLine[] {
  const print = (value: number) =>
    chart.y.percent ? format.share(value / 100) : format.amount(value, timeUnitOf(chart.y));
  const present = layers.filter((layer) => !Number.isNaN(layer.y[index]));
  const ranked = largestFirst(present, (layer) => Math.abs(layer.y[index]));
  const lines = ranked
    .filter((layer, rank) => rank < MAX_TIP_LINES || layer === near)
    .map((layer): TipLine => {
      const [low, high] = [layer.low?.[index] ?? NaN, layer.high?.[index] ?? NaN];
      const spread = high > low ? ` (${print(low)} to ${print(high)})` : "";
      const value = print(layer.y[index]) + spread;
      return { label: labelOf(layer), value, colour: layer.colour, strong: layer === near };
    });
  const total = sum(present.filter((layer) => layer.base).map((layer) => layer.y[index]));
  return Number.isNaN(total) ? lines : [...lines, { label: "together", value: print(total) }];
}

function nearest(count: number, distance: (index: number) => number): number {
  return range(count).reduce(
    (best, i) => (distance(i) < distance(best) || Number.isNaN(distance(best)) ? i : best),
    0,
  );
}

function layerAt(plot: Plot, layers: Layer[], index: number, y: number): Layer | undefined {
  return layers.at(
    nearest(layers.length, (i) => {
      const top = plot.y(layers[i].top[index]);
      const base = layers[i].base ? plot.y(layers[i].base[index]) : top;
      return layers[i].base && top === base
        ? NaN
        : Math.abs(y - clamp(y, Math.min(top, base), Math.max(top, base)));
    }),
  );
}

function describe(chart: Chart, options: ChartOptions, index: number): string {
  const value =
    (options.names ?? chart.labels)[index] || format.number(chart.values?.[index] ?? NaN);
  return options.describe?.(index) ?? (chart.x.label ? `${chart.x.label}: ${value}` : value);
}

function picture(chart: Chart, options: ChartOptions, layers: Layer[]): HTMLElement {
  const height = options.height ?? 340;
  const cursor = svg("line", { stroke: "currentColor", "stroke-opacity": 0.35 });
  const guides = (chart.guides ?? []).map((guide) => ({
    ...guide,
    colour: guide.tone
      ? TONES[guide.tone]
      : guide.like === undefined
        ? GREY
        : colourOfSeries(chart, guide.like),
  }));
  let plot: Plot | undefined;
  let at = options.picked?.at(-1) ?? -1;
  const point = (index: number, y?: number) => {
    if (!plot || plot.xs.length === 0) return;
    at = clamp(index, 0, plot.xs.length - 1);
    const x = plot.xs[at];
    for (const [name, value] of Object.entries({ x1: x, x2: x, y1: plot.top, y2: plot.bottom })) {
      cursor.setAttribute(name, String(value));
    }
    box.firstElementChild?.append(cursor);
    const near = y === undefined ? undefined : layerAt(plot, layers, at, y);
    showTip(box, x, y ?? plot.top, describe(chart, options, at), tipLines(chart, layers, at, near));
  };
  const onpointermove = (event: MouseEvent) => {
    const [[x, y], xs] = [pointerIn(box, event), plot?.xs ?? []];
    point(
      nearest(xs.length, (i) => Math.abs(xs[i] - x)),
      y,
    );
  };
  const leave = () => {
    cursor.remove();
    hideTip();
  };
  const pick = () => at >= 0 && options.pick?.(at);
  const onclick = (event: MouseEvent) => {
    onpointermove(event);
    if (!(event.target as Element).closest("a")) pick();
  };
  const onkeydown = keys({
    ArrowLeft: () => point(at - 1),
    ArrowRight: () => point(at + 1),
    Home: () => point(0),
    End: () => point(Infinity),
    Escape: leave,
    Enter: pick,
  });
  const about = {
    id: options.id,
    tabindex: 0,
    role: "group",
    "aria-label": `${chart.title}; arrow keys read the values`,
  };
  const handlers = { onpointermove, onclick, onkeydown, onpointerleave: leave, onblur: leave };
  const box = drawing(height, { ...about, ...handlers }, (width) => {
    const [laid, axes] = frame(chart, extent(chart, layers), width, height);
    plot = laid;
    const marks = options.picked?.map((i) =>
      svg("rect", {
        x: laid.xs[i] - 2,
        width: 4,
        y: laid.top,
        height: laid.bottom - laid.top,
        opacity: 0.25,
      }),
    );
    return [axes, marks, drawLayers(chart, laid, layers), drawGuides(laid, guides)];
  });
  return box;
}

/** A row for each value, as plotting programs like it. */
function saveValues(chart: Chart, options: ChartOptions, layers: Layer[]): void {
  const scale = chart.y.percent ? 0.01 : 1;
  const rows = layers.flatMap((layer) =>
    range(chart.labels.length)
      .filter((i) => !Number.isNaN(layer.y[i]))
      .map((i) => [
        labelOf(layer),
        options.describe?.(i) ?? chart.values?.[i] ?? (options.names ?? chart.labels)[i],
        ...[layer.y, layer.low, layer.high].map((values) => scale * (values?.[i] ?? NaN)),
      ]),
  );
  saveCsv(chart.title, [
    [
      "series",
      chart.x.label || "x",
      (chart.y.percent ? chart.y.label.replace(/ ?[[(]%[\])]$/, "") : chart.y.label) || "y",
      "low",
      "high",
    ],
    ...rows,
  ]);
}

/** Buttons that toggle the `hiddenKey` list of the state. */
export function legend(id: string, hiddenKey: string, entries: Key[]): HTMLElement {
  const hidden = getAll(hiddenKey);
  const items = entries.map(({ label, colour, isNamesake }, i) => {
    const text = html(
      "span",
      { title: label, class: isNamesake ? "namesake" : undefined },
      swatch(colour),
      format.shorten(label, 48),
    );
    return chip(`${id}.${i}`, text, !hidden.includes(label), {
      [hiddenKey]: toggled(hidden, label),
    });
  });
  return html("div", { class: "legend", role: "group", "aria-label": "Legend" }, items);
}

export function chartCard(chart: Chart, options: ChartOptions): HTMLElement {
  return live(() => {
    const hiddenKey = options.hiddenKey ?? `${options.id}.hide`;
    const hidden = getAll(hiddenKey);
    const all = chart.series.map((one, i) => ({
      ...one,
      colour: colourOfSeries(chart, i),
      isNamesake:
        one.role !== "ideal" && chart.series.findIndex(({ name }) => name === one.name) < i,
    }));
    const isShown = (one: Series) =>
      !hidden.includes(labelOf(one.role === "marks" ? all[one.like ?? 0] : one));
    const layers = stack(chart, all.filter(isShown));
    const keysOf = (list: typeof all) =>
      list
        .filter((one) => one.role !== "marks" && !one.labelled)
        .map((one) => ({ label: labelOf(one), colour: one.colour, isNamesake: one.isNamesake }));
    const box = picture(chart, options, layers);
    const saves = {
      SVG: () => saveSvg(chart.title, box, keysOf(layers)),
      CSV: () => saveValues(chart, options, layers),
    };
    const isPlain = all.length === 1 && layers.length === 1 && all[0].role === "whole";
    const entries = !isPlain && !options.noLegend && legend(options.id, hiddenKey, keysOf(all));
    return card(chart.title, chart.subtitle, saves, box, entries, options.below);
  });
}
