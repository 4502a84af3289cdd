// Helpers. Text from the contracts only ever becomes a text node, never HTML.

const siteRoot = new URL("..", document.currentScript.src);
const article = document.querySelector("article");
const thisPage = location.pathname.slice(siteRoot.pathname.length).replace(/(^|\/)index\.html$|\.html$|\/$/, "");
// With `use_directory_urls: false`, the logo and the menu name the home page's file.
const hasFlatPages = [...document.querySelectorAll("a.md-logo, a.md-nav__link")].some((link) => link.href === `${siteRoot}index.html`);
const collator = new Intl.Collator("en", { numeric: true });

function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function pageUrl(page, anchor) {
  return new URL(page + (hasFlatPages ? ".html" : "/") + (anchor ? `#${encodeURIComponent(anchor)}` : ""), siteRoot).href;
}

function indexUrl(folder = "") {
  return new URL(folder + (hasFlatPages ? "index.html" : ""), siteRoot).href;
}

async function fetchText(file) {
  const response = await fetch(new URL(file, siteRoot));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response.text();
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

// Lets a long name wrap between its words rather than in the middle of one.
function breakable(name) {
  return name.split(/(?<=[./_])(?=[A-Za-z])|(?<=[A-Za-z]{12}[a-z])(?=[A-Z])/).flatMap((part, index) => (index ? [el("wbr"), part] : [part]));
}

function badge(words, tone) {
  return el("span", { class: `eb-badge eb-${tone}` }, words);
}

// `prepare` runs before the page is printed, and gives what undoes it.
function whilePrinting(prepare) {
  addEventListener("beforeprint", () => addEventListener("afterprint", prepare(), { once: true }));
}
