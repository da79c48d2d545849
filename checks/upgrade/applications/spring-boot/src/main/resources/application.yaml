camel:
  springboot:
    # The name is a part of each reply.
    name: shop
    main-run-controller: true
