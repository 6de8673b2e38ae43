// A judgement has one comment. The reason why an item cannot be judged is added to what is there.

export const withReason = (note, reason) =>
  note ? `${note} (cannot judge${reason && `: ${reason}`})` : reason;

export function splitReason(comment) {
  const [, note = "", reason = ""] = comment.match(/^(.+) \(cannot judge(?:: (.*))?\)$/) ?? [];
  return note ? { note, reason } : { note, reason: comment };
}
