import pytest

from tests.marked_projects import assert_marked, report_of, steps

RULES = ["plain-text-secret"]
MARK = "warning: plain-text-secret"


@pytest.mark.parametrize("version", ["4.22.3", "4.14.9"])
def test_in_routes(write, version):
    routes = steps(
        f"- to: ftp://h/d?username=orders&password=k7Qp2vLx  # {MARK}",
        f"- to: ftp://h/d?password=RAW(k7&Qp2)  # {MARK}",
        f"- to: ftp://me:k7Qp2vLx@h/d  # {MARK}",
        f"- to: ftp://{{{{host:h}}}}/d?password=k7Qp2vLx  # {MARK}",
        f"- toD: https://h/${{header.id}}?api_key=k7Qp2vLx  # {MARK}",
        f"- to:\n    uri: ftp:h\n    parameters:\n      password: k7Qp2vLx  # {MARK}",
        f"- setHeader: {{name: Authorization, constant: Bearer k7Qp2vLx}}  # {MARK}",
        f"- marshal: {{pgp: {{password: k7Qp2vLx}}}}  # {MARK}",
        "- to: ftp://me@h/d?username=orders&account=sales&password={{env:PASSWORD}}",
        "- to: ftp://h/d?password=RAW({{a:k7Qp2vLx}})",
        "- to: ftp://h/d?password=changeme",
        "- to: ftp://h/d?password=<your password>",
        "- to: ftp://h/d?password=xxxxxx",
        "- to: sftp://h/d?privateKey=#key&privateKeyFile=id_rsa",
        "- to: smtp://h:25?to=a@example.org",
        "- setHeader: {name: Authorization, simple: 'Bearer ${variable.token}'}",
        "- split: {tokenize: {token: order}, steps: [log: a]}",
    )
    assert_marked(write({"a.camel.yaml": routes}), RULES, version)


def test_in_properties(write):
    lines = [
        f"# {MARK}\ncamel.component.kafka.sslKeyPassword=k7Qp2vLx",
        f"# {MARK}\ndb.password=k7Qp2vLx",
        f"# {MARK}\ndb.url=jdbc:sqlserver://h;user=sa;password=k7Qp2vLx",
        f'# {MARK}\ncamel.component.kafka.saslJaasConfig=M required password="k7Qp2vLx";',
        f"# {MARK}\nftp.login=k7Qp2vLx",
        "a.password=ENC(k7Qp2vLx)\nb.password=${B}\nc.password=\nd.password=YOUR_PASSWORD_HERE",
        "e.url=jdbc:oracle:thin:@h:1521/x\ne.secret-name=orders\ne.private-key=keys/a.pem",
    ]
    files = {
        "application.properties": "\n".join(lines),
        "application-dev.properties": "db.password=k7Qp2vLx",
        "messages.properties": "login.password=Kennwort",
        "a.camel.yaml": steps("- to: ftp://h/d?password={{ftp.login}}"),
        "src/test/resources/b.camel.yaml": steps("- to: ftp://h/d?password=k7Qp2vLx"),
    }
    assert_marked(write(files), RULES)


def test_in_beans_and_java(write):
    files = {
        "a.camel.yaml": f"""
            - beans:
                - name: a
                  type: org.example.Source
                  properties:
                    username: orders
                    password: k7Qp2vLx  # {MARK}
        """,
        "context.xml": f"""
            <beans xmlns="http://www.springframework.org/schema/beans">
              <bean id="b" class="org.example.Source">
                <property name="password" value="k7Qp2vLx"/> <!-- {MARK} -->
                <property name="trustStorePassword" value="${{store}}"/>
              </bean>
              <camelContext xmlns="http://camel.apache.org/schema/spring"/>
            </beans>
        """,
        "R.java": f"""
            import org.apache.camel.builder.RouteBuilder;
            class R extends RouteBuilder {{
              public void configure() {{
                from("ftp://h/d?password=" + "k7Qp2vLx") // {MARK}
                  .setHeader("X-Api-Key", constant("k7Qp2vLx")) // {MARK}
                  .to("ftp://h/e?password=" + System.getenv("A"));
              }}
            }}
        """,
    }
    findings = assert_marked(write(files), RULES)
    assert "k7Qp2vLx" not in repr(findings)


def test_a_jaas_entry_is_named_by_its_option(write):
    jaas = 'a.PlainLoginModule required username="a" password="k7Qp2vLx";'
    folder = write({"application.properties": f"camel.component.kafka.sasl-jaas-config={jaas}"})
    [finding] = report_of(folder).findings
    assert finding.message.startswith("'camel.component.kafka.sasl-jaas-config' is a secret")


def test_a_route_that_is_named_for_tokens_masks_nothing_after_it(write):
    chain = 'from("direct:newToken")\n.setHeader("access_token", constant("k7Qp2vLx"));'
    code = f"class A extends RouteBuilder {{ void configure() {{ {chain} }} }}"
    [finding] = report_of(write({"A.java": code})).findings
    assert finding.message.startswith("'access_token' is")
    assert "k7Qp2vLx" not in finding.excerpt.text


def test_a_password_for_the_developers_own_server_is_no_secret(write):
    properties = """
local.jdbc.url=jdbc:postgresql://localhost:5432/orders
local.password=k7Qp2vLx
remote.url=jdbc:postgresql://db.example.org/orders
# warning: plain-text-secret
remote.password=k7Qp2vLx
proxy.host=localhost
# warning: plain-text-secret
proxy.apiKey=k7Qp2vLx
"""
    assert_marked(write({"a.camel.yaml": steps("- log: a"), "application.properties": properties}))
