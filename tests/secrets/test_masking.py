from random import Random
from string import ascii_letters, digits, hexdigits

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit.secrets.masking import MASK, masked, masked_lines, masked_message, secret_spans

WAYS = [
    "ftp:h?password=<>&binary=true",
    "ftp:h?password=a&<>&binary=true",
    "ftp:h?password=RAW(a)b&c=<>)&binary=true",
    "ftp:h?password=RAW{a <>}",
    'ftp:h?password=a"<>',
    "ftp://me:<>@h/d",
    "ftp://me:a@<>@h/d?x=a@b",
    "ftp://me:a?<>@h/d",
    "ftp://me:a/<>@h/d",
    "ftp:me:<>@h",
    "sql:create user a identified by <>",
    "sql:CREATE USER a IDENTIFIED WITH native BY 'a <>'",
    "snmp:h?snmpCommunity=<>",
    'marshal().pgp("keys.gpg", "me", "<>")',
    "amqp:q?url=amqp://me:<>@h&x=1",
    "url=redis://:<>@h",
    "hosts=amqp://a:<>@h,amqp://b:<>@i",
    "url=jdbc:sqlserver://h;user=sa;password=<>;encrypt=true",
    "url: jdbc:oracle:thin:scott/<>@h:1521/x",
    "x=Endpoint=sb://h/;SharedAccessKeyName=a;SharedAccessKey=<>",
    "https://h/a?sv=1&sig=<>",
    'x=PlainLoginModule required username="a" password="<>";',
    "x=PlainLoginModule required \\\n  username='a' \\\n  password='a <>';",
    'String s = "Module required password=\\"<>\\";";',
    'String s = "Module required password=\\"" + "<>" + "\\";";',
    '<to uri="kafka:t?saslJaasConfig=M required password=&quot;<>&quot;;"/>',
    "db.password = a <>",
    "db.password <>",
    "db.password:<>",
    "db.pass=<>",
    "DB_PASS=<>",
    "%prod.db.PASSWORD=\\\n<>",
    "db.password=a\\\n  b\\\n  <>",
    "# db.password=<>",
    "password: |\n  a\n\n  <>",
    "  - password: >-\n      a: <>",
    "password:\n  <>",
    'password: "a\n  <>"',
    "{user: a, password: <>, x: 1}",
    "{user: a, password: 'a, b: <>'}",
    '{"user":"a","password":"<>"}',
    'body = "{\\"password\\":\\"<>\\"}";',
    'body = "{\\"password\\": \\"<>\\"}";',
    "uri: ftp:h?x={{db.password:<>}}",
    "x: {{env:DB_PASSWORD:<>}}",
    "x={{secret:db/key:<>}}",
    "x=${DB_PASSWORD:<>}",
    '@Value("${db.password:<>}") String a;',
    "ftp:h?password={{a:<>}}&x=1",
    "- name: Authorization\n  constant: <>",
    "  name: X-Api-Key\n  expression:\n    constant:\n      expression: <>",
    "  name: Authorization\n  simple: |\n    <>",
    "  constant: <>\n  name: Authorization",
    "  expression:\n    constant:\n      expression: <>\n  name: Authorization",
    "{name: Authorization, constant: <>}",
    "- key: password\n  value: <>",
    '<property name="password" value="<>"/>',
    '<property name="password"\n  value="<>"/>',
    '<property value="<>" key="db.password"/>',
    '<property name="password">\n<value><></value>',
    '<setHeader id="a" name="Authorization" x="y">\n  <constant>\n <>\n</constant>',
    '<setHeader name="Authorization"><simple><![CDATA[a<<>]]></simple>',
    "<password><></password>",
    '<pgp\n  password="<>" x="1"/>',
    '.to("ftp:h?password=" + "<>" + "&x=1")',
    '.to("ftp:h?password=a"\n  + "<>")',
    '.to("ftp:h?password=" +\n  encode("<>"))',
    '.to("ftp://me:" + "<>" + "@h")',
    '.toF("ftp:h?password=%s&x=%s", "<>", "b")',
    '.toF("ftp:h?password=%s&x=%s",\n  "<>", "b")',
    'uri.append("&password=").append("<>");',
    '.to(ftp("h").password("<>").binary(true))',
    '.password(\n  "a" + "<>")',
    'source.setPassword("<>".toCharArray());',
    'new UsernamePasswordCredentials("me", "<>")',
    '.setHeader("Authorization", constant("<>"))',
    '.setHeader("Authorization")\n  .constant("<>")',
    '.setHeader(HttpHeaders.AUTHORIZATION, constant("<>"))',
    '.setHeader(HttpHeaders.AUTHORIZATION).constant("<>")',
    'map.put("password", "<>");',
    'static final String PASSWORD =\n  "<>";',
    'String password = """\n<>\n""";',
    'String password = env("A", "<>");',
    "-H 'Authorization: Bearer <>'",
    "-----BEGIN RSA PRIVATE KEY-----\n<>\n-----END",
    "İİİİİİİİİİİİ x?password=<>",
    "dbPass: <>",
    "GITHUB_PAT=<>",
    "X-Auth: <>",
    "body=a%26password%3D<>",
    "&lt;password&gt;<>&lt;/password&gt;",
    '<password encrypted="false"><></password>',
    '<prop key="db.password"><></prop>',
    "${header.token} == '<>'",
    "https://<>@h/x",
    "https://h/hooks/<>/x",
    "https://h/x?anything=<>&a=1",
    "x={{base}}/x?anything=<>",
    "a:b?url=https://h/x?anything=<>",
    "curl -u me:<> h",
    "curl -H 'X-Id: <>' h",
    "mysql -p<>",
    "redis-cli -a <>",
    "tool --key <>",
    "stripe.key=<>",
    "path: /hooks/<>",
    "https://h/x?<>",
    "https://h/x?a=b'<>",
    "https://h/x;jsessionid=<>",
    '<credentials user="a" value="<>"/>',
    "<entry key='password'><></entry>",
    "name: CamelExecCommandArgs\nsimple: -x <> ${body}",
    "args:\n  - --password\n  - <>",
    '"args": [\n  "--token",\n  "<>"\n]',
    '"env": {\n  "A": "b",\n  "ANYTHING": "<>"\n}',
    'env = { ANYTHING = "<>" }',
    '[servers.a.env]\nANYTHING = "<>"',
]


@pytest.mark.parametrize("way", WAYS)
def test_a_secret_is_masked(way):
    shown = masked(way.replace("<>", "hunter2x"))
    assert ("hunter" in shown, "2x" in shown, MASK in shown) == (False, False, True)


@pytest.mark.parametrize(
    "text",
    [
        "ftp:h?password={{ftp.password}}&binary=true",
        "password: '{{secret:db/password}}'",
        "password=${DB_PASSWORD}",
        "ftp:h?passiveMode=true&username=me",
        "smtp://h:25?to=a@example.org",
        "http://h:8080/users/@me",
        "aws-secrets-manager:a?region=eu",
        "- tokenize: ','",
        "secretName: orders",
        "ftp has no option 'pasword' in Camel 4.22.3",
        "url: jdbc:oracle:thin:@h:1521/x",
        "https://api.example.org/v2/oauth2/orders/2024?page=2&id=${header.id}&all=true",
        "org.apache.camel.component.aws2.s3.AWS2S3Component in camel-langchain4j-chat:4.22.3",
        "${header.CamelAwsSqsMD5OfBody} at ${date:now:yyyyMMddHHmmssSSS}",
        "resourceUri: kaoto-datamapper-8f5bb2dd.xsl",
        '"args": ["serve", "camel", "--tools", "camel_docs_search"]',
        '"env": {"KIT_REPOS": "${KIT_REPOS}"}',
        "author: me, path: /a/b, bypass: always",
    ],
)
def test_other_text_is_left(text):
    assert masked(text) == text


@pytest.mark.parametrize("alphabet", [ascii_letters + digits, hexdigits[:16], ascii_letters + "+/"])
def test_random_keys_are_masked_without_a_name(alphabet):
    random = Random(0)
    keys = ["".join(random.choices(alphabet, k=32)) for _ in range(300)]
    assert [key for key in keys if key in masked(f"to: log:{key}")] == []


def test_a_token_before_githubs_fixed_password_is_masked():
    assert "plainword" not in masked("https://plainword:x-oauth-basic@github.com/a")


def test_lines_keep_their_number():
    assert masked_lines(["password: |", "  a", "  b", "c: d"]) == [
        *(f"password: {MASK}", f"  {MASK}", f"  {MASK}", "c: d")
    ]


def test_a_message_keeps_its_prose_and_its_paths():
    message = "the token: it has expired, see /tmp/tmp.qx0kHyq7Bo/log"
    assert masked_message(message) == message
    assert masked_message("https://me:a1@h is down") == f"https://me:{MASK}@h is down"


def test_what_follows_a_secret_is_left():
    assert masked("token: a ${header.id}") == f"token: {MASK}${{header.id}}"
    assert (
        masked('to("ftp:h?password=a&x=1").to("b")') == f'to("ftp:h?password={MASK}&x=1").to("b")'
    )
    assert masked("  password: a\n  host: b") == f"  password: {MASK}\n  host: b"


PIECES = ["password", "=", ":", " ", "\n", '"', "'", "\\", "(", ")", "{{", "}}", "@", "&", "a", ">"]


@given(st.lists(st.sampled_from([*PIECES, "RAW(", "value", "name", "://", "+", ","]), max_size=30))
def test_spans_are_ordered_and_within_any_text(pieces):
    text = "".join(pieces)
    edges = [edge for span in secret_spans(text) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
