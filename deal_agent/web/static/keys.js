// Before sending, by keyboard: a key takes a choice of the open to-do, J and K move between to-dos, and U undoes.

const decisions = () => [...document.querySelectorAll(".decision")];
const openAt = () => decisions().findIndex((each) => each.open);
const isReady = () => document.querySelector("#todos .next");

function show(index) {
  const all = decisions();
  const decision = all[Math.max(0, Math.min(index, all.length - 1))];
  if (!decision) return;
  decision.open = true;
  decision.querySelector("summary").focus({ preventScroll: true });
  decision.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return event.target.form?.requestSubmit();
  // The heading goes with whichever choice is made next.
  if (event.target.matches(".named input") && event.key === "Enter") {
    event.preventDefault();
    return show(openAt());
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // The keys work only inside the list, and not while a decision is being saved.
  if (!event.target.closest("#todos") || document.querySelector("form.htmx-request")) return;
  const key = event.key.toUpperCase();
  if (key === "U") return document.querySelector("[data-undo]")?.click();
  if (key === "J" || key === "K") return show(openAt() + (key === "J" ? 1 : -1));
  const choice = /^\w$/.test(key) && document.querySelector(`.decision[open] [data-key="${key}"]`);
  if (!choice) return;
  event.preventDefault();
  choice.click();
  // At once, or the first letter of the answer would be taken for another choice.
  choice.closest(".named, .asks")?.querySelector("input:not([type=hidden]), textarea, select").focus();
});

// The to-do that takes the place of a decided one is the next, so those that were skipped stay skipped.
let at = 0;
let wasReady = false;
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.closest("#todos")) [at, wasReady] = [openAt(), isReady()];
});
document.addEventListener("page:redrawn", ({ detail }) => {
  if (!detail.places.includes("todos")) return;
  show(at);
  if (!wasReady) isReady()?.focus();
});
if (!location.hash) decisions()[0]?.querySelector("summary").focus({ preventScroll: true });
