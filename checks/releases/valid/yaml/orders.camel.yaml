- beans:
    - name: latest
      type: org.apache.camel.processor.aggregate.UseLatestAggregationStrategy
    - name: seen
      type: org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository
      properties:
        cacheSize: 500

- routeConfiguration:
    id: guarded
    onException:
      - onException:
          exception:
            - java.io.IOException
          redeliveryPolicy:
            maximumRedeliveries: 3
            redeliveryDelay: 200
          handled:
            constant: "true"
          steps:
            - log: "Failed: ${exception.message}"
    onCompletion:
      - onCompletion:
          steps:
            - to: log:done

- errorHandler:
    deadLetterChannel:
      deadLetterUri: log:dead
      redeliveryPolicy:
        maximumRedeliveries: 2

- restConfiguration:
    component: platform-http
    bindingMode: "off"
    contextPath: /api

- rest:
    path: /orders
    get:
      - path: /{id}
        produces: application/json
        param:
          - name: id
            type: path
        responseMessage:
          - code: "404"
            message: No such order
        to: direct:find
    post:
      - consumes: application/json
        to: direct:orders

- routeTemplate:
    id: ticker
    parameters:
      - name: name
      - name: period
        defaultValue: "60000"
    from:
      uri: "timer:{{name}}?period={{period}}"
      steps:
        - log: "Tick of {{name}}"

- templatedRoute:
    routeTemplateRef: ticker
    routeId: minutes
    parameters:
      - name: name
        value: minutes

- route:
    id: find
    from:
      uri: direct:find
      steps:
        - setBody:
            simple: "${header.id}"
        - marshal:
            json:
              library: Jackson
              prettyPrint: true

- route:
    id: orders
    description: Sorts the orders
    routeConfigurationId: guarded
    from:
      uri: direct:orders
      steps:
        - convertBodyTo:
            type: java.lang.String
        - setHeader:
            name: kind
            xpath:
              expression: /order/@kind
              resultType: java.lang.String
        - setProperty:
            name: started
            simple: "${date:now:yyyyMMdd}"
        - choice:
            when:
              - simple: "${header.kind} == 'bulk' && ${body} != null"
                steps:
                  - split:
                      tokenize: ","
                      streaming: true
                      steps:
                        - to: seda:lines
            otherwise:
              steps:
                - wireTap:
                    uri: log:single
        - doTry:
            steps:
              - validate:
                  simple: "${header.kind} regex '[a-z]+'"
            doCatch:
              - exception:
                  - java.lang.Exception
                steps:
                  - log:
                      message: Invalid
                      loggingLevel: WARN
            doFinally:
              steps:
                - removeHeaders:
                    pattern: "Camel*"

- route:
    id: lines
    from:
      uri: seda:lines
      parameters:
        concurrentConsumers: 2
      steps:
        - idempotentConsumer:
            idempotentRepository: seen
            simple: "${body}"
            steps:
              - filter:
                  simple: "${body} contains 'x'"
                  steps:
                    - stop: {}
        - throttle:
            constant: "10"
        - delay:
            constant: "5"
        - loop:
            constant: "2"
            steps:
              - to: log:loop
        - multicast:
            parallelProcessing: true
            steps:
              - to: log:a
              - to: log:b
        - enrich:
            constant: language:constant:found
        - recipientList:
            constant: log:d
        - aggregate:
            aggregationStrategy: latest
            completionSize: 10
            correlationExpression:
              header: kind
            steps:
              - marshal:
                  csv:
                    delimiter: ";"
              - marshal:
                  zipFile: {}
              - to:
                  uri: "file:{{orders.folder}}"
                  parameters:
                    fileExist: Append
