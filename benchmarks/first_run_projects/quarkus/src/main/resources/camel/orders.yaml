- rest:
    path: /orders
    post:
      - to: direct:accept

- route:
    id: accept
    from:
      uri: direct:accept
      steps:
        - unmarshal:
            json:
              library: Jackson
        - setHeader:
            name: orderId
            jsonpath: $.id
        - to: bean:orders?method=save
        - marshal:
            json:
              library: Jackson
        - to: kafka:orders?brokers=localhost:9092

- route:
    id: ship
    from:
      uri: kafka:orders?brokers=localhost:9092
      steps:
        - filter:
            simple: ${body} != null
            steps:
              - to: https://shipping.example.org/orders
        - to: log:shipped

- route:
    id: heartbeat
    from:
      uri: timer:heartbeat?period=60000
      steps:
        - setBody:
            constant: alive
        - to: bean:monitor?method=beat
