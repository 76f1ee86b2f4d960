// The console in Chromium, against the gateways that ConsoleTest starts.
// Usage: node console.js <JSON: the ports, and tokens by name>
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, test } from "node:test";
import { launch } from "./browser.js";

/** @import {Page} from "playwright-core" */

const { publicPort, internalPort, otherLogs, tokens } = JSON.parse(process.argv[2]);
const MARKUP = "<img src=x onerror=alert(1)>";
const browser = await launch();
after(() => browser.close());

/** @param {string} token @param {string | object} events */
async function publish(token, events) {
  const response = await fetch(`http://127.0.0.1:${publicPort}/api/eventing/event`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}` },
    body: typeof events === "string" ? events : JSON.stringify(events),
  });
  assert.ok(response.ok, await response.text());
}

/**
 * Opens a sign-in link through a forwarded port, and fails on a script error, a breach of the content security policy,
 * or a request to anywhere else.
 * @param {string} name
 * @param {string} token
 * @param {(page: Page, cut: () => void) => Promise<unknown>} scenario "cut" breaks every connection
 */
function inConsole(name, token, scenario, port = internalPort) {
  test(name, async (context) => {
    /** @type {import("node:net").Socket[]} */
    const sockets = [];
    const forward = createServer((near) => {
      const far = connect(port, "127.0.0.1");
      sockets.push(
        near.on("error", () => far.destroy()),
        far.on("error", () => near.destroy()),
      );
      near.pipe(far).pipe(near);
    });
    await once(forward.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (forward.address()).port}`;
    const cut = () => sockets.forEach((socket) => socket.destroy());
    const page = await browser.newPage();
    context.after(() =>
      page
        .close()
        .then(() => forward.close())
        .then(cut),
    );
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
    await page.goto(`${origin}/console#token=${encodeURIComponent(token)}`);
    await scenario(page, cut);
    assert.deepEqual(faults, []);
  });
}

/** @param {Page} page @param {string} text */
const sees = (page, text) => page.getByText(text).first().waitFor();
/** @param {Page} page @param {string} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {Page} page @param {string} name */
const visit = (page, name) => page.getByRole("link", { name }).click();
/** @param {Page} page */
const isLive = (page) => page.locator(".badge.good", { hasText: "live" }).waitFor();
/** @param {Page} page @param {string} name */
const column = (page, name) => page.locator(`.rows .${name}`).allTextContents();
/** @param {string} type @param {string | number} [resource] */
const event = (type, resource = "r") => ({ type, source: "/test", resourceid: String(resource) });

inConsole("a link signs in, leaves the address bar, and lasts until signing out", tokens.acme, async (page) => {
  await isLive(page);
  assert.equal(new URL(page.url()).hash, "");
  await page.reload();
  await isLive(page);
  await press(page, "Sign out");
  await page.getByLabel("Token").waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

inConsole("a refused token is explained, and another can be typed", tokens.expired, async (page) => {
  await sees(page, "The token expired");
  await page.getByLabel("Token").fill(tokens.acme);
  await press(page, "Sign in");
  await isLive(page);
});

inConsole("event text stays text, and numbers keep their digits", tokens.acme, async (page) => {
  await isLive(page);
  const data = `{"2":12345678901234567890123,"1":1.10,"html":"${MARKUP}","data":[{},"a\\"},"]}`;
  await press(page, "Publish…");
  await page.getByLabel("Type", { exact: true }).fill(MARKUP);
  await page.getByLabel("Data (JSON)").fill('1,"type":"other"');
  await press(page, "Publish");
  await sees(page, "The data is not JSON");
  await page.getByLabel("Data (JSON)").fill(data);
  await press(page, "Publish");
  await sees(page, "Stored at offset");
  await page.locator("button.row").click();
  assert.deepEqual([await column(page, "type"), await column(page, "data")], [[MARKUP], [data]]);
  assert.match(await page.locator(".json").innerText(), /"2": 12345678901234567890123,\s+"1": 1\.10,\s+"html": "<img/);
  assert.equal(await page.locator("main img").count(), 0);
});

inConsole("a tenant's token reaches neither other tenants nor the admin views", tokens.acme, async (page) => {
  await isLive(page);
  await publish(tokens.other, event("secret"));
  await publish(tokens.acme, event("mine"));
  await sees(page, "mine");
  assert.deepEqual(await column(page, "type"), ["mine"]);
  assert.deepEqual(await page.locator("option").allTextContents(), ["acme"]);
  await visit(page, "Dead letters");
  await sees(page, "needs a token with the scope 'admin'");
});

inConsole("the tail filters, pauses, and resumes after a broken connection", tokens.acme, async (page, cut) => {
  await page.getByLabel("CESQL filter").fill("type ==");
  await press(page, "Apply");
  await sees(page, "stopped");
  await page.getByLabel("CESQL filter").fill("resourceid != '2'");
  await page.getByLabel("Types").fill("tail.*");
  await press(page, "Apply");
  await isLive(page);
  await press(page, "Pause");
  await publish(tokens.acme, [event("noise"), event("tail.a", 2), event("tail.a", 1)]);
  await sees(page, "1 since the pause");
  assert.deepEqual(await column(page, "resource"), []);
  await press(page, "Resume");
  cut();
  await publish(tokens.acme, event("tail.b", 3));
  await sees(page, "tail.b");
  assert.deepEqual(await column(page, "resource"), ["3", "1"]);
});

inConsole("the tail keeps a bounded number of rows, and history pages through all", tokens.other, async (page) => {
  await isLive(page);
  const numbers = Array.from({ length: 250 }, (_, i) => String(i));
  await publish(
    tokens.other,
    numbers.map((number) => event("paged", number)),
  );
  await sees(page, "250 received");
  assert.deepEqual(await column(page, "resource"), numbers.slice(50).reverse());
  const offset = (await column(page, "offset")).at(-1);
  await visit(page, "History");
  await page.getByLabel("From offset").fill(String(offset));
  await press(page, "Read");
  await sees(page, `Offsets ${offset} to`);
  assert.deepEqual(await column(page, "resource"), numbers.slice(50, 150));
  await press(page, "Next");
  await sees(page, `Offsets ${Number(offset) + 100} to`);
  assert.deepEqual(await column(page, "resource"), numbers.slice(150));
  assert.ok(await page.getByRole("button", { name: "Next" }).isDisabled());
});

inConsole("an operator publishes for a tenant, and redrives its dead letter", tokens.operator, async (page) => {
  await isLive(page);
  await press(page, "Publish…");
  await page.locator(".publish").getByLabel("Tenant").fill("billed");
  await page.getByLabel("Type", { exact: true }).fill("invoice");
  await press(page, "Publish");
  await page.locator("button.row", { hasText: "billed" }).waitFor();
  await visit(page, "Dead letters");
  await sees(page, "<b>No bank</b>");
  await press(page, "Inspect");
  await sees(page, '"hello": "world"');
  await press(page, "Redrive");
  await sees(page, "No dead letters");
  await visit(page, "Stream");
  await page.getByRole("row", { name: "billing 0 1 1 1" }).waitFor();
});

inConsole("an operator sees figures, connections, routes and subjects", tokens.operator, async (page) => {
  await page.locator(".chart .line[d^=M]").first().waitFor({ state: "attached" });
  await visit(page, "Connections");
  await page.getByRole("cell", { name: "ops", exact: true }).waitFor();
  await visit(page, "Routes");
  await page.getByRole("row", { name: /broken\.yaml not running/ }).waitFor();
  await visit(page, "Subjects");
  await press(page, "Watch");
  await sees(page, "Listening");
  await publish(tokens.acme, event("watched"));
  await page.getByRole("row", { name: /acme\.watched\.r SITE_EVENTS_\w+ 1/ }).waitFor();
});

for (const [log, port] of Object.entries(otherLogs)) {
  inConsole(
    `on the ${log} log it works, and says what needs NATS`,
    tokens.operator,
    async (page) => {
      await isLive(page);
      await press(page, "Publish…");
      await press(page, "Publish");
      await page.locator("button.row", { hasText: "greeting" }).waitFor();
      await visit(page, "History");
      await sees(page, "Offsets 1 to 1");
      await visit(page, "Dead letters");
      await sees(page, "No dead letters");
      await visit(page, "Subjects");
      await sees(page, "This needs NATS JetStream");
      await visit(page, "Stream");
      await sees(page, "Newest offset");
      assert.equal(await page.getByText("This needs NATS JetStream").count(), 2);
    },
    port,
  );
}
