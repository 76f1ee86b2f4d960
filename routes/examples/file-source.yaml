# Publishes each .json file that appears in data/inbox. A file holds one event in the short form, or an array of them.
# Give events an id, so that a file that is read again after a crash is a duplicate.
# Copy it to routes/, after setting inbox.tenant in application.properties or as INBOX_TENANT.
- route:
    id: file-source
    from:
      uri: file:{{wadi.data.dir}}/inbox
      parameters:
        includeExt: json
        readLock: changed # waits until the file has stopped growing
        readLockCheckInterval: 250
        move: .done # only once the log has acknowledged its events
        moveFailed: .failed # the gateway's log has the reason; move it back to try again
      steps:
        - to:
            uri: eventlog:store
            parameters:
              tenant: "{{inbox.tenant}}"
