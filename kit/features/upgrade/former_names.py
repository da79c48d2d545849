"""What no catalog of Camel 4 holds: what became of the modules and schemes of Camel 2 and 3."""

from kit.catalog_data.catalog import Catalog
from kit.catalog_data.entries import Kind

# By the major version whose migration guide drops them. An empty name: nothing takes its place.
_DROPPED = {
    3: {
        **{f"{name}4": name for name in ("http", "netty")},
        **{f"{name}2": name for name in ("quartz", "mina", "hdfs", "rxjava")},
        "netty4-http": "netty-http",
        "https4": "https",
        "mongodb3": "mongodb",
        "restlet": "platform-http",
        "spark-rest": "platform-http",
        "activemq-camel": "activemq",
        **dict.fromkeys(("aws", "script", "xmljson", "linkedin", "boon", "castor", "ejb"), ""),
    },
    4: {
        "directvm": "direct",
        "direct-vm": "direct",
        "vm": "seda",
        "dozer": "mapstruct",
        "elasticsearch-rest": "elasticsearch",
        "johnzon": "jackson",
        "microprofile-metrics": "micrometer",
        "opentracing": "opentelemetry",
        "zipkin": "opentelemetry",
        "rabbitmq": "spring-rabbitmq",
        "rest-swagger": "rest-openapi",
        "swagger-java": "openapi-java",
        "websocket": "vertx-websocket",
        "websocket-jsr356": "vertx-websocket",
        "vertx-kafka": "kafka",
        "xstream": "jacksonxml",
        "cxf": "cxf-soap",
        "test": "test-junit5",
        "test-spring": "test-spring-junit5",
        **dict.fromkeys(("cdi", "test-cdi", "blueprint", "test-blueprint", "core-osgi"), ""),
        **dict.fromkeys(("any23", "atmos", "corda", "gora", "hbase", "iota", "ipfs", "jbpm"), ""),
        **dict.fromkeys(("jclouds", "resteasy", "spark", "spring-integration", "weka"), ""),
    },
}


def became(name: str, target: Catalog) -> str | None:
    """The module or scheme that took its place, an empty name for none, or None if not known."""
    for dropped in _DROPPED.values():
        if name in dropped:
            return dropped[name]

    # The first AWS components went during Camel 3, each for its twin on the newer SDK.
    twin = name.replace("aws-", "aws2-", 1)
    return twin if twin != name and target.in_camel(Kind.COMPONENT, twin) else None
