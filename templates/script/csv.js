// Saves a table as CSV.

// A spreadsheet runs a cell that starts with one of these signs. Some also end a cell at a semicolon, a tab or a line's end.
const BEFORE_FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel does not read the file as UTF-8

function csvOf(rows) {
  const quoted = (text) => `"${text.replace(BEFORE_FORMULA, "$1'").replaceAll('"', '""')}"`;
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(quoted).join(",")}\r\n`).join("");
}

// `rows()` gives the texts of each row.
function csvButton(columns, rows, suffix) {
  const onclick = () => {
    const href = URL.createObjectURL(new Blob([csvOf([columns.map(({ head }) => head), ...rows()])], { type: "text/csv" }));
    el("a", { href, download: `${[thisPage.split("/").at(-1), suffix].filter(Boolean).join("-")}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return el("button", { class: "eb-button eb-csv", type: "button", onclick }, "Download CSV");
}
