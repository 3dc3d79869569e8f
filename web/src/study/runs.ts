// The runs, and the filters and the grouping that the other views obey.
import { peak, range } from "../base/arrays";
import { GREY } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { getIndex, getIndices, live, set, toggled } from "../base/state";
import { type KeyData, numbers } from "../data";
import { card, chip, link, menu, notice, type Option, toolbar } from "../widgets/controls";
import { type Column, dataCard, numberColumn, tableCard, withBar } from "../widgets/table";
import { chosenValues, filterKey, type Group, type Selection, type Study } from "./study";

const MAX_CHIPS = 24;
const MAX_KEYS_AT_FIRST = 8;

/** The chosen groups and runs are indices into what has just changed. */
const NO_SIDES = { new: undefined, old: undefined, series: undefined, models: undefined };

export function metricMenu(study: Study): Child {
  const { metrics } = study.data;
  const options = metrics.map((metric, i): Option => [i, format.titled(metric.name, metric.unit)]);
  return metrics.length > 1 && menu("Metric", "metric", options, metrics.indexOf(study.metric()));
}

/** Says so on every view that filters are in force. */
export function filterNotice(study: Study, { runs, filters }: Selection): Child {
  const size = `${format.number(runs.length)} of ${format.count(study.data.runs.length, "run")}`;
  const clear = link("Clear the filters", { ...study.withoutFilters(), ...NO_SIDES });
  return filters.length > 0 && notice(`${size}: ${filters.join(", ")}. `, clear);
}

/** Says so where runs are averaged that are no repeats of each other. */
export function mixtureNotice(study: Study, groups: (Group | undefined)[]): Child {
  const keys = new Set(groups.flatMap((group) => study.mixedSettings(group?.runs ?? [])));
  return (
    keys.size > 0 &&
    notice(`Runs that differ in ${[...keys].slice(0, 6).join(", ")} are averaged here.`)
  );
}

function valuePicker(key: KeyData, k: number): HTMLElement {
  const filter = (values: number[]) => ({
    [filterKey(key)]: values.join(".") || undefined,
    ...NO_SIDES,
  });
  if (key.values.length <= MAX_CHIPS) {
    return live(() => {
      const chosen = chosenValues(key);
      return key.values.map((value, v) =>
        chip(
          `value.${k}.${v}`,
          format.shorten(value, 40),
          chosen.includes(v),
          filter(toggled(chosen, v)),
        ),
      );
    });
  }
  const chosen = new Set(chosenValues(key));
  const onchange = () => set(filter(Array.from(list.selectedOptions, (option) => option.index)));
  const list = html(
    "select",
    { id: `value.${k}`, multiple: true, size: 5, "aria-label": key.name, onchange },
    key.values.map((value, v) =>
      html("option", { selected: chosen.has(v) }, format.shorten(value, 80)),
    ),
  );
  return list;
}

function filtersCard(study: Study): Child {
  const { keys } = study.data;
  const grouping = getIndices("group", keys.length) ?? study.usualKeys;
  const added = getIndex("key", keys.length);
  const isShown = (k: number) =>
    (keys[k].setting && k < MAX_KEYS_AT_FIRST) ||
    k === added ||
    grouping.includes(k) ||
    chosenValues(keys[k]).length > 0;
  const rows = range(keys.length)
    .filter(isShown)
    .map((k) => {
      const group = toggled(grouping, k).join(".");
      return html(
        "div",
        { class: "key", role: "group", "aria-label": keys[k].name },
        html("b", { title: keys[k].name }, keys[k].name),
        chip(`group.${k}`, "group by", grouping.includes(k), { group, ...NO_SIDES }),
        html("div", { class: "chips" }, valuePicker(keys[k], k)),
      );
    });
  const others = keys.flatMap((key, k): Option[] => (isShown(k) ? [] : [[k, key.name]]));
  const more =
    others.length > 0 && toolbar(menu("Another key", "key", [["", "choose…"], ...others], ""));
  const subtitle = "Choose values to keep only their runs. The runs of a group are averaged.";
  return keys.length > 0 && card("Filter and group", subtitle, {}, rows, more);
}

function runsCard(study: Study, runs: number[]): Child {
  const { keys, runs: names } = study.data;
  const metric = study.metric();
  const name: Column<number> = {
    title: "run",
    value: (run) => names[run],
    show: (run) =>
      link(format.shorten(names[run], 60), { view: "tree", new: `r${run}`, old: undefined }),
  };
  const wholes = metric.wholes && numbers(metric.wholes);
  const longest = peak(wholes ?? []);
  const whole = (value: number) => withBar(format.number(value), value / longest, GREY);
  const title = format.titled(`${metric.name}, whole run`, metric.unit);
  const columns = [
    name,
    ...(wholes ? [numberColumn(title, (run: number) => wholes[run], whole)] : []),
    ...keys.map((key, k) => ({ title: key.name, value: (run: number) => study.value(k, run) })),
  ];
  return tableCard(
    { id: "runs", title: "Runs", columns, rows: runs },
    "The metadata in which they differ.",
  );
}

export function runsView(study: Study): Child {
  const { shared } = study.data;
  return [
    live(() => filtersCard(study)),
    live(() => {
      const selection = study.selection();
      return [filterNotice(study, selection), runsCard(study, selection.runs)];
    }),
    shared.rows.length > 0 && dataCard("shared", "Metadata of all runs", shared),
  ];
}
