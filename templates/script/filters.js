// A table that filters and sorts as one types, with its state in the address.
// Only a page of rows is in the document at a time, which keeps thousands of them instant.

const PAGE_SIZE = 50;

// Numbers come before text in either direction, so that "not stated" never leads.
function compareKeys(one, other, sign = 1) {
  if (typeof one !== typeof other) return typeof one === "number" ? -1 : 1;
  return sign * (typeof one === "number" ? (one > other) - (one < other) : collator.compare(one, other));
}

// A record has `text` to search, `keys` (what each column sorts by), `texts` (its cells, for CSV) and `row()`.
// A facet has a `name` and `of(record)`, which lists the record's values. `order(value)` gives what its choices sort by.
// A facet with `buttons`, which maps values to labels, is shown as those and not as a menu.
function filterable({ table, records, facets, noun, hint, rank }) {
  const columns = columnsOf(table);
  const body = table.tBodies[0];
  const status = el("span", { class: "eb-count", role: "status" });
  const more = el("button", { class: "eb-button", type: "button", onclick: () => showRows(body.rows.length + PAGE_SIZE * 10) });
  const controls = el("form", { class: "eb-filters", role: "search", "aria-label": "Rows", autocomplete: "off", onsubmit: (event) => event.preventDefault() });
  const clear = el("button", { class: "eb-button", type: "button", onclick: () => clearAll() }, "Clear");
  const buttons = [];
  let state = null;
  let sorted = records;
  let matches = [];

  function set(name, value) {
    setInAddress(name, value);
    state = addressState();
  }

  function showRows(count) {
    for (const row of [...body.rows].slice(count)) row.remove();
    for (const record of matches.slice(body.rows.length, count)) body.append((record.element ??= record.row()));
    more.hidden = body.rows.length === matches.length;
    more.textContent = `Show more (${(matches.length - body.rows.length).toLocaleString("en")} left)`;
  }

  function update() {
    const words = wordsOf(state.get("text") ?? "");
    const chosen = facets.filter((facet) => state.has(facet.name));
    matches = sorted;
    for (const word of words) matches = matches.filter((record) => record.text.includes(word));
    for (const facet of chosen) {
      const value = state.get(facet.name);
      matches = matches.filter((record) => facet.of(record).includes(value));
    }
    if (rank && words.length && !state.has("sort")) matches = rank(matches, words);
    const total = counted(records.length, noun);
    clear.hidden = !words.length && !chosen.length;
    status.textContent = clear.hidden ? total : `${matches.length.toLocaleString("en")} of ${total}`;
    status.dataset.filters = [...state].filter(([name]) => name === "text" || chosen.some((facet) => facet.name === name)).map(([name, value]) => ` · ${name}: ${value}`).join("");
    for (const button of buttons) button.setAttribute("aria-pressed", state.get(button.name) === button.value);
    body.replaceChildren();
    showRows(PAGE_SIZE);
  }

  function sort() {
    const [, descending, name] = /^(-?)(.*)/.exec(state.get("sort") ?? "");
    const column = columnIndex(table, name);
    [...table.tHead.rows[0].cells].forEach((cell, index) =>
      cell.setAttribute("aria-sort", index !== column ? "none" : descending ? "descending" : "ascending"),
    );
    const compare = (one, other) => compareKeys(one.keys[column], other.keys[column], descending ? -1 : 1);
    sorted = column < 0 ? records : [...records].sort(compare);
  }

  function clearAll() {
    for (const control of controls.querySelectorAll("[name]")) set(control.name, (control.value = ""));
    for (const button of buttons) set(button.name, "");
    update();
    controls.elements.text.focus();
  }

  const onInput = ({ target }) => {
    set(target.name, target.value);
    update();
  };
  controls.append(el("input", { type: "search", name: "text", placeholder: hint, "aria-label": hint, oninput: onInput }));
  for (const facet of facets.filter((one) => one.buttons)) {
    for (const [value, label] of Object.entries(facet.buttons)) {
      const count = records.filter((record) => facet.of(record).includes(value)).length;
      const onclick = () => onInput({ target: { name: facet.name, value: state.get(facet.name) === value ? "" : value } });
      buttons.push(el("button", { class: "eb-button", type: "button", name: facet.name, value, onclick }, `${label} (${count.toLocaleString("en")})`));
    }
  }
  for (const facet of facets.filter((one) => !one.buttons)) {
    const options = new Set([...records.flatMap(facet.of), ...addressState().getAll(facet.name)]);
    const { order = String } = facet;
    const choices = [...options].sort((one, other) => compareKeys(order(one), order(other))).map((value) => el("option", { value }, value));
    const select = el("select", { name: facet.name, "aria-label": `Filter by ${facet.name}`, oninput: onInput });
    select.append(el("option", { value: "" }, facet.any ?? `Any ${facet.name}`), ...choices);
    controls.append(select);
  }
  for (const cell of table.tHead.rows[0].cells) {
    const name = cell.dataset.key;
    const onclick = () => {
      set("sort", state.get("sort") === name ? `-${name}` : name);
      sort();
      update();
    };
    cell.replaceChildren(el("button", { type: "button", onclick }, cell.textContent));
  }
  followAddress((wanted) => {
    if (state && String(state) === String(wanted)) return;
    state = wanted;
    for (const control of controls.elements) control.value = state.get(control.name) ?? "";
    sort();
    update();
  });
  whilePrinting(() => {
    const shown = body.rows.length;
    showRows(matches.length);
    return () => showRows(shown);
  });
  const scroller = frame(table);
  const csv = csvButton(columns, () => matches.map((record) => record.texts));
  scroller.before(controls, el("div", { class: "eb-summary" }, status, ...buttons, clear, csv));
  scroller.after(more);
}

function columnFacet(name, table) {
  const column = columnIndex(table, name);
  const numbers = new Map([...table.querySelectorAll(`td:nth-child(${column + 1}) > data`)].map((data) => [data.textContent, Number(data.value)]));
  return { name, of: (record) => record.values[column], order: (value) => numbers.get(value) ?? value };
}

// `filters` has the keys of the columns that get a menu. `flags` gives a label for each `data-flag` that the rows may have.
function filterTable(table) {
  const { noun = "row", filters = "", flags } = table.dataset;
  document.body.classList.add("eb-list");
  const columns = columnsOf(table);
  const records = rowsOf(table).map((row) => ({
    values: [...row.cells].map(valuesOf),
    keys: [...row.cells].map(sortKeyOf),
    flags: [...row.querySelectorAll("[data-flag]")].map((one) => one.dataset.flag),
    text: searchTextOf(row),
    get texts() {
      return textsOf(row);
    },
    row: () => dressRow(row, columns),
  }));
  if (!records.length) return table.replaceWith(el("p", { class: "eb-none" }, `No ${noun}s are listed.`));
  const facets = wordsOf(filters).filter((key) => columnIndex(table, key) >= 0).map((key) => columnFacet(key, table));
  if (flags && table.querySelector("data, [data-flag]")) facets.push({ name: "risk", buttons: JSON.parse(flags), of: (record) => record.flags });
  filterable({ table, records, facets, noun, hint: `Filter ${noun}s` });
}
