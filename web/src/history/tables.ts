// The lists of a history: its benchmarks, its steps, and what changed between two commits.
import { largestFirst, peak } from "../base/arrays";
import { colourOf, heat } from "../base/colours";
import { type Child, html, svg } from "../base/dom";
import * as format from "../base/format";
import { type PanelData, indices, numbers, type StepData, type TrackData } from "../data";
import { link } from "../widgets/controls";
import { type Column, numberColumn, regionLabel, tableCard, withBar } from "../widgets/table";
import { FACETS, type History, valueAt } from "./history";

interface Step extends StepData {
  panel: PanelData;
}

/** A column for the benchmark, which links to `state`, and for each other facet that varies. */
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
    { title: "lately", value: () => "", show: (panel) => sparkline(panel.tracks[0]) },
    numberColumn("commits", (panel) => indices(panel.tracks[0].commits).length),
    numberColumn("latest", latest),
    ...(panels.some(({ unit }) => unit)
      ? [{ title: "unit", value: (panel: PanelData) => panel.unit }]
      : []),
    {
      ...numberColumn("last step", (panel: PanelData) => lastStep(panel)?.change ?? NaN),
      show: (panel) =>
        [lastStep(panel) ?? []]
          .flat()
          .map((step) => [verdict(step), " at ", history.linkSuspects(step)]),
    },
  ];
  return tableCard({ id: "benchmarks", title: "Benchmarks", columns, rows: panels });
}

export function stepsCard(history: History, panels: PanelData[]): Child {
  const all = panels.flatMap((panel) => panel.steps.map((step): Step => ({ ...step, panel })));
  const hasRegions = all.some(({ panel, track }) => panel.tracks[track].region !== null);
  const isDated = all.some(({ commit }) => history.date(commit));
  const columns: (Column<Step> | false)[] = [
    {
      title: "commit",
      value: (step) => step.commit,
      saved: (step) => history.suspects(step, (commit) => history.data.commits[commit]),
      show: (step) => history.linkSuspects(step),
    },
    isDated && { title: "date", value: (step) => history.date(step.commit) },
    ...facetColumns(
      panels,
      (step: Step) => step.panel,
      (step) => link(step.panel.benchmark, history.show(step.panel, step)),
    ),
    hasRegions && regionColumn(history, ({ panel, track }: Step) => panel.tracks[track]),
    numberColumn("before", (step) => step.before),
    numberColumn("after", (step) => step.after),
    panels.some(({ unit }) => unit) && { title: "unit", value: (step) => step.panel.unit },
    { ...numberColumn("change", (step: Step) => step.change ?? NaN), show: verdict },
  ];
  const rows = largestFirst(all, (step) => step.commit);
  const subtitle = "The latest first. Before and after are the levels on either side.";
  return tableCard(
    { id: "steps", title: "Steps", columns: columns.filter((column) => !!column), rows },
    subtitle,
  );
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
  const bar = (change: number) =>
    withBar(
      format.signed(change),
      change / largest,
      heat(((panel.higherIsBetter ? -1 : 1) * change) / largest),
    );
  const columns = [
    regionColumn(history, (row: Row) => row.track),
    numberColumn(format.titled("old", panel.unit), (row: Row) => row.before),
    numberColumn(format.titled("new", panel.unit), (row: Row) => row.after),
    numberColumn(format.titled("change", panel.unit), (row: Row) => row.change, bar),
    numberColumn("ratio", (row: Row) => row.after / row.before),
  ];
  const subtitle = [
    "From ",
    history.link(from),
    " to ",
    history.link(to),
    ". A region's value is without what it calls.",
  ];
  return tableCard({ id: "changes", title: "What changed", columns, rows }, subtitle);
}
