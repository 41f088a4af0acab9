"use strict";
// The cases are read once, so that a filter only has to compare texts.
const plain = (text) => text.toLowerCase().replace(/\bv(?=\d)/g, "");
const isVersion = (word) => /^\d+(\.\d+){1,2}$/.test(word); // which selects cells, though a case's text may name it too
const lettersAndDigits = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const cases = [...document.querySelectorAll(".case")].map((section) => ({
  section,
  name: section.dataset.name,
  title: section.querySelector("h2 span").textContent,
  project: section.dataset.project,
  cells: [...section.querySelectorAll(".grid a")],
  cures: [...section.querySelectorAll(".fixes [data-cure=true]")],
  text: plain([section.dataset.project, section.dataset.text,
    ...[...section.querySelectorAll(":scope > h2, :scope > p, :scope > pre, .fixes li > p")].map((e) => e.textContent)].join(" ")),
  // These match as those of `kuberepro match` do, but the first phrase is enough, since it is the error itself.
  signatures: (JSON.parse(section.dataset.signatures) ?? []).map((phrases) => phrases.map((phrase) =>
    new RegExp(phrase.split("*").map(lettersAndDigits).filter(Boolean).join(".{0,120}"), "u"))),
}));
const filters = document.getElementById("filters");

function showFilters(address) {
  const { text, project, failed, shown } = filters.elements;
  const query = address.get("text") ?? "";
  if (text.value !== query) {
    text.value = query;
  }
  project.value = address.get("project") ?? "";
  failed.checked = address.has("failed");
  const hidden = address.getAll("hide");
  for (const box of filters.elements.verdict) {
    box.checked = !hidden.includes(box.value);
  }

  const pasted = lettersAndDigits(query);
  const words = plain(query).split(/\s+/);
  let count = 0;
  for (const c of cases) {
    const hasError = c.signatures.some((phrases) => phrases[0]?.test(pasted));
    const missing = hasError ? [] : words.filter((word) => isVersion(word) || !c.text.includes(word));
    const inProject = ["", c.project || "none"].includes(project.value);
    const rows = new Set();
    for (const cell of c.cells) {
      cell.hidden = !inProject || hidden.includes(cell.dataset.verdict) ||
        failed.checked && cell.dataset.failed !== "true" ||
        !missing.every((word) => plain(cell.getAttribute("aria-label")).includes(word));
      if (!cell.hidden) {
        rows.add(cell.closest("tr"));
        count++;
      }
    }
    for (const row of c.section.querySelector(".grid").tBodies[0].rows) {
      row.hidden = !rows.has(row);
    }
    c.section.hidden = rows.size === 0;
  }
  shown.value = `${count} of ${cases.reduce((sum, c) => sum + c.cells.length, 0)} cells shown`;
}
