// The findings in a text, as data. Offsets are UTF-16, as JavaScript's are.

const CONTEXT = 30;
const LONGEST_SIDE = 700;

export function findingsOf(text, answer) {
  const edits = answer.edits.map((edit) => ({ ...edit, others: edit.alternatives }));
  const notices = answer.notices.map((notice) => ({ ...notice, others: notice.suggestions }));
  return [...edits, ...notices]
    .sort((a, b) => a.start - b.start)
    .map((finding) => {
      const sentence = answer.sentences.findLast((one) => one.start <= finding.start);
      return {
        ...finding,
        original: text.slice(finding.start, finding.end),
        kind: finding.category.replace("CATEGORY_", "").toLowerCase(),
        // Its edges count from the finding, so that they move with it.
        lead: finding.start - sentence.start,
        sentence: text.slice(sentence.start, Math.max(sentence.end, finding.end)),
        hypotheses: sentence.hypotheses.map((one) => one.text),
      };
    });
}

/** Those that a change of the text left alone, at their new places. */
export function surviving(findings, before, after) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return findings.flatMap((one) => {
    if (one.end < head) return [one];
    if (one.start <= before.length - tail) return [];
    return [{ ...one, start: one.start + shift, end: one.end + shift }];
  });
}

/** It tells one finding from the same edit elsewhere, and outlasts fixes to the words around. */
export function nameOf(finding, text) {
  const word = (part, pattern) => part.match(pattern)?.[0] ?? "";
  const before = word(text.slice(Math.max(finding.start - CONTEXT, 0), finding.start), /\S*\s*$/u);
  const after = word(text.slice(finding.end, finding.end + CONTEXT), /^\s*\S*/u);
  return JSON.stringify([finding.original, finding.replacement, before, after]);
}

/** An insertion shows on the word beside it. */
export function underlined({ start, end, replacement }, text) {
  if (start < end) return [start, end];
  const after = text.slice(end, end + CONTEXT).match(/^[\p{L}\p{N}'’]+/u);
  const before = text.slice(Math.max(start - CONTEXT, 0), start).match(/[^\s<>]+$/u);
  if (after && (replacement?.endsWith(" ") || !before)) return [start, end + after[0].length];
  return [start - (before?.[0].length ?? 0), end];
}

export function feedbackOn(finding, replacement, accepted) {
  const before = finding.sentence.slice(0, finding.lead).slice(-LONGEST_SIDE);
  const after = finding.sentence.slice(finding.lead + finding.original.length);
  return {
    sentence: (before + finding.original + after.slice(0, LONGEST_SIDE)).toWellFormed(),
    start: before.length,
    end: before.length + finding.original.length,
    offset_unit: "OFFSET_UNIT_UTF16",
    replacement,
    accepted,
  };
}
