// Colours the values of the contracts. `CLASSIFICATIONS`, which render/site.py writes, has the catalog's levels, lowest first.

// A personal level is red, and the highest of the others amber, unless it is the lowest too.
function levelTones({ levels, personal }) {
  const guarded = levels.slice(1).findLast((level) => !personal.includes(level));
  return Object.fromEntries(levels.map((level) => [level, personal.includes(level) ? "red" : level === guarded ? "amber" : "plain"]));
}

const TONES = {
  status: { active: "green", deprecated: "amber" },
  policy: { safe: "green", guarded: "amber", forbidden: "red" },
  classification: levelTones(CLASSIFICATIONS),
};

function toneOf(key, value) {
  return Object.hasOwn(TONES[key] ?? {}, value) ? TONES[key][value] : "plain";
}
