"""Which plugin a statement applies, and which plugins are known to leave Camel's version alone."""

import re

from kit.project.gradle.script import Line
from kit.project.gradle.values import Values
from kit.record import Record

_CORE_PLUGINS = """
    antlr application assembler base build-dashboard build-init checkstyle codenarc distribution
    ear eclipse eclipse-wtp groovy groovy-base groovy-gradle-plugin help-tasks idea ivy-publish
    jacoco jacoco-report-aggregation java java-base java-gradle-plugin java-library
    java-library-distribution java-platform java-test-fixtures jvm-ecosystem jvm-test-suite
    jvm-toolchain-management jvm-toolchains lifecycle-base maven maven-publish pmd project-report
    project-reports publishing reporting-base scala scala-base signing test-report-aggregation
    version-catalog war wrapper findbugs osgi spring-boot dependency-management
    kotlin kotlin-allopen kotlin-dsl kotlin-jpa kotlin-kapt kotlin-noarg kotlin-spring
    kotlinx-serialization
"""
"""Gradle's own plugins, and the short ids that Kotlin and Spring Boot used to have."""

_HARMLESS_PLUGINS = """
    org.gradle com.gradle com.gradleup org.jetbrains org.springframework io.spring io.quarkus
    io.micronaut io.ktor io.freefair io.franzbecker.gradle-lombok org.kordamp.gradle.jandex
    com.github.vlsi.jandex org.graalvm org.beryx org.javamodularity org.hibernate.orm
    com.github.johnrengelman io.github.goooler.shadow biz.aQute.bnd org.gretty
    io.openliberty.tools org.wildfly

    com.diffplug com.github.spotbugs net.ltgt org.sonarqube org.jlleitschuh.gradle org.jmailen
    io.gitlab.arturbosch.detekt dev.detekt org.checkerframework de.thetaphi.forbiddenapis
    com.github.sherter.google-java-format com.palantir.java-format org.ec4j org.openrewrite
    com.github.hierynomus com.github.jk1 org.cadixdev.licenser org.nosphere.apache.rat
    com.felipefzdz.gradle.shellcheck nebula.lint com.netflix.nebula.lint me.champeau
    com.github.ben-manes se.patrikerdes.use-latest-versions nl.littlerobots.version-catalog-update
    com.autonomousapps ca.cutterslade.analyze org.owasp org.cyclonedx org.spdx io.snyk
    org.sonatype.gradle.plugins.scan

    com.adarshr.test-logger org.barfuin.gradle com.dorongold.task-tree info.solidsoft.pitest
    org.unbroken-dome nebula.integtest com.netflix.nebula.integtest com.github.kt3k.coveralls
    com.github.nbaztec.coveralls-jacoco io.qameta.allure io.gatling au.com.dius.pact
    net.serenity-bdd se.thinkcode.cucumber-runner

    com.google.cloud.tools com.google.cloud.artifactregistry com.bmuschko com.avast.gradle
    com.palantir.docker com.palantir.docker-compose com.palantir.docker-run org.eclipse.jkube
    com.github.node-gradle com.moowork org.siouan ru.vyarus.use-python de.undercouch.download
    co.uzzu.dotenv com.cherryperry org.hidetake nebula.ospackage com.netflix.nebula.ospackage

    com.google.protobuf com.google.osdetector com.google.devtools.ksp org.openapi org.springdoc
    io.swagger io.smallrye.openapi org.jsonschema2pojo com.github.davidmc24.gradle.plugin.avro
    com.commercehub.gradle.plugin.avro com.github.imflog com.github.bjornvester
    io.mateo.cxf-codegen no.nils.wsdl2java com.yupzip.wsdl2java com.github.edeandrea.xjc-generation
    com.intershop.gradle.jaxb cz.habarta.typescript-generator com.netflix.dgs.codegen
    com.ewerk.gradle.plugins org.flywaydb org.liquibase org.jooq nu.studer org.asciidoctor
    org.antora com.epages com.github.gmazzo.buildconfig

    com.gorylenko.gradle-git-properties com.palantir.git-version org.ajoberstar
    pl.allegro.tech.build.axion-release net.researchgate.release net.nemerosa.versioning
    me.qoomon.git-versioning fr.brouillard.oss.gradle.jgitver com.dipien.semantic-version
    nebula.release com.netflix.nebula.release io.github.gradle-nexus io.codearte.nexus-staging
    com.vanniktech.maven.publish org.jreleaser com.jfrog
"""
"""Widely used plugins for compiling, analysing, testing, deploying, generating and releasing.

Each entry also covers the ids below it, as `org.jetbrains` covers `org.jetbrains.kotlin.jvm`.
"""

_IN_PLUGINS_BLOCK = r"(?:id|alias)\b\s*(?P<id>.+?)(?:(?:\s+\.?|(?<=\))\.)version\b(?P<version>.+))?"
_APPLIED_NOW = r"[\s.]+apply[\s(]+true\)?$"
_APPLIED = (
    r"(?:[\w.]+\.)?apply[\s(\[]+(?:plugin|type)\s*[:=]\s*(.+)",
    r"(?:[\w.()]+\.)?(?:get)?(?:[pP]lugins|[pP]luginManager)(?:\(\))?\.apply\b\s*(.+)",
    r"(?:[\w.]+\.)?apply\s*(?:<([\w.]+)>\s*\(\)|\(([\w.]+::class[\w.]*)\))",
)
_CLASS = r"((?:\w+\.)*?[A-Z]\w*)(?:\.class|::class(?:\.java)?)?"


class Plugin(Record, frozen=True):
    id: str
    """A plugin that is applied by its class has the class's name. A computed id is UNKNOWN."""

    version: str = ""

    @property
    def is_harmless(self) -> bool:
        """Returns whether kit knows that the plugin doesn't set Camel's version."""
        is_class = self.id.endswith("Plugin") and "." not in self.id
        name = re.sub(r"\B([A-Z])", r"-\1", self.id[:-6]).lower() if is_class else self.id
        return name in _CORE_PLUGINS.split() or any(
            f"{name}.".startswith(f"{known}.") for known in _HARMLESS_PLUGINS.split()
        )


def plugin_applied_by(line: Line, values: Values) -> Plugin | None:
    """Returns None for any other statement. `line` has the blocks of its own script only."""
    if line.blocks == ("plugins",):
        return _from_plugins_block(re.sub(_APPLIED_NOW, "", line.text), values)

    forms = (r"plugin\b\s*(.+)",) if line.blocks[-1:] == ("apply",) else _APPLIED
    for form in forms:
        if applied := re.fullmatch(form, line.text):
            return _named(applied[applied.lastindex or 0], values)
    return None


def _from_plugins_block(text: str, values: Values) -> Plugin | None:
    if re.search(r"\bapply[\s(]+false", text):
        return None
    if applied := re.fullmatch(_IN_PLUGINS_BLOCK, text):
        plugin = _named(applied["id"], values)
        return Plugin(plugin.id, plugin.version or values.of((applied["version"] or "").strip()))

    # Kotlin scripts name core plugins and convention plugins by an accessor.
    accessor = re.fullmatch(r"`([\w.-]+)`.*|([\w.]+)", text)
    return Plugin(accessor[1] or accessor[2]) if accessor else None


def _named(expression: str, values: Values) -> Plugin:
    """Reads a string, a variable, a class, or an entry of a version catalog."""
    expression = re.sub(r"^[\s(]+|[\s)\]]+$", "", expression)
    expression += ")" * (expression.count("(") - expression.count(")"))
    name, _, version = values.of(expression.removesuffix(".pluginId")).partition(":")
    class_name = re.fullmatch(_CLASS, expression)
    if class_name and not re.fullmatch(r"[\w.-]+", name):
        return Plugin(class_name[1])
    return Plugin(name, version)
