// Each region's formula, and its forecast at the target.
import { missing, peak } from "../base/arrays";
import { isServed } from "../base/ask";
import { heat, inkOn } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { get, getNamed, live, set } from "../base/state";
import type { Tree } from "../base/tree";
import { indices } from "../data";
import { choice, menu, notice, type Option, toolbar } from "../widgets/controls";
import { outlineCard } from "../widgets/outline";
import { amountColumn, type Column, numberColumn } from "../widgets/table";
import { term } from "../widgets/term";
import { lackNotice, withResult, withValues } from "./asking";
import type { MetricData, ModelsData } from "./data";
import { forecastCard, plotted, togglePlot } from "./forecasts";
import { metricMenu, notesOf, selectionNotice, waysBack } from "./notices";
import { Selection } from "./selection";
import { describeValues, type Study } from "./study";
import { Forecasts, type Target, targetControl } from "./targets";

const NO_MODEL = "no model: measured at too few points";
const INTERVAL = "The true value lies between low and high with a chance of 90%.";
const FORMULA =
  "The likeliest formula. The forecast weighs all that fit, and the trend of the last points, so it need not be this one's value.";
const GROWTH = "The term of the formula that wins in the long run.";
const REACH = "A forecast is within reach while high is at most 4 times low, for the whole run.";

/** What the table is of. */
interface Sheet {
  tree: Tree;
  metric: MetricData;
  forecasts: Forecasts;
  target: number;
}

function plotColumn({ tree, forecasts, target }: Sheet): Column<number> {
  const shown = plotted(tree, forecasts, target);
  const box = (node: number) =>
    forecasts.kernels.get(node)?.formula !== undefined &&
    html("input", {
      type: "checkbox",
      tabindex: -1,
      "aria-label": "Plot",
      checked: shown.includes(node),
      onclick: (event) => {
        event.stopPropagation();
        set(togglePlot(tree, shown, node));
      },
    });
  const value = (node: number) => (shown.includes(node) ? "yes" : "");
  return { title: "plot", value, show: box };
}

function columnsOf(sheet: Sheet, isByGrowth: boolean, levels: Float64Array): Column<number>[] {
  const { metric, forecasts, target } = sheet;
  const { kernels, totals, result } = forecasts;
  const heated = (text: string, node: number) => {
    const colour = heat(levels[node]);
    const style = `background:${colour};color:${inkOn(colour)}`;
    return kernels.get(node)?.formula !== undefined && html("span", { class: "heat", style }, text);
  };
  const amount = (title: string, part: "value" | "low" | "high") =>
    amountColumn(title, metric.unit, (node: number) => forecasts.get(node, target, part));
  const isComplete = result.unfitted === 0 && result.kernels.every(({ formula }) => formula);
  const fraction = (node: number) => forecasts.get(node, target) / totals[target];
  const share = {
    ...numberColumn("share", fraction, format.share),
    meaning: `The forecast's part of ${isComplete ? "the whole run" : "all regions that have a model"} at the target.`,
  };
  const growth = (node: number) => (kernels.get(node)?.growth ?? "").replace(/^1$/, "constant");
  const ranking: Column<number>[] = isByGrowth
    ? [
        {
          title: "growth",
          meaning: GROWTH,
          value: growth,
          show: (node) => heated(growth(node), node),
        },
        share,
      ]
    : [
        { ...share, show: (node) => heated(format.share(fraction(node)), node) },
        amount("forecast", "value"),
        { ...amount("low", "low"), meaning: INTERVAL },
        { ...amount("high", "high"), meaning: INTERVAL },
      ];
  const formula = (node: number) =>
    kernels.has(node) ? (kernels.get(node)?.formula ?? NO_MODEL) : "";
  return [
    plotColumn(sheet),
    ...ranking,
    { title: "formula", meaning: FORMULA, value: formula },
    numberColumn("RSS", (node) => kernels.get(node)?.rss ?? NaN),
    numberColumn("adj. R²", (node) => kernels.get(node)?.r2 ?? NaN),
  ];
}

/** `own` ranks the regions, and `levels` is their heat from 0 to 1: here by the place among the
 * different growths, of which a constant has none. */
function byGrowth({ tree, forecasts: { kernels, result } }: Sheet) {
  const [own, levels] = [missing(tree.size), new Float64Array(tree.size)];
  const order = [...indices(result.byGrowth)];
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

function byForecast({ tree, forecasts, target }: Sheet) {
  const own = missing(tree.size);
  for (const node of forecasts.kernels.keys()) own[node] = forecasts.get(node, target) || 0;
  const largest = peak(own);
  return { own, levels: own.map((value) => Math.max(value, 0) / largest) };
}

function modelsCard(sheet: Sheet): Child {
  const { tree, metric, forecasts, target } = sheet;
  const { kind, parameters } = forecasts.result;
  const at = forecasts.target(target);
  const isByGrowth = get("rank") === "growth";
  const { own, levels } = isByGrowth ? byGrowth(sheet) : byForecast(sheet);
  const isWithinReach = parameters.every(
    ({ largest, reach }, k) => at[k] <= Math.max(largest, reach ?? Infinity),
  );
  const ranking = isByGrowth ? "their growth in the long run" : "their forecasts";
  return outlineCard({
    id: "models",
    title: "Models",
    subtitle: [
      `${describeValues(metric, kind)}, at ${forecasts.label(at)}. `,
      !isWithinReach && ["That is beyond the ", term("reach of the runs", REACH), ". "],
      `Regions are ranked and coloured by ${ranking}. Enter plots one.`,
    ],
    tree,
    columns: columnsOf(sheet, isByGrowth, levels),
    own,
    weight: !isByGrowth && kind === "exclusive" ? tree.gather(own) : tree.highest(own),
    activate: (node) => togglePlot(tree, plotted(tree, forecasts, target), node),
  });
}

/** With several parameters, a target that only lies on a line through another has no lines of its
 * own. A file makes do with that one. */
function holds(forecasts: Forecasts, at: Target): boolean {
  const index = forecasts.indexOf(at);
  return index !== undefined && (index < forecasts.result.asked || at.length === 1 || !isServed());
}

function targetCards(selection: Selection, metric: MetricData, first: Forecasts): Child {
  const { tree } = selection.study;
  const at = first.chosen();
  const { label } = first.result;
  const draw = (forecasts: Forecasts) => {
    const target = forecasts.indexOf(at) ?? 0;
    return selection.about(
      { series: label, target: forecasts.words(at).join() },
      live(() => forecastCard(tree, metric, forecasts, target)),
      live(() => modelsCard({ tree, metric, forecasts, target })),
    );
  };
  if (holds(first, at)) return draw(first);
  const question = {
    name: "models",
    more: { series: label, target: Object.fromEntries(first.pairs(at)) },
    lacks: "forecast",
    target: first.words(at).join(),
  };
  return withResult<{ models: ModelsData }>(selection, question, ({ models }) =>
    models.failure ? notice(`${models.failure}.`) : draw(new Forecasts(models.results[0])),
  );
}

function seriesCards(
  selection: Selection,
  metric: MetricData,
  models: ModelsData,
  notes: string[] = [],
): Child {
  const find = (name: string) => models.series.find(({ label }) => label === name);
  const series = getNamed("models", "models of", find) ?? models.series.at(0);
  const result = models.results.find(({ label }) => label === series?.label);
  const forecasts = result && new Forecasts(result);
  const options = models.series.map(({ label }): Option => [label, label]);
  const ranks: Option[] = [
    ["share", "Predicted share"],
    ["growth", "Growth"],
  ];
  const controls = toolbar(
    options.length > 1 &&
      menu("Series", "models", options, series?.label ?? "", { plot: undefined }),
    (isServed() || selection.metric > 0) && metricMenu(selection),
    forecasts && [
      result.parameters.map((_, k) => targetControl(forecasts, k)),
      live(() => choice("Rank by", "rank", ranks, get("rank") === "growth" ? "growth" : "share")),
    ],
  );
  if (forecasts) {
    const cards = live(() => targetCards(selection, metric, forecasts));
    return [controls, cards, notesOf([...result.notes, ...notes])];
  }
  if (models.failure || !series || isServed()) {
    const why = models.failure ?? "no region has values at three values of each parameter";
    return [controls, notice(`There are no models: ${why}. `, waysBack(selection))];
  }
  const group = { label: series.label, runs: [...indices(series.runs)] };
  return [controls, lackNotice(selection, { lacks: "models", series: group })];
}

/** The page's own models, of the series that the filters leave whole. A served page has them only
 * if they are all that is wanted. */
export function heldModels(selection: Selection): ModelsData | undefined {
  const { models } = selection.study.data;
  if (!selection.isUsualButForFilters) return undefined;
  const series = models.series.filter(({ runs }) => selection.keepsAny(runs));
  const whole = series.filter(({ runs }) => selection.keepsAll(runs)).map(({ label }) => label);
  const results = models.results.filter(({ label }) => whole.includes(label));
  const wanted = get("models") ?? series.at(0)?.label;
  const isEnough = isServed()
    ? selection.isUsual && results.some(({ label }) => label === wanted)
    : selection.isUsual || series.length > 0;
  return isEnough ? { ...models, series, results } : undefined;
}

/** True if a number by which the runs are grouped has three values. */
export function canHaveModels({ study, keys, runs }: Selection): boolean {
  return keys.some((k) => study.data.keys[k].numeric && study.partition(runs, [k]).length >= 3);
}

/** That of --predict, which holds for every selection until the reader chooses another. */
export function predictedTarget({ data: { asked, models } }: Study): [string, number][] {
  const forecasts = asked.targets && new Forecasts(models.results[0]);
  return forecasts ? forecasts.pairs(forecasts.target(0)) : [];
}

export function modelsView(study: Study): Child {
  const selection = new Selection(study);
  const notices = selectionNotice(selection);
  if (selection.runs.length === 0) return notices;
  if (!selection.isUsual && !canHaveModels(selection)) {
    const why = "A model needs three values of a number by which the runs are grouped. ";
    return [notices, notice(why, waysBack(selection))];
  }
  const held = heldModels(selection);
  const question = {
    name: "models",
    more: { series: get("models"), target: Object.fromEntries(predictedTarget(study)) },
    held: held && { models: held },
    lacks: "models",
  };
  const draw = (metric: MetricData) =>
    withResult(selection, question, ({ models, notes }) =>
      seriesCards(selection, metric, models, notes),
    );
  return [notices, withValues(selection, draw)];
}
