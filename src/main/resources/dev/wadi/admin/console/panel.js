// A part of the page that follows the admin API.
import { repeat } from "./api.js";
import { h, note, reason } from "./dom.js";

const REFRESH_MILLIS = 2000;

/**
 * Draws only when the answer has changed, so focus and selected text last. After a failure the last answer stays.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(answer: T) => Node[]} draw
 */
export function panel(load, draw) {
  const problem = note();
  const content = h("div", "stack");
  let shown = "";
  let asked = 0;

  async function refresh() {
    const mine = ++asked;
    try {
      const answer = await load();
      if (mine !== asked) return;
      problem.say("");
      const text = JSON.stringify(answer);
      if (text !== shown) content.replaceChildren(...draw(answer));
      shown = text;
    } catch (failure) {
      if (mine === asked) problem.say(reason(failure));
    }
  }

  return {
    element: h("div", "stack", problem.element, content),
    refresh,
    /** @param {AbortSignal} signal */
    enter: (signal) => repeat(REFRESH_MILLIS, signal, refresh),
  };
}
