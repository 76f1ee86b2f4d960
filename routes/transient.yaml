# How the transient events of every node, this one included, reach this node's subscribers. Each passes once: an event
# that this route drops or fails on is gone.
- route:
    id: transient
    streamCache: false
    from:
      uri: transient:receive
      steps:
        - to: subscribers:fan-out
