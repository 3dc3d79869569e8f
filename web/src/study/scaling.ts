// Where the time goes along the x axis, and the speedup and efficiency that the library worked out.
import { add, largestFirst, missing, sum } from "../base/arrays";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { get, getNamed } from "../base/state";
import { type ArrayRef, type Chart, indices, readChart, type Series } from "../data";
import { chartCard } from "../widgets/chart";
import { choice, menu, notice, type Option, pair, toolbar } from "../widgets/controls";
import { dataCard } from "../widgets/table";
import { withResult, withValues } from "./asking";
import type { MetricData, ReadingData, ScalingData } from "./data";
import { metricMenu, notesOf, selectionNotice, waysBack } from "./notices";
import { Selection } from "./selection";
import { addends, describeValues, type Group, type Study, viewOf } from "./study";

const MAX_REGIONS = 10;
const MAX_BARS = 1000;
const LONGEST_LABEL = 24;
const HIDDEN = "hide"; // one legend's choice holds for all charts

/** Regions of one name count as one, as in `treering analyze --group-regions-name`. */
function byName(study: Study, metric: MetricData, values: ArrayRef, points: Group[]): Series[] {
  const adds = !!addends(metric);
  const all = new Map<string, Float64Array>();
  points.forEach(({ runs }, x) => {
    study.means(metric, values, runs).forEach((value, node) => {
      if (Number.isNaN(value)) return;
      const name = study.tree.names[node];
      const y = all.get(name) ?? missing(points.length);
      all.set(name, y);
      y[x] = adds || Number.isNaN(y[x]) ? add(y[x], value) : Math.max(y[x], value);
    });
  });
  return [...all].map(([name, y]) => ({ name, y }));
}

function stackedChart(
  study: Study,
  metric: MetricData,
  axis: string,
  points: Group[],
  subject: string,
): Chart {
  const parts = addends(metric);
  const view = parts ?? viewOf(metric, "exclusive");
  const all = byName(study, metric, view.values, points);
  const totals = points.map((_, x) => sum(all.map(({ y }) => Math.abs(y[x]))));
  const ranked = largestFirst(all, ({ y }) =>
    Math.max(...totals.map((total, x) => Math.abs(y[x]) / total || 0)),
  );
  const series = ranked.slice(0, MAX_REGIONS);
  const rest = ranked.slice(MAX_REGIONS);
  if (parts && rest.length > 0) {
    const y = points.map((_, x) => sum(rest.map((one) => one.y[x])));
    series.push({ name: "other regions", role: "rest", y });
  }
  const percent = !!parts && get("stack") === "share";
  const shares = (one: Series) => ({
    ...one,
    y: totals.map((total, x) => (100 * one.y[x]) / total),
  });
  const hasNamesakes = new Set(study.tree.names).size < study.tree.size;
  const merging = !parts
    ? "These values do not add up; each name shows its largest."
    : hasNamesakes && "Regions of one name are added.";
  return {
    kind: parts ? "bar" : "line",
    stacked: !!parts,
    title: "By region",
    subtitle: [describeValues(metric, view.kind), subject, merging].filter(Boolean).join(" · "),
    x: { label: axis },
    y: {
      label: percent ? `share of ${metric.name}` : format.titled(metric.name, metric.unit),
      percent,
      max: percent ? 100 : null,
    },
    labels: abridged(points.map(({ label }) => label)),
    series: percent ? series.map(shares) : series,
  };
}

/** Long labels, such as a compiler's flags, lose the words that all of them have. */
function abridged(labels: string[]): string[] {
  if (labels.length < 2 || labels.every((label) => label.length <= LONGEST_LABEL)) return labels;
  const words = labels.map((label) => label.split(/\s+/));
  const count = (list: string[], word: string) => list.filter((one) => one === word).length;
  const isShared = (word: string) =>
    words.every((list) => count(list, word) === count(words[0], word));
  return words.map((list) =>
    list
      .map((word) => (isShared(word) ? "…" : word))
      .join(" ")
      .replace(/…( …)+/g, "…"),
  );
}

/** One series along x; or, if x is no longer grouped by, all groups side by side. */
function stackedCard(selection: Selection, metric: MetricData, series: Group): Child {
  const { study, isAlongX } = selection;
  const keys = isAlongX ? study.xKeys : selection.keys;
  const points = study.partition(isAlongX ? series.runs : selection.runs, keys);
  if (points.length > MAX_BARS)
    return notice(`More than ${format.number(MAX_BARS)} groups are too many for a chart.`);
  const labelled = points.map(({ runs }) => ({
    label: keys.map((key) => study.value(key, runs[0])).join(", ") || "all runs",
    runs,
  }));
  const axis = (isAlongX && study.data.scaling?.axis) || study.namesOf(keys);
  const subject = isAlongX ? series.label : "";
  const chart = stackedChart(study, metric, axis, labelled, subject);
  return selection.about(
    { series: subject },
    chartCard(chart, {
      id: "stacked",
      hiddenKey: HIDDEN,
      height: 380,
      names: labelled.map(({ label }) => label),
    }),
  );
}

function readingCards(selection: Selection, series: Group, reading: ReadingData): Child {
  const subject = [`${selection.metricName.name}, ${reading.kind} scaling`, series.label];
  const draw = (
    id: "speedup" | "efficiency" | "loss",
    title: string,
    subtitle = subject.filter(Boolean).join(" · "),
  ) =>
    reading[id] &&
    chartCard({ ...readChart(reading[id]), title, subtitle }, { id, hiddenKey: HIDDEN });
  return selection.about(
    { series: series.label, scaling: reading.kind },
    pair(draw("speedup", "Speedup"), draw("efficiency", "Efficiency")),
    draw("loss", "Where efficiency is lost", reading.verdict),
    dataCard("points", "The whole run", reading.points),
    dataCard("losers", "The regions that scale worst", reading.regions, `At ${reading.focus}`),
  );
}

/** The page's own result, if it is of just these runs and their baseline. */
export function heldScaling(selection: Selection, series: Group): ScalingData | undefined {
  const { scaling } = selection.study.data;
  if (!scaling || !selection.isUsualButForFilters) return undefined;
  if (scaling.failure) return selection.isUsual ? scaling : undefined;
  const runs = new Set(series.runs);
  const held = scaling.series.find((one) => runs.has(indices(one.runs)[0]));
  const fits = held && selection.keepsAll(held.runs) && selection.keepsAll(held.baseline);
  return fits ? { ...scaling, series: [held] } : undefined;
}

/** Why the choice of runs and keys leaves no speedup, whatever was measured. */
export function whyNoSpeedup(selection: Selection): string | undefined {
  const { study } = selection;
  const x = study.namesOf(study.xKeys);
  if (!selection.isAlongX)
    return `Speedup and efficiency go along ${x}, by which the runs are no longer grouped.`;
  const isCurve = ({ runs }: Group) => study.xKeys.some((key) => study.varies(key, runs));
  if (selection.isUsual || selection.series.some(isCurve)) return undefined;
  return `Speedup and efficiency need two values of ${x} in a series, and each series has one.`;
}

function kindChoice(readings: ReadingData[], reading?: ReadingData): Child {
  const kinds = readings.map(({ kind }): Option => [kind, kind === "strong" ? "Strong" : "Weak"]);
  const explanation =
    "For speedup and efficiency, choose the kind of study: its metadata does not say. " +
    "Strong scaling solves one problem on more resources, and weak scaling a problem that grows with them.";
  return (
    readings.length > 1 && [
      toolbar(choice("Kind of study", "scaling", kinds, reading?.kind ?? "")),
      !reading && notice(explanation),
    ]
  );
}

function speedupCards(selection: Selection, series: Group): Child {
  const why = whyNoSpeedup(selection);
  if (why) return notice(`${why} `, waysBack(selection));
  const held = heldScaling(selection, series);
  const question = {
    name: "scaling",
    more: { run: series.runs[0] },
    held: held && { scaling: held },
    lacks: "speedup",
    series,
  };
  return withResult(selection, question, ({ scaling, notes }) => {
    const readings = scaling.series.at(0)?.readings;
    const failure = scaling.failure ?? notes?.at(-1) ?? "no run of this series has the metric";
    if (!readings)
      return notice(`There is no speedup or efficiency: ${failure}. `, waysBack(selection));
    const reading =
      readings.length === 1 ? readings[0] : readings.find(({ kind }) => kind === get("scaling"));
    return [
      kindChoice(readings, reading),
      reading && readingCards(selection, series, reading),
      notesOf(notes),
    ];
  });
}

function chosenSeries({ series }: Selection): Group {
  const find = (name: string) => series.find(({ label }) => label === name);
  return getNamed("series", "series", find) ?? series[0];
}

export function stackedGlance(selection: Selection, metric: MetricData): Child {
  return stackedCard(selection, metric, chosenSeries(selection));
}

export function scalingView(study: Study): Child {
  const selection = new Selection(study);
  if (selection.runs.length === 0) return selectionNotice(selection);
  const series = chosenSeries(selection);
  const options = selection.series.map(({ label }): Option => [label, label]);
  const stacks: Option[] = [
    ["value", "Values"],
    ["share", "Shares"],
  ];
  const draw = (metric: MetricData) => [
    toolbar(
      selection.isAlongX &&
        options.length > 1 &&
        menu("Series", "series", options, series.label, { "losers.row": undefined }),
      metricMenu(selection),
      addends(metric) &&
        choice("Stack", "stack", stacks, get("stack") === "share" ? "share" : "value"),
    ),
    stackedCard(selection, metric, series),
    speedupCards(selection, series),
  ];
  return [selectionNotice(selection), withValues(selection, draw)];
}
