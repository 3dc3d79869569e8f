// The call tree of a run or a group, or the difference between two.
import { mean, missing, peak } from "../base/arrays";
import { colourOf, heat } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { type Changes, get } from "../base/state";
import { numbers } from "../data";
import { choice, notice, type Option, toolbar } from "../widgets/controls";
import { flameCard } from "../widgets/flame";
import { outlineCard } from "../widgets/outline";
import { amountColumn, type Column, numberColumn, withBar } from "../widgets/table";
import { withValues } from "./asking";
import type { MetricData, ViewData } from "./data";
import { describeMixture, metricMenu, selectionNotice } from "./notices";
import { Selection } from "./selection";
import { chosenSide, lastSide, type Side, sideMenu } from "./sides";
import { addends, describeValues, type Study, viewOf } from "./study";

/** What the table and the flame graph show. */
interface Reading {
  subtitle: string;
  columns: Column<number>[];
  own: Float64Array;
  weight: Float64Array;
  colour: (node: number) => string;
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

function readOne(study: Study, metric: MetricData, view: ViewData, side: Side): Reading {
  const own = study.means(metric, view.values, side.runs);
  const wholes = metric.wholes && numbers(metric.wholes);
  const whole = wholes ? mean(side.runs.map((run) => wholes[run])) : NaN;
  const largest = peak(own);
  const colour = (node: number) => colourOf(study.tree.names[node]);
  const bar = (text: string, node: number) => withBar(text, own[node] / largest, colour(node));
  const columns = [amountColumn(view.kind, metric.unit, (node: number) => own[node], bar)];
  const meaning = `The part of the whole run's ${format.amount(whole, metric.unit)}.`;
  const share = numberColumn("share", (node: number) => own[node] / whole, format.share);
  if (whole > 0) columns.push({ ...share, meaning });
  const { least: low, greatest: high, threadMean, threadMax } = view;
  const [least, greatest, usual, slowest] = [low, high, threadMean, threadMax].map((array) =>
    array ? study.means(metric, array, side.runs) : missing(0),
  );
  if (peak(greatest) > 0) {
    columns.push(
      amountColumn("min of ranks", metric.unit, (node) => least[node]),
      amountColumn("max of ranks", metric.unit, (node) => greatest[node]),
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
  const subtitle = [describeValues(metric, view.kind), side.label].filter(Boolean).join(" · ");
  return { subtitle, columns, own, weight: sizes(study, metric, own, side.runs), colour };
}

function readTwo(study: Study, metric: MetricData, view: ViewData, old: Side, now: Side): Reading {
  const [before, after] = [old, now].map((side) => study.means(metric, view.values, side.runs));
  const changes = after.map((value, node) => format.difference(value, before[node]));
  const largest = peak(changes);
  const colour = (node: number) =>
    heat(((metric.better === "higher" ? -1 : 1) * changes[node]) / largest);
  const signed = (text: string, node: number) =>
    withBar((changes[node] > 0 ? "+" : "") + text, changes[node] / largest, colour(node));
  const columns = [
    amountColumn("old", metric.unit, (node: number) => before[node]),
    amountColumn("new", metric.unit, (node: number) => after[node]),
    amountColumn("change", metric.unit, (node: number) => changes[node], signed),
    numberColumn("ratio", (node: number) => after[node] / before[node]),
  ];
  const own = changes.map(Math.abs);
  const weight = study.tree.highest(own);
  const subtitle = `${describeValues(metric, view.kind)} · from ${old.label} to ${now.label}`;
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
    columns.map(({ title, unit = "", value }) => {
      const amount = Number(value(node));
      const text = title === "share" ? format.share(amount) : format.amount(amount, unit);
      return { label: title, value: text };
    });
  return (
    addends(metric) &&
    peak(widths) > 0 &&
    study.tree.size > 1 &&
    flameCard({ subtitle, tree: study.tree, widths, colour, describe, also })
  );
}

/** The flame graph of the runs that the findings are about. */
export function flameGlance(selection: Selection, metric: MetricData): Child {
  const { study } = selection;
  const side = lastSide(selection);
  const reading = readOne(study, metric, viewOf(metric, "inclusive"), side);
  const also = { view: "tree", new: side.id, old: undefined };
  return selection.about({ runs: side.label }, flame(study, metric, side, reading, also));
}

function treeCards(selection: Selection, metric: MetricData): Child {
  const { study } = selection;
  const view = viewOf(metric);
  const [chosen, other] = [chosenSide(selection, "new"), chosenSide(selection, "old")];
  const now = chosen ?? lastSide(selection);
  const old = chosen || !get("new") ? other : undefined; // no other pair stands in for a link's
  const mixture = !selection.isRegrouped && describeMixture(study, old ? [old, now] : [now]);
  const reading = old ? readTwo(study, metric, view, old, now) : readOne(study, metric, view, now);
  const kinds = metric.views.map(({ kind }): Option => [
    kind,
    kind[0].toUpperCase() + kind.slice(1),
  ]);
  const colours =
    metric.better === "unknown" ? "red grew, and blue shrank" : "red got worse, and blue better";
  const legend = `. Widths are of the new side; ${colours}.`;
  return [
    toolbar(
      metricMenu(selection),
      choice("Values", "kind", kinds, view.kind),
      sideMenu(selection, "Show", "new", now),
      // The link then names both sides, though the reader has chosen only one.
      sideMenu(selection, "Compare with", "old", old, { new: now.id }),
    ),
    mixture && notice(mixture),
    selection.about(
      { values: view.kind, runs: old ? `${old.label} to ${now.label}` : now.label },
      outlineCard({
        ...reading,
        id: "tree",
        title: "Call tree",
        tree: study.tree,
        activate: (node) => ({ zoom: study.tree.id(node) }),
      }),
      flame(study, metric, now, { ...reading, subtitle: reading.subtitle + (old ? legend : "") }),
    ),
  ];
}

export function treeView(study: Study): Child {
  const selection = new Selection(study);
  return [
    selectionNotice(selection),
    selection.runs.length > 0 && withValues(selection, (metric) => treeCards(selection, metric)),
  ];
}
