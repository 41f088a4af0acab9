// The upgrade view sorts cases as `kuberepro upgrade` does, from the cells of their grids.
const upgrade = document.getElementById("upgrade");
const advice = document.getElementById("advice");

// axes returns the version of a cell that an upgrade changes, and the one that it leaves.
const axes = (project, { version, k8s }) => project === "kubernetes" ? [k8s, version] : [version, k8s];
const casesOf = (project) => cases.filter((c) => project === "kubernetes" || c.project === project);
const byVersion = new Intl.Collator("en", { numeric: true }).compare;

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function linkTo(cell) {
  const { judged, why, place } = cell.dataset;
  const link = element("a", judged ? `${judged === "bad" ? "seen" : "not seen"} with ${place}` : `${place}: ${why}`);
  link.href = cell.getAttribute("href");
  return link;
}

// compare returns the heading that a case stands under, and the cells that say so.
function compare(c, project, from, to) {
  const at = (version) => c.cells.filter((cell) => axes(project, cell.dataset)[0] === version).reverse();
  const judged = (version) => at(version).filter((cell) => cell.dataset.judged);
  for (const after of judged(to)) {
    const before = judged(from).find((cell) => axes(project, cell.dataset)[1] === axes(project, after.dataset)[1]);
    if (before) {
      const others = [before, after].flatMap((end) =>
        judged(axes(project, end.dataset)[0]).filter((cell) => cell.dataset.judged !== end.dataset.judged));
      return [`${before.dataset.judged}-${after.dataset.judged}`, [before, after, ...others].map(linkTo)];
    }
  }
  const versions = c.cells.filter((cell) => cell.dataset.judged).map((cell) => axes(project, cell.dataset)[0]).sort(byVersion);
  return ["untested", [from, to].flatMap((end) => {
    if (judged(end).length) {
      return judged(end).map(linkTo);
    }
    const nearest = [versions.findLast((v) => byVersion(v, end) < 0), versions.find((v) => byVersion(v, end) > 0)];
    const cells = nearest.flatMap(judged).slice(0, 4);
    const why = at(end).length ? linkTo(at(end)[0]) : `${end} was not run`;
    return [element("span", why, ...cells.flatMap((cell, i) => [i ? ", " : " (nearest: ", linkTo(cell)]), cells.length ? ")" : "")];
  })];
}

const headings = {
  "good-bad": "Introduced",
  "bad-bad": "Remaining",
  "bad-good": "Fixed",
  "good-good": "In neither version",
  "untested": "Untested, so nothing is known of this upgrade",
};

function showUpgrade(address) {
  const { of, from, to } = upgrade.elements;
  of.value = address.get("of") ?? "";
  const versions = new Set(casesOf(of.value).flatMap((c) => c.cells.map((cell) => axes(of.value, cell.dataset)[0])));
  for (const menu of [from, to]) {
    menu.replaceChildren(...["", ...[...versions].filter((v) => v && of.value).sort(byVersion)].map((v) => new Option(v, v)));
    menu.value = address.get(menu.name) ?? "";
    menu.disabled = !of.value;
  }
  advice.replaceChildren();
  if (!from.value || !to.value || from.value === to.value) {
    return;
  }
  const compared = casesOf(of.value).map((c) => [c, ...compare(c, of.value, from.value, to.value)]);
  for (const [kind, heading] of Object.entries(headings)) {
    const items = compared.filter((one) => one[1] === kind).map(([c, , notes]) => {
      const name = element("a", c.name);
      name.href = `#${c.section.id}`;
      const cures = kind.includes("bad") ? c.cures.map((cure) => element("p", "Cure: ", ...cure.cloneNode(true).childNodes)) : [];
      return element("li", name, ` ${c.title}`, element("p", ...notes.flatMap((note, i) => [i ? "; " : "", note])), ...cures);
    });
    if (items.length) {
      const list = element("ul", ...items);
      list.dataset.kind = kind;
      advice.append(element("h3", `${heading}: ${items.length}`), list);
    }
  }
}
