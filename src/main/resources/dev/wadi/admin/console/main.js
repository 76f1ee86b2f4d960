// Signs in, and shows the view that the URL's fragment names.
import { admin, keepToken, session, signOut, token, whoAmI } from "./api.js";
import { deadLetters } from "./dead.js";
import { button, card, code, empty, field, form, h, input, note, reason, submit } from "./dom.js";
import { history } from "./history.js";
import { live } from "./live.js";
import { connections, routes, stream } from "./status.js";
import { subjects } from "./subjects.js";

/**
 * A view is made when it is first opened, and kept. The signal of "enter" fires when another view is opened.
 * @typedef {{element: HTMLElement, enter?: (signal: AbortSignal) => unknown}} Page
 * @typedef {(caller: import("./api.js").Caller, signedIn: AbortSignal) => Page} View
 */

/** @param {View} view @returns {View} */
const forAdmins = (view) => (caller, signedIn) =>
  caller.scopes.includes("admin")
    ? view(caller, signedIn)
    : { element: card("Not allowed", empty("This view needs a token with the scope 'admin'.")) };

/** @type {[string, View][]} */
const VIEWS = [
  ["Live", live],
  ["History", history],
  ["Stream", forAdmins(stream)],
  ["Connections", forAdmins(connections)],
  ["Routes", forAdmins(routes)],
  ["Dead letters", forAdmins(deadLetters)],
  ["Subjects", forAdmins(subjects)],
];

const brand = () => h("h1", {}, h("img", { src: "/console/logo.svg", alt: "" }), "Wadi");

let signedIn = new AbortController();

function askForToken(why = "") {
  signedIn.abort();
  const entry = input({ type: "password", required: true, pattern: "[ -~]+", title: "A token is plain ASCII." });
  const problem = note();
  problem.say(why);
  const signIn = () => {
    keepToken(entry.value);
    start();
  };
  const hint = h(
    "p",
    {},
    "Open the link that bin/wadi dev prints, or make a token:",
    code("bin/wadi token --tenant demo --scope admin,publish,subscribe"),
  );
  document.body.replaceChildren(
    form(signIn, "card sign-in", brand(), field("Token", entry), problem.element, submit("Sign in"), hint),
  );
  entry.focus();
}

/** @param {import("./api.js").Caller} caller @param {AbortSignal} signal */
function showViews(caller, signal) {
  const links = VIEWS.map(([name]) => h("a", { href: `#${name.toLowerCase().replace(" ", "-")}` }, name));
  const where = h("small");
  const who = h("div", { className: "who", title: `Scopes: ${caller.scopes.join(", ")}` }, caller.tenant, where);
  const main = h("main");
  /** @type {Page[]} */
  const pages = [];
  let entered = new AbortController();

  function navigate() {
    const index = Math.max(
      0,
      links.findIndex((link) => link.hash === location.hash),
    );
    const [name, view] = VIEWS[index];
    entered.abort();
    entered = new AbortController();
    const page = (pages[index] ??= view(caller, signal));
    links.forEach((link, i) => (link.ariaCurrent = i === index ? "page" : null));
    document.title = `${name} · Wadi`;
    main.replaceChildren(page.element);
    main.scrollTop = 0;
    page.enter?.(AbortSignal.any([entered.signal, signal]));
  }

  const top = h("header", "top", brand(), h("nav", {}, ...links), who, button("Sign out", signOut));
  document.body.replaceChildren(top, main);
  addEventListener("hashchange", navigate, { signal });
  navigate();
  if (caller.scopes.includes("admin")) {
    admin("figures").then(
      ({ environment, node }) => (where.textContent = `${environment} · ${node}`),
      () => {},
    );
  }
}

/** Takes the token of a sign-in link out of the address bar, before anything else happens. */
function takeLinkToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked === null) return false;
  window.history.replaceState(null, "", location.pathname);
  keepToken(linked);
  return true;
}

async function start() {
  signedIn.abort();
  const { signal } = (signedIn = new AbortController());
  if (!token()) return askForToken();
  try {
    const caller = await whoAmI();
    if (!signal.aborted) showViews(caller, signal);
  } catch (failure) {
    if (!signal.aborted) askForToken(reason(failure));
  }
}

session.addEventListener("refused", (event) => {
  if (!signedIn.signal.aborted) askForToken(/** @type {CustomEvent<string>} */ (event).detail);
});
addEventListener("hashchange", () => takeLinkToken() && start());
takeLinkToken();
start();
