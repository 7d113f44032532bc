// What holds for every form. It is no module, so that it has run before anything can be clicked.
{
  // A form or its button asks first if it has data-confirm="the question".
  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    const source = document.getElementById(button.dataset.copy);
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    // The clipboard API is withheld on a venue's plain HTTP, where this still works.
    if (!document.execCommand("copy")) return;
    button.firstChild.data = "Copied";
    setTimeout(() => (button.firstChild.data = "Copy"), 1500);
  });

  // On a quick server, a double click's second half lands on whatever the next page has there.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button")?.form?.matches("[method=post]")) event.preventDefault();
  });

  // The server acts once on the same fields from one showing of a page: see double_clicks.py.
  const newShowing = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  let showing = newShowing();

  addEventListener("pagehide", () => (showing = newShowing()));
  document.addEventListener(
    "submit",
    ({ target }) => {
      // Such a form stays on the page. Once it has its answer, sending it again is meant.
      if (target.matches("[hx-post]:not(.htmx-request)")) showing = newShowing();
    },
    { capture: true },
  );
  document.addEventListener("formdata", ({ target, formData }) => {
    if (target.matches("[method=post]")) formData.set("page_showing", showing);
  });
}
