// The runs that were sampled: their functions, and their ranks.
import { groupBy } from "../base/arrays";
import { answered } from "../base/ask";
import type { Child } from "../base/dom";
import { about } from "../base/download";
import { anyValues } from "../base/links";
import { getNamed, live } from "../base/state";
import type { Part } from "../part";
import { menu, notice, type Option, toolbar } from "../widgets/controls";
import type { ProfileData, SampledRunData } from "./data";
import { functionsView } from "./functions";
import { ranksView } from "./ranks";

/** Repeats are told apart by their times, and failing that by their files. */
function optionsOf(runs: SampledRunData[]): Option[] {
  const repeats = groupBy(runs, ({ label }) => label);
  const twins = groupBy(runs, ({ label, date }) => label + date);
  return runs.map(({ name, label, date }) => {
    const when = date.slice(0, 19).replace("T", " ");
    const isTwin = twins.get(label + date)?.length !== 1;
    const detail = repeats.get(label)?.length === 1 ? "" : isTwin ? name : when;
    return [name, [label, detail].filter(Boolean).join(", ") || name];
  });
}

function ofChosenRun(runs: SampledRunData[], draw: (profile: ProfileData) => Child): Child {
  const options = optionsOf(runs);
  const find = (name: string) => runs.find((one) => one.name === name);
  const run = getNamed("sampled", "sampled run", find) ?? runs[0];
  const question = {
    name: "sampled",
    args: { run: runs.indexOf(run) },
    held: run.held,
    lacking: "This file has the functions of only a few runs, and not of this one.",
  };
  const facts = {
    run: runs.length > 1 && options[runs.indexOf(run)][1],
    metric: "wall time [s]",
  };
  const content = () =>
    answered(question, (profile) => [profile.notes?.map((note) => notice(note)), draw(profile)]);
  return [
    runs.length > 1 && toolbar(menu("Run", "sampled", options, run.name)),
    about(facts, live(content)),
  ];
}

export function sampledPart(runs: SampledRunData[]): Part {
  const ranks = { id: "ranks", title: "Ranks", draw: () => ofChosenRun(runs, ranksView) };
  return {
    views: [
      { id: "functions", title: "Functions", draw: () => ofChosenRun(runs, functionsView) },
      ...(runs.some(({ hasRanks }) => hasRanks) ? [ranks] : []),
    ],
    glance: () => false,
    keys: anyValues("sampled", "function"),
    reset: { function: undefined, "by-rank.row": undefined, "lines.row": undefined },
  };
}
