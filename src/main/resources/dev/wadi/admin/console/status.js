// The views that only show: the stream and its consumers, connections, and routes.
import { admin } from "./api.js";
import { badge, card, code, count, empty, facts, h, table } from "./dom.js";
import { panel } from "./panel.js";

/** @import {View} from "./main.js" */

/** @param {number} value @param {[number, string][]} units the largest first */
function scaled(value, units) {
  const [size, unit] = units.find(([least]) => value >= least) ?? units[units.length - 1];
  return `${count(value / size)} ${unit}`;
}

/** @param {number} value */
const bytes = (value) =>
  scaled(value, [
    [2 ** 30, "GiB"],
    [2 ** 20, "MiB"],
    [2 ** 10, "KiB"],
    [1, "B"],
  ]);

/** @param {number} value */
const age = (value) =>
  value
    ? scaled(value, [
        [86_400, "d"],
        [3600, "h"],
        [60, "min"],
        [1, "s"],
      ])
    : "No age limit";

/** @param {number | null} value */
const lag = (value) => (value === null ? "–" : badge(count(value), value ? "warn" : "good"));

/** @param {string} log */
export const natsOnly = (log) => empty(`This needs NATS JetStream. This gateway's log is ${log}.`);

/** @param {any[]} answers */
function drawStream([{ log, epoch, first, last, nats }, readers, { feedLag }]) {
  const isEmpty = Number(first) > Number(last);
  /** @type {any[]} */
  const ours = readers.consumers;
  /** @type {any[]} */
  const all = readers.nats;
  return [
    card(
      "Log",
      facts([
        ["Back end", log],
        ["Oldest offset", isEmpty ? "None" : first],
        ["Newest offset", isEmpty ? "None" : last],
        ["Epoch", code(epoch)],
        ["Lag of this node's feed", lag(feedLag)],
      ]),
    ),
    card(
      "Consumers in routes",
      table(
        ["Name", "#Lag", "#Handled here", "#Failed here", "#Given up here"],
        ours.map((one) => [code(one.name), lag(one.lag), one.handled, one.failures, one.deadLetters]),
        "No route on this node starts with 'from: eventlog:NAME'.",
      ),
    ),
    card(
      "NATS stream",
      nats
        ? facts([
            ["Name", code(nats.name)],
            ["Subjects", code(nats.subjects.join(" "))],
            ["Events", count(nats.messages)],
            ["Size", `${bytes(nats.bytes)} (${nats.storage})`],
            ["Kept for", age(nats.maxAgeSeconds)],
            ["Replicas", nats.leader ? `${nats.replicas}, led by ${nats.leader}` : String(nats.replicas)],
            ["nats-server", nats.serverVersion],
          ])
        : natsOnly(log),
    ),
    card(
      "NATS consumers",
      all
        ? table(
            ["Name", "Subjects", "#Lag", "#Unacknowledged", "#Redelivered"],
            all.map((one) => [
              code(one.name),
              code(one.subjects.join(" ") || "all"),
              lag(one.lag),
              one.unacknowledged,
              one.redelivered,
            ]),
            "The stream has no consumer.",
          )
        : natsOnly(log),
    ),
  ];
}

/** @type {View} */
export const stream = () =>
  panel(() => Promise.all([admin("stream"), admin("consumers"), admin("figures")]), drawStream);

/** @param {{total: number, tenantCount: number, tenants: {tenant: string, connections: number}[]}} answer */
const drawConnections = ({ total, tenantCount, tenants }) => [
  card(
    "Subscribers on this node",
    facts([
      ["Connections", count(total)],
      ["Tenants", count(tenantCount)],
    ]),
  ),
  card(
    tenants.length < tenantCount ? `The ${count(tenants.length)} tenants with the most` : "By tenant",
    table(
      ["Tenant", "Share", "#Connections"],
      tenants.map(({ tenant, connections }) => [
        tenant,
        h("progress", { max: total, value: connections }),
        connections,
      ]),
      "Nobody is connected.",
    ),
  ),
];

/** @type {View} */
export const connections = () => panel(() => admin("connections"), drawConnections);

/** @typedef {{id: string, from: string, status: string, file: string | null}} Route */

/** @param {Route[]} list */
const routeTable = (list) =>
  table(
    ["Route", "From", "File", "State"],
    list.map(({ id, from, status, file }) => [
      id,
      code(from),
      file ?? "built in",
      badge(status.toLowerCase(), status === "Started" ? "good" : "warn"),
    ]),
    "No route runs.",
  );

/** @param {{files: {file: string, routes: string[], error: string | null}[], routes: Route[]}} answer */
const drawRoutes = ({ files, routes }) => [
  card(
    "Route files",
    table(
      ["File", "State", "Error"],
      files.map(({ file, routes: running, error }) => [
        file,
        error ? badge(running.length ? "last good version runs" : "not running", "bad") : badge("loaded", "good"),
        error && h("code", "error", error),
      ]),
      "The folder of routes is empty.",
    ),
  ),
  card("Routes from files", routeTable(routes.filter((route) => route.file))),
  card("Wadi's own routes", routeTable(routes.filter((route) => !route.file))),
];

/** @type {View} */
export const routes = () => panel(() => admin("routes"), drawRoutes);
