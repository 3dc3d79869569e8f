// The findings of the chosen runs. The library wrote each of them; the page only picks.
import { largestFirst } from "../base/arrays";
import { type Finding, indices } from "../data";
import type { Review } from "../part";
import { recomputeNotice } from "./recompute";
import { type Match, matchModels, matchSweeps } from "./results";
import { filterNotice } from "./runs";
import type { Selection, Study } from "./study";

const MAX_SWEEPS = 3; // these two as in src/report/study
const MAX_FORECASTS = 2;

/** Those at the last point of the last series, if the page has them. */
function costs(study: Study, selection: Selection): Finding[] | undefined {
  const along = study.keysNamed(study.data.scaling?.keys ?? []);
  const [series] = study.series(selection, along).slice(-1);
  const [point] = study.partition(series.runs, along).slice(-1);
  const wanted = point.runs.join();
  return study.data.cuts.costs.find(({ runs }) => indices(runs).join() === wanted)?.findings;
}

function exact<Result extends { finding: string }>(
  matches: Match<Result>[],
  topic: string,
  link: string,
): (Finding & { result: Result })[] {
  return matches.flatMap(({ label, result, isExact }, i) =>
    result && isExact
      ? {
          topic: topic + (label && `, ${label}`),
          link: `${link}=${i}`,
          text: result.finding,
          result,
        }
      : [],
  );
}

export function reviewFindings(study: Study, usual: Finding[]): Review {
  const selection = study.selection();
  const notices = [filterNotice(study, selection)];
  if (selection.filters.length === 0 && !selection.isRegrouped) return { findings: usual, notices };
  if (selection.runs.length === 0) return { findings: [], notices };

  const here = costs(study, selection);
  const sweeps = study.data.scaling?.failure ? [] : matchSweeps(study, selection);
  const models = matchModels(study, selection);
  if (!here || [...sweeps, ...models].some((one) => !one.isExact && !one.isTooShort)) {
    const sentence = "Not all findings were worked out beforehand for these runs and groups.";
    notices.push(recomputeNotice(study, selection, sentence));
  }
  const worst = largestFirst(
    exact(sweeps, "Scaling", "view=scaling&series").filter((one) => one.result.efficiency !== null),
    ({ result }) => -(result.efficiency ?? NaN),
  );
  const forecasts = exact(models, "Forecast", "view=models&models");
  return {
    findings: [
      ...(here ?? []),
      ...worst.slice(0, MAX_SWEEPS),
      ...forecasts.slice(0, MAX_FORECASTS),
    ],
    notices,
  };
}
