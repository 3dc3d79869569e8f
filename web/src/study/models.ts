// Each region's formula and forecasts. The page evaluates no formula: its sliders choose among
// targets that the library has forecast.
import { largestFirst, missing, peak, range } from "../base/arrays";
import { heat, inkOn } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import {
  type Changes,
  get,
  getIndex,
  getIndices,
  live,
  peek,
  set,
  toggled,
  toIndex,
} from "../base/state";
import {
  type Chart,
  indices,
  type KernelData,
  type ModelsData,
  numbers,
  type Series,
} from "../data";
import { chartCard } from "../widgets/chart";
import { choice, field, menu, notice, type Option, toolbar } from "../widgets/controls";
import { outlineCard } from "../widgets/outline";
import { type Column, numberColumn } from "../widgets/table";
import { recomputeNotice, staleNotice } from "./recompute";
import { type Match, matchModels, matchSlices } from "./results";
import { filterNotice } from "./runs";
import type { Selection, Study } from "./study";

const PLOTTED_AT_FIRST = 4;
const MAX_NOTES = 4;
const NO_MODELS = "This page has no models of these runs.";

/** The targets are a grid, whose first parameter varies fastest, and then a line along each. */
class Targets {
  readonly steps: ArrayLike<number>[];
  readonly strides: number[];
  readonly gridSize: number;

  constructor(readonly models: ModelsData) {
    this.steps = models.parameters.map(({ steps }) => numbers(steps));
    let size = 1;
    this.strides = this.steps.map(({ length }) => (size *= length) / length);
    this.gridSize = size;
  }

  step(k: number, read = get): number {
    const { length } = this.steps[k];
    return (
      toIndex(read(`target.${k}`), length) ??
      Math.floor(this.models.usual / this.strides[k]) % length
    );
  }

  chosen(): number {
    return this.strides.reduce((target, stride, k) => target + stride * this.step(k), 0);
  }

  isWithinReach(): boolean {
    return this.models.parameters.every(
      ({ reach }, k) => this.step(k) === 0 || this.steps[k][this.step(k)] <= (reach ?? Infinity),
    );
  }

  label(): string {
    return this.models.parameters
      .map(({ name }, k) => `${name}=${format.number(this.steps[k][this.step(k)])}`)
      .join(", ");
  }

  lineStart(k: number): number {
    return this.models.parameters
      .slice(0, k)
      .reduce((start, { line }) => start + numbers(line).length, this.gridSize);
  }
}

function forecast(kernel: KernelData, target: number): number[] {
  return [...numbers(kernel.forecasts).subarray(3 * target, 3 * target + 3)];
}

function slider(targets: Targets, k: number): Child {
  const steps = targets.steps[k];
  const input = html("input", {
    type: "range",
    id: `target.${k}`,
    max: steps.length - 1,
    value: targets.step(k, peek),
    oninput: () => set({ [`target.${k}`]: input.value }),
  });
  const value = () => {
    const text = format.number(steps[targets.step(k)]);
    input.setAttribute("aria-valuetext", text);
    return html("output", {}, text);
  };
  return field(
    `Target ${targets.models.parameters[k].name}`,
    html("div", { class: "slider" }, input, live(value)),
  );
}

function plotted(study: Study, { kernels, usual }: ModelsData): number[] {
  const largest = largestFirst(kernels, (kernel) => forecast(kernel, usual)[0]).slice(
    0,
    PLOTTED_AT_FIRST,
  );
  return getIndices("plot", study.tree.size) ?? largest.map(({ node }) => node);
}

function columnsOf(
  study: Study,
  targets: Targets,
  kernels: Map<number, KernelData>,
  colour: (node: number) => string,
): Column<number>[] {
  const target = targets.chosen();
  const [{ unit }] = study.data.metrics;
  const of = (read: (kernel: KernelData) => number | null) => (node: number) => {
    const kernel = kernels.get(node);
    return (kernel && read(kernel)) ?? NaN;
  };
  const share = of((kernel) => numbers(kernel.shares)[target]);
  const shown = plotted(study, targets.models);
  const box = (node: number) =>
    kernels.has(node) &&
    html("input", {
      type: "checkbox",
      tabindex: -1,
      "aria-label": "Plot",
      checked: shown.includes(node),
      onclick: (event) => {
        event.stopPropagation();
        set({ plot: toggled(shown, node).join(".") });
      },
    });
  const heated = (text: string, node: number) =>
    kernels.has(node) &&
    html(
      "span",
      { class: "heat", style: `background:${colour(node)};color:${inkOn(colour(node))}` },
      text,
    );
  const growth = (node: number) => kernels.get(node)?.growth ?? "";
  const ranking: Column<number>[] =
    get("rank") === "growth"
      ? [
          { title: "growth", value: growth, show: (node) => heated(growth(node), node) },
          numberColumn("share", share, format.share),
        ]
      : [
          {
            ...numberColumn("share", share),
            show: (node) => heated(format.share(share(node)), node),
          },
          ...[format.titled("forecast", unit), "low", "high"].map((title, i) =>
            numberColumn(
              title,
              of((kernel) => forecast(kernel, target)[i]),
            ),
          ),
        ];
  return [
    { title: "plot", value: (node) => (shown.includes(node) ? "yes" : ""), show: box },
    ...ranking,
    { title: "formula", value: (node) => kernels.get(node)?.formula ?? "" },
    numberColumn(
      "RSS",
      of((kernel) => kernel.rss),
    ),
    numberColumn(
      "adj. R²",
      of((kernel) => kernel.r2),
    ),
  ];
}

/** Heat from 0 to 1 by the place among the different growths, of which a constant has none. */
function byGrowth(models: ModelsData, kernels: Map<number, KernelData>, size: number) {
  const [own, levels] = [missing(size), new Float64Array(size)];
  const order = [...indices(models.byGrowth)];
  const growths = [...new Set(order.map((node) => kernels.get(node)?.growth))].filter(
    (text) => text !== "1",
  );
  for (const node of kernels.keys()) own[node] = 0;
  order.forEach((node, place) => {
    const index = growths.indexOf(kernels.get(node)?.growth);
    own[node] = 1 - place / order.length;
    levels[node] = index < 0 ? 0 : (1 - index / growths.length) ** 2;
  });
  return { own, levels };
}

function byForecast(targets: Targets, size: number) {
  const own = missing(size);
  const target = targets.chosen();
  for (const kernel of targets.models.kernels) own[kernel.node] = forecast(kernel, target)[0];
  const largest = peak(own);
  return { own, levels: own.map((value) => Math.max(value, 0) / largest) };
}

function modelsCard(study: Study, targets: Targets): Child {
  const { tree } = study;
  const { models } = targets;
  const kernels = new Map(models.kernels.map((kernel) => [kernel.node, kernel]));
  const isByGrowth = get("rank") === "growth";
  const { own, levels } = isByGrowth
    ? byGrowth(models, kernels, tree.size)
    : byForecast(targets, tree.size);
  const colour = (node: number) => heat(levels[node]);
  const adds = !isByGrowth && models.kind === "exclusive";
  const ranking = isByGrowth ? "their growth in the long run" : "their forecasts";
  return outlineCard({
    id: "models",
    title: "Models",
    subtitle:
      `${study.data.metrics[0].name}, ${models.kind}, at ${targets.label()}, with 90% intervals. ` +
      (targets.isWithinReach() ? "" : "The runs do not carry that far. ") +
      `Regions are ranked and coloured by ${ranking}. Enter plots one.`,
    tree,
    columns: columnsOf(study, targets, kernels, colour),
    own,
    weight: adds ? tree.gather(own) : tree.highest(own),
    activate: (node) => ({ plot: toggled(plotted(study, models), node).join(".") }),
  });
}

/** Along parameter `k`, with the others at their largest measured values. */
function measurements(
  targets: Targets,
  kernel: KernelData,
  k: number,
): Pick<Series, "y" | "low" | "high"> {
  const line = numbers(targets.models.parameters[k].line);
  const [y, low, high] = range(3).map(() => missing(line.length));
  const all = numbers(kernel.measured);
  const isSame = (a: number, b: number) => Math.fround(a) === Math.fround(b);
  for (let i = 0; i < all.length; i += 2 + targets.steps.length) {
    const [mean, margin, ...at] = all.subarray(i, i + 2 + targets.steps.length);
    if (at.some((value, other) => other !== k && !isSame(value, targets.steps[other][0]))) continue;
    const x = line.findIndex((value) => isSame(value, at[k]));
    [y[x], low[x], high[x]] = [mean, mean - margin, mean + margin];
  }
  return { y, low, high };
}

function plotCard(study: Study, targets: Targets): Child {
  const { parameters, kernels } = targets.models;
  const k = getIndex("along", parameters.length) ?? 0;
  const line = numbers(parameters[k].line);
  const reach = parameters[k].reach ?? Infinity;
  const nodes = plotted(study, targets.models);
  const series = kernels
    .filter(({ node }) => nodes.includes(node))
    .flatMap((kernel, i): Series[] => {
      const all = range(line.length).map((x) => forecast(kernel, targets.lineStart(k) + x));
      const [y, low, high] = range(3).map((part) => all.map((values) => values[part]));
      const [name, detail] = [study.tree.names[kernel.node], study.tree.context(kernel.node)];
      return [
        { name, detail, y, low, high, banded: true },
        {
          name,
          detail: `${detail}, measured`,
          role: "marks",
          like: 2 * i,
          ...measurements(targets, kernel, k),
        },
      ];
    });
  const [metric] = study.data.metrics;
  const fixed = parameters.flatMap(({ name }, other) =>
    other === k ? [] : `${name}=${format.number(targets.steps[other][0])}`,
  );
  const isPositive = series.every(({ y }) => ![...y].some((value) => value <= 0));
  // A wide interval would flatten the lines, so it may leave the picture.
  const highest = (part: "y" | "high") =>
    peak(series.map((one) => Math.max(peak(one[part] ?? []), peak(one.y))));
  const chart: Chart = {
    kind: "line",
    title: "Forecasts",
    subtitle: `Dots are measured${fixed.length > 0 ? `, at ${fixed.join(", ")}` : ""}; bands are 90% intervals.`,
    x: { label: parameters[k].name, log: 2 },
    y: {
      label: format.titled(metric.name, metric.unit),
      log: isPositive ? 10 : 0,
      max: Math.min(highest("high"), 3 * highest("y")) || null,
    },
    labels: Array.from(line, format.number),
    values: line,
    series,
    guides: [
      { upright: true, at: targets.steps[k][targets.step(k)], label: "target" },
      ...(reach < line[line.length - 1] ? [{ upright: true, at: reach, label: "reach" }] : []),
    ],
  };
  const along = choice(
    "Along",
    "along",
    parameters.map(({ name }, i): Option => [i, name]),
    k,
  );
  return chartCard(chart, { id: "forecasts", below: along && toolbar(along) });
}

export function modelsReset(): Changes {
  return {
    plot: undefined,
    rank: undefined,
    ...Object.fromEntries(range(4).map((k) => [`target.${k}`, undefined])),
  };
}

function caveats(study: Study, selection: Selection, match: Match<ModelsData>): Child {
  const { result: models, isExact, isTooShort } = match;
  if (isTooShort) return notice("A model needs three values of a parameter.");
  if (!models) return recomputeNotice(study, selection, NO_MODELS);
  return [
    !isExact &&
      staleNotice(study, selection, "These models were", models.label, indices(models.runs)),
    models.notes.slice(0, MAX_NOTES).map((note) => notice(`${note}.`)),
  ];
}

export function modelsView(study: Study): Child {
  const selection = study.selection();
  const { modelsLimit } = study.data;
  const notices = [filterNotice(study, selection), modelsLimit && notice(`${modelsLimit}.`)];
  const whole = matchModels(study, selection);
  const slices = matchSlices(study, selection).filter(
    (slice) => !whole.some(({ result }) => result === slice.result),
  );
  const matches = [...whole, ...slices];
  if (matches.length === 0) {
    const isNarrowed = selection.filters.length > 0 && selection.runs.length > 0;
    return [notices, isNarrowed && recomputeNotice(study, selection, NO_MODELS)];
  }
  const usual = matches.findIndex(({ result }) => result);
  const index = getIndex("models", matches.length) ?? Math.max(usual, 0);
  const match = matches[index];
  const options = matches.map(({ label }, i): Option => [i, label || "all together"]);
  const targets = match.result && new Targets(match.result);
  const ranks: Option[] = [
    ["share", "Predicted share"],
    ["growth", "Growth"],
  ];
  return [
    notices,
    toolbar(
      options.length > 1 && menu("Series", "models", options, index, modelsReset()),
      targets && [
        range(targets.steps.length).map((k) => slider(targets, k)),
        live(() => choice("Rank by", "rank", ranks, get("rank") === "growth" ? "growth" : "share")),
      ],
    ),
    caveats(study, selection, match),
    targets && [live(() => modelsCard(study, targets)), live(() => plotCard(study, targets))],
  ];
}
