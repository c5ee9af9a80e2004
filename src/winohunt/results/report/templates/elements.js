// Every text reaches the page through `append`, which makes a text node of it, never markup.
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

// Rounds as Python does, so that the page agrees with `winohunt explain`: an exact half goes to the even digit.
function fixed(value, digits) {
  const [, kept, rest] = value.toFixed(60).match(`^(.*\\.\\d{${digits}})(.*)`);
  return /^50*$/.test(rest) && /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

const percent = (share) => `${fixed(share * 100, 1)}%`;
const letter = (place) => String.fromCharCode(65 + place);
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const joined = (parts, between) => parts.filter(Boolean).flatMap((part, place) => (place ? [between, part] : [part]));

function table(className, titles, rows) {
  const row = (tag, cells) => el("tr", "", cells.map((cell) => el(tag, "", cell)));
  return el("table", className, el("thead", "", row("th", titles)), el("tbody", "", rows.map((cells) => row("td", cells))));
}

