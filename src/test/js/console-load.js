// Measures how the live tail responds while it receives a stream of events and somebody clicks its rows.
// Usage: node console-load.js <the sign-in link of 'bin/wadi dev'> [events a second] [seconds]
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browser.js";

const link = new URL(process.argv[2]);
const [rate = 5000, seconds = 30] = process.argv.slice(3).map(Number);
const BATCH = 100;
const data = { total: 167.86, currency: "EUR", lines: [{ sku: "TENT-2P", quantity: 3 }], gift: false };
const body = JSON.stringify(
  Array.from({ length: BATCH }, (_, i) => ({ type: "order.placed", source: "/load", resourceid: `o-${i}`, data })),
);
const headers = { Authorization: `Bearer ${new URLSearchParams(link.hash.slice(1)).get("token")}` };

/** On a schedule that does not wait for answers. Gives the number that were stored. */
async function publish() {
  const start = performance.now();
  const answers = [];
  for (let sent = 0; sent < rate * seconds; sent += BATCH) {
    await sleep(start + (1000 * sent) / rate - performance.now());
    const answer = fetch(new URL("/console/api/event", link), { method: "POST", headers, body });
    answers.push(answer.then((response) => response.text().then(() => response.ok)));
  }
  return BATCH * (await Promise.all(answers)).filter(Boolean).length;
}

/** Runs in the page. A click lasts from the press until the frame after it has been drawn. */
function record() {
  /** @type {Record<string, number[]>} */
  const millis = { frame: [], click: [], "long task": [] };
  let last = performance.now();
  requestAnimationFrame(function onFrame(now) {
    millis.frame.push(now - last);
    last = now;
    requestAnimationFrame(onFrame);
  });
  addEventListener("mousedown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => millis.click.push(performance.now() - timeStamp))),
  );
  new PerformanceObserver((tasks) =>
    millis["long task"].push(...tasks.getEntries().map((task) => task.duration)),
  ).observe({
    type: "longtask",
  });
  return millis;
}

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
await page.goto(link.href);
await page.locator(".badge.good").waitFor();
await sleep(1000);
await page.getByRole("button", { name: "Clear" }).click();
const recording = await page.evaluateHandle(record);

const publishing = publish();
for (let click = 0; click < 2 * seconds; click++) {
  await page.mouse.click(400, 360 + 32 * (click % 10));
  await sleep(450);
}
console.log(`${await publishing} stored`);
await sleep(1000);
console.log(await page.locator(".tally").innerText());
for (const [name, values] of Object.entries(await recording.jsonValue())) {
  values.sort((a, b) => a - b);
  const [median, p99, max] = [0.5, 0.99, 1].map((part) => Math.round(values[Math.ceil(part * values.length) - 1]));
  console.log(`${name}: ${values.length}` + (values.length ? `, median ${median}, p99 ${p99}, max ${max} ms` : ""));
}
await browser.close();
