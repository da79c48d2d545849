"""Widely used libraries whose POMs kit need not download, because they say nothing about Camel."""

from kit.maven.pom import Declaration

_INDEPENDENT_GROUPS = """
    ai.timefold biz.aQute ch.qos com.amazonaws com.azure com.couchbase com.fasterxml com.google
    com.github.ben-manes com.h2database com.hazelcast com.ibm.db2 com.ibm.mq com.jayway
    com.microsoft.sqlserver com.mysql com.nimbusds com.opencsv com.oracle com.querydsl
    com.rabbitmq com.redhat.quarkus.platform com.squareup com.sun com.vaadin com.wavefront
    com.zaxxer commons-beanutils commons-codec commons-io commons-logging commons-net
    de.codecentric dev.langchain4j io.awspring io.confluent io.cucumber io.dropwizard.metrics
    io.github.resilience4j io.grpc io.jsonwebtoken io.ktor io.lettuce io.micrometer io.netty
    io.opentelemetry io.projectreactor io.prometheus io.quarkus io.r2dbc io.rest-assured io.rsocket
    io.sentry io.smallrye io.swagger io.vertx io.zipkin jakarta javax joda-time junit mysql
    net.bytebuddy net.logstash org.apache.artemis org.apache.avro org.apache.cassandra
    org.apache.commons org.apache.cxf org.apache.derby org.apache.groovy org.apache.httpcomponents
    org.apache.kafka org.apache.logging org.apache.pdfbox org.apache.poi org.apache.pulsar
    org.apache.tomcat org.aspectj org.assertj org.awaitility org.bouncycastle org.eclipse.jetty
    org.eclipse.microprofile org.flywaydb org.glassfish org.hamcrest org.hibernate org.hsqldb
    org.infinispan org.jboss.logging org.jetbrains org.jolokia org.jooq org.json org.jspecify
    org.junit org.keycloak org.liquibase org.mapstruct org.mariadb org.messaginghub org.mockito
    org.mongodb org.mybatis org.neo4j org.openapitools org.postgresql org.projectlombok
    org.seleniumhq org.skyscreamer org.slf4j org.springdoc org.springframework org.testcontainers
    org.webjars org.wiremock org.xerial org.xmlunit org.yaml redis.clients software.amazon
    tools.jackson
"""
"""In these groups and their subgroups, only an artifact that is named for Camel depends on it."""

_INTEGRATING_GROUPS = """
    com.netflix com.solace io.fabric8 io.pivotal io.quarkiverse org.apache.activemq
    org.citrusframework org.jboss.arquillian
"""
"""Some of their artifacts may depend on Camel, but their parents and BOMs don't manage it."""

_BARE_PARENTS = (
    ("org.apache", "apache"),
    ("org.apache.camel", "camel-dependencies"),
    ("org.apache.camel.springboot", "spring-boot"),
)
"""They declare no dependency."""

_INDEPENDENT = tuple(f"{group}." for group in _INDEPENDENT_GROUPS.split())
_UNRELATED = (*_INDEPENDENT, *(f"{group}." for group in _INTEGRATING_GROUPS.split()))


def is_independent(artifact: Declaration) -> bool:
    """Returns whether an artifact or a BOM is known to bring nothing of Camel's into a build."""
    return _is_among(artifact, _INDEPENDENT) or artifact.artifact == "activemq-bom"


def is_unrelated(pom: Declaration) -> bool:
    """Returns whether a parent or a BOM is known to have no effect on the Camel version."""
    return _is_among(pom, _UNRELATED) or (pom.group, pom.artifact) == ("org.apache", "apache")


def may_declare_camel(parent: Declaration) -> bool:
    """Returns whether a parent POM may give its children a dependency on Camel."""
    return not is_independent(parent) and (parent.group, parent.artifact) not in _BARE_PARENTS


def _is_among(artifact: Declaration, prefixes: tuple[str, ...]) -> bool:
    is_for_camel = "camel" in artifact.artifact or "universe" in artifact.artifact
    return not is_for_camel and f"{artifact.group}.".startswith(prefixes)
