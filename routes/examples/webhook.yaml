# Posts a tenant's events to a URL, signed as Standard Webhooks describes. Any answer but 2xx is a failure.
# Copy it to routes/, after setting webhook.tenant, webhook.url and webhook.secret in application.properties or as
# WEBHOOK_TENANT, WEBHOOK_URL and WEBHOOK_SECRET.
- route:
    id: webhook
    from:
      uri: eventlog:webhook
      parameters:
        tenant: "{{webhook.tenant}}"
        concurrency: 8
        maxDeliveries: 5 # then the event is a dead letter
        backoff: "{{webhook.backoff:1s,10s,1m,10m}}"
      steps:
        - setVariable:
            name: webhookId # the same on every retry, so that the receiver can drop repeats
            simple: ${header.CamelCloudEventEpoch}-${header.CamelCloudEventOffset}
        - setVariable:
            name: secret
            constant: "{{webhook.secret}}"
        - process:
            ref: structured # the body becomes the whole event
        - process:
            ref: sign # adds webhook-id, webhook-timestamp and webhook-signature
        - setHeader:
            name: CamelHttpUri
            constant: "{{webhook.url}}"
        - to:
            uri: http://webhook # only a name: the header above is the address
            parameters:
              httpMethod: POST
              connectTimeout: 5000
              responseTimeout: 15000
