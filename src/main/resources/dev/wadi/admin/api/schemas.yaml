# Joins components.schemas of both descriptions, so it keeps to what JSON Schema draft 7 and 2020-12 have in common.
Offset:
  description: A place in the log. A tenant's offsets rise, but are not consecutive.
  type: string
  pattern: "^[0-9]{1,18}$"
  examples: ["42"]
Epoch:
  description: Names one incarnation of the log. An offset means nothing in another.
  type: string
  minLength: 1
ShortEvent:
  description: >-
    An event of which Wadi fills in id, specversion and time. Further attributes have names of lower-case letters and
    digits.
  type: object
  required: [type, source]
  properties:
    specversion: {type: string, const: "1.0"}
    id: {type: string, minLength: 1}
    source: {type: string, format: uri-reference, minLength: 1}
    type: {type: string, minLength: 1, description: "At most 256 bytes. Only Wadi publishes types that start with 'wadi.'."}
    subject: {type: string, minLength: 1}
    time: {type: string, format: date-time}
    datacontenttype: {type: string}
    dataschema: {type: string, format: uri}
    resourceid: {type: [string, integer, boolean], description: What the event is about. At most 256 bytes.}
    operationid:
      type: [string, integer, boolean]
      description: With tenant, type and resource, the identity for deduplication. Without it, source and id are.
    istransient: {type: [boolean, string], description: "If true, the event goes to connected subscribers and is not stored."}
    observedoffset: {type: [integer, string], description: The last offset of this subject that the publisher saw. It guards nothing.}
    data: {description: "Any JSON. Numbers, strings and the order of keys are kept as they are spelled."}
    data_base64: {type: string}
  additionalProperties: {type: [string, integer, boolean, "null"]}
  examples:
    - {type: order.placed, source: /shop, resourceid: "42", data: {total: 19.5}}
CloudEvent:
  description: A structured CloudEvent 1.0.
  allOf:
    - $ref: "#/components/schemas/ShortEvent"
    - {type: object, required: [specversion, id]}
DeliveredEvent:
  description: An event with the identity of its publisher's token. A transient one has no offset and no epoch.
  allOf:
    - $ref: "#/components/schemas/CloudEvent"
    - type: object
      required: [customerid]
      properties:
        customerid: {type: string, description: The tenant.}
        projectid: {type: string}
        userid: {type: string}
        identityid: {type: string}
        offset: {$ref: "#/components/schemas/Offset"}
        epoch: {$ref: "#/components/schemas/Epoch"}
Notice:
  description: News of the subscription itself, in order among its events, with the offset and epoch to resume after.
  type: object
  required: [specversion, id, source, type, time, offset, epoch, data]
  additionalProperties: false
  properties:
    specversion: {type: string, const: "1.0"}
    id: {type: string}
    source: {type: string, const: /wadi}
    type:
      type: string
      enum: [wadi.subscribed, wadi.caughtup, wadi.checkpoint, wadi.gap, wadi.reset, wadi.end]
      description: |
        - `wadi.subscribed` comes first. Whatever is published after it will arrive.
        - `wadi.caughtup`: history is done and the subscription is live.
        - `wadi.checkpoint`: nothing matched up to this offset. Also a heartbeat.
        - `wadi.gap`: the offsets `data.from` to `data.to` have expired or were purged.
        - `wadi.reset`: the log was replaced, or the offset asked for lies past its end.
        - `wadi.end`: the replay is complete.
    time: {type: string, format: date-time}
    offset: {$ref: "#/components/schemas/Offset"}
    epoch: {$ref: "#/components/schemas/Epoch"}
    subscriptionid: {type: string, description: On a SignalR hub.}
    datacontenttype: {type: string, const: application/json}
    data:
      type: object
      required: [offset, epoch]
      properties:
        offset: {$ref: "#/components/schemas/Offset"}
        epoch: {$ref: "#/components/schemas/Epoch"}
        from: {$ref: "#/components/schemas/Offset"}
        to: {$ref: "#/components/schemas/Offset"}
      additionalProperties: {type: string}
EventsQuery:
  description: Any other parameter is refused, unless its name starts with an underscore.
  type: object
  properties:
    type: {type: array, items: {type: string}, description: Repeatable. A trailing * matches a prefix.}
    resource: {type: array, items: {type: string}, description: Repeatable. A trailing * matches a prefix.}
    source: {type: array, items: {type: string}, description: Repeatable. A trailing * matches a prefix.}
    filter: {type: string, description: A CESQL expression.}
    from:
      type: string
      pattern: "^(beginning|end|[0-9]{1,18})$"
      description: "Inclusive. Default: end; for a page or a replay, beginning."
    after: {type: string, pattern: "^[0-9]{1,18}$", description: The offset of the last event or notice seen. It wins over 'from'.}
    epoch: {type: string, description: The epoch of the last event or notice seen.}
    to: {type: string, pattern: "^(now|[0-9]{1,18})$", description: "Inclusive. Makes the subscription a replay, which ends."}
    client: {type: string, description: A name that shows in the names of NATS consumers.}
