// The study's questions to the library, and the options with which `report` gives the same.
import { answered, lackingNotice, type Noted } from "../base/ask";
import type { Child } from "../base/dom";
import type { KeyData, MetricData } from "./data";
import { waysBack } from "./notices";
import type { Selection } from "./selection";
import type { Group } from "./study";

/** In a condition a comma parts values, and only "!=" keeps a run that lacks the key. An item is
 * undefined where no condition would keep just the chosen values. */
function conditions(key: KeyData, chosen: Set<number>): (string | undefined)[] {
  const values = key.values.filter((_, v) => chosen.has(v));
  if (/[=!<>~]/.test(key.name)) return [undefined];
  if (key.lacking && chosen.has(key.values.length - 1)) {
    const takesMore = (value: string) =>
      value.split(",").some((part) => values.includes(part.trim()));
    return key.values
      .filter((_, v) => !chosen.has(v))
      .map((value) => (takesMore(value) ? undefined : `${key.name}!=${value}`));
  }
  if (values.every((value) => /^[^,…=\s]([^,…]*[^,…\s])?$/.test(value)))
    return [`${key.name}=${values.join()}`];
  const patterns = values.map((value) =>
    value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace("…", ".*"),
  );
  return [`${key.name}~^(${patterns.join("|")})$`];
}

/** The options that make the selection the usual one of a new page, or of just one `series`. There
 * are none if that would take undoing an option of this page. */
function reportOptions(selection: Selection, series?: Group): string[] | undefined {
  const { study, keys, metric } = selection;
  const { asked } = study.data;
  const filters = new Map(selection.filters);
  if (series && selection.isUsual) {
    for (const key of selection.seriesKeys.filter((one) => !study.varies(one, series.runs)))
      filters.set(key, [study.code(key, series.runs[0])]);
  }
  const wheres = [...filters].flatMap(([k, values]) =>
    conditions(study.data.keys[k], new Set(values)),
  );
  const undoes =
    study.keysNamed(asked.groups).some((key) => !keys.includes(key)) ||
    study.keysNamed(asked.ignored).some((key) => keys.includes(key)) ||
    (metric > 0 && asked.metrics);
  if (undoes || !selection.isAlongX || !wheres.every((text) => text !== undefined))
    return undefined;
  const mixed = new Set(selection.groups.flatMap(({ runs }) => study.mixedSettings(runs)));
  const added = keys.filter((key) => !study.usualKeys.includes(key));
  return [
    ...wheres.map((text) => ["--where", text]),
    ...added.map((key) => ["--group-by", study.data.keys[key].name]),
    ...[...mixed]
      .filter((name) => !asked.ignored.includes(name))
      .map((name) => ["--ignore-key", name]),
    metric > 0 ? ["--metric", selection.metricName.name] : [],
  ].flat();
}

/** Draws with the values of the chosen metric. */
export function withValues(selection: Selection, draw: (metric: MetricData) => Child): Child {
  const { metric, metricName, study } = selection;
  return answered(
    {
      name: "values",
      args: { metric },
      held: "views" in metricName ? (metricName as MetricData) : undefined,
      lacking: `This file had no room for ${metricName.name}.`,
      options: study.data.asked.metrics ? undefined : ["--metric", metricName.name],
      back: waysBack(selection),
    },
    draw,
  );
}

/** What a file lacks. */
interface Lack {
  lacks: string; // "speedup"
  series?: Group;
  target?: string; // as --predict takes it
}

interface Result<Answer> extends Lack {
  name: string;
  more?: object; // besides the selection
  held?: Answer;
}

function describeLack(selection: Selection, { lacks, series, target }: Lack) {
  const causes = [
    selection.metric > 0 && selection.metricName.name,
    selection.isRegrouped && "this grouping",
    selection.filters.size > 0 && "these runs",
  ].filter(Boolean);
  const subject = target ?? (causes.join(" and ") || series?.label || "these runs");
  const options = reportOptions(selection, series)?.concat(target ? ["--predict", target] : []);
  return {
    lacking: `This file has no ${lacks} for ${subject}.`,
    options: options?.length ? options : undefined, // or it would write this file again
    back: waysBack(selection),
  };
}

/** What a file says in place of a result. */
export function lackNotice(selection: Selection, lack: Lack): Child {
  const { lacking, options, back } = describeLack(selection, lack);
  return lackingNotice(lacking, options, back);
}

/** Draws with a result of the library for the selection. */
export function withResult<Answer>(
  selection: Selection,
  result: Result<Answer>,
  draw: (answer: Noted<Answer>) => Child,
): Child {
  const { runs, keys, metric } = selection;
  const { name, more, held } = result;
  const args = { runs, keys, metric, ...more };
  return answered({ name, args, held, ...describeLack(selection, result) }, draw);
}
