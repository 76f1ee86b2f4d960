// The gateway's internal port, as the signed-in caller.

/** @typedef {{tenant: string, scopes: string[]}} Caller */

const KEY = "wadi-token";

/** The token lasts as long as the tab. */
export const token = () => sessionStorage.getItem(KEY) ?? "";

/** @param {string} value */
export const keepToken = (value) => sessionStorage.setItem(KEY, value.trim());

export function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** Fires "refused", a CustomEvent with the reason, when the token no longer passes. */
export const session = new EventTarget();

/**
 * The answer's text, or an error with the problem's detail.
 * @param {string} path
 * @param {{method?: string, body?: string, headers?: Record<string, string>}} [request]
 */
export async function send(path, request = {}) {
  const response = await fetch(path, {
    ...request,
    headers: { ...request.headers, Authorization: `Bearer ${token()}` },
    cache: "no-store",
    signal: AbortSignal.timeout(30_000),
  }).catch(() => {
    throw new Error("The gateway does not answer.");
  });
  const text = await response.text();
  if (response.ok) return text;
  const isProblem = response.headers.get("Content-Type") === "application/problem+json";
  const detail = isProblem ? JSON.parse(text).detail : `The gateway answered ${response.status}.`;
  if (response.status === 401) session.dispatchEvent(new CustomEvent("refused", { detail }));
  throw new Error(detail);
}

/** @returns {Promise<Caller>} */
export const whoAmI = async () => JSON.parse(await send("/console/api/caller"));

/** @param {string} path */
export const admin = async (path, method = "GET") => JSON.parse(await send(`/api/admin/${path}`, { method }));

/**
 * Runs a task now and again until the signal, one at a time, and not in a hidden tab.
 * @param {number} millis
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} task must not fail
 */
export async function repeat(millis, signal, task) {
  while (!signal.aborted) {
    if (!document.hidden) await task();
    await new Promise((resolve) => setTimeout(resolve, millis));
  }
}
