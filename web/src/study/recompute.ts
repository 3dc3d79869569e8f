// What the page says where it has no result for the chosen runs: the command that gives one.
import { type Child, html } from "../base/dom";
import * as format from "../base/format";
import type { KeyData } from "../data";
import { notice } from "../widgets/controls";
import { chosenValues, type Selection, type Study } from "./study";

function shellWord(text: string): string {
  return /^[\w./=,:+@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** In a condition a comma parts values, and only "!=" keeps a run that lacks the key. An item is
 * undefined where no condition would keep just the chosen values. */
function conditions(key: KeyData): (string | undefined)[] {
  const chosen = new Set(chosenValues(key));
  const values = key.values.filter((_, v) => chosen.has(v));
  if (values.length === 0) return [];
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

function command(study: Study, selection: Selection, wheres: string[]): string {
  const { keys, askedGrouping, scaling } = study.data;
  const along = study.keysNamed(scaling?.keys ?? []);
  const asked = study.keysNamed(askedGrouping);
  const grouped = selection.keys.filter((k) => asked.includes(k) || !study.usualKeys.includes(k));
  const mixed = study
    .partition(selection.runs, [...selection.keys, ...along])
    .flatMap(({ runs }) => study.mixedSettings(runs));
  const options = [
    ...wheres.map((text) => ["--where", text]),
    ...grouped.map((k) => ["--group-by", keys[k].name]),
    ...[...new Set(selection.isRegrouped ? mixed : [])].map((name) => ["--ignore-key", name]),
  ];
  return [study.data.command, ...options.flat().map(shellWord), "-o chosen.html"].join(" ");
}

export function recomputeNotice(study: Study, selection: Selection, sentence: string): Child {
  const wheres = study.data.keys.flatMap(conditions);
  if (!wheres.every((text) => text !== undefined))
    return notice(`${sentence} No --where keeps just the chosen runs; name their files instead.`);
  const line = html("code", { class: "command" }, command(study, selection, wheres));
  return notice(`${sentence} This writes a page of the chosen runs:`, line);
}

/** For a result that is shown in place of one for the chosen runs. */
export function staleNotice(
  study: Study,
  selection: Selection,
  subject: string,
  label: string,
  runs: Iterable<number>,
): Child {
  const all = [...new Set(runs)];
  const excluded = all.filter((run) => !selection.passes.has(run)).length;
  const source = format.count(all.length, "run") + (label && ` (${label})`);
  const fault =
    excluded > 0
      ? `, of which the filters leave out ${format.number(excluded)}`
      : ", and not for the chosen group";
  return recomputeNotice(
    study,
    selection,
    `${subject} worked out beforehand from ${source}${fault}.`,
  );
}
