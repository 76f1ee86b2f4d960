// The panel beside a list, which holds the inspector or the publish form.
import { button, count, h, note } from "./dom.js";
import { formatted } from "./json.js";

export function sidePanel() {
  const element = h("aside", { className: "side card", hidden: true });
  const close = () => (element.hidden = true);
  addEventListener("keydown", (event) => event.key === "Escape" && close());

  /** @param {string} title @param {Node} content @param {Node[]} actions */
  function open(title, content, ...actions) {
    const head = h("header", {}, h("h2", { title }, title), ...actions, button("Close", close));
    element.replaceChildren(head, content);
    element.hidden = false;
  }

  /** @param {string} title @param {string} text JSON */
  function inspect(title, text) {
    const outcome = note();
    const copy = async () => {
      try {
        await navigator.clipboard.writeText(text);
        outcome.say(`Copied ${count(new Blob([text]).size)} bytes.`, "good");
      } catch {
        outcome.say("The browser does not allow that here. Select the text and copy it.");
      }
    };
    open(title, h("div", "body", outcome.element, formatted(text)), button("Copy", copy));
  }

  return { element, open, inspect };
}
