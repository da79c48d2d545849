"""Mistakes of Camel's users and their coding agents, in the proportions that a model expects:
mostly the DSL's shape, options, expressions, dependencies and beans. The causes are model-labelled.

They measure a first try, so the diagnosis is never developed on them.
"""

from checks.diagnosis.broken_projects import Broken, setting, xml, yaml
from checks.diagnosis.refused_settings import above

EVERYDAY_MISTAKES = [
    Broken("unknown-key", "set-header", yaml("set-header: {name: a, constant: b}<<")),
    Broken("unknown-key", "headerName", yaml("setHeader: {headerName: a, constant: b}<<")),
    Broken("unknown-key", "level", yaml("log: {message: a, level: WARN}<<")),
    Broken(
        "unknown-key",
        "strategyRef",
        xml('<multicast strategyRef="joiner"><to uri="log:a"/></multicast><<'),
    ),
    Broken(
        "unknown-key",
        "maximumRedeliveries",
        above("- onException: {exception: [java.lang.Exception], maximumRedeliveries: 3}"),
    ),
    Broken(
        "invalid-route",
        "",
        yaml("choice: {when: {simple: '${body} == 1', steps: [to: 'log:a']}}<<"),
    ),
    Broken("unreadable-file", "", yaml("log: Order received: ${body}<<")),
    Broken("unreadable-file", "", xml("<validate><simple>${body} < 5</simple></validate><<")),
    Broken("unknown-option", "consumer.delay", yaml(start="file:in?consumer.delay=5000<<")),
    Broken("unknown-option", "bootstrapServers", yaml(start="kafka:a?bootstrapServers=b:9092<<")),
    Broken("unknown-option", "interval", yaml(start="timer:poll?interval=5000<<")),
    Broken("unknown-option", "group-name", setting("camel.component.kafka.group-name = shop")),
    Broken("invalid-value", "5 seconds", yaml(start='"timer:poll?period=5 seconds"<<')),
    Broken("invalid-value", "WARNING", xml('<log message="a" loggingLevel="WARNING"/><<')),
    Broken("invalid-value", "*/5", yaml(start='"quartz:report?cron=*/5+*+*+*+*"<<')),
    Broken("invalid-expression", "*.csv", yaml(start='"file:in?include=*.csv"<<')),
    Broken("invalid-expression", "property.id", yaml('log: "Order ${property.id}"<<')),
    Broken(
        "invalid-expression",
        "header.type",
        yaml("filter: {simple: \"${header.type}=='gold'\", steps: [to: 'log:a']}<<"),
    ),
    Broken("undefined-placeholder", "api.url", yaml('to: "{{api.url}}/orders"<<')),
    Broken(
        "undefined-placeholder",
        "kafka.topic",
        yaml(start='"kafka:{{kafka.topic}}"<<', properties="kafka.topic.name = orders"),
    ),
    Broken("missing-dependency", "jsonpath", yaml('setHeader: {name: id, jsonpath: "$.id"}<<')),
    Broken("missing-dependency", "spring-rabbitmq", yaml("to: spring-rabbitmq:orders<<")),
    Broken("unknown-component", "http4", yaml("to: http4://example.org/orders<<")),
    Broken("undefined-bean", "orderProcessor", yaml("process: {ref: orderProcessor}<<")),
    Broken("undefined-bean", "shop", yaml('to: "sql:select 1?dataSource=#shop"<<')),
    Broken(
        "missing-class",
        "org.postgresql.ds.PGSimpleDataSource",
        above("- beans: [{name: shop, type: org.postgresql.ds.PGSimpleDataSource}]"),
    ),
    Broken("missing-connection-factory", "connectionFactory", yaml(start="jms:queue:orders<<")),
    Broken(
        "missing-option",
        "completion",
        yaml(
            'aggregate: {aggregationStrategy: "#class:org.apache.camel.processor.aggregate.'
            'GroupedBodyAggregationStrategy", correlationExpression: {header: id},'
            ' steps: [to: "log:a"]}<<'
        ),
    ),
    Broken("invalid-uri", "header.region", yaml('to: "file:out/${header.region}"<<')),
    Broken("unknown-key", "body", yaml("setBody: {body: hello}<<")),
]
