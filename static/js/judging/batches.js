// The server's counts leave out the answers that are still waiting in this browser.

import { Outbox } from "./outbox.js";

for (const link of document.querySelectorAll("[data-sync]")) {
  const { length } = new Outbox(link.dataset.sync).answers;
  link.hidden = !length;
  link.textContent = `Send ${length} unsaved answer${length === 1 ? "" : "s"}`;
}
