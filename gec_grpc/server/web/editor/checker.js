// Checks the text as it changes, shows the findings, and acts on them.

import { call } from "./api.js";
import { feedbackOn, findingsOf, nameOf, surviving, underlined } from "./findings.js";
import { byId, element, reporting, say } from "./page.js";

const PAUSE_MILLISECONDS = 500;
const HYPOTHESES = 3;
const area = byId("text");
const rejected = new Set();
let findings = [];
let chosen = -1;
let known = "";
let timer, checking;

export function load(text) {
  rejected.clear();
  area.value = text;
  [known, findings, chosen] = [area.value, [], -1];
  draw();
  return check();
}

export const check = reporting(async () => {
  clearTimeout(timer);
  checking?.abort();
  checking = new AbortController();
  const text = area.value;
  byId("findings").ariaBusy = "true";
  const request = {
    text: text.toWellFormed(),
    language: byId("language").value,
    format: byId("format").value,
    n_best: HYPOTHESES,
    offset_unit: "OFFSET_UNIT_UTF16",
  };
  byId("summary").textContent = "Checking…";
  const answer = await call("Correct", request, checking).catch((error) => {
    if (error.name !== "AbortError") byId("summary").textContent = "Not checked";
    throw error;
  });
  const place = findings[chosen]?.start;
  findings = findingsOf(text, answer).filter((one) => !rejected.has(nameOf(one, text)));
  chosen = place === undefined ? -1 : findings.findIndex((one) => one.start >= place);
  const reasons = new Set(answer.skipped.map((part) => part.reason));
  byId("skipped").hidden = !reasons.size;
  byId("skipped").textContent = `Part of the text was not checked (${[...reasons].join("; ")}).`;
  if (byId("status").matches(".failed")) say("");
  byId("findings").ariaBusy = "false";
  draw();
});

function draw() {
  const hadFocus = byId("findings").contains(document.activeElement);
  const pieces = document.createDocumentFragment();
  const cards = document.createDocumentFragment();
  let position = 0;
  findings.forEach((finding, index) => {
    const [start, end] = underlined(finding, known).map((edge) => Math.max(edge, position));
    const mark = element("mark", known.slice(start, end));
    mark.dataset.kind = finding.kind;
    pieces.append(known.slice(position, start), mark);
    cards.append(cardOf(finding, index));
    position = end;
  });
  byId("backdrop").replaceChildren(pieces, `${known.slice(position)}\n`);
  byId("findings").replaceChildren(cards);
  const count = findings.length;
  const counted = `${count || "No"} suggestion${count === 1 ? "" : "s"}`;
  byId("summary").textContent = byId("findings").ariaBusy === "true" ? "Checking…" : counted;
  choose(chosen, hadFocus);
}

function cardOf(finding, index) {
  const card = byId("card").content.firstElementChild.cloneNode(true);
  const part = (selector) => card.querySelector(selector);
  const isEdit = "replacement" in finding;
  const [start, end] = underlined(finding, known);
  const [head, tail] = [known.slice(start, finding.start), known.slice(finding.end, end)];
  const shown = (fix) => (head + fix + tail).trim() || (fix ? "␣" : "remove");
  card.dataset.kind = finding.kind;
  part(".kind").textContent = finding.kind;
  part("del").textContent = known.slice(start, end).trim() || "␣".repeat(end - start);
  if (isEdit) part("ins").textContent = shown(finding.replacement);
  else part("ins").remove();
  part(".message").textContent = finding.message;
  part(".accept").hidden = !isEdit;
  part(".reject").textContent = isEdit ? "Reject" : "Dismiss";
  part(".add-word").hidden = finding.kind !== "spelling" || !/\p{L}/u.test(finding.original);
  part(".accept").onclick = reporting(() => accept(finding, finding.replacement));
  part(".reject").onclick = reporting(() => reject(finding));
  part(".add-word").onclick = reporting(() => prefer({ add_words: [finding.original] }));
  part(".disable-rule").onclick = reporting(() => prefer({ disable_rules: [finding.rule_id] }));
  for (const fix of finding.others) {
    part(".alternatives").append(element("button", shown(fix), () => accept(finding, fix)));
  }
  const first = finding.start - finding.lead;
  if (known.startsWith(finding.sentence, first)) {
    for (const text of finding.hypotheses.filter((one) => one !== finding.sentence)) {
      const rewrite = () => replace(first, first + finding.sentence.length, text);
      part(".hypotheses").append(element("button", text, rewrite));
    }
  }
  card.onfocus = () => choose(index, false, true);
  card.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) move(step);
    else if (event.key === "Enter" && event.target === card && isEdit) part(".accept").click();
    else if (event.key === "Delete" || event.key === "Backspace") part(".reject").click();
    else if (event.key === "Escape") area.focus();
    else return;
    event.preventDefault();
  };
  return card;
}

function choose(index, takesFocus, scrolls = false) {
  chosen = index;
  const [mark, card] = ["backdrop", "findings"].map((id) => byId(id).children[index]);
  document.querySelectorAll(".chosen").forEach((one) => one.classList.remove("chosen"));
  mark?.classList.add("chosen");
  card?.classList.add("chosen");
  if (scrolls) [mark, card].forEach((one) => one?.scrollIntoView({ block: "nearest" }));
  if (takesFocus) (card ?? area).focus();
}

function move(step) {
  const from = chosen < 0 && step < 0 ? 0 : chosen;
  if (findings.length) choose((from + step + findings.length) % findings.length, true, true);
}

function replace(start, end, text) {
  const index = chosen;
  area.focus();
  area.setSelectionRange(start, end);
  // Unlike setRangeText, this can be undone.
  document.execCommand(text ? "insertText" : "delete", false, text);
  choose(Math.min(index, findings.length - 1), true);
}

async function accept(finding, fix) {
  replace(finding.start, finding.end, fix);
  await call("SendFeedback", feedbackOn(finding, fix, true));
}

async function reject(finding) {
  rejected.add(nameOf(finding, known));
  findings = findings.filter((one) => one !== finding);
  chosen = Math.min(chosen, findings.length - 1);
  draw();
  if (!("replacement" in finding)) return;
  const { muted } = await call("SendFeedback", feedbackOn(finding, finding.replacement, false));
  if (muted) {
    say("This edit will not be offered again. You can undo that in Preferences.");
    await check();
  }
}

async function prefer(change) {
  await call("UpdatePreferences", change);
  await check();
}

area.addEventListener("input", () => {
  checking?.abort();
  findings = surviving(findings, known, area.value);
  [known, chosen] = [area.value, -1];
  byId("findings").ariaBusy = "true";
  draw();
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MILLISECONDS);
});

area.addEventListener("click", () => {
  const caret = area.selectionStart;
  const holdsCaret = ([start, end]) => start <= caret && caret <= end;
  choose(findings.findIndex((one) => holdsCaret(underlined(one, known))), false, true);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "F8") return;
  event.preventDefault();
  move(event.shiftKey ? -1 : 1);
});
