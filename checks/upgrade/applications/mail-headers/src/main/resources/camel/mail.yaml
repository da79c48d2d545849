- beans:
    - name: inbox
      type: shop.Inbox
- from:
    uri: direct:in
    steps:
      - setHeader:
          name: To
          simple: "${body}@example.org"
      - setHeader:
          name: Subject
          simple: "Hello ${body}"
      - to: "smtp://{{mail.host}}?to=desk@example.org&subject=Note"
      - bean:
          ref: inbox
          method: latest
