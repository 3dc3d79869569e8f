import { isServed } from "../base/ask";
import { assignColours } from "../base/colours";
import type { Child } from "../base/dom";
import { anyValues, type Keys } from "../base/links";
import type { Part } from "../part";
import { withValues } from "./asking";
import type { StudyData } from "./data";
import { reviewFindings } from "./findings";
import { modelsView } from "./models";
import { runsView } from "./runs";
import { scalingView, stackedGlance } from "./scaling";
import { Selection } from "./selection";
import { Study } from "./study";
import { flameGlance, treeView } from "./tree";

const KEYS: Keys = {
  ...anyValues("where", "group", "key", "metric", "new", "old", "series"),
  ...anyValues("region", "zoom", "toggled", "find", "hide"),
  ...anyValues("models", "target", "along", "plot"),
  kind: ["inclusive", "exclusive", "value"],
  layout: ["tree", "list"],
  open: ["all", "large", "none"],
  scaling: ["strong", "weak"],
  stack: ["value", "share"],
  rank: ["share", "growth"],
};

/** What would hide the region that a finding is about. */
const CHOICES = [
  "new",
  "old",
  "zoom",
  "toggled",
  "hide",
  "plot",
  "rank",
  "target",
  "along",
  "losers.row",
];

function glance(study: Study): Child {
  const selection = new Selection(study);
  const hasValues = isServed() || "views" in selection.metricName;
  return (
    selection.runs.length > 0 &&
    hasValues &&
    withValues(selection, (metric) => [
      study.data.scaling && stackedGlance(selection, metric),
      flameGlance(selection, metric),
    ])
  );
}

export function studyPart(data: StudyData): Part {
  const study = new Study(data);
  assignColours(study.namesBySize());
  // Under `serve`, a filter may leave runs that have models where all runs together have none.
  const mayHaveModels = data.keys.some(
    (key) => key.setting && key.numeric && key.values.length >= 3,
  );
  const hasModels = data.models.results.length > 0 || (isServed() && mayHaveModels);
  const hasRuns = data.runs.length > 1 || data.shared.rows.length > 1;
  const views = [
    { id: "tree", title: "Call tree", draw: () => treeView(study) },
    hasRuns && { id: "runs", title: "Runs", draw: () => runsView(study) },
    data.scaling && { id: "scaling", title: "Scaling", draw: () => scalingView(study) },
    hasModels && { id: "models", title: "Models", draw: () => modelsView(study) },
  ];
  return {
    views: views.filter((view) => !!view),
    keys: KEYS,
    review: () => reviewFindings(study),
    glance: () => glance(study),
    reset: Object.fromEntries(CHOICES.map((key) => [key, undefined])),
  };
}
