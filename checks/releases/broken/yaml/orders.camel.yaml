- beans:
    - name: latest
      type: org.apache.camel.processor.aggregate.UseLatestAggregationStrategy
      propertys: {} # error: unknown-key

- rest:
    path: /orders
    get:
      - path: /all
        to: direct:orders
      - path: /all # error: duplicate-rest-verb
        to: direct:orders

- route:
    from:
      uri: direct:orders
      steps:
        - to: kafak:orders # error: unknown-component
        - to: kafka:orders?broker=localhost # error: unknown-option
        - to: file:out?fileExist=Sometimes # error: invalid-value
        - to: timer:tick # error: wrong-side
        - setBdy: # error: unknown-key
            constant: a
        - setBody:
            simple: "${bdy}" # error: unknown-simple-function
        - filter:
            simple: "${body} === 1" # error: invalid-simple
            steps:
              - stop: {}
        - setBody:
            xpath: "/order[" # error: invalid-xpath
        - marshal:
            jsno: {} # error: unknown-data-format
        - setHeader: # error: missing-key
            name: kind
        - split:
            tokenize: ","
            streaming: perhaps # error: invalid-value
            steps:
              - to: log:a
