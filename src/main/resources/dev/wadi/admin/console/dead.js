// Dead letters: list, inspect, redrive and drop.
import { admin, send } from "./api.js";
import { button, code, field, form, h, input, note, reason, submit, table } from "./dom.js";
import { panel } from "./panel.js";
import { sidePanel } from "./side.js";

/**
 * @typedef {{consumer: string, id: string, offset: number, tenant: string, type: string, attempts: number,
 *   error: string, failedAt: string}} Letter
 */

/** @type {import("./main.js").View} */
export function deadLetters() {
  const side = sidePanel();
  const outcome = note();
  const consumer = input({ placeholder: "all" });
  /** @type {Record<string, string>} */
  let query = {};

  /** @param {Record<string, string>} next @returns {Promise<void>} */
  function turnTo(next) {
    query = next;
    return letters.refresh();
  }

  /** @param {() => Promise<string>} action gives what to tell */
  async function attempt(action) {
    try {
      outcome.say(await action(), "good");
    } catch (failure) {
      outcome.say(reason(failure));
    }
    await letters.refresh();
  }

  /** @param {Letter} letter */
  function actions(letter) {
    const path = `dead-letters/${encodeURIComponent(letter.consumer)}/${encodeURIComponent(letter.id)}`;
    const name = `offset ${letter.offset} of ${letter.consumer}`;
    const inspect = async () => {
      side.inspect(letter.type, await send(`/api/admin/${path}`));
      return "";
    };
    const redrive = () => admin(`${path}/redrive`, "POST").then(() => `Redrove ${name}.`);
    const drop = () => admin(path, "DELETE").then(() => `Dropped ${name}.`);
    return h(
      "div",
      "actions",
      button("Inspect", () => attempt(inspect)),
      button("Redrive", () => attempt(redrive)),
      button("Drop", () => confirm(`Drop ${name} for good?`) && attempt(drop), "danger"),
    );
  }

  /** @param {{letters: Letter[], next: string | null}} page @returns {Node[]} */
  const draw = ({ letters: found, next }) => [
    table(
      ["Consumer", "Event", "Last error", ""],
      found.map((letter) => [
        code(letter.consumer),
        h("div", {}, letter.type, h("small", {}, `${letter.tenant}, offset ${letter.offset}`)),
        h(
          "div",
          {},
          h("code", "error", letter.error),
          h("small", {}, `Attempt ${letter.attempts}, ${new Date(letter.failedAt).toLocaleString()}`),
        ),
        actions(letter),
      ]),
      "No dead letters. An event comes here when a route has failed on its last delivery.",
    ),
    h(
      "div",
      "actions pager",
      query.after && button("First page", search),
      next && button("Next page", () => turnTo({ ...query, after: next })),
    ),
  ];

  const search = () => turnTo(consumer.value.trim() ? { consumer: consumer.value.trim() } : {});
  const letters = panel(() => admin(`dead-letters?${new URLSearchParams(query)}`), draw);
  const filters = form(search, "filters", field("Consumer", consumer), submit("Apply"));
  const list = h("section", "card", h("h2", {}, "Dead letters"), filters, outcome.element, letters.element);
  return { element: h("div", "split", list, side.element), enter: letters.enter };
}
