// What was typed but not yet submitted, so that moving away or reloading does not lose it.

export function keepDraft(key, draft) {
  try {
    const text = JSON.stringify(draft);
    if (text === "{}") sessionStorage.removeItem(`draft:${key}`);
    else sessionStorage.setItem(`draft:${key}`, text);
  } catch {
    // Without storage, a draft lasts only while its item is on screen.
  }
}

export function draftOf(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`draft:${key}`)) ?? {};
  } catch {
    return {};
  }
}
