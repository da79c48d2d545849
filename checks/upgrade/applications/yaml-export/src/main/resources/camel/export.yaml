- route:
    id: export
    from:
      uri: direct:in
      steps:
        - saga:
            compensation:
              uri: direct:undo
            completion: {uri: "direct:done"}
        - unmarshal:
            csv:
              formatName: TDF
        - set-header:
            name: rows
            simple: "${body.size()}"
        - wire-tap:
            uri: log:audit
        - filter:
            simple: "${body[0][0]} not contains 'x'"
            steps:
              - set-body:
                  simple: "${header.rows} rows, first ${body[0][0]};${body[0][1]}"
- from:
    uri: direct:undo
    steps:
      - log: undone
- from:
    uri: direct:done
    steps:
      - log: done
