// What every view of a study says about the choices that are in force, and how they are undone.
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { link, menu, notice, type Option } from "../widgets/controls";
import { metricId, NO_GROUPS, type Selection } from "./selection";
import type { Group, Study } from "./study";

const clearFilters = () => link("Clear the filters", { where: undefined, ...NO_GROUPS });
const restoreGrouping = () => link("Restore the grouping", { group: undefined, ...NO_GROUPS });

export function metricMenu({ study, metricName }: Selection): Child {
  const { metrics } = study.data;
  const options = metrics.map((one): Option => [
    metricId(study, one),
    format.titled(one.name, one.unit),
  ]);
  return metrics.length > 1 && menu("Metric", "metric", options, metricId(study, metricName));
}

/** A link for each choice that differs from the usual one. */
export function waysBack(selection: Selection): Child {
  const { mainMetric } = selection.study;
  const links = [
    selection.isRegrouped && restoreGrouping(),
    selection.filters.size > 0 && clearFilters(),
    selection.metric > 0 && link(`Go back to ${mainMetric.name}`, { metric: undefined }),
  ];
  return links.map((one) => one && [one, ". "]);
}

/** Says so where runs are averaged that are no repeats of each other. */
export function describeMixture(study: Study, groups: Group[]): string {
  const keys = [...new Set(groups.flatMap(({ runs }) => study.mixedSettings(runs)))];
  return keys.length > 0 ? `Runs that differ in ${keys.slice(0, 6).join(", ")} are averaged. ` : "";
}

export function selectionNotice(selection: Selection): Child {
  const { study, runs, filters, keys, isRegrouped } = selection;
  const size = `${format.number(runs.length)} of ${format.count(study.data.runs.length, "run")}`;
  const grouping =
    keys.length > 0 ? `Grouped by ${study.namesOf(keys)}. ` : "All runs are in one group. ";
  const parts = [
    filters.size > 0 && [
      `${size}: ${format.shorten(selection.describeFilters(), 200)}. `,
      clearFilters(),
      ". ",
    ],
    isRegrouped && [grouping, describeMixture(study, selection.groups), restoreGrouping(), "."],
  ];
  return parts.some(Boolean) && notice(parts);
}

/** What the library noted on a result. */
export function notesOf(notes: string[] = []): Child {
  const items = notes.map((note) => html("li", {}, note));
  return items.length > 0 && html("aside", { class: "notes" }, html("ul", {}, items));
}
