// Before sending, by keyboard: a number takes a choice of the open to-do, and J and K move between to-dos.

const decisions = () => [...document.querySelectorAll(".decision")];
const openAt = () => decisions().findIndex((each) => each.open);

function show(index) {
  const all = decisions();
  const decision = all[Math.max(0, Math.min(index, all.length - 1))];
  if (!decision) return;
  decision.open = true;
  decision.querySelector("summary").focus();
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (isTyping && event.key === "Enter" && (event.ctrlKey || event.metaKey)) return event.target.form?.requestSubmit();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // The keys work only inside the list, and not while a decision is being saved.
  if (!event.target.closest("#todos") || document.querySelector("#todos .htmx-request")) return;
  const key = event.key.toLowerCase();
  if (key === "u") return document.querySelector("[data-undo]")?.click();
  if (key === "j" || key === "k") return show(openAt() + (key === "j" ? 1 : -1));
  const choice = /^[1-9]$/.test(key) && document.querySelector(`.decision[open] [data-key="${key}"]`);
  if (!choice) return;
  event.preventDefault();
  choice.click();
});

// The to-do that takes the place of a decided one is the next, so those that were skipped stay skipped.
let at = 0;
document.addEventListener("htmx:beforeRequest", () => (at = openAt()));
document.addEventListener("page:redrawn", ({ detail }) => detail.places.includes("todos") && show(at));
if (!location.hash) decisions()[0]?.querySelector("summary").focus({ preventScroll: true });
