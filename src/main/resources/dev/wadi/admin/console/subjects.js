// Live subjects. A watch costs NATS a copy of the traffic, so it runs only on request and while this view is open.
import { admin } from "./api.js";
import { badge, button, card, code, count, empty, field, form, h, input, submit, table } from "./dom.js";
import { panel } from "./panel.js";
import { natsOnly } from "./status.js";

const UNCAPTURED = "NO STREAM";

/** @param {{subjects: {subject: string, count: number, stream: string}[], unlisted: number}} answer */
function draw({ subjects, unlisted }) {
  const rows = subjects
    .sort((a, b) => Number(b.stream === UNCAPTURED) - Number(a.stream === UNCAPTURED))
    .map((row) => [code(row.subject), badge(row.stream, row.stream === UNCAPTURED ? "bad" : ""), row.count]);
  const list = table(["Subject", "Captured by", "#Messages"], rows, "Listening. Nothing has been published yet.");
  return unlisted ? [list, empty(`${count(unlisted)} messages on further subjects. Narrow the filter.`)] : [list];
}

/** @type {import("./main.js").View} */
export function subjects() {
  const filter = input({ value: ">", required: true });
  const results = h(
    "div",
    {},
    empty("Watch what is published on NATS, and find the subjects that no stream captures."),
  );
  let watching = new AbortController();

  function stop() {
    watching.abort();
    halt.disabled = true;
  }

  function watch() {
    stop();
    watching = new AbortController();
    halt.disabled = false;
    const query = new URLSearchParams({ filter: filter.value.trim() });
    const counts = panel(() => admin(`subjects?${query}`, "POST"), draw);
    results.replaceChildren(counts.element);
    counts.enter(watching.signal);
  }

  const halt = button("Stop", stop);
  const controls = form(watch, "filters", field("NATS subject filter", filter, "wide"), submit("Watch"), halt);
  const page = panel(
    () => admin("stream").then(({ log, nats }) => ({ log, isNats: nats !== null })),
    ({ log, isNats }) => [isNats ? card("Live subjects", controls, results) : card("Live subjects", natsOnly(log))],
  );
  stop();
  return {
    element: page.element,
    enter(signal) {
      signal.addEventListener("abort", stop);
      page.enter(signal);
    },
  };
}
