# The shipped publish flow, and a filter that checks the data of order.* events against a JSON Schema and redacts it.
# Copy it over routes/publish.yaml, with order.schema.json beside it; or paste the filter into your own.
# How an event gets into the log. A step that you add may block: Wadi then runs the route on worker threads.
- route:
    id: publish-rest
    streamCache: false
    from:
      uri: platform-http:/api/eventing/event
      parameters:
        httpMethodRestrict: POST
      steps:
        - process:
            ref: authenticate # token -> caller, before the body is read
        - to: direct:publish

# The impersonated endpoint joins here.
- route:
    id: publish
    streamCache: false
    from:
      uri: direct:publish
      steps:
        - process:
            ref: decode # structured, batch, binary or short form -> events
        - split: # every event of a batch passes before any is stored
            simple: ${body}
            steps:
              - process:
                  ref: enrich # stamps the caller's tenant, user, project and identity
              # Steps for each event go here: CamelCloudEvent* headers are its attributes, the body is its data.
              - filter:
                  simple: ${header.CamelCloudEventType} startsWith 'order.'
                  steps:
                    - to: json-validator:file:{{wadi.routes.dir}}/order.schema.json # a failure is a 400
                    - setVariable:
                        name: fields # JSON pointers into the data; * is any member or index
                        constant: /card/number, /contacts/*/email
                    - process:
                        ref: redact
              - process:
                  ref: subject # builds the subject and the identity for deduplication
        - to: eventlog:store
        - to: transient:send # only the events with istransient, which the log never sees
        - process:
            ref: answer
