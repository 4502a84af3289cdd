// An event's page: badges, the buttons of its versions, and downloads.

function markVersionInView(anchors, buttons) {
  whenScrolled(() => {
    const passed = anchors.findLastIndex((anchor) => anchor.getBoundingClientRect().top < innerHeight / 3);
    [...buttons].forEach((button, index) => button.setAttribute("aria-current", index === Math.max(passed, 0)));
  });
}

function asBadge({ textContent, dataset: { tone, key, value = textContent } }) {
  return badge(textContent, tone ?? toneOf(key, value));
}

function dressEvent() {
  const anchors = [...article.querySelectorAll("h2 > a[id]")].filter(({ id }) => /^v\d/.test(id));
  const versions = el("nav", { class: "eb-versions", "aria-label": "Versions" });
  for (const anchor of anchors) {
    const line = anchor.parentElement.nextElementSibling;
    const status = line?.querySelector(":scope > [data-key=status]")?.dataset.value;
    if (status) {
      line.replaceChildren(...[...line.children].map(asBadge));
      line.classList.add("eb-badges");
    }
    versions.append(el("a", { class: "eb-button", href: `#${anchor.id}` }, anchor.id + (status === "deprecated" ? " (deprecated)" : "")));
  }
  // The contents list a heading under its version, so they need not repeat that.
  for (const link of document.querySelectorAll(".md-nav--secondary a")) {
    const version = document.getElementById(link.hash.slice(1))?.querySelector("small:last-of-type");
    const label = link.firstElementChild ?? link;
    if (version) label.textContent = label.textContent.trim().slice(0, -version.textContent.length);
  }
  // A heading's own anchor drops the dots, so 1.1.10 and 1.11.0 would trade theirs when one of them is added.
  for (const anchor of anchors) {
    for (const link of document.querySelectorAll(`a[href="#${anchor.parentElement.id}"]`)) link.hash = anchor.id;
  }
  if (anchors.length > 1) {
    pageBar().prepend(versions);
    markVersionInView(anchors, versions.children);
  }
  for (const link of article.querySelectorAll("li > a:is([href^='../'][href*='/schemas/'], [href$='../asyncapi.yaml'])")) {
    link.download = "";
  }
}
