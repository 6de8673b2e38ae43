// A widget: Correct and Incorrect, with the model's cuts and tags laid out for checking.

import * as buttons from "./buttons.js";
import { Cutting } from "./cutting.js";
import { byId, subjectOf } from "./dom.js";
import { markWords, showWords, tagTable } from "./fragment-view.js";

export function mount(controls, submit) {
  const verdicts = buttons.mount(controls, submit);
  return {
    ...verdicts,
    show(item) {
      const cutting = new Cutting(controls.dimensions, subjectOf(item), item.model.value);
      markWords(showWords(cutting.words), cutting);
      byId("model-words").replaceChildren(tagTable(cutting));
      verdicts.show(item);
    },
  };
}
