import { csrfToken } from "./courier.js";
import { byId, revealSubject, scrollTexts, showInputs } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { offerInstructions, onKey } from "./keys.js";

const { controls, item } = JSON.parse(byId("config").textContent);
const form = byId("practice-form");
showInputs(item.inputs);
offerInstructions();
// An answer is put back if sending it led through the sign-in page.
const sent = draftOf("practice");
keepDraft("practice", {});

if (form) {
  const { mount } = await import(`./${controls.widget}.js`);
  const id = form.elements.namedItem("item").value;
  const widget = mount(controls, ({ value }) => {
    form.elements.value.value = JSON.stringify(value);
    // Signing in again, in any tab, changes the token that this page was given.
    form.elements.csrfmiddlewaretoken.value = csrfToken();
    keepDraft("practice", { id, answer: widget.draft() });
    form.submit();
  });
  revealSubject();
  widget.show(item, location.hash === "#unsent" && sent.id === id ? sent.answer : undefined);
  onKey((key) => widget.press(key) || scrollTexts(key));
} else {
  onKey((key) => key === "Enter" && byId("next").click());
}
document.body.dataset.ready = "";
