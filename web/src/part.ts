import type { Child } from "./base/dom";
import type { Keys } from "./base/links";
import type { Changes } from "./base/state";
import type { Finding } from "./data";

export interface View {
  id: string;
  title: string;
  draw: () => Child;
}

export interface Review {
  findings: Finding[];
  notices?: Child; // above them
}

/** What a study, a trace, an assessment or a history adds to the page. */
export interface Part {
  views: View[];
  keys: Keys; // any other key in a link gets a notice
  review?: (usual: Finding[]) => Review; // its findings, under the filters in force
  glance: () => Child; // below the findings
  reset: Changes; // undoes the choices that would hide what a finding links to
}
