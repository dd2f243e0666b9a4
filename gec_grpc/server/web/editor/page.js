// Small helpers. Text enters the page only as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, text, onClick) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (onClick) made.onclick = reporting(onClick);
  return made;
}

export function say(message, failed = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("failed", failed);
}

/** The same action, which shows its failure where the user is looking. */
export function reporting(action) {
  return async (event) => {
    try {
      await action(event);
    } catch (error) {
      if (error.name === "AbortError") return;
      const problem = document.querySelector("dialog[open] .problem");
      if (problem) problem.textContent = error.message;
      else say(error.message, true);
    }
  };
}

export function showDialog(id) {
  byId(id).querySelector(".problem").textContent = "";
  if (!byId(id).open) byId(id).showModal();
}
