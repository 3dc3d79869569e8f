import { assignColours } from "../base/colours";
import type { StudyData } from "../data";
import type { Part } from "../part";
import { reviewFindings } from "./findings";
import { modelsReset, modelsView } from "./models";
import { runsView } from "./runs";
import { scalingView, stackedGlance } from "./scaling";
import { Study } from "./study";
import { flameGlance, treeView } from "./tree";

export function studyPart(data: StudyData): Part {
  const study = new Study(data);
  const { scaling } = data;
  assignColours(study.namesBySize());
  const choices = ["metric", "new", "old", "find", "zoom", "toggled", "hide"];
  return {
    views: [
      { id: "tree", title: "Call tree", draw: () => treeView(study) },
      { id: "runs", title: "Runs", draw: () => runsView(study) },
      ...(scaling
        ? [{ id: "scaling", title: "Scaling", draw: () => scalingView(study, scaling) }]
        : []),
      ...(data.models.length > 0 || data.modelsLimit
        ? [{ id: "models", title: "Models", draw: () => modelsView(study) }]
        : []),
    ],
    review: (usual) => reviewFindings(study, usual),
    glance: () => [scaling && stackedGlance(study, scaling), flameGlance(study)],
    reset: {
      ...modelsReset(),
      ...Object.fromEntries(choices.map((key) => [key, undefined])),
    },
  };
}
