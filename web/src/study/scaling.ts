// Where the time goes along the x axis, and the speedup and efficiency that the library worked out.
import { add, largestFirst, missing, sum } from "../base/arrays";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { get, getIndex } from "../base/state";
import { type ArrayRef, type Chart, indices, type Numbers, readChart } from "../data";
import type { ReadingData, Series, StudyData, SweepData } from "../data";
import { chartCard } from "../widgets/chart";
import { choice, menu, notice, type Option, pair, toolbar } from "../widgets/controls";
import { dataCard } from "../widgets/table";
import { recomputeNotice, staleNotice } from "./recompute";
import { keptPoints, type Match, matchSweeps, runsOf } from "./results";
import { filterNotice, metricMenu, mixtureNotice } from "./runs";
import { addends, type Group, type Selection, type Study, viewOf } from "./study";

type Scaling = NonNullable<StudyData["scaling"]>;

const MAX_REGIONS = 10;
const MAX_BARS = 1000;
const HIDDEN = "hide"; // one legend's choice holds for all charts

/** Regions of one name count as one, as in `treering analyze --group-regions-name`. */
function byName(study: Study, values: ArrayRef, points: Group[], adds: boolean): Series[] {
  const all = new Map<string, Float64Array>();
  points.forEach(({ runs }, x) => {
    study.means(study.metric(), values, runs).forEach((value, node) => {
      if (Number.isNaN(value)) return;
      const name = study.tree.names[node];
      const y = all.get(name) ?? missing(points.length);
      all.set(name, y);
      y[x] = adds || Number.isNaN(y[x]) ? add(y[x], value) : Math.max(y[x], value);
    });
  });
  return [...all].map(([name, y]) => ({ name, y }));
}

function stackedChart(study: Study, axis: string, points: Group[], subtitle: string): Chart {
  const metric = study.metric();
  const parts = addends(metric);
  const view = parts ?? viewOf(metric, "exclusive");
  const all = byName(study, view.values, points, !!parts);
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
  return {
    kind: parts ? "bar" : "line",
    stacked: !!parts,
    title: "By region",
    subtitle: [subtitle, parts ? "" : "These values do not add up; each name shows its largest."]
      .filter(Boolean)
      .join(". "),
    x: { label: axis },
    y: {
      label: format.titled(`${metric.name}, ${view.kind}`, percent ? "%" : metric.unit),
      percent,
      max: percent ? 100 : null,
    },
    labels: points.map(({ label }) => label),
    series: percent ? series.map(shares) : series,
  };
}

/** One series along x; or, if x is no longer grouped by, all groups side by side. */
function stackedCard(study: Study, scaling: Scaling, selection: Selection, series: Group): Child {
  const along = study.keysNamed(scaling.keys);
  const isAlong = along.every((key) => selection.keys.includes(key));
  const keys = isAlong ? along : selection.keys;
  const points = study.partition(isAlong ? series.runs : selection.runs, keys);
  if (points.length > MAX_BARS)
    return notice(`More than ${format.number(MAX_BARS)} groups are too many for a chart.`);
  const labelled = points.map(({ runs }) => ({
    label: keys.map((key) => study.value(key, runs[0])).join(", "),
    runs,
  }));
  const axis = isAlong ? scaling.axis : keys.map((key) => study.data.keys[key].name).join(", ");
  const chart = stackedChart(
    study,
    axis,
    labelled,
    isAlong ? series.label : "The groups chosen under Runs",
  );
  return [
    selection.isRegrouped && mixtureNotice(study, points),
    chartCard(chart, { id: "stacked", hiddenKey: HIDDEN, height: 380 }),
  ];
}

/** The chart with only the points at `kept`. */
function narrowed(chart: Chart, kept: number[]): Chart {
  const pick = (values?: Numbers) => values && kept.map((x) => values[x]);
  return {
    ...chart,
    labels: kept.map((x) => chart.labels[x]),
    values: pick(chart.values),
    series: chart.series.map((one) => ({
      ...one,
      y: pick(one.y) ?? [],
      low: pick(one.low),
      high: pick(one.high),
    })),
  };
}

function readingCards(study: Study, reading: ReadingData, kept: number[]): Child {
  const [{ name }] = study.data.metrics;
  const draw = (
    id: "speedup" | "efficiency" | "loss",
    title: string,
    subtitle = `${name}, ${reading.kind} scaling`,
  ) =>
    reading[id] &&
    chartCard(
      { ...narrowed(readChart(reading[id]), kept), title, subtitle },
      { id, hiddenKey: HIDDEN },
    );
  const points = { ...reading.points, rows: kept.map((x) => reading.points.rows[x]) };
  return [
    pair(draw("speedup", "Speedup"), draw("efficiency", "Efficiency")),
    draw("loss", "Where efficiency is lost", reading.verdict),
    dataCard("points", "The whole run", points),
    dataCard("losers", "The regions that scale worst", reading.regions, `At ${reading.focus}`),
  ];
}

function chosenSeries<Item>(all: Item[]): Item | undefined {
  return all.at(getIndex("series", all.length) ?? 0);
}

export function stackedGlance(study: Study, scaling: Scaling): Child {
  const selection = study.selection();
  const series = chosenSeries(study.series(selection, study.keysNamed(scaling.keys)));
  return series && stackedCard(study, scaling, selection, series);
}

function speedupCards(
  study: Study,
  selection: Selection,
  match: Match<SweepData>,
  reading?: ReadingData,
): Child {
  const { result: sweep, isExact, isTooShort, runs } = match;
  const failure = study.data.scaling?.failure;
  if (isTooShort) return notice("Speedup and efficiency need two points.");
  if (!sweep) {
    return failure
      ? notice(`There is no speedup or efficiency: ${failure}`)
      : recomputeNotice(study, selection, "This page has no speedup for these runs.");
  }
  if (!reading) return false;
  const sources = [...runsOf(sweep), ...indices(sweep.baseline)];
  return [
    !isExact && staleNotice(study, selection, "What follows was", sweep.label, sources),
    readingCards(study, reading, keptPoints(sweep, runs)),
  ];
}

export function scalingView(study: Study, scaling: Scaling): Child {
  const selection = study.selection();
  const matches = matchSweeps(study, selection);
  const match = chosenSeries(matches);
  if (!match) return filterNotice(study, selection);
  const series = matches.map(({ label }, i): Option => [i, label]);
  const readings = match.result?.readings ?? [];
  const kinds = readings.map(({ kind }): Option => [kind, kind === "strong" ? "Strong" : "Weak"]);
  const reading =
    readings.length === 1 ? readings[0] : readings.find(({ kind }) => kind === get("scaling"));
  const stacks: Option[] = [
    ["value", "Values"],
    ["share", "Shares"],
  ];
  return [
    filterNotice(study, selection),
    toolbar(
      series.length > 1 && menu("Series", "series", series, matches.indexOf(match)),
      metricMenu(study),
      addends(study.metric()) &&
        choice("Stack", "stack", stacks, get("stack") === "share" ? "share" : "value"),
      choice("Kind of study", "scaling", kinds, reading?.kind ?? ""),
    ),
    readings.length > 1 &&
      !reading &&
      notice(
        "For speedup and efficiency, choose the kind of study above: its metadata does not say.",
      ),
    stackedCard(study, scaling, selection, match),
    speedupCards(study, selection, match, reading),
  ];
}
