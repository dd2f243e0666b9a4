// Signing in and out, and the account's preferences.

import { UNAUTHENTICATED, call, key } from "./api.js";
import { check } from "./checker.js";
import { detach, mayLeave, show } from "./documents.js";
import { byId, element, reporting, showDialog } from "./page.js";

export async function greet() {
  const account = await call("GetAccount").catch((error) => {
    if (error.code !== UNAUTHENTICATED) throw error;
    key.clear();
    showDialog("sign-in");
  });
  byId("account-name").textContent = account?.name ?? "";
  byId("switch-account").textContent = key.get() ? "Sign out" : "Sign in";
  if (account) await check();
}

async function signIn(event) {
  event.preventDefault();
  const given = byId("key").value.trim();
  if (!/^gec_[\w-]+$/.test(given)) throw new Error("An API key starts with gec_.");
  await call("GetAccount", {}, { as: given });
  key.set(given);
  Object.assign(byId("key"), { value: "", type: "password" });
  byId("sign-in").close();
  detach();
  await greet();
}

async function register(event) {
  event.preventDefault();
  const made = await call("Register", { name: byId("name").value.trim() });
  Object.assign(byId("key"), { value: made.key, type: "text" }).select();
  byId("sign-in").querySelector(".problem").textContent =
    "Copy this key before you sign in. It cannot be shown again.";
}

async function switchAccount() {
  if (!key.get()) return showDialog("sign-in");
  if (!mayLeave()) return;
  key.clear();
  show();
  await greet();
}

function showPreferences(account) {
  const list = (id, field, items, label = (item) => item) => {
    const rows = items.map((item) => {
      const remove = async () => {
        showPreferences(await call("UpdatePreferences", { [field]: [item] }));
        await check();
      };
      const row = element("li", "");
      row.append(element("span", label(item)), element("button", "Remove", remove));
      return row;
    });
    byId(id).replaceChildren(...rows);
  };
  list("dictionary", "remove_words", account.dictionary);
  list("disabled-rules", "enable_rules", account.disabled_rules);
  list("muted-edits", "unmute_edits", account.muted_edits, (e) => `${e.original} → ${e.replacement}`);
  showDialog("preferences");
}

async function deleteData() {
  if (!confirm("Delete your documents, jobs, preferences and feedback for good?")) return;
  await call("DeleteData");
  detach();
  showPreferences(await call("GetAccount"));
  await check();
}

byId("key-form").onsubmit = reporting(signIn);
byId("register-form").onsubmit = reporting(register);
byId("switch-account").onclick = reporting(switchAccount);
byId("show-preferences").onclick = reporting(async () => showPreferences(await call("GetAccount")));
byId("delete-data").onclick = reporting(deleteData);
