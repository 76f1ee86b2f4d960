// History, a page at a time. Each page is a replay that is ended when the page is full.
import { whoAmI } from "./api.js";
import { button, field, form, h, input, note, submit } from "./dom.js";
import { NO_SCOPE, eventList, filterFields, mayRead } from "./events.js";
import { call, isShown } from "./hub.js";
import { sidePanel } from "./side.js";

const PAGE = 100;

/** @typedef {{from: string, epoch?: string}} Start */

/** @type {import("./main.js").View} */
export function history(caller) {
  const side = sidePanel();
  const list = eventList(side.inspect);
  const filter = filterFields(caller);
  const from = input({ placeholder: "beginning", pattern: "[0-9]{1,18}", inputMode: "numeric", title: "An offset" });
  const problem = note();
  const tally = h("span", "tally");
  let selection = filter.read();
  /** The starts of the pages up to the one that is shown. @type {Start[]} */
  let trail = [];
  /** @type {Start | null} */
  let following = null;
  let reading = new AbortController();

  /** @param {Start[]} starts */
  async function read(starts) {
    reading.abort();
    const mine = (reading = new AbortController());
    /** @type {import("./hub.js").Item[]} */
    const items = [];
    trail = starts;
    following = null;
    earlier.disabled = later.disabled = true;
    problem.say("");
    list.show([], "Reading…");
    const { why } = await call("Replay", selection, starts[starts.length - 1], mine.signal, (item) => {
      const { type, offset, epoch } = item.attributes;
      if (!item.isNotice && items.length >= PAGE) following = { from: offset, epoch };
      else if (isShown(item)) items.push(item);
      if (following || type === "wadi.end") mine.abort();
    });
    if (mine !== reading) return;
    list.show(items, mine.signal.aborted ? "No stored event matches." : "");
    tally.textContent = items.length
      ? `Offsets ${items[0].attributes.offset} to ${items.at(-1)?.attributes.offset}`
      : "";
    earlier.disabled = trail.length === 1;
    later.disabled = !following;
    if (!mine.signal.aborted) {
      problem.say(why);
      await whoAmI().catch(() => {});
    }
  }

  function search() {
    selection = filter.read();
    read([{ from: from.value || "beginning" }]);
  }

  const earlier = button("Previous", () => read(trail.slice(0, -1)));
  const later = button("Next", () => following && read([...trail, following]));
  const reads = mayRead(caller);
  const bar = h("header", {}, h("h2", {}, "History"), tally, reads && earlier, reads && later);
  const filters = reads && form(search, "filters", field("From offset", from), ...filter.fields, submit("Read"));
  if (reads) search();
  else list.show([], NO_SCOPE);
  const pages = h("section", "card list", bar, filters, problem.element, list.element);
  return { element: h("div", "view fills", h("div", "split", pages, side.element)) };
}
