// The lists of a history: its benchmarks, its steps, and what changed between two commits.
import { largestFirst, peak } from "../base/arrays";
import { colourOf, heat } from "../base/colours";
import { type Child, html, svg } from "../base/dom";
import { about } from "../base/download";
import * as format from "../base/format";
import { set } from "../base/state";
import { indices, numbers } from "../data";
import { link } from "../widgets/controls";
import { showLink } from "../widgets/reveal";
import {
  amountColumn,
  type Column,
  mixedAmountColumns,
  numberColumn,
  regionLabel,
  tableCard,
  withBar,
} from "../widgets/table";
import type { PanelData, StepData, TrackData } from "./data";
import { FACETS, type History, valueAt } from "./history";

interface Step extends StepData {
  panel: PanelData;
}

const STEP =
  "A lasting change of level, with four commits or more on each side. With fewer after it, it is unconfirmed. The change is the level after it over the level before it, less 1.";

/** A column for the benchmark, and for each other facet that varies. */
function facetColumns<Row>(
  panels: PanelData[],
  panelOf: (row: Row) => PanelData,
  show: (row: Row) => Child,
) {
  const varying = FACETS.filter(
    (facet) => facet !== "benchmark" && panels.some((one) => one[facet] !== panels[0][facet]),
  );
  return [
    { title: "benchmark", value: (row: Row) => panelOf(row).benchmark, show },
    ...varying.map((facet) => ({ title: facet, value: (row: Row) => panelOf(row)[facet] })),
    ...(varying.includes("metric")
      ? []
      : [{ title: "metric", value: (row: Row) => panelOf(row).metric, only: "saved" as const }]),
  ];
}

function regionColumn<Row>(history: History, trackOf: (row: Row) => TrackData): Column<Row> {
  const show = (row: Row) => {
    const { region } = trackOf(row);
    const name = history.nameOf(trackOf(row));
    return region === null ? name : regionLabel(name, history.tree.context(region), colourOf(name));
  };
  return { title: "region", value: (row) => history.pathOf(trackOf(row)), show };
}

function verdict({ change, verdict, confirmed }: StepData): Child {
  const text = [format.signed(change ?? NaN, format.share), verdict, !confirmed && "(unconfirmed)"];
  return html("span", { class: verdict }, text.filter(Boolean).join(" "));
}

function sparkline(track: TrackData): Child {
  const values = [...numbers(track.values).slice(-120)];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const points = values.map(
    (value, i) =>
      `${(i * 120) / Math.max(values.length - 1, 1)},${(19 - (18 * (value - least)) / (most - least) || 10).toFixed(1)}`,
  );
  const line = svg("polyline", {
    points: points.join(" "),
    fill: "none",
    stroke: "currentColor",
    opacity: 0.6,
  });
  return svg("svg", { width: 120, height: 20, "aria-hidden": true }, line);
}

export function benchmarksCard(history: History, panels: PanelData[]): Child {
  const lastStep = (panel: PanelData) => panel.steps.findLast((step) => step.track === 0);
  const latest = (panel: PanelData) => numbers(panel.tracks[0].values).at(-1) ?? NaN;
  const columns: Column<PanelData>[] = [
    ...facetColumns(
      panels,
      (panel: PanelData) => panel,
      (panel) => link(panel.benchmark, history.show(panel)),
    ),
    ...(panels.some(({ tracks }) => tracks[0].region !== null)
      ? [regionColumn(history, (panel: PanelData) => panel.tracks[0])]
      : []),
    {
      title: "lately",
      value: () => "",
      only: "shown",
      show: (panel) => sparkline(panel.tracks[0]),
    },
    numberColumn("commits", (panel) => indices(panel.tracks[0].commits).length),
    ...mixedAmountColumns({ latest }, (panel) => panel.unit),
    {
      ...numberColumn("last step", (panel: PanelData) => lastStep(panel)?.change ?? NaN),
      meaning: STEP,
      show: (panel) =>
        [lastStep(panel) ?? []]
          .flat()
          .map((step) => [verdict(step), " at ", history.linkSuspects(step)]),
    },
  ];
  return tableCard({ id: "benchmarks", title: "Benchmarks", columns, rows: panels });
}

function stepsOf(panels: PanelData[]): Step[] {
  const all = panels.flatMap((panel) => panel.steps.map((step): Step => ({ ...step, panel })));
  return largestFirst(all, (step) => step.commit);
}

/** `subject` says whose steps they are. */
function stepColumns(history: History, steps: Step[], subject: Column<Step>[]): Column<Step>[] {
  const hasRegions = steps.some(({ panel, track }) => panel.tracks[track].region !== null);
  const isDated = steps.some(({ commit }) => history.date(commit));
  const levels = { before: (step: Step) => step.before, after: (step: Step) => step.after };
  const columns: (Column<Step> | false)[] = [
    {
      title: "commit",
      value: (step) => step.commit,
      saved: (step) => history.suspects(step, (commit) => history.data.commits[commit]),
      show: (step) => history.linkSuspects(step),
    },
    isDated && { title: "date", value: (step) => history.date(step.commit) },
    ...subject,
    hasRegions && regionColumn(history, ({ panel, track }: Step) => panel.tracks[track]),
    { ...numberColumn("change", (step: Step) => step.change ?? NaN), meaning: STEP, show: verdict },
    ...mixedAmountColumns(levels, (step) => step.panel.unit),
    { title: "verdict", value: (step) => step.verdict ?? "", only: "saved" },
    { title: "confirmed", value: (step) => (step.confirmed ? "yes" : "no"), only: "saved" },
  ];
  return columns.filter((column) => !!column);
}

const STEPS_SUBTITLE = "The latest first. Before and after are the levels on either side.";

export function allStepsCard(history: History, panels: PanelData[]): Child {
  const rows = stepsOf(panels);
  const subject = facetColumns(
    panels,
    (step: Step) => step.panel,
    (step) => showLink(step.panel.benchmark, history.show(step.panel, step)),
  );
  const key = (step: Step) => `${history.stepName(step.panel, step)} ${step.panel.name}`;
  const columns = stepColumns(history, rows, subject);
  return tableCard({ id: "all-steps", title: "Steps", columns, rows, key }, STEPS_SUBTITLE);
}

/** A click on a step chooses the commits on both sides of it. */
export function stepsCard(history: History, panel: PanelData): Child {
  const rows = stepsOf([panel]);
  const key = (step: Step) => history.stepName(panel, step);
  const rowAttributes = (step: Step) => ({
    onclick: (event: MouseEvent) => {
      if (!(event.target as Element).closest("a")) set(history.show(panel, step));
    },
  });
  const table = { id: "steps", title: "Steps", chooser: "step", rows, key, rowAttributes };
  return tableCard({ ...table, columns: stepColumns(history, rows, []) }, STEPS_SUBTITLE);
}

export function changesCard(history: History, panel: PanelData, from: number, to: number): Child {
  const all = panel.tracks.map((track) => {
    const [before, after] = [valueAt(track, from), valueAt(track, to)];
    return { track, before, after, change: format.difference(after, before) };
  });
  type Row = (typeof all)[number];
  const size = ({ track, change }: Row) => (track.region === null ? Infinity : Math.abs(change));
  const rows = largestFirst(
    all.filter(({ change }) => !Number.isNaN(change)),
    size,
  );
  const largest = peak(rows.map(({ change }) => change));
  const bar = (text: string, { change }: Row) =>
    withBar(
      format.signed(change, () => text),
      change / largest,
      heat(((panel.higherIsBetter ? -1 : 1) * change) / largest),
    );
  const columns = [
    regionColumn(history, (row: Row) => row.track),
    amountColumn("old", panel.unit, (row: Row) => row.before),
    amountColumn("new", panel.unit, (row: Row) => row.after),
    amountColumn("change", panel.unit, (row: Row) => row.change, bar),
    numberColumn("ratio", (row: Row) => row.after / row.before),
  ];
  const subtitle = [
    "What was measured at ",
    history.link(from),
    " and at ",
    history.link(to),
    ", where a step's levels take in many commits.",
    panel.tracks.length > 1 && " A region's value is without what it calls.",
  ];
  return about(
    { commits: `${history.short(from)}..${history.short(to)}` },
    tableCard({ id: "changes", title: "What changed", columns, rows }, subtitle),
  );
}
