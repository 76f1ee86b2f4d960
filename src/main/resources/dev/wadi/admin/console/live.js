// The live tail. It takes every event, keeps the newest, and draws at its own pace.
import { admin, repeat, whoAmI } from "./api.js";
import { charts } from "./charts.js";
import { badge, button, count, form, h, note, submit } from "./dom.js";
import { NO_SCOPE, eventList, filterFields, mayRead } from "./events.js";
import { call, isShown } from "./hub.js";
import { publishForm } from "./publish.js";
import { sidePanel } from "./side.js";

/** @import {Item} from "./hub.js" */

const KEPT = 200;
const LOOK_BACK = 50;
const DRAW_MILLIS = 100;
/** The tail waits this many times as long as its last drawing took, so a slow machine draws less often. */
const REST_FACTOR = 8;
const RETRY_MILLIS = 1000;

/** A little before the end, where the token may know it, so that the tail does not open empty. */
async function recently() {
  const { first, last, epoch } = await admin("stream");
  return { offsetPoint: Math.max(Number(first), Number(last) - LOOK_BACK + 1), epoch };
}

/** @type {import("./main.js").View} */
export function live(caller, signedIn) {
  const isAdmin = caller.scopes.includes("admin");
  const side = sidePanel();
  const list = eventList(side.inspect);
  const filter = filterFields(caller);
  const problem = note();
  const state = h("span");
  const frozen = Object.assign(badge("paused", "warn"), { hidden: true });
  const tally = h("span", "tally");
  /** @type {Item[]} */
  let items = [];
  let received = 0;
  let drawn = 0;
  let paused = false;
  let drawing = false;
  let restMillis = DRAW_MILLIS;
  let following = new AbortController();

  function draw() {
    const started = performance.now();
    if (!paused) {
      list.show(items.slice(-KEPT).reverse(), "No event yet. Those that match appear here as they are published.");
      drawn = received;
    }
    const rest = paused
      ? `, ${count(received - drawn)} since the pause`
      : received > KEPT
        ? `, newest ${KEPT} shown`
        : "";
    tally.textContent = `${count(received)} received${rest}`;
    setTimeout(() => (restMillis = Math.max(DRAW_MILLIS, REST_FACTOR * (performance.now() - started))));
    drawing = false;
  }

  function drawSoon() {
    if (!drawing) setTimeout(() => requestAnimationFrame(draw), restMillis);
    drawing = true;
  }

  /** @param {Item} item */
  function keep(item) {
    received++;
    if (items.push(item) > 2 * KEPT) items = items.slice(-KEPT);
    drawSoon();
  }

  /** @param {boolean} value */
  function setPaused(value) {
    paused = value;
    pause.textContent = paused ? "Resume" : "Pause";
    frozen.hidden = !paused;
    state.hidden = paused;
    draw();
  }

  async function follow() {
    following.abort();
    const mine = (following = new AbortController());
    const signal = AbortSignal.any([mine.signal, signedIn]);
    const selection = filter.read();
    clear();
    state.replaceChildren(badge("connecting"));
    /** @type {object} */
    let condition = isAdmin ? await recently().catch(() => ({})) : {};
    await repeat(RETRY_MILLIS, signal, async () => {
      const { why, retry } = await call("Subscribe", selection, { condition }, signal, (item) => {
        const { type, offset, epoch } = item.attributes;
        if (offset) condition = { offsetPoint: Number(offset) + 1, epoch };
        if (isShown(item)) keep(item);
        if (type === "wadi.subscribed") {
          state.replaceChildren(badge("live", "good"));
          problem.say("");
        }
      });
      if (signal.aborted) return;
      state.replaceChildren(retry ? badge("reconnecting", "warn") : badge("stopped", "bad"));
      problem.say(why);
      // A browser is not told why an upgrade was refused. If it was the token, this call signs out.
      if (retry) await whoAmI().catch(() => {});
      else mine.abort();
    });
  }

  function clear() {
    items = [];
    received = 0;
    setPaused(false);
  }

  const pause = button("Pause", () => setPaused(!paused));
  const publisher = publishForm(caller);
  const publish = button("Publish…", () => side.open("Publish an event", publisher), "primary");
  const reads = mayRead(caller);
  const controls = reads ? [pause, button("Clear", clear), publish] : [publish];
  const bar = h("header", {}, h("h2", {}, "Live tail"), state, frozen, tally, ...controls);
  const filters = reads && form(follow, "filters", ...filter.fields, submit("Apply"));
  if (reads) follow();
  else list.show([], NO_SCOPE);
  const tail = h("section", "card list", bar, filters, problem.element, list.element);
  return { element: h("div", "view fills", isAdmin && charts(signedIn), h("div", "split", tail, side.element)) };
}
