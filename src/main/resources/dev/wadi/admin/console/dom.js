// Builds elements. A string becomes a text node, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]> | string} [properties] a string is the class
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...children.filter((child) => child instanceof Node || typeof child === "string"));
  return element;
}

/** @param {string} label @param {() => unknown} onclick */
export const button = (label, onclick, className = "") => h("button", { type: "button", onclick, className }, label);

/** @param {string} label */
export const submit = (label) => h("button", "primary", label);

/** @param {() => unknown} action @param {string} className @param {Child[]} children */
export function form(action, className, ...children) {
  const element = h("form", className, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return element;
}

/** @param {Partial<HTMLInputElement>} properties */
export const input = (properties) => h("input", { spellcheck: false, autocomplete: "off", ...properties });

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control, className = "") => h("label", className, h("span", {}, label), control);

/** @param {string} text @param {"" | "good" | "warn" | "bad"} [tone] */
export const badge = (text, tone = "") => h("span", `badge ${tone}`, text);

/** @param {string} text */
export const code = (text) => h("code", {}, text);

/** @param {string} text */
export const empty = (text) => h("p", "empty", text);

/** @param {string} title @param {Child[]} content */
export const card = (title, ...content) => h("section", "card", h("h2", {}, title), ...content);

/** @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  h("dl", "facts", ...pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 1 : 0 });

/** @param {unknown} failure */
export const reason = (failure) => (failure instanceof Error ? failure.message : String(failure));

/** A line for news and errors, hidden while it has none. */
export function note() {
  const element = h("p", { className: "note", role: "status" });
  /** @param {string} text @param {"good" | "warn" | "bad"} [tone] */
  const say = (text, tone = "bad") => {
    element.className = `note ${tone}`;
    element.textContent = text;
  };
  return { element, say };
}

/**
 * @param {string[]} headings one that starts with # stands over numbers
 * @param {(Child | number)[][]} rows
 * @param {string} ifEmpty
 */
export function table(headings, rows, ifEmpty) {
  if (rows.length === 0) return empty(ifEmpty);
  const align = headings.map((heading) => (heading.startsWith("#") ? "number" : ""));
  const labels = headings.map((heading) => heading.replace("#", ""));
  const head = h("tr", {}, ...labels.map((label, i) => h("th", align[i], label)));
  /** On a narrow screen a cell shows its own label. @param {Child | number} value @param {number} i */
  const cell = (value, i) => {
    const element = h("td", align[i], typeof value === "number" ? count(value) : value);
    element.dataset.label = labels[i];
    return element;
  };
  const body = rows.map((row) => h("tr", {}, ...row.map(cell)));
  return h("div", "scrolls", h("table", {}, h("thead", {}, head), h("tbody", {}, ...body)));
}
