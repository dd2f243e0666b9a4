import { greet } from "./account.js";
import { check } from "./checker.js";
import { byId, reporting } from "./page.js";

for (const button of document.querySelectorAll("dialog .close")) {
  button.onclick = () => button.closest("dialog").close();
}
byId("language").onchange = byId("format").onchange = check;

await reporting(async () => {
  const languages = await (await fetch("v2/languages")).json();
  byId("language").append(...languages.map((one) => new Option(one.name, one.longCode)));
  await greet();
})();
