// Every text reaches the page through `append`, which makes a text node of it, never markup.
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const percent = (share, digits = 1) => `${(share * 100).toFixed(digits)}%`;
const number = (count) => count.toLocaleString("en");
const joined = (parts, between) => parts.filter(Boolean).flatMap((part, place) => (place ? [between, part] : [part]));

function table(className, titles, rows) {
  const row = (tag, cells) => el("tr", "", cells.map((cell) => el(tag, "", cell)));
  return el("table", className, el("thead", "", row("th", titles)), el("tbody", "", rows.map((cells) => row("td", cells))));
}

