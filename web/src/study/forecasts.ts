// The chart of the forecasts on the way to the target.
import { largestFirst, peak, range } from "../base/arrays";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { type Changes, get, getNamed, toggled } from "../base/state";
import type { Tree } from "../base/tree";
import type { Chart, Series } from "../data";
import { chartCard } from "../widgets/chart";
import { choice, type Option, toolbar } from "../widgets/controls";
import type { MetricName } from "./data";
import { type Forecasts, PARTS, type Target } from "./targets";

const PLOTTED_AT_FIRST = 4;

/** The regions that the reader has ticked, or else those that lead at the target. */
export function plotted(tree: Tree, forecasts: Forecasts, target: number): number[] {
  const value = (node: number) => forecasts.get(node, target);
  const hasModel = (node: number) => !Number.isNaN(value(node));
  if (get("plot") !== undefined) return tree.chosen("plot").filter(hasModel);
  return largestFirst([...forecasts.kernels.keys()].filter(hasModel), value).slice(
    0,
    PLOTTED_AT_FIRST,
  );
}

export function togglePlot(tree: Tree, shown: number[], node: number): Changes {
  const ids = toggled(shown, node).map((one) => tree.id(one));
  return { plot: ids.length > 0 ? ids : "" };
}

/** The parameters along which there is a line to the target, and the chosen one of them: at first,
 * the one that goes farthest beyond the measurements. */
function chooseAxis(forecasts: Forecasts, at: Target): [number, number[]] {
  const { parameters } = forecasts.result;
  const held = range(parameters.length).filter((k) => forecasts.line(at, k).length >= 3);
  const chosen = getNamed("along", "parameter", (wanted) =>
    range(parameters.length).find((k) => parameters[k].name === wanted),
  );
  const [farthest] = largestFirst(held, (k) => at[k] / parameters[k].largest);
  return [chosen !== undefined && held.includes(chosen) ? chosen : farthest, held];
}

function seriesOf(tree: Tree, forecasts: Forecasts, nodes: number[], way: number[]): Series[] {
  return nodes.flatMap((node, i): Series[] => {
    const [y, low, high, mean, margin] = PARTS.map((part) =>
      way.map((index) => forecasts.get(node, index, part)),
    );
    const [name, detail] = [tree.names[node], tree.context(node)];
    const bound = (sign: number) => mean.map((value, x) => value + sign * margin[x]);
    return [
      { name, detail, y, low, high, banded: true },
      {
        name,
        detail: `${detail}, measured`,
        role: "marks",
        like: 2 * i,
        y: mean,
        low: bound(-1),
        high: bound(1),
      },
    ];
  });
}

function subtitleOf(forecasts: Forecasts, at: Target, k: number, series: Series[]): string {
  const others = forecasts
    .words(at)
    .filter((_, other) => other !== k)
    .join(", ");
  const hasDots = series.some(({ role, y }) => role === "marks" && peak(y) > 0);
  const place = others && `At ${others}${hasDots ? "" : ", where nothing was measured"}. `;
  const leaders = get("plot") === undefined ? "The largest regions at the target. " : "";
  return `${leaders}${place}${hasDots ? "Dots are measured; bands" : "Bands"} are 90% intervals.`;
}

export function forecastCard(
  tree: Tree,
  metric: MetricName,
  forecasts: Forecasts,
  target: number,
): Child {
  const { parameters } = forecasts.result;
  const at = forecasts.target(target);
  const [k, axes] = chooseAxis(forecasts, at);
  const { name, largest, reach } = parameters[k];
  const end = Math.max(at[k], largest);
  const way = forecasts.line(at, k).filter((index) => forecasts.target(index)[k] <= end);
  const values = way.map((index) => forecasts.target(index)[k]);
  const nodes = plotted(tree, forecasts, target);
  const series = seriesOf(tree, forecasts, nodes, way);
  const isPositive = series.every(({ y }) => ![...y].some((value) => value <= 0));
  // A wide interval would flatten the lines, so it may leave the picture.
  const highest = (part: "y" | "high") =>
    peak(series.map((one) => Math.max(peak(one[part] ?? []), peak(one.y))));
  const lowest = (part: "y" | "low") =>
    Math.min(...series.flatMap((one) => [...one.y, ...(one[part] ?? [])]).filter((y) => y > 0));
  const chart: Chart = {
    kind: "line",
    title: "Forecasts",
    subtitle: subtitleOf(forecasts, at, k, series),
    x: { label: name, log: values[0] > 0 ? 2 : 0 },
    y: {
      label: format.titled(metric.name, metric.unit),
      log: isPositive ? 10 : 0,
      min: isPositive && nodes.length > 0 ? Math.max(lowest("low"), lowest("y") / 3) : null,
      max: Math.min(highest("high"), 3 * highest("y")) || null,
    },
    labels: values.map((value) => format.number(value)),
    values,
    series,
    guides: [
      { upright: true, at: at[k], label: "target" },
      ...(reach && reach < end ? [{ upright: true, at: reach, label: "reach of the runs" }] : []),
    ],
  };
  const options = axes.map((axis): Option => [parameters[axis].name, parameters[axis].name]);
  return chartCard(chart, {
    id: "forecasts",
    below: toolbar(choice("Along", "along", options, name)),
  });
}
