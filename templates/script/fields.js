// A table of fields: nested, with an address for each row, and a filter.

function isBelow(path, ancestor) {
  return path.startsWith(ancestor) && /^[.[]/.test(path.slice(ancestor.length));
}

function versionOf(element) {
  let heading = element;
  while (heading && !heading.matches("h2")) heading = heading.previousElementSibling;
  return heading?.querySelector("a[id^=v]")?.id;
}

// Shows each field by its own name under its parent, and gives it an address.
function nestFields(rows, version, isHeaders, inEnvelope) {
  const above = [];
  const top = inEnvelope ? (/^[^.[]+\./.exec(rows[0].cells[0].textContent)?.[0] ?? "") : "";
  const prefix = rows.every((row) => row.cells[0].textContent.startsWith(top)) && !rows.some((row) => `${row.cells[0].textContent}.` === top) ? top : "";
  for (const row of rows) {
    const path = row.cells[0].textContent;
    while (above.length && !isBelow(path, above.at(-1))) above.pop();
    const lead = above.length ? above.at(-1) + /^(\[\])*\.|/.exec(path.slice(above.at(-1).length))[0] : prefix;
    row.id = `${version ?? "field"}${isHeaders ? "-header" : ""}:${path}`;
    row.dataset.parent = above.at(-1) ?? "";
    row.style.setProperty("--depth", Math.min(above.length, 8));
    const name = el("code", {}, el("span", { class: "eb-lead" }, lead), path.slice(lead.length));
    row.cells[0].replaceChildren(el("a", { href: `#${encodeURIComponent(row.id)}`, title: `Link to ${path}` }, name));
    if (path.endsWith("[]")) name.dataset.hint = " each item";
    if (path.endsWith("*")) name.dataset.hint = " each value";
    above.push(path);
  }
}

// The filter's text is kept in the address under `key`, so Back and Reload bring back both it and its effect.
function fieldFilter(table, rows, texts, key) {
  const status = el("span", { class: "eb-count", role: "status" });
  const input = el("input", { type: "search", placeholder: "Filter fields", "aria-label": "Filter fields", autocomplete: "off" });
  function apply() {
    const words = wordsOf(input.value);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    table.classList.toggle("eb-filtered", words.length > 0);
    status.textContent = (words.length ? `${rows.filter((row) => !row.hidden).length} of ` : "") + counted(rows.length, "field");
  }
  input.addEventListener("input", () => {
    setInAddress(key, input.value);
    apply();
  });
  followAddress((state) => {
    input.value = state.get(key) ?? "";
    apply();
  });
  addEventListener("hashchange", () => {
    const hidden = table.querySelector("tr:target[hidden]");
    if (!hidden) return;
    setInAddress(key, (input.value = ""));
    apply();
    hidden.scrollIntoView();
  });
  return [input, status];
}

function dressFields(table, isHeaders) {
  const rows = rowsOf(table);
  if (!rows.length) return;
  const version = versionOf(table);
  const texts = rows.map(searchTextOf);
  nestFields(rows, version, isHeaders, "enveloped" in table.dataset);
  const note = table.previousElementSibling?.matches("p") ? [table.previousElementSibling] : [];
  const scroller = dressTable(table);
  showPlace(scroller, rows, version);
  if (isHeaders) return;
  table.classList.add("eb-fields");
  const csv = csvButton(columnsOf(table), () => rows.filter((row) => !row.hidden).map(textsOf), version);
  scroller.before(el("div", { class: "eb-filters" }, ...fieldFilter(table, rows, texts, version ?? "text"), csv, ...note));
}
