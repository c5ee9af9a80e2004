// The searchable list. Only the rows in view are on the page, and an explanation is unpacked when its row opens.

const PAGE = 50;
const [section, search, filters, list, count, more] =
  ["problems", "search", "filters", "list", "count", "more"].map((id) => document.getElementById(id));

function unpack(element) {
  const packed = atob(element.textContent);
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function explanationAt(position) {
  const size = Number(section.dataset.partSize);
  const part = document.getElementById(`part-${Math.floor(position / size)}`);
  if (part) return (await unpack(part))[position % size];
  const response = await fetch(`explanation?${new URLSearchParams({ version: section.dataset.version, position })}`);
  if (!response.ok) throw new Error(`the server answered ${response.status}; reload the page`);
  return response.json();
}

const searchable = (text) => text.toLowerCase().normalize("NFKD").replace(/[\p{M}[\]]/gu, "").replaceAll("’", "'");
const problems = (await unpack(document.getElementById("index"))).map(([line, answer, confidence, tags, rest], position) => (
  { position, line, answer, confidence, tags, id: rest.slice(0, 16), words: searchable(`${line} ${rest.slice(16)}`) }));
let matches = problems;

function rowOf({ position, line, answer, confidence, tags }) {
  const change = ["fixed", "broken", "votes"].find((tag) => tags.includes(tag));
  const judged = ["right", "wrong"].find((tag) => tags.includes(tag));
  const sign = judged && el("span", `sign ${judged}`, judged === "right" ? "✓" : "✗");
  if (sign) Object.assign(sign, { role: "img", ariaLabel: judged });
  const row = el("details", "problem", el("summary", "",
    el("span", "position", position),
    el("span", "quote", line),
    el("span", "outcome",
      change && el("span", `chip ${change}`, change === "votes" ? "knowledge" : change),
      el("span", "answer", answer), el("small", "", percent(confidence, 0)), sign)));
  row.id = `problem-${position}`;
  row.addEventListener("toggle", async () => {
    if (!row.open || row.querySelector(".explanation")) return;
    const shown = await explanationAt(position).then(explanationOf, (error) =>
      el("p", "aside", `This explanation could not be loaded: ${error.message}`));
    row.children[1]?.remove();
    row.append(shown);
  });
  return row;
}

function showMore() {
  const rows = matches.slice(list.children.length, list.children.length + PAGE).map(rowOf);
  list.append(...rows);
  more.hidden = list.children.length === matches.length;
  const total = `${number(matches.length)} ${matches.length === 1 ? "problem" : "problems"}`;
  count.textContent = !matches.length ? "No problem matches." : more.hidden ? total : `${number(list.children.length)} of ${total}`;
  return rows;
}

function refresh() {
  const request = searchable(search.value).trim();
  const words = request.split(/\s+/);
  const tag = filters.querySelector(":checked").value;
  const isNamed = ({ position, id }) => request === String(position) || (request.length >= 6 && id.startsWith(request));
  const shown = problems.filter(({ tags }) => !tag || tags.includes(tag));
  const worded = shown.filter((problem) => !isNamed(problem) && words.every((word) => problem.words.includes(word)));
  matches = [...shown.filter(isNamed), ...worded];
  list.replaceChildren();
  showMore();
}

function openLinked() {
  const position = location.hash.match(/^#problem-(\d+)$/)?.[1];
  if (!problems[position]) return;
  if (!document.getElementById(`problem-${position}`)) {
    search.value = position;
    filters.querySelector("input").checked = true;
    refresh();
  }
  const row = document.getElementById(`problem-${position}`);
  row.open = true;
  row.scrollIntoView();
}

search.addEventListener("input", refresh);
filters.addEventListener("change", refresh);
more.addEventListener("click", () => showMore()[0].firstChild.focus());
addEventListener("hashchange", openLinked);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
refresh();
openLinked();
