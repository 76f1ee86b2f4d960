// Subscribers as an application would write them. The same file runs in Node and in a page.

/**
 * @typedef {object} Host
 * @property {(json: string) => void} report takes each event and notice
 * @property {typeof import("@microsoft/signalr")} signalR
 */

/**
 * A bare EventSource: all resuming is the browser's own.
 * @param {Host} host
 * @param {string[]} args the URL
 */
export function eventSource({ report }, [url]) {
  const source = new EventSource(url);
  for (const name of ["message", "wadi.subscribed", "wadi.caughtup", "wadi.gap", "wadi.reset", "wadi.end"]) {
    source.addEventListener(name, (event) => report(event.data));
  }
  source.onerror = () => {
    if (source.readyState === EventSource.CLOSED) report('{"type":"client.closed"}');
  };
}

/**
 * A hub client that subscribes again behind its last position whenever it has reconnected.
 * @param {Host} host
 * @param {string[]} args the hub's URL, a token, and "default", "LongPolling" or "skipNegotiation"
 */
export async function hub({ report, signalR }, [url, token, mode]) {
  const { WebSockets, LongPolling } = signalR.HttpTransportType;
  const options = {
    LongPolling: { transport: LongPolling },
    skipNegotiation: { transport: WebSockets, skipNegotiation: true },
  }[mode];
  const connection = new signalR.HubConnectionBuilder()
    .withUrl(url, { accessTokenFactory: () => token, ...options })
    .withAutomaticReconnect({ nextRetryDelayInMilliseconds: () => 200 })
    .configureLogging(signalR.LogLevel.None)
    .build();

  /** @type {object} */
  let condition = { offset: "end" };
  /** @param {string} json */
  const receive = (json) => {
    const { offset, epoch } = JSON.parse(json);
    if (offset) condition = { offset: "point", offsetPoint: Number(offset) + 1, epoch };
    report(json);
  };
  const subscribe = () => connection.invoke("Subscribe", { subscriptionId: "s", condition });
  connection.on("Update", receive);
  connection.on("Notice", receive);
  connection.onreconnected(subscribe);
  await connection.start();
  await connection.invoke("Subscribe", {}).catch((error) => {
    report(JSON.stringify({ type: "client.refused", data: error.message }));
  });
  await subscribe();
}
