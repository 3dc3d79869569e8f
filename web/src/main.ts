// Replaces the page's plain tables and pictures by views of its data.
import { assessmentPart } from "./assessment";
import { type Child, html, nodes } from "./base/dom";
import { shorten } from "./base/format";
import { ANY, type Keys, unknownChoices } from "./base/links";
import { allGone, type Changes, get, getAll, getNamed } from "./base/state";
import { live, refresh, set, stateAfter } from "./base/state";
import { bisectionPart } from "./compare/bisection";
import { comparisonPart } from "./compare/comparison";
import { type Finding, load, type PageData } from "./data";
import { historyPart } from "./history/part";
import type { Part, View } from "./part";
import { sampledPart } from "./sampled/part";
import { studyPart } from "./study/part";
import { tracePart } from "./trace/part";
import { link, notice } from "./widgets/controls";
import { reveal, showLink } from "./widgets/reveal";

const darkness = matchMedia("(prefers-color-scheme: dark)");
const THEMES = ["light", "dark"];
const KEYS: Keys = { view: ANY, focus: ANY, theme: THEMES };

/** Where several runs were sampled, their study comes first. */
function partsOf(data: PageData): Part[] {
  const { assessment, comparison, bisection, trace, sampled, study, history } = data;
  return [
    assessment && assessmentPart(assessment),
    comparison && comparisonPart(comparison),
    bisection && bisectionPart(bisection),
    history && historyPart(history),
    trace && tracePart(trace),
    sampled?.length === 1 && sampledPart(sampled),
    study && studyPart(study),
    sampled && sampled.length > 1 && sampledPart(sampled),
  ].filter((part) => !!part);
}

function plainFindings(): Finding[] {
  return Array.from(document.querySelectorAll<HTMLElement>("#findings li"), (item) => {
    const [topic, text] = Array.from(item.children, (child) => child.textContent);
    return { topic, text, link: item.dataset.link ?? "" };
  });
}

function changesOf({ link }: Finding): Changes {
  const state = new URLSearchParams(link);
  const valuesOf = (key: string) =>
    state.getAll(key).length > 1 ? state.getAll(key) : state.getAll(key)[0];
  return Object.fromEntries([...state.keys()].map((key) => [key, valuesOf(key)]));
}

/** A finding belongs to the part whose view it leads to. */
function overview(parts: Part[]): View {
  const usual = plainFindings();
  const notes = document.getElementById("notes");
  const review = (part: Part) => {
    const own = usual.filter((one) => part.views.some(({ id }) => id === changesOf(one).view));
    const { findings, notices } = part.review?.(own) ?? { findings: own };
    const items = findings.map((finding) =>
      html(
        "li",
        {},
        html("h3", {}, finding.topic),
        html("p", {}, finding.text),
        showLink("Show", { ...part.reset, ...changesOf(finding) }),
      ),
    );
    return { items, notices };
  };
  const draw = () => {
    const reviews = parts.map(review);
    return [
      reviews.map(({ notices }) => notices),
      html(
        "ul",
        { id: "findings" },
        reviews.map(({ items }) => items),
      ),
      parts.map((part) => part.glance()),
      notes,
    ];
  };
  return { id: "findings", title: "Findings", draw };
}

function themeButton(): Child {
  const usual = darkness.matches ? "dark" : "light";
  const theme = THEMES.find((name) => name === get("theme"));
  const next = (theme ?? usual) === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme ?? usual;
  const onclick = () => set({ theme: next === usual ? undefined : next });
  return html(
    "button",
    { type: "button", id: "theme", onclick },
    next === "dark" ? "Dark" : "Light",
  );
}

/** Says what the link names and the page does not have, so that no view passes for that one. */
function goneNotice(parts: Part[]): Child {
  const gone = [...unknownChoices([KEYS, ...parts.map(({ keys }) => keys)]), ...allGone()];
  const all = new Set(
    gone.map(({ noun, name, label = name }) => `no ${noun} “${shorten(label, 100)}”`),
  );
  const names = [...all].slice(0, 5);
  const more = all.size > names.length ? `, and lacks ${all.size - names.length} more` : "";
  const without = (key: string) =>
    getAll(key).filter((name) => !gone.some((one) => one.key === key && one.name === name));
  return (
    gone.length > 0 &&
    notice(
      `This page has ${names.join(" and ")}${more}, so it does not show all that the link chose. `,
      link("Dismiss", Object.fromEntries(gone.map(({ key }) => [key, without(key)]))),
    )
  );
}

async function start(): Promise<void> {
  const parts = partsOf(await load(document.getElementById("data")?.textContent ?? ""));
  const views = [overview(parts), ...parts.flatMap((part) => part.views)];
  const current = () =>
    getNamed("view", "view", (name) => views.find(({ id }) => id === name)) ?? views[0];
  const tabs = () =>
    views.map((view) =>
      link(
        view.title,
        { view: view.id },
        { id: `tab-${view.id}`, "aria-current": view === current() },
      ),
    );
  const header = document.querySelector("body > header");
  header?.append(live(themeButton));
  header?.after(html("nav", { "aria-label": "Views" }, live(tabs)));
  const gone = html("div", { id: "gone" });
  const showGone = () => gone.replaceChildren(...nodes(goneNotice(parts)));
  document.querySelector("main")?.replaceChildren(
    gone,
    live(() => current().draw()),
  );
  showGone();
  addEventListener("refreshed", showGone);
  document.documentElement.dataset.state = "ready";
  reveal([...stateAfter({}).keys()], true);
}

document.documentElement.dataset.state = "loading";
document.documentElement.dataset.theme = darkness.matches ? "dark" : "light";
darkness.addEventListener("change", () => refresh(["theme"]));
addEventListener("DOMContentLoaded", () => {
  // If that fails, as in a browser from before 2023, the plain half shows.
  void start().finally(() => {
    if (document.documentElement.dataset.state === "loading")
      delete document.documentElement.dataset.state;
  });
});
