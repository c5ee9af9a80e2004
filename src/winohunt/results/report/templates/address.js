// The address holds what the reader sees, as in #problem-197?search=trophy&filter=wrong.

function readAddress() {
  const [anchor, ...rest] = location.hash.slice(1).split("?");
  const values = new URLSearchParams(rest.join("?"));
  return { anchor, words: values.get("search") ?? "", tag: values.get("filter") ?? "" };
}

function addressWith(anchor, words, tag) {
  const address = new URL(location.href);
  const values = new URLSearchParams(Object.entries({ search: words, filter: tag }).filter(([, value]) => value));
  address.hash = joined([anchor, String(values)], "?").join("");
  // On a server, `latest` and COLLECTION/EXPERIMENT move on, so a link names the version by its id or its date.
  const isServed = !byId("part-0");
  if (isServed && !address.searchParams.get("version")?.includes("@")) address.searchParams.set("version", section.dataset.version);
  return address.href;
}

function writeAddress(anchor, words, tag) {
  history.replaceState(null, "", addressWith(anchor, words, tag));
  shareAddress();
}

// Airflow shows this page in a frame, and copies the frame's address to the address bar at each `load` event.
const shareAddress = () => frameElement?.dispatchEvent(new Event("load"));

