// <form data-confirm="…"> asks before it is sent.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Signing in again, in any tab, changes the token that this page was given.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
function renewToken(fields) {
  if (fields.has("csrfmiddlewaretoken") && csrfToken()) fields.set("csrfmiddlewaretoken", csrfToken());
}
document.addEventListener("formdata", (event) => renewToken(event.formData));
document.addEventListener("htmx:configRequest", (event) => renewToken(event.detail.formData));

// What was typed in a form is put back if sending it led through the sign-in page.
const fieldsOf = (form) =>
  [...form.elements].filter(
    (field) => field.name && !field.matches("button, [type=file], [name=csrfmiddlewaretoken]"),
  );
const isTicked = (field) => field.matches("option, [type=checkbox], [type=radio]");

function signatureOf(form) {
  const first = fieldsOf(form).find(({ type }) => type !== "hidden");
  return first && [location.pathname, form.getAttribute("action"), first.name].join(" ");
}

function fill(field, values) {
  for (const part of field.options ?? [field]) {
    if (!isTicked(part)) part.value = values.shift() ?? part.value;
    else part[field.options ? "selected" : "checked"] = values.includes(part.value);
  }
}

function refill({ signature, entries }) {
  const [form, ...alike] = [...document.forms].filter((one) => signatureOf(one) === signature);
  if (!signature || !form || alike.length) return;
  const sent = new URLSearchParams(entries);
  const values = new Map(fieldsOf(form).map(({ name }) => [name, sent.getAll(name)]));
  const changed = fieldsOf(form).filter((field) => {
    const state = () => String(new FormData(form).getAll(field.name));
    const before = state();
    fill(field, values.get(field.name));
    return state() !== before;
  });
  for (const field of changed) {
    field.closest("details")?.setAttribute("open", "");
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

document.addEventListener("submit", ({ target: form }) => {
  if (form.method !== "post" || location.pathname.startsWith("/sign-in/")) return;
  const secret = fieldsOf(form).filter(({ type }) => type === "password").map(({ name }) => name);
  const entries = [...new FormData(form)].filter(
    ([name, value]) => typeof value === "string" && !secret.includes(name),
  );
  try {
    sessionStorage.removeItem("sent-form");
    sessionStorage.setItem("sent-form", JSON.stringify({ signature: signatureOf(form), entries }));
  } catch {
    // Storage is full or switched off. The form is sent all the same.
  }
});
document.addEventListener("DOMContentLoaded", () => {
  if (location.hash !== "#unsent") return;
  history.replaceState(null, "", location.pathname + location.search);
  refill(JSON.parse(sessionStorage.getItem("sent-form")) ?? {});
});

// htmx shows nothing of a post that fails. The page stays, and so does what was typed in it.
function reportPost({ detail: { requestConfig, xhr, successful } }) {
  if (requestConfig.verb !== "post") return;
  document.getElementById("failed-post")?.remove();
  if (successful) return;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = make("p", { id: "failed-post", className: "notice error pinned", role: "alert" });
  if (xhr.status === 401) {
    const link = make("a", { href: "/sign-in/", target: "_blank", text: "Sign in in a new tab" });
    notice.append("Your sign-in has expired, so that was not done. ", link, ", then try again here.");
  } else {
    notice.append("The server did not confirm that. Please try again.");
  }
  document.getElementById("main").prepend(notice);
}
for (const type of ["afterOnLoad", "sendError"]) document.addEventListener(`htmx:${type}`, reportPost);

// <button data-copy="id"> copies that input's value.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const input = document.getElementById(button.dataset.copy);
  input.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(input.value);
  button.textContent = "Copied";
});

// A term shows its meaning when it is pressed, since keyboards and fingers cannot hover.
document.addEventListener("click", ({ target }) => {
  const term = target.closest(".term");
  if (!term) return;
  const meaning = document.getElementById("meaning");
  meaning.togglePopover(true);
  meaning.textContent = term.title;
  const { left, top, bottom } = term.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = meaning;
  const furthest = document.documentElement.clientWidth - width - 8;
  meaning.style.left = `${scrollX + Math.max(8, Math.min(left, furthest))}px`;
  meaning.style.top = `${scrollY + (bottom + height + 6 < innerHeight ? bottom + 6 : top - height - 6)}px`;
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Tab") document.getElementById("meaning").togglePopover(false);
});

// The menu shuts on Escape, and on a click or a move of the focus elsewhere.
for (const type of ["click", "focusin", "keydown"]) {
  document.addEventListener(type, ({ target, key }) => {
    const menu = document.querySelector(".menu[open]");
    if (!menu || (key !== "Escape" && menu.contains(target))) return;
    menu.open = false;
    if (key) menu.querySelector("summary").focus();
  });
}

// On a narrow screen the current tab may be out of view.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const [own, bar] = [tab, tab.parentElement].map((one) => one.getBoundingClientRect());
  tab.parentElement.scrollLeft += own.left - bar.left - (bar.width - own.width) / 2;
}

// A table or chart that scrolls sideways must be reachable by keyboard.
function markScrollers() {
  for (const box of document.querySelectorAll(".scroll, div.chart")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
markScrollers();
addEventListener("resize", markScrollers);
document.addEventListener("htmx:afterSettle", markScrollers);
