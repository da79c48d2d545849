- rest:
    path: /orders
    post:
      - to: kafka:posted

- route:
    id: "take \"orders\" */ \\u0022"
    errorHandler:
      deadLetterChannel:
        deadLetterUri: kafka:dead
    from:
      uri: kafka
      parameters:
        topic: orders
        saslJaasConfig: hunter2
      steps:
        - setBody:
            simple: "${body} taken"
        - to: direct:store
        - wireTap:
            uri: kafka:audit
        - choice:
            when:
              - simple: "${header.urgent} == true"
                steps:
                  - to: kafka:urgent
        - to: direct:billing

- from:
    uri: direct:store
    steps:
      - to:
          uri: kafka
          parameters:
            topic: stored
      - to: "{{archive}}"
      - toD: "kafka:by-${header.region}"

- route:
    autoStartup: false
    from:
      uri: timer:report?period=1
      steps:
        - pollEnrich:
            constant: kafka:totals
        - to: file:/reports/daily?fileExist=Append
