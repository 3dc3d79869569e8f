// The call tree of a run or a group, or the difference between two.
import { mean, missing, peak } from "../base/arrays";
import { colourOf, heat } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { type Changes, get, toIndex } from "../base/state";
import { type MetricData, numbers, type ViewData } from "../data";
import { choice, menu, type Option, toolbar } from "../widgets/controls";
import { flameCard } from "../widgets/flame";
import { outlineCard } from "../widgets/outline";
import { type Column, numberColumn, withBar } from "../widgets/table";
import { filterNotice, metricMenu, mixtureNotice } from "./runs";
import { addends, type Group, type Selection, type Study, viewOf } from "./study";

interface Side extends Group {
  id: string; // "g2" for a group, "r7" for a run
}

/** What the table and the flame graph show. */
interface Reading {
  subtitle: string;
  columns: Column<number>[];
  own: Float64Array;
  weight: Float64Array;
  colour: (node: number) => string;
}

const MAX_OPTIONS = 500;

function groupSide({ groups }: Selection, index: number): Side {
  const { label, runs } = groups[index];
  const size = runs.length > 1 ? `mean of ${format.count(runs.length, "run")}` : "";
  return { id: `g${index}`, runs, label: label && size ? `${label} (${size})` : label || size };
}

function sideOf(study: Study, selection: Selection, id = ""): Side | undefined {
  const group = toIndex(/^g(.*)/.exec(id)?.[1], selection.groups.length);
  const run = toIndex(/^r(.*)/.exec(id)?.[1], study.data.runs.length);
  if (group !== undefined) return groupSide(selection, group);
  if (run === undefined || !selection.passes.has(run)) return undefined;
  return { id, label: study.data.runs[run], runs: [run] };
}

function sideMenu(
  study: Study,
  selection: Selection,
  label: string,
  key: string,
  current?: Side,
): Child {
  const groups = selection.groups
    .slice(-MAX_OPTIONS)
    .map((_, i, { length }) => `g${selection.groups.length - length + i}`);
  const runs = selection.runs.slice(0, MAX_OPTIONS).map((run) => `r${run}`);
  const options = (ids: string[]) =>
    ids.map((id): Option => [id, sideOf(study, selection, id)?.label || "the run"]);
  const unlisted = current && ![...groups, ...runs].includes(current.id) ? [current.id] : [];
  const first: Option[] = key === "old" ? [["", "nothing"]] : [];
  const all = {
    "": [...first, ...options(unlisted)],
    Groups: options(groups),
    Runs: options(runs),
  };
  return study.data.runs.length > 1 && menu(label, key, all, current?.id ?? "");
}

/** From the least to the greatest value of a rank, with a tick at the mean. */
function spread(least: number, value: number, greatest: number, colour: string): Child {
  const at = (x: number) => `${(100 * Math.max(x, 0)) / greatest}%`;
  const style = `--least:${at(least)};--mean:${at(value)};--colour:${colour}`;
  return (
    greatest > 0 && [
      html("i", { class: "spread", style }),
      html("span", {}, (greatest / value).toFixed(2)),
    ]
  );
}

function sizes(
  study: Study,
  metric: MetricData,
  values: Float64Array,
  runs: number[],
): Float64Array {
  const parts = addends(metric);
  if (parts)
    return study.tree.gather(
      study.means(metric, parts.values, runs).map((value) => Math.max(value, 0)),
    );
  return study.tree.highest(values.map(Math.abs));
}

function describe(metric: MetricData, view: ViewData): string {
  return view.kind === "value" ? metric.name : `${metric.name}, ${view.kind}`;
}

function readOne(study: Study, metric: MetricData, view: ViewData, side: Side): Reading {
  const own = study.means(metric, view.values, side.runs);
  const wholes = metric.wholes && numbers(metric.wholes);
  const whole = wholes ? mean(side.runs.map((run) => wholes[run])) : NaN;
  const largest = peak(own);
  const colour = (node: number) => colourOf(study.tree.names[node]);
  const columns: Column<number>[] = [
    {
      ...numberColumn(format.titled(view.kind, metric.unit), (node: number) => own[node]),
      show: (node) => withBar(format.number(own[node]), own[node] / largest, colour(node)),
    },
  ];
  if (whole > 0) columns.push(numberColumn("share", (node) => own[node] / whole, format.share));
  const { least: low, greatest: high, threadMean, threadMax } = view;
  const [least, greatest, usual, slowest] = [low, high, threadMean, threadMax].map((array) =>
    array ? study.means(metric, array, side.runs) : missing(0),
  );
  if (peak(greatest) > 0) {
    columns.push(
      numberColumn("min of ranks", (node) => least[node]),
      numberColumn("max of ranks", (node) => greatest[node]),
      {
        ...numberColumn("max / mean", (node: number) => greatest[node] / own[node]),
        show: (node) =>
          own[node] > 0 && spread(least[node], own[node], greatest[node], colour(node)),
      },
    );
  }
  if (peak(slowest) > 0) {
    columns.push(
      numberColumn(
        "max / mean of threads",
        (node) => slowest[node] / usual[node],
        (ratio) => (Number.isFinite(ratio) ? ratio.toFixed(2) : format.number(ratio)),
      ),
    );
  }
  const subtitle = [describe(metric, view), side.label].filter(Boolean).join(" · ");
  return { subtitle, columns, own, weight: sizes(study, metric, own, side.runs), colour };
}

function readTwo(study: Study, metric: MetricData, view: ViewData, old: Side, now: Side): Reading {
  const [before, after] = [old, now].map((side) => study.means(metric, view.values, side.runs));
  const changes = after.map((value, node) => format.difference(value, before[node]));
  const largest = peak(changes);
  const colour = (node: number) =>
    heat(((metric.better === "higher" ? -1 : 1) * changes[node]) / largest);
  const columns = [
    numberColumn(format.titled("old", metric.unit), (node: number) => before[node]),
    numberColumn(format.titled("new", metric.unit), (node: number) => after[node]),
    {
      ...numberColumn(format.titled("change", metric.unit), (node: number) => changes[node]),
      show: (node: number) =>
        withBar(format.signed(changes[node]), changes[node] / largest, colour(node)),
    },
    numberColumn("ratio", (node: number) => after[node] / before[node]),
  ];
  const own = changes.map(Math.abs);
  const weight = study.tree.highest(own);
  const subtitle = `${describe(metric, view)} · from ${old.label} to ${now.label}`;
  return { subtitle, columns, own, weight, colour };
}

function flame(
  study: Study,
  metric: MetricData,
  side: Side,
  reading: Reading,
  also?: Changes,
): Child {
  const { subtitle, columns, own, colour } = reading;
  const widths = sizes(study, metric, own, side.runs);
  const describe = (node: number) =>
    columns.map(({ title, value }) => ({
      label: title,
      value: (title === "share" ? format.share : format.number)(Number(value(node))),
    }));
  return (
    addends(metric) &&
    peak(widths) > 0 &&
    flameCard({ subtitle, tree: study.tree, widths, colour, describe, also })
  );
}

/** The flame graph of the runs that the findings are about. */
export function flameGlance(study: Study): Child {
  const selection = study.selection();
  if (selection.runs.length === 0) return false;
  const side = groupSide(selection, selection.groups.length - 1);
  const [metric] = study.data.metrics;
  const reading = readOne(study, metric, viewOf(metric, "inclusive"), side);
  return flame(study, metric, side, reading, {
    view: "tree",
    metric: undefined,
    new: undefined,
    old: undefined,
  });
}

export function treeView(study: Study): Child {
  const selection = study.selection();
  if (selection.runs.length === 0) return filterNotice(study, selection);
  const metric = study.metric();
  const view = viewOf(metric);
  const now =
    sideOf(study, selection, get("new")) ?? groupSide(selection, selection.groups.length - 1);
  const old = sideOf(study, selection, get("old"));
  const reading = old ? readTwo(study, metric, view, old, now) : readOne(study, metric, view, now);
  const kinds = metric.views.map(({ kind }): Option => [
    kind,
    kind[0].toUpperCase() + kind.slice(1),
  ]);
  const colours =
    metric.better === "unknown" ? "red grew, and blue shrank" : "red got worse, and blue better";
  const legend = `. Widths are of the new side; ${colours}.`;
  return [
    filterNotice(study, selection),
    toolbar(
      metricMenu(study),
      choice("Values", "kind", kinds, view.kind),
      sideMenu(study, selection, "Show", "new", now),
      sideMenu(study, selection, "Compare with", "old", old),
    ),
    mixtureNotice(study, [old, now]),
    outlineCard({
      ...reading,
      id: "tree",
      title: "Call tree",
      tree: study.tree,
      activate: (node) => ({ zoom: study.tree.id(node) }),
    }),
    flame(study, metric, now, { ...reading, subtitle: reading.subtitle + (old ? legend : "") }),
  ];
}
