// Rates and latency of this node, from the difference between two readings of its counters.
import { admin, repeat } from "./api.js";
import { count, h, reason } from "./dom.js";

/**
 * @typedef {{count: number, totalMillis: number, buckets: {millis: number, count: number}[]}} Latency
 * @typedef {{node: string, uptimeMillis: number, stored: number, transients: number, delivered: number,
 *   refused: number, subscriptions: number, feedLag: number, append: Latency}} Figures
 */

const SECONDS = 60;
const MIN_SECONDS = 5;
const WIDTH = 100;
const HEIGHT = 100;

/** @param {string} tag @param {Record<string, string>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/** @param {string} title @param {string} unit @param {number} hue */
function chart(title, unit, hue) {
  const now = h("strong", {}, "–");
  const detail = h("span", "detail");
  const scale = h("span", "scale");
  const area = svg("path", { class: "area" });
  const line = svg("path", { class: "line" });
  const plot = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" });
  plot.append(area, line);
  /** @type {{second: number, value: number}[]} */
  let points = [];
  let since = Infinity;

  /** @param {number} second @param {number | null} value null where there is nothing to measure @param {string} more */
  function add(second, value, more) {
    points = points.filter((point) => point.second < second && point.second >= second - SECONDS);
    since = Math.min(since, second);
    if (value !== null) points.push({ second, value });
    const peak = Math.max(0, ...points.map((point) => point.value));
    // Until it has a whole minute, the chart spreads what it has.
    const span = Math.min(SECONDS, Math.max(MIN_SECONDS, second - since));
    const xs = points.map((point) => WIDTH * (1 - (second - point.second) / span));
    const path = points.map((point, i) => `${xs[i]},${HEIGHT * (0.97 - (0.9 * point.value) / (peak || 1))}`).join("L");
    line.setAttribute("d", path && `M${path}h0`);
    area.setAttribute("d", path && `M${path}V${HEIGHT}H${xs[0]}Z`);
    now.textContent = value === null ? "–" : count(value);
    detail.textContent = more;
    scale.textContent = `peak ${count(peak)} in ${Math.round(span)} s`;
  }

  const text = [h("h2", {}, title), scale, h("p", {}, now, ` ${unit}`), detail];
  return { element: h("section", `card chart hue-${hue}`, ...text, plot), add, detail };
}

/** @param {Latency} before @param {Latency} after */
function tail(before, after) {
  const most = 0.99 * (after.count - before.count);
  const bucket = after.buckets.find((candidate, i) => candidate.count - before.buckets[i].count >= most);
  return bucket ? `p99 ≤ ${count(bucket.millis)} ms` : `p99 > ${count(after.buckets.at(-1)?.millis ?? 0)} ms`;
}

/** @param {AbortSignal} signal */
export function charts(signal) {
  const published = chart("Published", "/s", 0);
  const delivered = chart("Delivered", "/s", 1);
  const latency = chart("Latency to store", "ms mean", 2);
  const all = [published, delivered, latency];
  /** @type {Figures | undefined} */
  let last;

  /** @param {Figures} before @param {Figures} after */
  function compare(before, after) {
    const second = after.uptimeMillis / 1000;
    /** @param {"stored" | "transients" | "delivered" | "refused"} name */
    const rate = (name) => (after[name] - before[name]) / (second - before.uptimeMillis / 1000);
    published.add(second, rate("stored") + rate("transients"), `${count(rate("refused"))} refused/s`);
    delivered.add(second, rate("delivered"), `feed lag ${count(after.feedLag)}`);
    const appends = after.append.count - before.append.count;
    const mean = (after.append.totalMillis - before.append.totalMillis) / appends;
    latency.add(second, appends ? mean : null, appends ? tail(before.append, after.append) : "idle");
  }

  repeat(1000, signal, async () => {
    try {
      /** @type {Figures} */
      const figures = await admin("figures");
      if (last?.node === figures.node && last.uptimeMillis < figures.uptimeMillis) compare(last, figures);
      last = figures;
    } catch (failure) {
      all.forEach(({ detail }) => (detail.textContent = reason(failure)));
    }
  });
  return h("div", "charts", ...all.map(({ element }) => element));
}
