"""A project with a made-up secret in each `<>`. Each is different, so a leak names its place."""

import itertools
import json
import re
from xml.sax.saxutils import quoteattr

WEAK = "plant{}ed"
"""Only its place gives it away."""

RANDOM = "Zq8" + "xV3kT{}" + "mB7wJ2pRd9"
"""Stands in each `<!>`, where only its looks give it away."""

URIS = [
    "https://api.telegram.org/bot123456:<>/sendMessage?a=1",
    "https://discord.com/api/webhooks/1234/<>?a=1",
    "https://acme.webhook.office.com/webhookb2/a@b/IncomingWebhook/<>/x?a=1",
    "https://h.test/v1/<>/events?a=1",
    "https://<>@git.test/x?a=1",
    "https://<>:x-oauth-basic@git.test/x?a=1",
    *(f"https://h.test/x?{name}=<>" for name in ("key", "code", "dbPass", "appid", "zz", "sig")),
    "https://h.test/x?zz=RAW(a <>)",
    "netty-http:https://h.test/x?zz=<>",
    "htps://h.test/x?zz=<>",
    "acme:orders?zz=<>",
    "kafka:orders?zz=<>",
    "kafka:orders?additionalProperties.ssl.key.password=<>",
    "kafka:orders?saslJaasConfig=M required password='<>';",
    "kafka:<!>?brokers=h",
    "log:a?marker=<!>",
    "exec:curl?args=-u bob:<> h",
    "exec:tool?args=--password <> x",
    "exec:mysql?args=-p<> <>",
    "sftp://bob:12/<>@host/in?binary=true",
    "sftp://bob:<>@host/in?password=RAW(a&b=<>)",
    "ftp://host/in?account=<>",
    "ftp://host/in?pasword=<>",
    "telegram:bots?authorizationToken=<>",
    "slack:ops?webhookUrl=https://hooks.slack.com/services/T0/B0/<>",
    "mongodb:a?database=d&hosts=mongodb://me:<>@h",
    "jdbc:a?url=jdbc:sqlserver://h;user=sa;password=<>",
    "kamelet:acme-sink?zz=<>",
]

YAML = """\
- beans:
    - name: db
      type: org.acme.Missing
      properties: {url: "jdbc:mysql://h/d?user=a&password=<>", dbPass: <>, other: <!>}
- route:
    id: maps
    from:
      uri: timer:a
      steps:
        - to: {uri: "https://h.test/x", parameters: {zz: <>, lazyStartProducr: true}}
        - to: {uri: "exec:curl", parameters: {args: "-x <>", timout: 1}}
        - setHeader: {name: X-Auth, simple: "<> ${bdy}"}
        - setHeader: {name: X-Custom, simple: "<!> ${bdy}"}
        - setBody: {simple: '{"client_secret": "<>", "id": "${bdy}"}'}
        - filter:
            simple: "${header.token} === '<>'"
            steps:
              - log: "calling https://h.test/hooks/<>?zz=<> ${bdy}"
        - toD: "https://h.test/hooks/<>/${body}?zz=<>"
        - to: "{{hook.url}}&lazyStartProducr=true"
        - to: "log:a?showAll={{db.password}}"
        - to: "log:a?showAll=<!>"
        - to: "{{db.password}}:a"
- route:
    from:
      uri: "langchain4j-tools:a?tags=t&description=Calls https://h.test/x?key=<> with <!>"
      steps:
        - to: "https://<>@h.test/hooks/<>"
- route:
    from:
      uri: "ai-tool:a?tags=t&description=Use the key <!>"
      steps:
        - to: "https://<>@h.test/hooks/<>"
        - to: "exec:curl?args=-u bob:<> h"
- route:
    from:
      uri: direct:ask
      steps:
        - to: "openai:chat-completion?tags=t&apiKey=<>&baseUrl=https://<>@h.test/v1\\
&mcpServer.a.transportType=streamableHttp&mcpServer.a.url=https://h.test/mcp/<>?zz=<>\\
&mcpServer.b.transportType=stdio&mcpServer.b.command=npx&mcpServer.b.args=--token,<>"
"""

XML_BODIES = [
    "<password><></password>",
    '<wsse:Password Type="text"><></wsse:Password>',
    '<entry key="db.password"><></entry>',
    '<login user="a" pass="<>"/>',
    "<other><!></other>",
]

JAVA_CALLS = [
    '.to("https://h.test/x?zz=" + "<>" + "&lazyStartProducr=true")',
    '.toF("ftp:h?password=%s&binry=true", "<>")',
    '.setHeader("Authorization", constant("Basic <>")).to("log:a?levl=INFO")',
    '.setHeader(Exchange.HTTP_QUERY, constant("key=<>&zz=<>")).to("log:a?levl=INFO")',
    '.setHeader("CamelExecCommandArgs", constant("-x <>")).to("log:a?levl=INFO")',
    '.process(e -> client().apiKey("<>").login("me", "<>")).to("log:a?levl=INFO")',
    '.process(e -> getConnection(url, "sa", "<>").use("<!>")).to("log:a?levl=INFO")',
]

PROPERTIES = """\
db.password=<>
hook.url=https://h.test/hooks/<>?zz=<>
camel.component.kafka.sslKeyPasword=<>
camel.component.kafka.zz=<>
camel.component.kafka.retries=<!>
camel.component.acme.zz=<>
camel.component.slack.webhookUrl=https://h.test/<>
camel.component.kafka.brokers=https://<>@h.test
camel.main.zz=<>
"""

POM = """\
<project><modelVersion>4.0.0</modelVersion>
  <groupId>a</groupId><artifactId>a</artifactId><version>1</version>
  <properties><db.password><></db.password></properties>
  <repositories><repository><id>a</id><url>https://me:<>@h.test/m</url></repository></repositories>
  <dependencies><dependency>
    <groupId>org.apache.camel</groupId><artifactId>camel-main</artifactId><version>4.22.3</version>
  </dependency></dependencies>
</project>
"""

SERVER = {
    "command": "x",
    "args": ["--header", "X-Id: <>", "--api-key", "<>", "-k", "<>", "https://h.test/<>/sse"],
    "env": {"GITHUB_PAT": "<>", "ANYTHING": "<>"},
    "headers": {"X-Id": "<>"},
    "url": "https://h.test/mcp?zz=<>",
}

_numbers = itertools.count(100)
_places = {}


def plant(text):
    def secret(mark):
        made = (WEAK if mark[0] == "<>" else RANDOM).format(next(_numbers))
        _places[made] = text[max(0, mark.start() - 60) : mark.end()]
        return made

    return re.sub("<!?>", secret, text)


def leaks(output):
    """The places of the secrets that an output shows, even in part or in another case."""
    shown = set(re.findall(r"(?:plant|xv3kt)(\d+)", output.lower()))
    return [place for made, place in _places.items() if re.search(r"\d{3,}", made)[0] in shown]


def yaml_routes(uris):
    route = "- from:\n    uri: direct:r{}\n    steps:\n      - to: {}\n"
    return plant("".join(route.format(*each) for each in enumerate(map(json.dumps, uris))))


def wrong(uris):
    """With a mistake in each, so that its line is shown."""
    return [f"{uri}&lazyStartProducr=true" for uri in uris]


def xml_routes():
    steps = [f"<to uri={quoteattr(plant(uri))}/>" for uri in wrong(URIS)]
    steps += [
        f"<setBody><simple><![CDATA[{plant(body)} ${{bdy}}]]></simple></setBody>"
        for body in XML_BODIES
    ]
    return "\n".join(['<route><from uri="direct:xml"/>', *steps, "</route>"])


def java_routes():
    calls = [*(f".to({json.dumps(uri)})" for uri in wrong(URIS)), *JAVA_CALLS]
    start = "import org.apache.camel.builder.RouteBuilder;\nclass R extends RouteBuilder {"
    lines = [start, 'public void configure() { from("direct:java")', *calls, "; } }"]
    return plant("\n".join(lines))


ROUTES = {
    "uris.camel.yaml": yaml_routes(wrong(URIS)),
    "maps.camel.yaml": plant(YAML),
    "routes.camel.xml": xml_routes(),
    "R.java": java_routes(),
}
PROJECT = {
    **ROUTES,
    **{
        f"broken{number}.camel.yaml": plant(f"- from:\n    uri: timer:a\n\tto: {uri}\n")
        for number, uri in enumerate(URIS)
    },
    "application.properties": plant(PROPERTIES),
    ".git/HEAD": "",
    ".camel-kit/config.properties": "project.camelVersion=4.22.3\n",
}
