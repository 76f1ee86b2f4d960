# Served as /asyncapi.json, with schemas.yaml among its schemas.
asyncapi: 3.0.0
info:
  title: Wadi subscriptions
  version: "1"
  description: >-
    A subscription gets every matching stored event of its token's tenant, once and in offset order, and transient events
    at most once. Operations are named from the gateway's side. /openapi.json describes publishing and pages of history.
defaultContentType: application/json
servers:
  websocket:
    host: "{host}"
    protocol: ws
    description: The public port. With TLS, wss.
    variables: {host: {$ref: "#/components/serverVariables/host"}}
    security: [{$ref: "#/components/securitySchemes/bearer"}, {$ref: "#/components/securitySchemes/header"}, {$ref: "#/components/securitySchemes/query"}]
  http:
    host: "{host}"
    protocol: http
    description: The public port. With TLS, https.
    variables: {host: {$ref: "#/components/serverVariables/host"}}
    security: [{$ref: "#/components/securitySchemes/bearer"}, {$ref: "#/components/securitySchemes/header"}, {$ref: "#/components/securitySchemes/query"}]
channels:
  socket:
    address: /api/eventing/events
    title: WebSocket
    description: >-
      Needs the scope subscribe. One event or notice in each text message; the subprotocol cloudevents.json is optional.
      Closes with 1000 after a replay, 1012 when the gateway stops, and else 4000 plus an HTTP status, such as 4401 when
      the token expires, 4408 when the client stops reading and 4429 over a quota. Resume with 'after' and 'epoch'.
    servers: [{$ref: "#/servers/websocket"}]
    bindings:
      ws: {method: GET, query: {$ref: "#/components/schemas/EventsQuery"}}
    messages:
      event: {$ref: "#/components/messages/event"}
      notice: {$ref: "#/components/messages/notice"}
      token:
        summary: A new token for the same tenant. If it is refused, the socket closes.
        payload: {type: object, required: [token], properties: {token: {type: string}}}
  stream:
    address: /api/eventing/events
    title: Server-sent events
    description: >-
      Needs the scope subscribe and 'Accept: text/event-stream'. Each 'data' is an event or a notice; a notice's type is
      also its 'event'. Each 'id' is epoch:offset, so an EventSource resumes by itself.
    servers: [{$ref: "#/servers/http"}]
    messages:
      event: {$ref: "#/components/messages/event"}
      notice: {$ref: "#/components/messages/notice"}
  hub:
    address: /v1/{hub}
    title: SignalR hub
    description: >-
      The SignalR JSON hub protocol, over WebSockets or long polling. Its negotiation, handshake, pings and Close are
      SignalR's own. Names of arguments match in any letter case.
    parameters:
      hub:
        enum: [subscribe, subscribe-all]
        description: subscribe needs the scope subscribe. subscribe-all has every tenant's events, and needs all-tenants.
    messages:
      subscribe:
        summary: Starts a subscription, or replaces the one with this id.
        payload:
          $ref: "#/components/schemas/Subscribe"
      replay:
        summary: Starts a subscription that ends.
        payload:
          $ref: "#/components/schemas/Replay"
      unsubscribeOrRefresh:
        summary: Unsubscribe takes a subscription id. Refresh takes a new token for the same tenant.
        payload:
          allOf:
            - $ref: "#/components/schemas/Invocation"
            - properties: {target: {enum: [Unsubscribe, Refresh]}, arguments: {items: {type: string}}}
      delivery:
        summary: Update has the JSON of a DeliveredEvent as a string, and Notice that of a Notice.
        payload:
          allOf:
            - $ref: "#/components/schemas/Invocation"
            - properties: {target: {enum: [Update, Notice]}, arguments: {items: {type: string, contentMediaType: application/json}}}
      completion:
        summary: Answers a call that had an invocationId.
        payload:
          type: object
          required: [type, invocationId]
          additionalProperties: false
          properties: {type: {const: 3}, invocationId: {type: string}, error: {$ref: "#/components/schemas/HubError"}}
      error:
        summary: Why a call without an invocationId failed.
        payload:
          allOf:
            - $ref: "#/components/schemas/Invocation"
            - properties: {target: {const: Error}, arguments: {items: {$ref: "#/components/schemas/HubError"}}}
operations:
  deliverOverSocket:
    action: send
    channel: {$ref: "#/channels/socket"}
    messages: [{$ref: "#/channels/socket/messages/event"}, {$ref: "#/channels/socket/messages/notice"}]
  refreshSocket:
    action: receive
    channel: {$ref: "#/channels/socket"}
    messages: [{$ref: "#/channels/socket/messages/token"}]
  deliverOverStream:
    action: send
    channel: {$ref: "#/channels/stream"}
    messages: [{$ref: "#/channels/stream/messages/event"}, {$ref: "#/channels/stream/messages/notice"}]
    bindings:
      http: {method: GET, query: {$ref: "#/components/schemas/EventsQuery"}}
  callHub:
    action: receive
    channel: {$ref: "#/channels/hub"}
    messages:
      - $ref: "#/channels/hub/messages/subscribe"
      - $ref: "#/channels/hub/messages/replay"
      - $ref: "#/channels/hub/messages/unsubscribeOrRefresh"
  deliverOverHub:
    action: send
    channel: {$ref: "#/channels/hub"}
    messages:
      - $ref: "#/channels/hub/messages/delivery"
      - $ref: "#/channels/hub/messages/completion"
      - $ref: "#/channels/hub/messages/error"
components:
  serverVariables:
    host: {default: "localhost:8080"}
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A SAS token or a JWT.}
    header: {type: httpApiKey, in: header} # The gateway adds the name, from wadi.auth.header.
    query: {type: httpApiKey, in: query, name: access_token, description: For browsers that cannot set a header.}
  messages:
    event:
      contentType: application/cloudevents+json
      payload: {$ref: "#/components/schemas/DeliveredEvent"}
    notice:
      contentType: application/cloudevents+json
      payload: {$ref: "#/components/schemas/Notice"}
  schemas:
    Invocation:
      type: object
      required: [type, target, arguments]
      properties:
        type: {const: 1}
        invocationId: {type: string}
        target: {type: string}
        arguments: {type: array, minItems: 1, maxItems: 1}
    HubError:
      description: A close code, then the cause and the cure.
      type: string
      pattern: "^[0-9]{4}: "
    HubFilter:
      type: object
      properties:
        types: {type: array, items: {type: string}}
        resources: {type: array, items: {type: string}}
        sources: {type: array, items: {type: string}}
        expression: {type: string, description: CESQL.}
    Subscribe:
      allOf:
        - $ref: "#/components/schemas/Invocation"
        - properties:
            target: {const: Subscribe}
            arguments:
              items:
                type: object
                required: [subscriptionId]
                properties:
                  subscriptionId: {type: string, minLength: 1, maxLength: 256}
                  filter: {$ref: "#/components/schemas/HubFilter"}
                  condition:
                    type: object
                    properties:
                      offset: {enum: [beginning, end, point, 100, 200, 300], default: end}
                      offsetPoint: {type: [integer, string], description: "Where 'point' starts, inclusive."}
                      epoch: {$ref: "#/components/schemas/Epoch"}
    Replay:
      allOf:
        - $ref: "#/components/schemas/Invocation"
        - properties:
            target: {const: Replay}
            arguments:
              items:
                type: object
                required: [subscriptionId]
                properties:
                  subscriptionId: {type: string, minLength: 1, maxLength: 256}
                  filter: {$ref: "#/components/schemas/HubFilter"}
                  from: {type: [integer, string], default: beginning, description: "beginning, end or an offset, inclusive."}
                  to: {type: [integer, string], default: now, description: "now or an offset, inclusive."}
                  epoch: {$ref: "#/components/schemas/Epoch"}
