// Chooses what to do on this page. A table that no template has marked is only framed.

const OVERVIEWS = ["", "fields", "envelope", "producers", "personal-data", "lifecycle", "replay"];
const [, folder, isInFolder] = /^(events|services|topics|domains|teams|flows)(\/|$)/.exec(thisPage) ?? [];
const section = isInFolder ? folder : undefined;
const MARKERS = ":scope > div:is([data-table], [data-columns]):empty";

function dressPage() {
  article.classList.add("eb-page");
  article.querySelectorAll(MARKERS).forEach(applyMarker);
  article.querySelectorAll(":scope > h2 > [data-column]").forEach(joinColumn);
  article.querySelectorAll("time[data-sunset]").forEach(markSunset);
  for (const table of article.querySelectorAll(":scope > table:has(> thead)")) {
    const kind = table.dataset.table;
    if (kind === "list") filterTable(table);
    else if (kind === "facts") dressFacts(table);
    else if (kind === "fields" || kind === "headers") dressFields(table, kind === "headers");
    else dressTable(table);
  }
  if (section) {
    const heading = article.querySelector("h1");
    const list = indexUrl(`${section}/`);
    heading?.before(el("a", { class: "eb-caption", href: list }, section));
    if (heading) allowBreaks(heading);
    for (const tab of document.querySelectorAll(".md-tabs__link")) {
      if (tab.href === list) tab.parentElement.classList.add("md-tabs__item--active");
    }
  }
  if (section === "events") dressEvent();
  article.querySelectorAll("pre > code").forEach(colourJson);
}

if (article) {
  if (folder || OVERVIEWS.includes(thisPage) || article.querySelector(MARKERS)) dressPage();
  article.querySelectorAll("pre > code").forEach(drawGraph);
  article.querySelectorAll(":scope > [data-totals]").forEach(showTotals);
  if (thisPage === "fields") showExplorer();
  if (["", "fields"].includes(thisPage)) document.body.classList.add("eb-list");
  addContents();
  keepFocusInView();
  mendMenu();
  mendThemeSearch();
  mendCodeBlocks();
}
