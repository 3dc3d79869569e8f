// The findings of the chosen runs. The library wrote each of them; the page only picks.
import { isServed } from "../base/ask";
import { type Child, html } from "../base/dom";
import { get } from "../base/state";
import { type Finding, indices } from "../data";
import type { Review } from "../part";
import { link, notice, toolbar } from "../widgets/controls";
import { lackNotice, withResult } from "./asking";
import type { FindingData } from "./data";
import { canHaveModels, heldModels, predictedTarget } from "./models";
import { metricMenu, selectionNotice } from "./notices";
import { heldScaling, whyNoSpeedup } from "./scaling";
import { Selection } from "./selection";
import { lastSide } from "./sides";
import type { Study } from "./study";
import { linkedTarget } from "./targets";

const MAX_SCALINGS = 3; // these two as in src/report/study
const MAX_FORECAST_SERIES = 2;

function linkOf(selection: Selection, finding: FindingData): string {
  const { study } = selection;
  const { view, region, kind, row, series, target } = finding;
  const state = new URLSearchParams({ view });
  if (region !== undefined) state.set("region", study.tree.id(region));
  if (view === "tree") {
    state.set("new", lastSide(selection).id);
    state.set("kind", kind ?? "");
  } else if (view === "scaling") {
    state.set("series", study.label(selection.seriesKeys, indices(finding.runs)[0]));
    state.set("focus", finding.strong && !get("scaling") ? "stacked" : "losers");
    if (row) state.set("losers.row", row);
  } else {
    state.set("models", series ?? "");
    for (const [name, value] of target) state.append("target", `${name}=${value}`);
  }
  return state.toString();
}

/** Of those that hold for the selection, as many as a page shows. */
function pick(selection: Selection, all: FindingData[]): Finding[] {
  const focus = lastSide(selection).runs.join();
  const holds = ({ runs, baseline = runs }: FindingData) =>
    selection.keepsAll(runs) && selection.keepsAll(baseline);
  const of = (view: string) => all.filter((one) => one.view === view && holds(one));
  const series = [...new Set(of("models").map((one) => one.series))].slice(0, MAX_FORECAST_SERIES);
  const kind = get("scaling");
  return [
    ...of("tree").filter(({ runs }) => indices(runs).join() === focus),
    ...of("scaling").slice(0, MAX_SCALINGS),
    ...of("models").filter((one) => series.includes(one.series)),
  ].map((one) => ({
    topic: one.topic,
    text: ((kind === "strong" || kind === "weak") && one[kind]) || one.text,
    link: linkOf(selection, one),
  }));
}

/** Without it, the first few series would pass for all. */
function otherSeriesNotice({ series }: Selection, findings: Finding[]): Child {
  const told = findings.filter(({ topic }) => topic.startsWith("Scaling")).length;
  return (
    told === MAX_SCALINGS &&
    series.length > told &&
    html(
      "p",
      { class: "hint" },
      `The findings on scaling are of ${told} of the ${series.length} series. `,
      link("See the others", { view: "scaling" }),
    )
  );
}

/** True if the filters cut through nothing that the file's findings are about. */
function fileHasAll(selection: Selection, findings: Finding[]): boolean {
  const { scaling, models } = selection.study.data;
  const held = heldModels(selection);
  const hasScaling =
    !scaling ||
    !!whyNoSpeedup(selection) ||
    selection.series.every((series) => heldScaling(selection, series));
  const hasModels =
    models.series.length === 0 ||
    !canHaveModels(selection) ||
    held?.series.every(({ label }) => held.results.some((one) => one.label === label));
  return findings.some(({ topic }) => topic === "Cost") && hasScaling && !!hasModels;
}

function fromFile(selection: Selection): Review {
  const { findings: all } = selection.study.data;
  const findings = selection.isUsualButForFilters ? pick(selection, all) : [];
  const lacks = findings.length > 0 ? "further findings" : "findings";
  const isComplete = selection.isUsual || fileHasAll(selection, findings);
  return { findings, notices: !isComplete && lackNotice(selection, { lacks }) };
}

function fromServer(selection: Selection): Review {
  const { study } = selection;
  const linked = linkedTarget();
  const target = Object.fromEntries(linked.length > 0 ? linked : predictedTarget(study));
  const held = selection.isUsual && linked.length === 0 ? study.data : undefined;
  let findings: Finding[] = [];
  const question = { name: "findings", more: { target }, held, lacks: "findings" };
  const notices = withResult<{ findings: FindingData[] }>(selection, question, (answer) => {
    findings = pick(selection, answer.findings);
    return null;
  });
  return { findings, notices };
}

export function reviewFindings(study: Study): Review {
  const selection = new Selection(study);
  if (selection.runs.length === 0) return { findings: [], notices: selectionNotice(selection) };
  const { findings, notices } = isServed() ? fromServer(selection) : fromFile(selection);
  const why = study.data.scaling && selection.isRegrouped && whyNoSpeedup(selection);
  const hasMenu = isServed() && study.data.runs.length > 1;
  return {
    findings,
    notices: [
      (hasMenu || selection.metric > 0) && toolbar(metricMenu(selection)),
      selectionNotice(selection),
      why && notice(why),
      notices,
      otherSeriesNotice(selection, findings),
    ],
  };
}
