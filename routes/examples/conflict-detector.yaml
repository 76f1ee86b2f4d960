# A publisher may say, in the attribute observedoffset, which event of this type and resource it last saw. When another
# came in between, this route publishes wadi.conflict to the tenant. It refuses nothing: Expected-Offset does that.
# Copy it to routes/.
- route:
    id: conflict-detector
    from:
      uri: eventlog:conflict-detector
      parameters:
        headersOnly: true # no event's data is read
        previousOffset: true # sets WadiPreviousOffset: the event before this one on its subject, or 0
      steps:
        - setVariable:
            name: observed
            header: Observed-Last-Subject-Sequence
        - filter:
            simple: ${variable.observed} regex '[0-9]{1,18}' && ${header.WadiPreviousOffset} > ${variable.observed}
            steps:
              - setBody:
                  simple: >-
                    {"offset":"${header.CamelCloudEventOffset}","observedOffset":"${variable.observed}","previousOffset":"${header.WadiPreviousOffset}"}
              - setHeader:
                  name: CamelCloudEventSubject # the type that the conflict is about; the resource stays
                  header: CamelCloudEventType
              - setHeader:
                  name: CamelCloudEventType
                  constant: wadi.conflict
              - to: eventlog:store
