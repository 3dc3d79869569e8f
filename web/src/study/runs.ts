// The runs, and the filters and the grouping that the other views obey.
import { peak, range } from "../base/arrays";
import { GREY } from "../base/colours";
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import { type Changes, getNamed, live, set, toggled } from "../base/state";
import { numbers } from "../data";
import { card, chip, link, menu, type Option, toolbar } from "../widgets/controls";
import { amountColumn, type Column, dataCard, tableCard, withBar } from "../widgets/table";
import { withValues } from "./asking";
import type { MetricData } from "./data";
import { selectionNotice } from "./notices";
import { chosenFilters, chosenKeys, conditionOf, groupedBy } from "./selection";
import { NO_GROUPS, Selection } from "./selection";
import { sideOfRun } from "./sides";
import type { Study } from "./study";

const MAX_CHIPS = 24;
const MAX_KEYS_AT_FIRST = 8;

function valuePicker(study: Study, k: number, filters: Map<number, number[]>): Child {
  const key = study.data.keys[k];
  const chosen = filters.get(k) ?? [];
  const filter = (values: number[]): Changes => ({
    where: [...new Map(filters).set(k, values)].flatMap(([one, list]) =>
      list.map((value) => conditionOf(study, one, value)),
    ),
    ...NO_GROUPS,
  });
  if (key.values.length <= MAX_CHIPS) {
    return key.values.map((value, v) =>
      chip(
        `value.${k}.${v}`,
        format.shorten(value, 40),
        chosen.includes(v),
        filter(toggled(chosen, v)),
      ),
    );
  }
  const isChosen = new Set(chosen);
  const onchange = () => set(filter(Array.from(list.selectedOptions, (option) => option.index)));
  const list = html(
    "select",
    { id: `value.${k}`, multiple: true, size: 5, "aria-label": key.name, onchange },
    key.values.map((value, v) =>
      html("option", { selected: isChosen.has(v) }, format.shorten(value, 80)),
    ),
  );
  return list;
}

function filtersCard(study: Study): Child {
  const { keys } = study.data;
  const [grouping, filters] = [chosenKeys(study), chosenFilters(study)];
  const added = getNamed("key", "key", (name) => study.keysNamed([name]).at(0));
  const isShown = (k: number) =>
    (keys[k].setting && k < MAX_KEYS_AT_FIRST) ||
    k === added ||
    grouping.includes(k) ||
    filters.has(k);
  const rows = range(keys.length)
    .filter(isShown)
    .map((k) =>
      html(
        "div",
        { class: "key", role: "group", "aria-label": keys[k].name },
        html("b", { title: keys[k].name }, keys[k].name),
        chip(
          `group.${k}`,
          "group by",
          grouping.includes(k),
          groupedBy(study, toggled(grouping, k)),
        ),
        html("div", { class: "chips" }, valuePicker(study, k, filters)),
      ),
    );
  const others = keys.flatMap(({ name }, k): Option[] => (isShown(k) ? [] : [[name, name]]));
  const more =
    others.length > 0 && toolbar(menu("Another key", "key", [["", "choose…"], ...others], ""));
  const subtitle = "Choose values to keep only their runs. The runs of a group are averaged.";
  return keys.length > 0 && card("Filter and group", subtitle, {}, rows, more);
}

function runsCard(selection: Selection, metric: MetricData): Child {
  const { study } = selection;
  const { keys, runs: files } = study.data;
  const side = (run: number) => sideOfRun(study, run);
  const name: Column<number> = {
    title: "run",
    value: (run) => side(run).label,
    show: (run) =>
      link(format.shorten(side(run).label, 70), {
        view: "tree",
        new: side(run).id,
        old: undefined,
      }),
  };
  const wholes = metric.wholes && numbers(metric.wholes);
  const longest = peak(wholes ?? []);
  const whole = (run: number) => wholes?.[run] ?? NaN;
  const bar = (text: string, run: number) => withBar(text, whole(run) / longest, GREY);
  const columns = [
    name,
    ...(wholes ? [amountColumn(`${metric.name}, whole run`, metric.unit, whole, bar)] : []),
    ...keys.map((key, k) => ({ title: key.name, value: (run: number) => study.value(k, run) })),
    { title: "file", value: (run: number) => files[run] },
  ];
  const rows = selection.groups.flatMap(({ runs }) => runs);
  const table = { id: "runs", title: "Runs", columns, rows, key: (run: number) => side(run).id };
  return selection.about({}, tableCard(table, "The metadata in which they differ."));
}

export function runsView(study: Study): Child {
  const { shared, runs } = study.data;
  const chosen = () => {
    const selection = new Selection(study);
    return [
      selectionNotice(selection),
      withValues(selection, (metric) => runsCard(selection, metric)),
    ];
  };
  const title = runs.length > 1 ? "Metadata of all runs" : "Metadata";
  return [
    runs.length > 1 && [live(() => filtersCard(study)), live(chosen)],
    shared.rows.length > 0 && dataCard("shared", title, shared),
  ];
}
