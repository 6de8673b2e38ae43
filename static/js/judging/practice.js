import { csrfToken } from "./courier.js";
import { byId, revealSubject, showInputs } from "./dom.js";
import { offerInstructions, onKey } from "./keys.js";

const { controls, item } = JSON.parse(byId("config").textContent);
const form = byId("practice-form");
showInputs(item.inputs);
offerInstructions();

if (form) {
  const { mount } = await import(`./${controls.widget}.js`);
  const widget = mount(controls, ({ value }) => {
    form.elements.value.value = JSON.stringify(value);
    // Signing in again, in any tab, changes the token that this page was given.
    form.elements.csrfmiddlewaretoken.value = csrfToken();
    form.submit();
  });
  revealSubject();
  widget.show(item);
  onKey(widget.press);
} else {
  onKey((key) => key === "Enter" && byId("next").click());
}
document.body.dataset.ready = "";
