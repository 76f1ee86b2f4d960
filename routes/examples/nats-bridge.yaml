# Joins services that speak core NATS to one tenant's events. Core NATS delivers at most once: a message that is sent
# while no node runs this route is lost. Without the option 'servers', nats: uses the wadi.nats.* settings.
# Copy it to routes/, after setting bridge.tenant in application.properties or as BRIDGE_TENANT.

# JSON on legacy.in.order.created becomes the data of an event of the type legacy.in.order.created.
- route:
    id: nats-in
    from:
      uri: nats:legacy.in.>
      parameters:
        queueName: wadi-bridge # one node takes each message
      steps:
        - setHeader:
            name: CamelCloudEventType
            header: CamelNatsSubject
        - setHeader:
            name: CamelCloudEventSource
            constant: /nats
        - to:
            uri: eventlog:store
            parameters:
              tenant: "{{bridge.tenant}}"

# Events of the types order.* go out whole.
- route:
    id: nats-out
    from:
      uri: eventlog:nats-bridge
      parameters:
        tenant: "{{bridge.tenant}}"
        types: order.*
      steps:
        - process:
            ref: structured
        - to: nats:legacy.out
