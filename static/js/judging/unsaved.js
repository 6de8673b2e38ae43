// Puts into words what this browser holds and the server does not.

import { make, onClick } from "./dom.js";

export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

export function countUnsaved(entries) {
  const areAnswers = entries.every((entry) => "revision" in entry);
  return count(entries.length, areAnswers ? "unsaved answer" : "unsaved change");
}

export function whichItems(entries) {
  const positions = new Set(entries.map(({ position }) => position).filter(Number.isInteger));
  const numbers = [...positions].sort((one, other) => one - other).map((at) => at + 1);
  // A flag may not know its item's number.
  if (!numbers.length) return count(entries.length, "flag");
  return `item${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
}

// What would otherwise have to be written again. A one-word value is an option's name.
export function whatWasWritten(entries) {
  const last = new Map(entries.filter((entry) => !("flagged" in entry)).map((one) => [one.key, one]));
  const texts = [...last.values()].flatMap(({ value, comment }) => [
    typeof value === "string" && value.includes(" ") && value,
    comment,
  ]);
  const quoted = texts.filter(Boolean).map((text) => `“${text}”`);
  return quoted.length ? ` You wrote: ${quoted.join(", ")}.` : "";
}

// Says which answers were refused, with each reason once.
export function describeRefusals(refused) {
  const lines = [...new Set(refused.map(({ error }) => error))].map((reason) => {
    const own = refused.filter(({ error }) => error === reason);
    return `Not saved: ${whichItems(own)}. ${reason}${whatWasWritten(own)}`;
  });
  return lines.join(" ");
}

export const linkButton = (label, action) =>
  onClick(make("button", { type: "button", className: "link" }, label), action);

export function notice(kind, ...parts) {
  const spaced = parts.flatMap((part) => [part, " "]);
  return make("p", { className: `notice ${kind}`, role: "alert" }, ...spaced);
}
