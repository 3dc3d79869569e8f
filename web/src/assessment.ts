// The five scores, and the evidence for each.
import { assignColours, TONES } from "./base/colours";
import { type Child, html } from "./base/dom";
import { about } from "./base/download";
import * as format from "./base/format";
import { ANY } from "./base/links";
import { getNamed } from "./base/state";
import { type ArrayRef, type Chart, readChart, type TableData } from "./data";
import type { Part } from "./part";
import { chartCard } from "./widgets/chart";
import { card, link, notice, pair } from "./widgets/controls";
import { dataCard, dataColumns, tableCard, withBar } from "./widgets/table";
import { explanation, term } from "./widgets/term";

export interface TopicData {
  key: "core" | "intra_node" | "inter_node" | "gpu" | "io";
  title: string;
  score: number | null;
  rating: "green" | "amber" | "red" | null;
  finding: string | null;
  advice: string | null;
  command: string | null;
  warnings: string[];
  facts: TableData;
  points: TableData;
  charts: Chart<ArrayRef>[];
}

export interface AssessmentData {
  topics: TopicData[];
  first: number; // the topic to start with
  green: number; // the thresholds
  amber: number;
  scores: TableData;
}

const COLOURS = { green: TONES.good, amber: TONES.fair, red: TONES.bad };

/** What a score is, and how it is rated; as in docs/assess.md. */
function ruleOf(data: AssessmentData, { key }: TopicData): string {
  const [green, amber] = [data.green, data.amber].map((x) => `${Number((100 * x).toFixed(2))}%`);
  const usual = `It is green from ${green}, amber from ${amber}, and red below that.`;
  return {
    core: `The score is a core's floating-point operations in a second, over the peak that it reaches without vectors; so vectorised code may pass 100%. ${usual}`,
    intra_node: `The score is the share of the node's cores that run with an efficiency of ${green} or more. It is green from ${green}. It is amber if an efficiency of ${amber} holds on ${amber} of the cores, and red otherwise.`,
    inter_node: `Nodes are added, and the problem is enlarged whenever the efficiency falls to ${amber}. The score is the share of those increases that bring it back to ${green}, and 100% if none was needed. It is green from ${green}, if all bring it back to ${amber}. It is amber if ${amber} of them do, and red otherwise.`,
    gpu: `The score is the GPU's operations in a second, over its peak in single precision. One in double precision counts twice, and one in half precision half. ${usual}`,
    io: `The score is the share of the run in which the mean rank neither reads nor writes. ${usual}`,
  }[key];
}

function scores(data: AssessmentData, current?: TopicData): Child {
  const tiles = data.topics.map((topic) => {
    const { key, title, score, rating } = topic;
    const colour = rating ? COLOURS[rating] : "var(--line)";
    const tile = link(
      [
        html("span", {}, title),
        withBar(format.share(score ?? NaN), score ?? 0, colour),
        html("small", {}, rating ?? "not rated"),
      ],
      { view: "assessment", topic: key },
      { id: `topic-${key}`, "aria-current": topic === current },
    );
    return html("div", {}, tile, explanation(title, ruleOf(data, topic)));
  });
  return html("div", { class: "scores", role: "group", "aria-label": "Scores" }, tiles);
}

function factsCard(facts: TableData): Child {
  const [name, value] = dataColumns(facts);
  name.show = (row) => term(String(row[0]));
  return tableCard({ id: "facts", title: "Evidence", columns: [name, value], rows: facts.rows });
}

function evidence(data: AssessmentData, topic: TopicData): Child {
  const { title, finding, advice, command, warnings, facts, points, charts } = topic;
  const verdict = card(
    title,
    ruleOf(data, topic),
    {},
    [finding, advice].map((text) => text && html("p", {}, text)),
    command && html("pre", { tabindex: 0 }, command),
  );
  verdict.id = "verdict";
  return about(
    { topic: title },
    warnings.map((warning) => notice(warning)),
    pair(verdict, facts.rows.length > 0 && factsCard(facts)),
    pair(
      charts.map((chart, i) => chartCard(readChart(chart), { id: `evidence.${i}`, height: 400 })),
    ),
    points.rows.length > 0 && dataCard("sweep", "Runs of the sweep", points),
  );
}

export function assessmentPart(data: AssessmentData): Part {
  const series = data.topics.flatMap(({ charts }) => charts.flatMap((chart) => chart.series));
  const find = (name: string) => data.topics.find(({ key }) => key === name);
  const draw = () => {
    // Not before, so that the regions of a study on the same page get their colours first.
    assignColours(series.filter(({ role }) => role === "plain").map(({ name }) => name));
    const topic = getNamed("topic", "topic", find) ?? data.topics[data.first];
    return [
      scores(data, topic),
      evidence(data, topic),
      dataCard("scores", "All scores", data.scores),
    ];
  };
  return {
    views: [{ id: "assessment", title: "Assessment", draw }],
    glance: () => scores(data),
    keys: { topic: ANY },
    reset: {},
  };
}
