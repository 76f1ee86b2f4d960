// Runs a client of clients.js and prints what it reports, until standard input ends.
// Usage: node run.js <node, or the origin of a page to serve and open in Chromium> <client> <arguments...>
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import * as signalR from "@microsoft/signalr";
import { launch } from "./browser.js";
import * as clients from "./clients.js";

const [where, name, ...args] = process.argv.slice(2);
const inputEnded = once(process.stdin.resume(), "end");

/** @param {URL} origin */
async function serve(origin) {
  const files = new Map([
    ["/clients.js", "clients.js"],
    ["/signalr.js", "node_modules/@microsoft/signalr/dist/browser/signalr.js"],
  ]);
  const server = createServer((request, response) => {
    const file = files.get(request.url ?? "");
    response.setHeader("Content-Type", file ? "text/javascript" : "text/html");
    response.end(file ? readFileSync(new URL(file, import.meta.url)) : '<script src="/signalr.js"></script>');
  });
  await once(server.listen(Number(origin.port), origin.hostname), "listening");
}

if (where === "node") {
  await clients[/** @type {keyof typeof clients} */ (name)]({ report: console.log, signalR }, args);
  await inputEnded;
} else {
  await serve(new URL(where));
  const browser = await launch();
  const page = await browser.newPage();
  await page.exposeFunction("report", console.log);
  await page.goto(where);
  await page.evaluate(`import("/clients.js").then((clients) => clients.${name}(window, ${JSON.stringify(args)}))`);
  await inputEnded;
  await browser.close();
}
process.exit();
