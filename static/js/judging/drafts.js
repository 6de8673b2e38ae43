// What was typed but not yet submitted, so that moving on or closing the tab does not lose it.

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
