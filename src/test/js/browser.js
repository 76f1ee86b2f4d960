import { execFileSync } from "node:child_process";

/** The Chromium on the PATH, headless. */
export async function launch() {
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  });
}
