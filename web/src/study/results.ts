// Finds, among the results that the library worked out beforehand, those of the chosen runs.
// See src/report/study/cuts.c for which there are.
import { range } from "../base/arrays";
import { indices, type ModelsData, type SweepData } from "../data";
import type { Group, Selection, Study } from "./study";

/** Chosen runs that the grouping takes together, and the result to show for them. */
export interface Match<Result> extends Group {
  result?: Result;
  isExact: boolean; // it is of just these runs
  isTooShort: boolean; // to have any
}

export function runsOf(sweep: SweepData): number[] {
  return sweep.points.flatMap((runs) => [...indices(runs)]);
}

/** The sweep's points that have any of these runs. */
export function keptPoints(sweep: SweepData, runs: number[]): number[] {
  const chosen = new Set(runs);
  return range(sweep.points.length).filter((x) =>
    indices(sweep.points[x]).some((run) => chosen.has(run)),
  );
}

/** A point's speedup depends only on it and the baseline, and regions are ranked at the focus. So
 * any other point may be left out. The baseline may be in another series. */
function fits(sweep: SweepData, runs: number[], { passes }: Selection): boolean {
  const chosen = new Set(runs);
  if (!chosen.has(indices(sweep.points[sweep.focus])[0])) return false;
  const held = keptPoints(sweep, runs).flatMap((x) => [...indices(sweep.points[x])]);
  const own = new Set(runsOf(sweep));
  return (
    held.length === runs.length &&
    held.every((run) => chosen.has(run)) &&
    indices(sweep.baseline).every((run) => (own.has(run) ? chosen : passes).has(run))
  );
}

/** One for each series. There is none if no setting varies. */
export function matchSweeps(study: Study, selection: Selection): Match<SweepData>[] {
  const { scaling, cuts } = study.data;
  if (!scaling) return [];
  const along = study.keysNamed(scaling.keys);
  const all = [...scaling.series, ...cuts.series].map((sweep) => ({
    sweep,
    runs: new Set(runsOf(sweep)),
  }));
  return study.series(selection, along).map((group) => {
    const near = all.filter(({ runs }) => runs.has(group.runs[0])).map(({ sweep }) => sweep);
    const exact = near.find((sweep) => fits(sweep, group.runs, selection));
    const isTooShort = !exact && study.partition(group.runs, along).length < 2;
    const result = exact ?? near.find((sweep) => !isTooShort && scaling.series.includes(sweep));
    return { ...group, result, isExact: !!exact, isTooShort };
  });
}

/** Its parameters, and the keys of the usual grouping that move with them. */
function keysAlong(study: Study, models: ModelsData): number[] {
  const vary = (one: ModelsData, key: number) => study.varies(key, indices(one.runs));
  const moving = study.usualKeys.filter(
    (key) => vary(models, key) && study.data.models.some((one) => vary(one, key)),
  );
  return [...study.keysNamed(models.parameters.map(({ name }) => name)), ...moving];
}

/** One for each series, in all parameters. */
export function matchModels(study: Study, selection: Selection): Match<ModelsData>[] {
  const { models: usual, cuts } = study.data;
  if (usual.length === 0) return [];
  const byRuns = new Map([...cuts.models, ...usual].map((one) => [indices(one.runs).join(), one]));
  const along = usual.flatMap((models) => keysAlong(study, models));
  return study.series(selection, along).map((group) => {
    const exact = byRuns.get(group.runs.join());
    const isTooShort = along.every((key) => study.partition(group.runs, [key]).length < 3);
    const near = usual.find(({ runs }) => !isTooShort && indices(runs).includes(group.runs[0]));
    return { ...group, result: exact ?? near, isExact: !!exact, isTooShort };
  });
}

/** The models of chosen runs that have one value of a parameter, in the others. */
export function matchSlices(study: Study, selection: Selection): Match<ModelsData>[] {
  const { models: usual, cuts } = study.data;
  const groups = new Map<string, Group[]>();
  return cuts.models.flatMap((result) => {
    if (result.parameters.length === usual[0].parameters.length) return [];
    const along = keysAlong(study, result);
    const series = groups.get(along.join()) ?? study.series(selection, along);
    groups.set(along.join(), series);
    const own = indices(result.runs).join();
    return series
      .filter(({ runs }) => runs.join() === own)
      .map((group) => ({ ...group, result, isExact: true, isTooShort: false }));
  });
}
