# Served as /openapi.json, with schemas.yaml among its schemas.
openapi: 3.1.0
info:
  title: Wadi
  version: "1"
  description: >-
    Publish CloudEvents and read their history. The tenant comes from the token alone. /asyncapi.json describes the
    subscriptions over WebSocket, server-sent events and SignalR.
servers:
  - url: /
security: [{bearer: []}, {header: []}, {query: []}]
paths:
  /api/eventing/event:
    post:
      operationId: publish
      summary: Publish an event, or a batch
      description: >-
        Needs the scope publish. A batch is checked whole before any of it is stored, and is stored in order. Wadi
        discards the caller's values for customerid, projectid, userid, identityid, offset and epoch.
      parameters:
        - name: Idempotency-Key
          in: header
          description: The operationid of events that have none. In a batch each gets its index added.
          schema: {type: string}
        - name: Expected-Offset
          in: header
          description: Stores one event only if this is the last offset in its scope. 0 expects none.
          schema: {$ref: "#/components/schemas/Offset"}
        - name: Expected-Scope
          in: header
          description: "What Expected-Offset is compared with. Default: subject, which is this tenant, type and resource."
          schema: {type: string, enum: [subject, resource, stream]}
        - {name: traceparent, in: header, description: W3C trace context. Stored if it is valid., schema: {type: string}}
        - {name: tracestate, in: header, schema: {type: string}}
        - name: ce-specversion
          in: header
          description: Selects binary mode. Every attribute is then a percent-encoded ce- header, and the body is the data.
          schema: {type: string, const: "1.0"}
        - {name: ce-id, in: header, description: Required in binary mode., schema: {type: string}}
        - {name: ce-source, in: header, description: Required in binary mode., schema: {type: string}}
        - {name: ce-type, in: header, description: Required in binary mode., schema: {type: string}}
      requestBody:
        description: >-
          The short form is taken under any Content-Type but the two of CloudEvents, and with names in any letter case.
          In binary mode the body may be anything, or absent.
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/ShortEvent"
                - {type: array, items: {$ref: "#/components/schemas/ShortEvent"}}
          application/cloudevents+json:
            schema: {$ref: "#/components/schemas/CloudEvent"}
          application/cloudevents-batch+json:
            schema:
              description: Up to 1,000 events, unless wadi.limits.batch-events says otherwise.
              type: array
              items: {$ref: "#/components/schemas/CloudEvent"}
          "*/*": {}
      responses:
        "200":
          description: A duplicate, with the offset of the first; or the receipts of a batch, in its order.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Stored"
                  - type: array
                    items:
                      oneOf: [{$ref: "#/components/schemas/Stored"}, {$ref: "#/components/schemas/NotStored"}]
        "201":
          description: The event is in the log.
          content: {application/json: {schema: {$ref: "#/components/schemas/Stored"}}}
        "202":
          description: A transient event was sent, or the publish route dropped the event.
          content: {application/json: {schema: {$ref: "#/components/schemas/NotStored"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "408": {$ref: "#/components/responses/TooSlow"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "500": {$ref: "#/components/responses/Failed"}
        "501": {$ref: "#/components/responses/Unsupported"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/eventing/events:
    get:
      operationId: read
      summary: Read a page of history, or subscribe
      description: >-
        Needs the scope subscribe. With an upgrade it is a WebSocket, with 'Accept: text/event-stream' a stream of
        server-sent events, and otherwise a page of history.
      parameters:
        - {name: type, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/type"}}
        - {name: resource, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/resource"}}
        - {name: source, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/source"}}
        - {name: filter, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/filter"}}
        - {name: from, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/from"}}
        - {name: after, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/after"}}
        - {name: epoch, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/epoch"}}
        - {name: to, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/to"}}
        - {name: client, in: query, schema: {$ref: "#/components/schemas/EventsQuery/properties/client"}}
        - name: limit
          in: query
          description: Events in a page.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - name: Last-Event-ID
          in: header
          description: For server-sent events, the epoch:offset to resume after. It wins over the query.
          schema: {type: string}
      responses:
        "101":
          description: A WebSocket.
        "200":
          description: >-
            A page, in which wadi.gap and wadi.reset may stand among the events. A short or empty one need not be the
            last.
          headers:
            Link:
              description: The next page, as rel="next". The last has none.
              schema: {type: string, pattern: '^<.+>; rel="next"$'}
            Wadi-Resume:
              description: The query from which to poll or subscribe after this page.
              schema: {type: string, pattern: "^after=[0-9]+&epoch=.+$"}
          content:
            application/cloudevents-batch+json:
              schema:
                type: array
                items:
                  anyOf: [{$ref: "#/components/schemas/DeliveredEvent"}, {$ref: "#/components/schemas/Notice"}]
            text/event-stream:
              schema: {type: string}
        "204":
          description: A replay over server-sent events was already complete.
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Overloaded"}
        "500": {$ref: "#/components/responses/Failed"}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A SAS token or a JWT.}
    header: {type: apiKey, in: header} # The gateway adds the name, from wadi.auth.header.
    query: {type: apiKey, in: query, name: access_token, description: For browsers that cannot set a header.}
  headers:
    RetryAfter: {description: Seconds., required: true, schema: {type: string, pattern: "^[0-9]+$"}}
  responses:
    Invalid:
      description: The request is not valid. 'field' names the part at fault.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthenticated:
      description: The token is missing, not valid or expired.
      headers: {WWW-Authenticate: {required: true, schema: {type: string, const: Bearer}}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Forbidden:
      description: The token lacks the scope, or its types or resources do not allow this.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooSlow:
      description: The body took too long to arrive.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Conflict:
      description: The last offset is not the expected one. 'currentOffset' tells it.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The request or one of its events is too large.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Overloaded:
      description: A limit was reached, and 'quota' names its setting. Nothing was stored. Retry later.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Failed:
      description: The gateway or one of its routes failed.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unsupported:
      description: The log cannot enforce this condition. Nothing was stored.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The gateway cannot answer now. The outcome of a publish is unknown, and a retry with the same identity is safe.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Stored:
      type: object
      required: [id, offset, epoch, duplicate]
      additionalProperties: false
      properties:
        id: {type: string}
        offset: {$ref: "#/components/schemas/Offset"}
        epoch: {$ref: "#/components/schemas/Epoch"}
        duplicate: {type: boolean}
    NotStored:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}
        duplicate: {type: boolean, const: false, description: Given for a transient event.}
        dropped: {type: boolean, const: true, description: Given if the publish route dropped the event.}
    Problem:
      description: RFC 9457.
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string, pattern: "^urn:wadi:problem:[a-z-]+$"}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: The cause and the cure.}
        field: {type: string}
        quota: {type: string, description: The setting of the quota that refused the request.}
        retryAfter: {type: string, pattern: "^[0-9]+$", description: As the header Retry-After.}
        currentOffset: {$ref: "#/components/schemas/Offset"}
