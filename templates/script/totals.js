// The totals on the home page.

const LISTED_PAGE = /^- \[(?:\\.|[^\]\\\n])*\]\((\w+)s\//gm;

// llms.txt links to the page of each thing, and is far smaller than catalog.json.
async function showTotals(totals) {
  totals.classList.add("eb-totals");
  const counts = new Map();
  for (const [, kind] of (await fetchText("llms.txt").catch(() => "")).matchAll(LISTED_PAGE)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  for (const [kind, count] of counts) {
    const [number, noun] = counted(count, kind).split(" ");
    totals.append(el("a", { href: indexUrl(`${kind}s/`) }, el("strong", {}, number), ` ${noun}`));
  }
  totals.hidden = !counts.size;
}
