# How new events reach this node's subscribers. History comes straight from the log, and so does an event that this
# route drops or fails on: to hide or change events for everyone, edit publish.yaml.
- route:
    id: deliver
    streamCache: false
    from:
      uri: eventlog:pubsub-reader
      parameters:
        perNode: true # every node reads every event
        ackWait: 30s # the route's success acks an event; a failure naks it
        maxDeliveries: 5
      steps:
        - to: subscribers:fan-out
