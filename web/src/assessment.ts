// The five scores, and the evidence for each.
import { assignColours, TONES } from "./base/colours";
import { type Child, html } from "./base/dom";
import * as format from "./base/format";
import { getIndex } from "./base/state";
import { type ArrayRef, type Chart, readChart, type TableData } from "./data";
import type { Part } from "./part";
import { chartCard } from "./widgets/chart";
import { card, link, notice, pair } from "./widgets/controls";
import { dataCard, withBar } from "./widgets/table";

export interface TopicData {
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
  scores: TableData;
}

const COLOURS = { green: TONES.good, amber: TONES.fair, red: TONES.bad };

function scores({ topics }: AssessmentData, current?: number): Child {
  const tiles = topics.map(({ title, score, rating }, topic) => {
    const colour = rating ? COLOURS[rating] : "var(--line)";
    return link(
      [
        html("span", {}, title),
        withBar(format.share(score ?? NaN), score ?? 0, colour),
        html("small", {}, rating ?? "not rated"),
      ],
      { view: "assessment", topic },
      { id: `topic-${topic}`, "aria-current": topic === current },
    );
  });
  return html("div", { class: "scores", role: "group", "aria-label": "Scores" }, tiles);
}

function evidence({
  title,
  finding,
  advice,
  command,
  warnings,
  facts,
  points,
  charts,
}: TopicData): Child {
  const verdict = card(
    title,
    false,
    {},
    [finding, advice].map((text) => text && html("p", {}, text)),
    command && html("pre", { tabindex: 0 }, command),
  );
  return [
    warnings.map((warning) => notice(warning)),
    pair(verdict, facts.rows.length > 0 && dataCard("facts", "Evidence", facts)),
    pair(
      charts.map((chart, i) => chartCard(readChart(chart), { id: `evidence.${i}`, height: 400 })),
    ),
    points.rows.length > 0 && dataCard("sweep", "Runs of the sweep", points),
  ];
}

export function assessmentPart(data: AssessmentData): Part {
  const series = data.topics.flatMap(({ charts }) => charts.flatMap((chart) => chart.series));
  const draw = () => {
    // Not before, so that the regions of a study on the same page get their colours first.
    assignColours(series.filter(({ role }) => role === "plain").map(({ name }) => name));
    const topic = getIndex("topic", data.topics.length) ?? data.first;
    return [
      scores(data, topic),
      evidence(data.topics[topic]),
      dataCard("scores", "All scores", data.scores),
    ];
  };
  return {
    views: [{ id: "assessment", title: "Assessment", draw }],
    glance: () => scores(data),
    reset: {},
  };
}
