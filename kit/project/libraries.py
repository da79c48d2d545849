"""Widely used libraries whose POMs kit need not download, because they say nothing about Camel."""

import re

from kit.maven.pom import Declaration
from kit.project.application import Dependency

_INDEPENDENT_GROUPS = """
    ai.timefold biz.aQute ca.uhn.hapi ch.qos co.elastic com.amazonaws com.auth0 com.azure
    com.couchbase com.drewnoakes com.esotericsoftware com.fasterxml com.github.ben-manes
    com.github.mwiede com.github.spotbugs com.google com.googlecode com.h2database com.hazelcast
    com.ibm.db2 com.ibm.icu com.ibm.mq com.itextpdf com.jayway com.jcraft com.microsoft.sqlserver
    com.mysql com.networknt com.nimbusds com.opencsv com.oracle com.querydsl com.rabbitmq
    com.redhat.quarkus.platform com.sendgrid com.slack com.squareup com.stripe com.sun com.twilio
    com.univocity com.vaadin com.wavefront com.zaxxer commons-beanutils commons-cli commons-codec
    commons-collections commons-fileupload commons-io commons-logging commons-net commons-validator
    de.codecentric dev.langchain4j io.awspring io.confluent io.cucumber io.dropwizard.metrics
    io.github.cdimascio io.github.openfeign io.github.oshai io.github.resilience4j io.grpc
    io.hypersistence io.jsonwebtoken io.ktor io.lettuce io.micrometer io.minio io.netty
    io.opentelemetry io.projectreactor io.prometheus io.quarkus io.r2dbc io.rest-assured io.rsocket
    io.sentry io.smallrye io.strimzi io.swagger io.vavr io.vertx io.zipkin jakarta javax joda-time
    junit mysql net.bytebuddy net.javacrumbs net.logstash net.sf.jasperreports net.sf.saxon
    nz.net.ultraq org.antlr org.apache.artemis org.apache.avro org.apache.cassandra
    org.apache.commons org.apache.cxf org.apache.derby org.apache.groovy org.apache.httpcomponents
    org.apache.kafka org.apache.logging org.apache.lucene org.apache.pdfbox org.apache.poi
    org.apache.pulsar org.apache.santuario org.apache.tika org.apache.tomcat org.apache.velocity
    org.apache.wss4j org.apache.xmlgraphics org.apache.xmlrpc org.aspectj org.assertj org.awaitility
    org.bouncycastle org.checkerframework org.codehaus.janino org.codehaus.woodstox org.cyclonedx
    org.dom4j org.eclipse.angus org.eclipse.jetty org.eclipse.microprofile org.eclipse.paho
    org.eclipse.persistence org.ehcache org.elasticsearch org.flywaydb org.freemarker org.geotools
    org.glassfish org.graalvm org.hamcrest org.hibernate org.hsqldb org.immutables org.infinispan
    org.jboss.logging org.jboss.logmanager org.jboss.resteasy org.jboss.slf4j org.jetbrains
    org.jolokia org.jooq org.json org.jsoup org.jspecify org.junit org.keycloak org.liquibase
    org.locationtech org.mapstruct org.mariadb org.messaginghub org.mockito org.modelmapper
    org.mongodb org.mybatis org.neo4j org.openapitools org.opensearch org.postgresql
    org.projectlombok org.quartz-scheduler org.redisson org.seleniumhq org.skyscreamer org.slf4j
    org.spdx org.springdoc org.springframework org.testcontainers org.thymeleaf org.webjars
    org.wiremock org.xerial org.xmlunit org.yaml org.zalando org.zeroturnaround redis.clients
    software.amazon tools.jackson xalan xerces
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

_DATA_LIBRARY = r"-(specs?|schemas?|dtos?|models?|protos?|xsd|wsdl)(-java)?$"
_GENERAL_LIBRARY = (
    r"(?i)adapter|base|bom|broker|bundle|bus\b|client|common|connector|core|depend|event|framework"
    r"|lib|messag|mq|platform|queue|runtime|sdk|service|shared|starter|support|toolkit|util"
)
_ROUTE_LIBRARY = r"(?i)camel|kamelet|rout(e|ing)|integration|flow|\b(eip|eai|esb)\b"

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


def is_named_for_routes(library: Declaration | Dependency) -> bool:
    """Returns whether the name suggests routes, which in YAML or XML need no dependency."""
    return bool(re.search(_ROUTE_LIBRARY, f"{library.group}:{library.artifact}"))


def holds_only_data(library: Declaration | Dependency) -> bool:
    """Returns whether it is named as a data model or a contract, like `orders-api-spec`."""
    return bool(re.search(_DATA_LIBRARY, library.artifact)) and not is_named_for_routes(library)


def serves_another_purpose(library: Dependency, module: str) -> bool:
    """Returns whether its name states a purpose that has nothing to do with Camel's module."""
    words = re.findall(r"[a-z]{3,}|s3", module)
    is_related = any(word in library.artifact.lower() for word in words)
    is_general = re.search(_GENERAL_LIBRARY, library.artifact) or is_named_for_routes(library)
    return not (is_related or is_general)


def _is_among(artifact: Declaration, prefixes: tuple[str, ...]) -> bool:
    is_for_camel = "camel" in artifact.artifact or "universe" in artifact.artifact
    return not is_for_camel and f"{artifact.group}.".startswith(prefixes)
