# Writes each event that it handles to the gateway's log, which a kill -9 does not lose. See RouteWatch.
- route:
    id: chaos
    from:
      uri: eventlog:chaos
      parameters:
        tenant: "{{chaos.tenant}}"
        start: beginning
        concurrency: 2
        ackWait: 5s
        maxDeliveries: 4
        backoff: 200ms
      steps:
        - filter:
            simple: ${header.CamelCloudEventFailures} >= ${header.WadiAttempt}
            steps:
              - throwException:
                  exceptionType: java.lang.IllegalStateException
                  message: planned
        - log: HANDLED ${header.CamelCloudEventOffset} ${header.CamelCloudEventCustomerid} ${body}
