// The run or the group whose call tree is shown. People see a run's settings, and links name its
// file, since a run that is added may change what tells the others apart.
import { groupBy, range } from "../base/arrays";
import type { Child } from "../base/dom";
import * as format from "../base/format";
import { type Changes, getNamed } from "../base/state";
import { menu, type Option } from "../widgets/controls";
import type { Selection } from "./selection";
import type { Group, Study } from "./study";

export interface Side extends Group {
  id: string; // "group:ranks=8", or "run:profiles/a.cali"
}

const MAX_OPTIONS = 500;
const runSides = new WeakMap<Study, Side[]>();

/** The keys that may tell repeats apart: settings, and then those with the fewest values. A number
 * with decimals that is no setting is a result, and says nothing about which run it is. */
function tellingKeys({ data: { keys } }: Study): number[] {
  const isResult = (k: number) =>
    !keys[k].setting && keys[k].numeric && !keys[k].values.every((text) => /^\d+$/.test(text));
  const order = (a: number, b: number) =>
    Number(keys[b].setting) - Number(keys[a].setting) ||
    keys[a].values.length - keys[b].values.length;
  return range(keys.length)
    .filter((k) => !isResult(k))
    .sort(order);
}

/** The usual grouping; and for a group's repeats one more key, or else their files. */
function runLabels(study: Study): string[] {
  const labels: string[] = [];
  const candidates = tellingKeys(study);
  for (const { label, runs } of study.partition(range(study.data.runs.length), study.usualKeys)) {
    const tellsApart = (key: number) =>
      new Set(runs.map((run) => study.code(key, run))).size === runs.length;
    const key = runs.length > 1 ? candidates.find(tellsApart) : undefined;
    for (const run of runs) {
      const own = key === undefined ? study.data.runs[run] : study.label([key], run);
      labels[run] = !label ? own : runs.length > 1 ? `${label}, ${own}` : label;
    }
  }
  return labels;
}

export function sideOfRun(study: Study, run: number): Side {
  let sides = runSides.get(study);
  if (!sides) {
    const { folder, runs: files } = study.data;
    const namesakes = groupBy(range(files.length), (one) => files[one]); // cut to the same text
    sides = runLabels(study).map((label, one) => {
      const place = namesakes.get(files[one])?.indexOf(one);
      const path = (folder ? `${folder}/` : "") + files[one] + (place ? `#${place}` : "");
      return { id: `run:${path}`, label, runs: [one] };
    });
    runSides.set(study, sides);
  }
  return sides[run];
}

function sideOfGroup(study: Study, { label, runs }: Group): Side {
  if (runs.length === 1) return sideOfRun(study, runs[0]);
  const size = `mean of ${format.count(runs.length, "run")}`;
  return { id: `group:${label}`, runs, label: label ? `${label} (${size})` : size };
}

/** The one that the findings are about. */
export function lastSide({ study, groups }: Selection): Side {
  return sideOfGroup(study, groups[groups.length - 1]);
}

/** A run's path starts at a folder that depends on where the other runs are. */
function findRun({ study, runs }: Selection, path: string): Side | undefined {
  const all = range(study.data.runs.length).map((run) => sideOfRun(study, run));
  const pathOf = ({ id }: Side) => id.slice("run:".length);
  const exact = all.filter((side) => pathOf(side) === path);
  const near = (side: Side) =>
    pathOf(side).endsWith(`/${path}`) || path.endsWith(`/${pathOf(side)}`);
  const found = exact.length > 0 ? exact : all.filter(near);
  return found.length === 1 && runs.includes(found[0].runs[0]) ? found[0] : undefined;
}

export function chosenSide(selection: Selection, key: string): Side | undefined {
  return getNamed(key, "run or group", (id) => {
    if (id.startsWith("run:")) return findRun(selection, id.slice("run:".length));
    const group = selection.groups.find(({ label }) => `group:${label}` === id);
    return group && sideOfGroup(selection.study, group);
  });
}

/** `also` is set along with the choice. */
export function sideMenu(
  { study, groups, runs }: Selection,
  label: string,
  key: string,
  current?: Side,
  also?: Changes,
): Child {
  const several = groups.filter((group) => group.runs.length > 1).slice(-MAX_OPTIONS);
  const inOrder = groups.flatMap((group) => group.runs).slice(0, MAX_OPTIONS);
  const Groups = several.map((group) => sideOfGroup(study, group));
  const Runs = inOrder.map((run) => sideOfRun(study, run));
  const isListed = [...Groups, ...Runs].some(({ id }) => id === current?.id);
  const options = (sides: Side[]) => sides.map((side): Option => [side.id, side.label]);
  const first: Option[] = key === "old" ? [["", "nothing"]] : [];
  const all = {
    "": [...first, ...options(current && !isListed ? [current] : [])],
    Groups: options(Groups),
    Runs: options(Runs),
  };
  return runs.length > 1 && menu(label, key, all, current?.id ?? "", also);
}
