// The open document: new, from a file, saved, reopened and downloaded.

import { call } from "./api.js";
import { load } from "./checker.js";
import { byId, element, reporting, say, showDialog } from "./page.js";

const FORMATS = { md: "MARKDOWN", markdown: "MARKDOWN", html: "HTML", htm: "HTML" };
const EXTENSIONS = { FORMAT_PLAIN: "txt", FORMAT_MARKDOWN: "md", FORMAT_HTML: "html" };
// The longest text, in the widest characters.
const MAX_FILE_BYTES = 400_000;
const FIELDS = ["title", "text", "format"];
let stored = {};
let saving = Promise.resolve();

const shown = () => Object.fromEntries(FIELDS.map((name) => [name, byId(name).value]));
let unchanged = JSON.stringify(shown());
const isChanged = () => JSON.stringify(shown()) !== unchanged;
export const mayLeave = () => !isChanged() || confirm("Discard the changes that are not saved?");

export function show({ id, revision, title = "", text = "", format = "FORMAT_PLAIN" } = {}) {
  stored = { id, revision };
  byId("title").value = title;
  byId("format").value = format;
  say("");
  load(text);
  unchanged = JSON.stringify(shown());
}

/** What is open no longer has a stored copy, so saving makes a new one. */
export function detach() {
  stored = {};
}

async function saveNow() {
  const [fields, target] = [shown(), stored];
  const document = { ...target, ...fields, text: fields.text.toWellFormed() };
  const { id, revision } = await call("SaveDocument", { document });
  // Another document may have been opened meanwhile.
  if (target !== stored) return;
  [stored, unchanged] = [{ id, revision }, JSON.stringify(fields)];
  say("Saved.");
}

function save() {
  saving = saving.then(reporting(saveNow));
}

async function list() {
  const rows = (await call("ListDocuments")).documents.map(({ id, title, saved }) => {
    const open = async () => {
      if (!mayLeave()) return;
      show(await call("GetDocument", { id }));
      byId("documents").close();
    };
    const remove = async () => {
      if (!confirm(`Delete “${title || "Untitled"}”?`)) return;
      await call("DeleteDocument", { id });
      if (id === stored.id) detach();
      await list();
    };
    const row = element("li", "");
    const day = element("time", new Date(saved * 1000).toLocaleDateString());
    row.append(element("button", title || "Untitled", open), day, element("button", "Delete", remove));
    return row;
  });
  byId("document-list").replaceChildren(...rows);
  showDialog("documents");
}

async function openFile() {
  const [file] = byId("file").files;
  byId("file").value = "";
  if (!file || !mayLeave()) return;
  if (file.size > MAX_FILE_BYTES) throw new Error("The editor takes up to 100,000 characters.");
  const bytes = await file.bytes();
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8; save it as UTF-8.`);
  }
  const format = FORMATS[file.name.split(".").at(-1).toLowerCase()] ?? "PLAIN";
  show({ title: file.name, text, format: `FORMAT_${format}` });
}

function download() {
  const { title, text, format } = shown();
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = /\.\w+$/.test(title) ? title : `${title || "text"}.${EXTENSIONS[format]}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

byId("new").onclick = () => mayLeave() && show();
byId("open-file").onclick = () => byId("file").click();
byId("file").onchange = reporting(openFile);
byId("show-documents").onclick = reporting(list);
byId("download").onclick = download;
byId("save").onclick = save;
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.code !== "KeyS" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  save();
});
