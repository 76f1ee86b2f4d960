// What the live tail and history share: the filter's fields and the list of events.
import { empty, field, h, input } from "./dom.js";
import { dataPreview } from "./json.js";

/** @import {Caller} from "./api.js" */
/** @import {Item, Selection} from "./hub.js" */

export const NO_SCOPE = "Reading events needs a token with the scope 'subscribe' or 'all-tenants'.";

/** @param {Caller} caller */
export const mayRead = ({ scopes }) => scopes.includes("subscribe") || scopes.includes("all-tenants");

/** @param {Caller} caller */
export function filterFields({ tenant, scopes }) {
  const tenants = h(
    "select",
    {},
    scopes.includes("all-tenants") && h("option", { value: "all" }, "All tenants"),
    scopes.includes("subscribe") && h("option", { value: "own" }, tenant),
  );
  const types = input({ placeholder: "order.*, refund" });
  const resources = input({ placeholder: "any" });
  const sources = input({ placeholder: "any" });
  const expression = input({ placeholder: "priority > 2" });
  /** @param {HTMLInputElement} list */
  const values = (list) => list.value.split(",").flatMap((value) => value.trim() || []);
  return {
    fields: [
      field("Tenant", tenants),
      field("Types", types),
      field("Resources", resources),
      field("Sources", sources),
      field("CESQL filter", expression, "wide"),
    ],
    /** @returns {Selection} */
    read: () => ({
      allTenants: tenants.value === "all",
      filter: {
        types: values(types),
        resources: values(resources),
        sources: values(sources),
        expression: expression.value.trim() || undefined,
      },
    }),
  };
}

const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const COLUMNS = ["offset", "time", "tenant", "type", "resource", "data"];
const HUES = 6;

/** The same type always has the same colour. @param {string} type */
const hue = (type) => [...type].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) % 9973, 0) % HUES;

/** @param {Item} item */
function cells({ text, attributes, isNotice }) {
  const time = Date.parse(attributes.time);
  const values = [
    attributes.offset ?? "transient",
    Number.isNaN(time) ? "" : CLOCK.format(time),
    attributes.customerid ?? "",
    h("span", `badge ${isNotice ? "warn" : `hue-${hue(attributes.type)}`}`, attributes.type),
    String(attributes.resourceid ?? ""),
    dataPreview(text),
  ];
  return values.map((value, i) => h("span", COLUMNS[i], value));
}

/** @param {(title: string, text: string) => void} inspect */
export function eventList(inspect) {
  const rows = h("div", "rows");
  const head = h("div", "row head", ...COLUMNS.map((name) => h("span", name, name)));
  /** @type {WeakMap<Item, HTMLElement>} */
  const made = new WeakMap();

  /** @param {Item} item */
  function row(item) {
    const element = h("button", { type: "button", className: "row" }, ...cells(item));
    const select = () => {
      rows.querySelector(".selected")?.classList.remove("selected");
      element.classList.add("selected");
      inspect(item.attributes.type, item.text);
    };
    element.onclick = select;
    // In a fast tail the row has moved on before the button is released.
    element.onmousedown = select;
    made.set(item, element);
    return element;
  }

  rows.onkeydown = (event) => {
    const from = document.activeElement;
    const to = { ArrowDown: from?.nextElementSibling, ArrowUp: from?.previousElementSibling }[event.key];
    if (to instanceof HTMLElement) {
      event.preventDefault();
      to.focus();
      to.click();
    }
  };

  /** Rows that stay are not touched, so they keep focus and scroll position. @param {Item[]} items */
  function show(items, ifEmpty = "") {
    const wanted = items.length ? items.map((item) => made.get(item) ?? row(item)) : [empty(ifEmpty)];
    /** @type {Set<Element>} */
    const stays = new Set(wanted);
    [...rows.children].filter((child) => !stays.has(child)).forEach((child) => child.remove());
    let next = rows.firstElementChild;
    for (const element of wanted) {
      if (element === next) next = next.nextElementSibling;
      else rows.insertBefore(element, next);
    }
  }

  return { element: h("div", "events", head, rows), show };
}
