// What a form needs around htmx: the reader keeps their place, and a failure is never silent.

// The cookie now holds the token, which should not be copied along with the address.
const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

function say(text, tone, role) {
  const message = Object.assign(document.createElement("p"), { className: `message ${tone}`, textContent: text, role });
  document.getElementById("messages").replaceChildren(message);
}
const complain = (text) => say(text, "failed", "alert");

// A screen that drafts the proposal is slow the first time, and the browser would show nothing meanwhile.
let waiting;
document.addEventListener("click", (event) => {
  const drafts = event.target.closest("a:is([href$='/sending'], [href$='/wording'])");
  if (!drafts || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const text = "Matching their concerns to your facts… After a new call, this can take a minute.";
  waiting = setTimeout(() => say(text, "working", "status"), 1200);
});
addEventListener("pagehide", () => {
  clearTimeout(waiting);
  document.querySelector("p.message.working")?.remove();
});

function fadeMessage() {
  const brief = document.querySelector(".message[data-brief]");
  if (brief) setTimeout(() => brief.remove(), 4000);
}
fadeMessage();

// The ids around the form that was sent, innermost first, what was being typed in other forms, what was
// unfolded, and the preview's place.
let sent = null;
let places = [];
let unsent = [];
let opened = [];
let scrolled = 0;

const fieldsOf = (root) => root.querySelectorAll("form[method=post] :is(input[type=text], input[type=date], textarea)");
const nameOf = (field) => [field.form.getAttribute("action").split("?")[0], field.form.closest("[id]").getAttribute("id"), field.name].join(" ");

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!target.matches("form")) return;
  sent = target;
  if (target.closest("#messages")) return; // An undo belongs where the change was made.
  places = [];
  for (let at = target.closest("main [id]"); at; at = at.parentElement.closest("main [id]")) places.push(at.getAttribute("id"));
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html") && detail.xhr.status >= 400) {
    detail.shouldSwap = false;
    const reason = detail.xhr.status < 500 ? detail.xhr.responseText : "Something went wrong, and it was not your doing.";
    return complain(reason);
  }
  if (detail.target.id !== "page") return;
  opened = [...document.querySelectorAll("details[id][open]:not(.item)")].map((each) => each.id);
  const typed = [...fieldsOf(document)].filter((field) => field.form !== sent && field.value !== field.defaultValue);
  unsent = typed.map((field) => [nameOf(field), field.value]);
  scrolled = document.getElementById("preview")?.scrollTop;
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  fadeMessage();
  if (target.id !== "page") return;
  const kept = new Map(unsent);
  for (const field of fieldsOf(target)) {
    if (!kept.has(nameOf(field))) continue;
    field.value = kept.get(nameOf(field));
    field.classList.add("unsaved");
  }
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  document.getElementById("preview")?.scrollTo(0, scrolled);
  const place = places.map((id) => document.getElementById(id)).find(Boolean) ?? document.getElementById("main");
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
  document.dispatchEvent(new CustomEvent("page:redrawn", { detail: { places } }));
});

// Once the next page is on its way, another look at the finished task would only start it again.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Redirect")) document.querySelector(".message.working")?.remove();
});

document.addEventListener("htmx:sendError", () =>
  complain("deal-agent is not answering. Start it again and reload this page; what you typed is still here."),
);

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-close]")) target.closest(".message").remove();
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(document.getElementById(target.dataset.copy).value);
    target.textContent = "Copied";
  }
});

// A choice that asks for words is ready for them as soon as it opens.
document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".asks[open]") && target.querySelector("input:not([type=hidden]), textarea").focus(),
  true,
);

document.addEventListener("input", ({ target }) => target.classList.toggle("unsaved", target.value !== target.defaultValue));

// A person is on the same side in each of the calls that are being added.
document.addEventListener("change", ({ target }) => {
  const person = target.matches("select") && target.closest("[data-person]")?.dataset.person;
  for (const row of person ? document.querySelectorAll("[data-person]") : []) {
    if (row.dataset.person === person) row.querySelector("select").value = target.value;
  }
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const zone = event.target.closest?.(".drop");
    if (!zone) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "drop") zone.querySelector("input").files = event.dataTransfer.files;
  });
}
