// The publish form.
import { send } from "./api.js";
import { empty, field, form, h, input, note, reason, submit } from "./dom.js";

/**
 * The data is spliced in as it was typed, so its numbers keep their digits.
 * @param {object} attributes
 * @param {string} data
 */
function shortForm(attributes, data) {
  const event = JSON.stringify(attributes);
  if (!data.trim()) return event;
  try {
    JSON.parse(data);
  } catch (failure) {
    throw new Error(`The data is not JSON: ${reason(failure)}`, { cause: failure });
  }
  return `${event.slice(0, -1)},"data":${data}}`;
}

/** @param {{offset?: string, duplicate?: boolean, dropped?: boolean}} receipt */
function describe({ offset, duplicate, dropped }) {
  if (dropped) return "The publish route dropped it.";
  if (!offset) return "Sent as a transient event.";
  return duplicate ? `A duplicate of the event at offset ${offset}.` : `Stored at offset ${offset}.`;
}

/** @param {import("./api.js").Caller} caller */
export function publishForm({ tenant: own, scopes }) {
  const impersonates = scopes.includes("impersonate");
  if (!impersonates && !scopes.includes("publish")) return empty("Publishing needs a token with the scope 'publish'.");
  const tenant = input({ value: own, required: true, disabled: !impersonates });
  const type = input({ value: "greeting", required: true });
  const source = input({ value: "/console", required: true });
  const resource = input({ placeholder: "none" });
  const operation = input({ placeholder: "none" });
  const expected = input({ placeholder: "any", inputMode: "numeric" });
  const data = h("textarea", { value: '{\n  "hello": "world"\n}', rows: 7, spellcheck: false });
  const transient = input({ type: "checkbox" });
  const outcome = note();
  const go = submit("Publish");

  async function publish() {
    const path =
      tenant.value === own && scopes.includes("publish")
        ? "/console/api/event"
        : `/api/pubsub/eventing/impersonated-event?${new URLSearchParams({ customerId: tenant.value })}`;
    const attributes = {
      type: type.value,
      source: source.value,
      resourceid: resource.value || undefined,
      operationid: operation.value || undefined,
      istransient: transient.checked || undefined,
    };
    const headers = {
      "Content-Type": "application/json",
      ...(expected.value && { "Expected-Offset": expected.value }),
    };
    go.disabled = true;
    try {
      const answer = await send(path, { method: "POST", headers, body: shortForm(attributes, data.value) });
      outcome.say(describe(JSON.parse(answer)), "good");
    } catch (failure) {
      outcome.say(reason(failure));
    }
    go.disabled = false;
  }

  return form(
    publish,
    "body publish",
    field("Type", type),
    field("Source", source),
    field("Tenant", tenant),
    field("Resource", resource),
    field("Operation id", operation),
    field("Expected offset", expected),
    field("Data (JSON)", data, "wide"),
    field("Transient", transient, "check"),
    go,
    outcome.element,
  );
}
