import pytest

from tests.marked_projects import assert_marked, steps


@pytest.mark.parametrize("version", ["4.22.3", "4.0.0"])
def test_credentials_and_internet_hosts_are_reported(write, version):
    routes = steps(
        "- to: ftp://files/in?password={{env:A}}  # warning: clear-text",
        "- to: smtp://mail:25?password={{env:A}}  # warning: clear-text",
        "- to: http://orders:8080/a?authPassword={{env:A}}  # warning: clear-text",
        "- to: http://api.acme.com:8080/a  # warning: clear-text",
        "- to: http://8.8.8.8/a  # warning: clear-text",
        "- to: http://{{partner}}/a  # warning: clear-text",
        "- to: {uri: ftp, parameters: {host: files.acme.com}}  # warning: clear-text",
    )
    files = {"a.camel.yaml": routes, "application.properties": "partner=api.acme.com"}
    assert_marked(write(files), ["clear-text"], version)


def test_encrypted_internal_and_unknown_hosts_are_not_reported(write):
    routes = steps(
        "- to: https://api.acme.com/a?authPassword={{env:A}}",
        "- to: smtp://mail.acme.com?password={{env:A}}&mail.smtp.starttls.enable=true",
        "- to: smtp://mail.acme.com?javaMailProperties=#mail",
        "- to: http://localhost:8080/a?authPassword={{env:A}}",
        "- to: http://[::1]:8080/a?authPassword={{env:A}}",
        "- to: http://orders:8080/a",
        "- to: http://orders.shop.svc.cluster.local/a",
        "- to: http://10.0.0.7/a",
        "- to: http://{{env:HOST}}/a?authPassword={{env:A}}",
        "- to: http://{{partner}}/a",
        "- to: kafka:orders?brokers=kafka.acme.com:9092",
    )
    files = {
        "a.camel.yaml": routes,
        "b.camel.yaml": "- beans: [{name: mail, type: java.util.Properties}]",
        "application.properties": "partner=orders",
        "application-dev.properties": "partner=sandbox.acme.com",
    }
    assert_marked(write(files), ["clear-text"])
