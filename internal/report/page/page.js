"use strict";
document.body.classList.add("scripted");

const filters = document.getElementById("filters");
filters.hidden = false;
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", filter);
filter(); // a browser may have restored the form

function filter() {
  const form = new FormData(filters);
  const verdicts = form.getAll("verdict");
  const words = form.get("text").toLowerCase().split(/\s+/);
  let shown = 0;
  let all = 0;
  for (const section of document.querySelectorAll(".case")) {
    const { project } = section.dataset;
    const heading = `${project} ${section.querySelector("h2").textContent}`;
    section.hidden = true;
    for (const row of section.querySelectorAll(".grid tbody tr")) {
      row.hidden = true;
      for (const cell of row.querySelectorAll("a")) {
        const text = `${heading} ${cell.getAttribute("aria-label")}`.toLowerCase();
        const wanted =
          verdicts.includes(cell.dataset.verdict) &&
          ["", project].includes(form.get("project")) &&
          (!form.has("failed") || cell.dataset.failed === "true") &&
          words.every((word) => text.includes(word));
        cell.hidden = !wanted;
        all++;
        if (wanted) {
          row.hidden = section.hidden = false;
          shown++;
        }
      }
    }
  }
  filters.elements.shown.value = `${shown} of ${all} cells shown`;
}

// A cell's details are a dialog with an address of its own. Opening one leaves the page where it is.
function show(hash) {
  const dialog = document.getElementById(hash.slice(1));
  if (dialog instanceof HTMLDialogElement && !dialog.open) {
    document.querySelector("dialog[open]")?.close();
    dialog.closest(".case").hidden = false;
    dialog.showModal();
    dialog.focus(); // not its Close button, which an Enter that is still held would press
    history.replaceState(null, "", hash);
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(link.getAttribute("href"));
  }
});
document.addEventListener("close", () => {
  if (!document.querySelector("dialog[open]")) {
    history.replaceState(null, "", location.href.split("#")[0]);
  }
}, true);
addEventListener("hashchange", () => show(location.hash));
show(location.hash);
