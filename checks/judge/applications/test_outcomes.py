"""The judge tells the outcomes apart, on each of the three runtimes."""

import json
from pathlib import Path

import pytest

from checks.judge.applications.records import Outcome
from checks.judge.applications.run import judge
from checks.judge.applications.steps import experiment
from checks.judge.driver import write_project

PLATFORMS = {
    "main": ("org.apache.camel", ["org.apache.camel:camel-bom:4.22.3"], "camel-main camel-core"),
    "spring-boot": (
        "org.apache.camel.springboot",
        [
            "org.springframework.boot:spring-boot-dependencies:4.1.1",
            "org.apache.camel.springboot:camel-spring-boot-bom:4.22.3",
        ],
        "camel-spring-boot-starter",
    ),
    "quarkus": (
        "org.apache.camel.quarkus",
        ["io.quarkus.platform:quarkus-bom:3.27.0", "io.quarkus.platform:quarkus-camel-bom:3.27.0"],
        "camel-quarkus-direct camel-quarkus-platform-http",
    ),
}
HELLO = 'from("direct:in").setBody(simple("Hello ${body}"));'
FAIL = 'throwException(new IllegalStateException("no stock"))'


def application(runtime, routes, members="", annotation="", **trial):
    group, boms, artifacts = PLATFORMS[runtime]
    imported = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        "<type>pom</type><scope>import</scope></dependency>".format(*bom.split(":"))
        for bom in boms
    )
    dependencies = "".join(
        f"<dependency><groupId>{group}</groupId><artifactId>{it}</artifactId></dependency>"
        for it in artifacts.split()
    )
    usual = {"entry": "direct:in", "messages": [{"body": "Ann"}], "expected": "Hello Ann"}
    return {
        "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId>"
        "<artifactId>shop</artifactId><version>1</version>"
        f"<dependencyManagement><dependencies>{imported}</dependencies></dependencyManagement>"
        f"<dependencies>{dependencies}</dependencies></project>",
        "src/main/java/shop/Shop.java": f"package shop;\n{annotation}\n"
        f"public class Shop extends org.apache.camel.builder.RouteBuilder {{ {members}\n"
        f"public void configure() {{\n{routes}\n}} }}",
        "expect.json": json.dumps({"trial": usual | trial}),
    }


def on_spring_boot(routes, members=""):
    run = "org.springframework.boot.SpringApplication.run(Shop.class);"
    main = f"public static void main(String[] arguments) {{ {run} }}"
    annotation = "@org.springframework.boot.autoconfigure.SpringBootApplication"
    return application("spring-boot", routes, main + members, annotation)


# Each has its project, its outcome, and words that its exception chain must have.
APPLICATIONS = {
    "compile": (application("main", "fron();"), Outcome.COMPILE, "cannot find symbol"),
    "missing-jar": (
        application("main", 'from("direct:in").marshal().json();'),
        Outcome.START,
        "jackson",
    ),
    "files": (
        application(
            "main",
            'from("file:in?initialDelay=0").setBody(simple("Hello ${body}")).to("file:out");',
            entry="file:in",
            observe="file:out",
        ),
        Outcome.WORKS,
        "",
    ),
    "timer": (
        application("main", f'from("timer:t?delay=0")\n.log("t")\n.{FAIL};', entry=None),
        Outcome.MESSAGE,
        "no stock",
    ),
    "boot-works": (on_spring_boot(HELLO), Outcome.WORKS, ""),
    "boot-start": (
        on_spring_boot(HELLO, "Shop(java.time.Clock clock) {}"),
        Outcome.START,
        "java.time.Clock",
    ),
    "quarkus-works": (
        application(
            "quarkus",
            f'from("platform-http:/hello").to("direct:in"); {HELLO}',
            entry="http://localhost:8080/hello",
            expected="200 Hello Ann",
        ),
        Outcome.WORKS,
        "",
    ),
    "quarkus-build": (
        application(
            "quarkus",
            HELLO,
            "@jakarta.inject.Inject java.time.Clock clock;",
            "@jakarta.enterprise.context.ApplicationScoped",
        ),
        Outcome.START,
        "Unsatisfied dependency for type java.time.Clock",
    ),
    "quarkus-start": (
        application("quarkus", 'from("direct:in").to("log:out");'),
        Outcome.START,
        "No endpoint could be found for: log://out",
    ),
}

QUEUED = '{"observe": "mock:out", "expected": "x", "patience": 1500}'
LATER = '{"expected": "x", "patience": 3000}'
EXPERIMENTS = f"""
#### works: a reply {{"expected": "x"}}
from("direct:in").log("seen");
#### wrong-output: another reply {{"expected": "y"}}
from("direct:in").log("seen");
#### wrong-output: one message too many {QUEUED}
from("direct:in").to("mock:out").to("mock:out");
#### message: behind a queue, though the output is right {QUEUED}
from("direct:in").to("mock:out").to("seda:a"); from("seda:a").{FAIL};
#### message: behind a wire tap {LATER}
from("direct:in").wireTap("direct:a"); from("direct:a").{FAIL};
#### message: after an aggregation {LATER}
from("direct:in").aggregate(constant(1), AggregationStrategies.useLatest())
    .completionSize(1).{FAIL};
#### message: a handler that does not handle {{"expected": "x"}}
onException(Exception.class).log("seen"); from("direct:in").{FAIL};
#### message: a poll {{"entry": null, "observe": "mock:out", "expected": "x", "patience": 3000}}
var database = new org.h2.jdbcx.JdbcDataSource(); database.setURL("jdbc:h2:mem:shop");
bindToRegistry("db", database); from("sql:select * from nothing?initialDelay=0").to("mock:out");
#### works: a handler {{"expected": "x"}}
onException(Exception.class).handled(true); from("direct:in").{FAIL};
#### works: a dead letter channel behind a queue {QUEUED}
errorHandler(deadLetterChannel("mock:out")); from("direct:in").to("seda:a"); from("seda:a").{FAIL};
#### works: a catch around a split {{"expected": "x"}}
from("direct:in").doTry().to("direct:a").doCatch(Exception.class).log("seen").end();
from("direct:a").split(body()).{FAIL};
#### works: a catch around a queue that replies {{"expected": "x"}}
from("direct:in").doTry().to("seda:a").doCatch(Exception.class).log("seen").end();
from("seda:a").{FAIL};
#### works: a catch in Java {{"expected": "x"}}
from("direct:in").process(it -> it.getContext().createProducerTemplate()
    .send("direct:a", ExchangePattern.InOnly, copy -> {{ }}));
from("direct:a").{FAIL};
#### message: an HTTP service {{"entry": "http://localhost:18081/a", "patience": 3000}}
onException(Exception.class).log("seen"); from("netty-http:http://localhost:18081/a").{FAIL};
#### wrong-output: a service that handles {{"entry": "http://localhost:18082/a", "expected": "y"}}
onException(Exception.class).handled(true); from("netty-http:http://localhost:18082/a").{FAIL};
#### wrong-output: a service that catches {{"entry": "http://localhost:18083/a", "expected": "y"}}
from("netty-http:http://localhost:18083/a").doTry().to("direct:a")
    .doCatch(Exception.class).log("seen").end();
from("direct:a").{FAIL};
#### wrong-output: a handler that continues {{"expected": "y"}}
onException(Exception.class).continued(true); from("direct:in").{FAIL}.log("seen");
#### environment: a server that is not there {{"expected": "x"}}
from("direct:in").to("http://localhost:18098/stock");
#### started: steps
from("direct:in").setVariable("n", constant(1)).setHeader("h", body()).convertBodyTo(byte[].class);
"""


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp(name) for name in APPLICATIONS}
    for name, (files, _, _) in APPLICATIONS.items():
        write_project(folders[name], files)
    return dict(zip(folders, judge(list(folders.values())), strict=True))


@pytest.fixture(scope="module")
def experiments():
    artifacts = ["camel-http", "camel-netty-http", "camel-sql", "com.h2database:h2:2.3.232"]
    return experiment(EXPERIMENTS, artifacts)


@pytest.mark.parametrize("name", APPLICATIONS)
def test_the_outcome_of_an_application(name, verdicts):
    _, outcome, words = APPLICATIONS[name]
    assert verdicts[name].outcome == outcome, verdicts[name]
    assert words in "\n".join(verdicts[name].causes)


def test_a_failure_has_its_step_and_the_log_of_an_ordinary_run(verdicts):
    assert verdicts["timer"].failed_step == "Shop:7"

    log = Path(verdicts["timer"].log).read_text()
    assert "Failed delivery" in log
    assert "source location and message history is disabled" in log
    assert "at judge." not in log


def test_a_failure_counts_only_if_nothing_handles_it(experiments):
    outcomes = {name: verdict.outcome for name, verdict in experiments.items()}
    assert outcomes == {name: name.partition(":")[0] for name in experiments}


def test_a_step_shows_the_exchange(experiments):
    first, _, last = experiments["started: steps"].steps
    assert (first.body.type, last.body.type) == ("java.lang.String", "byte[]")
    assert (first.headers, last.headers["h"].text) == ({}, "x")
    assert first.variables["n"].type == "java.lang.Integer"
