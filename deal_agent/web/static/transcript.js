// Words that are selected in one of the buyer's turns become the quote of a new objection.

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const within = selection.getRangeAt(0).commonAncestorContainer;
  const turn = (within instanceof Element ? within : within.parentElement).closest("[data-quotable]");
  if (!turn) return;
  document.querySelector("#add-objection [name=quote]").value = selection.toString().trim();
  // On a narrow screen the form is far below.
  turn.parentElement.append(Object.assign(document.getElementById("to-the-form"), { hidden: false }));
});
