// The address holds all that a reader has chosen, so Back undoes a choice and a link shares it.
document.body.classList.add("scripted");

function addressOfForms() {
  const address = new URLSearchParams();
  for (const [name, value] of [...new FormData(filters), ...new FormData(upgrade)]) {
    if (value && name !== "verdict") {
      address.append(name, value);
    }
  }
  for (const box of filters.querySelectorAll("[name=verdict]:not(:checked)")) {
    address.append("hide", box.value);
  }
  return address.size ? `?${address}` : location.pathname;
}

let shownSearch;
function show() {
  if (shownSearch !== location.search) {
    shownSearch = location.search;
    showFilters(new URLSearchParams(shownSearch));
    showUpgrade(new URLSearchParams(shownSearch));
  }
  const target = document.getElementById(location.hash.slice(1));
  const dialog = target?.closest("dialog");
  const open = document.querySelector("dialog[open]");
  if (open !== dialog) {
    open?.close();
  }
  const section = target?.closest(".case");
  if (section?.hidden) {
    section.hidden = false;
    shownSearch = undefined;
  }
  if (dialog && !dialog.open) {
    const common = section.querySelector(":scope > .common");
    if (common && !dialog.querySelector(".common")) {
      dialog.append(common.cloneNode(true));
    }
    dialog.showModal();
    dialog.focus(); // not its Close button, which an Enter that is still held would press
  }
  if (target !== dialog) {
    target?.scrollIntoView();
  }
}

function go(address, state) {
  history.pushState(state, "", address);
  show();
}

for (const form of [filters, upgrade]) {
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    const typing = event.target.type === "search";
    if (typing && history.state?.typing) { // A search is one step back, however many keys it took.
      history.replaceState(history.state, "", addressOfForms());
      show();
    } else {
      go(addressOfForms(), { typing });
    }
  });
}

function copy(button) {
  const commands = button.parentElement.querySelector("pre");
  getSelection().selectAllChildren(commands); // which is all that a page without a clipboard can do
  navigator.clipboard?.writeText(commands.textContent).then(() => { button.textContent = "Copied"; }, () => {});
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (event.target.matches(".copy")) {
    copy(event.target);
  } else if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    go(link.getAttribute("href"), { followed: true });
  }
});
document.addEventListener("close", (event) => {
  const stillAddressed = event.target.contains(document.getElementById(location.hash.slice(1)));
  if (stillAddressed && !event.target.open && history.state?.followed) {
    history.back();
  } else if (stillAddressed && !event.target.open) { // The reader came by a link from elsewhere.
    history.replaceState(null, "", location.href.split("#")[0]);
  }
}, true);
addEventListener("popstate", show);
addEventListener("pageshow", () => { // after a browser has restored the forms as it saw fit
  shownSearch = undefined;
  show();
});
show();
