// One call on the gateway's SignalR hub, which alone serves a tenant or all of them, live or from history.
import { token } from "./api.js";

/**
 * An event or notice. Its attributes are for labels; only the text has every digit of its data.
 * @typedef {{text: string, attributes: Record<string, any>, isNotice: boolean}} Item
 * @typedef {{allTenants: boolean, filter: object}} Selection
 */

const SEPARATOR = "\x1e";
const INVOCATION = 1;
const COMPLETION = 3;
const CLOSE = 7;
/** The hub sends something every 15 seconds, so this much silence is a tunnel that broke without a word. */
const SILENCE_MILLIS = 40_000;
/** Ended by the gateway for a cause that will not pass by itself. */
const FINAL = /^(4400|4403|4413): /;

/**
 * Resolves when the connection has ended, with why, and whether another try may succeed.
 * @param {"Subscribe" | "Replay"} method
 * @param {Selection} selection
 * @param {object} position
 * @param {AbortSignal} signal ends it at once: no further item is received
 * @param {(item: Item) => void} receive
 * @returns {Promise<{why: string, retry: boolean}>}
 */
export function call(method, { allTenants, filter }, position, signal, receive) {
  const url = new URL(allTenants ? "/v1/subscribe-all" : "/v1/subscribe", location.origin.replace("http", "ws"));
  url.search = String(new URLSearchParams({ client: "console", access_token: token() }));
  const socket = new WebSocket(url);
  /** @param {object} message */
  const send = (message) => socket.send(JSON.stringify(message) + SEPARATOR);

  return new Promise((resolve) => {
    const end = (why = "The connection to the gateway was lost.") => {
      signal.removeEventListener("abort", lost);
      clearInterval(watchdog);
      socket.close();
      resolve({ why: why.replace(/^\d+: /, ""), retry: !FINAL.test(why) });
    };
    const lost = () => end();
    let heard = false;
    const watchdog = setInterval(() => {
      if (!heard) lost();
      heard = false;
    }, SILENCE_MILLIS);
    signal.addEventListener("abort", lost);
    socket.onclose = lost;
    socket.onopen = () => {
      send({ protocol: "json", version: 1 });
      const argument = { subscriptionId: "console", filter, ...position };
      send({ type: INVOCATION, invocationId: "1", target: method, arguments: [argument] });
    };
    socket.onmessage = ({ data }) => {
      heard = true;
      for (const record of data.split(SEPARATOR).slice(0, -1)) {
        if (signal.aborted) return;
        const { type, target, error, arguments: values } = JSON.parse(record);
        if (type === INVOCATION && target !== "Error") {
          receive({ text: values[0], attributes: JSON.parse(values[0]), isNotice: target === "Notice" });
        } else if (type === CLOSE || (type === COMPLETION && error)) {
          end(error);
        }
      }
    };
  });
}

/** Events, and the notices that say that some are missing. @param {Item} item */
export const isShown = ({ isNotice, attributes }) => !isNotice || ["wadi.gap", "wadi.reset"].includes(attributes.type);
