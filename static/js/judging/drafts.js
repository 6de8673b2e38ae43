// What was typed but not yet submitted, so that moving on or closing the tab does not lose it.

import { storedNames } from "./outbox.js";

export function keepDraft(key, draft) {
  try {
    const text = JSON.stringify(draft);
    if (text === "{}") localStorage.removeItem(`draft:${key}`);
    else localStorage.setItem(`draft:${key}`, text);
  } catch {
    // Without storage, a draft lasts only while its item is on screen.
  }
}

export function draftOf(key) {
  try {
    return JSON.parse(localStorage.getItem(`draft:${key}`)) ?? {};
  } catch {
    return {};
  }
}

// A draft for an item that has an answer is an edit. It is unsaved, and holds up handing in.
export function markAsEdit({ key, position }, url, owner) {
  const draft = draftOf(key);
  if (Object.keys(draft).length) keepDraft(key, { ...draft, edit: { url, owner, position } });
}

export function allEdits() {
  const keys = storedNames().flatMap((name) => name.match(/^draft:(.+)/)?.[1] ?? []);
  return keys.flatMap((key) => {
    const { edit, answer, comment } = draftOf(key);
    return edit ? { ...edit, key, value: answer, comment } : [];
  });
}

export const editsOf = (url) => allEdits().filter((edit) => edit.url === url);
