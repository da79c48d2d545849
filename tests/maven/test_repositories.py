import datetime
import ipaddress
import os
import socket
import ssl
import subprocess
import sys
import threading
from base64 import b64encode

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from kit.errors import UnavailableError, UsageError
from kit.maven import download, integrity
from kit.maven.coordinate import Coordinate
from kit.maven.repositories import Repositories
from kit.maven.resolution_error import without_repeats
from kit.project.binding import BindingRequest
from kit.project.resolver import bind
from tests.maven_machine import jar, pom, sha1, tags

WANTED = Coordinate("com.acme", "thing", "1.0")
PATH = f"/{WANTED.path}"
JAR = jar()
PUBLISHED = {PATH: JAR, f"{PATH}.sha1": sha1(JAR) + b"  thing-1.0.jar\n"}
FETCH = [
    sys.executable,
    "-c",
    "from kit.maven.repositories import *;"
    f"print(Repositories().fetch(Coordinate.parse('{WANTED}')))",
]


def failure(repositories=None):
    with pytest.raises(UnavailableError) as raised:
        (repositories or Repositories()).fetch(WANTED)
    return str(raised.value)


def put(folder, path, data):
    file = folder / path.lstrip("/")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    return file


def login(password, more=""):
    return tags(servers=tags(server=tags(id="company", username="ann", password=password) + more))


def basic(text):
    return f"Basic {b64encode(text.encode()).decode()}"


def test_downloads_once_and_then_works_offline(mirror):
    mirror.files |= PUBLISHED
    assert Repositories().fetch(WANTED).read_bytes() == JAR
    assert Repositories(offline=True).fetch(WANTED).read_bytes() == JAR
    assert sorted(path for path, _ in mirror.requests) == list(PUBLISHED)


def test_local_repository_then_given_ones_then_mirror(mirror, serve, home):
    mirror.files[PATH] = jar("mirror")
    given = serve({PATH: jar("given")})
    local = put(home / "elsewhere", PATH, jar("local"))
    mirror.configure(tags(localRepository="${user.home}/elsewhere"))
    assert Repositories(given.url).fetch(WANTED) == local

    local.write_bytes(b"cut short")
    assert Repositories(given.url).fetch(WANTED).read_bytes() == jar("given")
    assert not mirror.requests


@pytest.mark.parametrize("spelling", [str, lambda folder: folder.as_uri()])
def test_a_folder_is_a_repository_even_offline(home, tmp_path, spelling):
    file = put(tmp_path / "dépôt one", PATH, JAR)
    repositories = Repositories(spelling(tmp_path / "dépôt one"), offline=True)
    assert repositories.fetch(WANTED) == file

    put(tmp_path / "dépôt one", f"{PATH}.sha1", sha1(b"other"))
    assert "(damaged)" in failure(repositories)


@pytest.mark.parametrize("variable", [None, "GRADLE_USER_HOME"])
def test_gradles_cache_saves_the_download(mirror, home, monkeypatch, variable):
    monkeypatch.delenv("GRADLE_USER_HOME", raising=False)
    gradle = home / ("moved" if variable else ".gradle")
    if variable:
        monkeypatch.setenv(variable, str(gradle))

    folder = gradle / "caches/modules-2/files-2.1/com.acme/thing/1.0"
    put(folder, "0damaged/thing-1.0.jar", b"cut short")
    file = put(folder, f"{sha1(JAR).decode()}/thing-1.0.jar", JAR)
    assert Repositories().fetch(WANTED) == file
    assert not mirror.requests


def test_a_forbidden_checksum_file_means_that_there_is_none(mirror):
    mirror.files |= {PATH: JAR} | {f"{PATH}.{name}": 403 for name in integrity.ALGORITHMS}
    assert Repositories().fetch(WANTED).read_bytes() == JAR


def test_a_checksum_in_a_header_is_checked_and_saves_requests(mirror):
    def with_header(checksum):
        head = b"HTTP/1.0 200 OK\r\nX-Checksum-SHA1: %s\r\n\r\n" % checksum
        return lambda handler: handler.wfile.write(head + JAR)

    other = Coordinate("com.acme", "other", "1.0")
    mirror.files |= {f"/{other.path}": with_header(sha1(JAR)), PATH: with_header(sha1(b"wrong"))}
    repositories = Repositories()
    assert repositories.fetch(other).read_bytes() == JAR
    assert "sha1 checksum" in failure(repositories)
    assert f"{PATH}.sha1" not in dict(mirror.requests)


def test_failure_names_coordinate_places_and_way_out(mirror, home):
    message = failure()
    for part in (str(WANTED), str(home / ".m2"), f"{mirror.url} (not found)", "--repos"):
        assert part in message


def test_offline_flag_of_settings(mirror):
    mirror.configure(tags(offline="true"))
    assert "settings.xml says <offline>" in failure()
    with pytest.raises(UnavailableError):
        Repositories().client()
    assert not mirror.requests


def cut_short(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 999999\r\n\r\n" + JAR[:20])


@pytest.mark.parametrize("mishap", [503, 429, cut_short, jar("wrong")])
def test_retries(mirror, mishap):
    mirror.files |= PUBLISHED | {PATH: [mishap, mishap, JAR]}
    assert Repositories().fetch(WANTED).read_bytes() == JAR


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({PATH: JAR, f"{PATH}.sha1": sha1(b"other")}, "sha1 checksum"),
        ({PATH: JAR, f"{PATH}.sha512": b"0" * 128}, "sha512 checksum"),
        ({PATH: JAR, f"{PATH}.sha1": 500}, "HTTP 500"),
        ({PATH: b"<html>Please log in</html>"}, "not a jar"),
        ({PATH: 401}, "<server>"),
        ({PATH: PATH}, "redirects without end"),
        ({PATH: jar("x" * 2**21)}, "larger than the limit"),
    ],
)
def test_nothing_doubtful_is_kept(mirror, home, monkeypatch, files, cause):
    monkeypatch.setattr(download, "MAX_JAR_BYTES", 2**20)
    mirror.files |= files
    assert cause in failure()
    assert {file.suffix for file in (home / "cache").rglob("*thing-*")} <= {".lock"}


def test_damaged_cache_is_fetched_again(mirror):
    mirror.files |= PUBLISHED
    Repositories().fetch(WANTED).write_bytes(jar("two"))
    assert Repositories().fetch(WANTED).read_bytes() == JAR


def test_kill_in_mid_download_leaves_nothing_behind(mirror, home):
    started, killed = threading.Event(), threading.Event()

    def stall(handler):
        cut_short(handler)
        started.set()
        killed.wait(60)

    mirror.files |= PUBLISHED | {PATH: [stall, JAR]}
    with subprocess.Popen(FETCH) as process:
        assert started.wait(60)
        process.kill()
    killed.set()

    assert list((home / "cache").rglob("*.part"))
    assert Repositories().fetch(WANTED).read_bytes() == JAR
    assert not list((home / "cache").rglob("*.part"))


def test_two_processes_download_once(mirror):
    mirror.files |= PUBLISHED
    processes = [subprocess.Popen(FETCH, stdout=subprocess.PIPE) for _ in range(2)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [path for path, _ in mirror.requests].count(PATH) == 1


def test_full_disk(mirror):
    pytest.importorskip("resource")
    mirror.files[PATH] = jar("x" * 100_000)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000));"
    result = subprocess.run(
        [sys.executable, "-Bc", limit + FETCH[2]], capture_output=True, text=True
    )
    assert "can't write to" in result.stderr
    assert Repositories().fetch(WANTED).read_bytes() == mirror.files[PATH]


def test_progress_is_a_plain_line_and_on_a_terminal_a_bar(mirror, monkeypatch):
    pty = pytest.importorskip("pty")
    mirror.files[PATH] = jar("x" * 300_000)
    piped = subprocess.run(FETCH, capture_output=True, text=True)
    assert piped.stderr == f"kit: downloading thing-1.0.jar from {mirror.url}\n"

    Repositories().fetch(WANTED).unlink()
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    watched = subprocess.run(FETCH, stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.close(terminal)
    assert b"\x1b[" in os.read(screen, 9999)
    assert watched.stdout == piped.stdout
    os.close(screen)


def test_a_silent_server_is_asked_only_once(mirror, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", httpx2.Timeout(0.3))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        repositories = Repositories(f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "timed out" in failure(repositories)
    assert "timed out" in failure(repositories)


def test_credentials_stay_with_their_host(mirror, serve, monkeypatch):
    storage = serve({"/blob": JAR})
    mirror.files |= PUBLISHED | {PATH: f"{storage.url}/blob"}
    monkeypatch.setenv("TOKEN", "t0ken")
    header = tags(property=tags(name="Private-Token", value="${env.TOKEN}"))
    mirror.configure(login("${env.TOKEN}", tags(configuration=tags(httpHeaders=header))))
    Repositories().fetch(WANTED)

    sent = mirror.requests[0][1]
    assert (sent["Authorization"], sent["Private-Token"]) == (basic("ann:t0ken"), "t0ken")
    assert not {"Authorization", "Private-Token"} & set(storage.requests[0][1])


def test_password_in_an_address_is_sent_and_never_shown(mirror, serve):
    given = serve()
    message = failure(Repositories(given.url.replace("//", "//ann:p%40ss@")))
    assert given.requests[0][1]["Authorization"] == basic("ann:p@ss")
    assert "p%40ss" not in message
    assert given.url in message


def test_encrypted_password(mirror, home):
    """Both values were made by Maven 3.8.7's --encrypt-master-password and --encrypt-password."""
    mirror.configure(login("changed in May {8nTJ9/2hLOoH0TOVAwaMpUaHlh/gODudZejMAp9vb1Q=}"))
    assert "can't be decrypted" in failure()
    assert not mirror.requests

    master = tags(master="{Qq88iirumHYH95wJu99xoob7hHpWgOFHapF3z9hZw48=}")
    (home / ".m2/settings-security.xml").write_text(tags(settingsSecurity=master))
    failure()
    assert mirror.requests[0][1]["Authorization"] == basic("ann:s3cret:pass")


# Made by plexus-sec-dispatcher 4.1.0, the library that Maven 4 uses.
MAVEN_4_MASTER = "mäster key"
MAVEN_4_PASSWORD = (
    "{[name=master,cipher=AES/GCM/NoPadding,version=4.1]"
    "C7LsXfZLWVhowX8Ptwj6rTws31o4UQttFSvpzXgleC6kXzNEtTNX97ZFS7OmTZxrjOu6LDuPrw==}"
)


@pytest.fixture
def master_source(home, monkeypatch):
    """Writes settings-security4.xml, on a machine that has the master password in each form."""
    monkeypatch.setenv("MASTER", MAVEN_4_MASTER)
    monkeypatch.setenv("TOKEN", "s3cret:pass")
    monkeypatch.setenv("MAVEN_OPTS", f"-Xmx1g '-Dmaster={MAVEN_4_MASTER}'")
    put(home, "master", f"# a comment\r\n {MAVEN_4_MASTER}\r\n".encode())

    def configure(source):
        entry = tags(property=tags(name="source", value=source.replace("~", str(home))))
        master = tags(configuration=tags(name="master", properties=entry))
        text = tags(settingsSecurity=tags(configurations=master))
        put(home, ".m2/settings-security4.xml", text.encode())

    return configure


@pytest.mark.parametrize(
    ("password", "source"),
    [
        (MAVEN_4_PASSWORD, "env:MASTER"),
        (MAVEN_4_PASSWORD, "file:~/master"),
        (MAVEN_4_PASSWORD, "system-property:master"),
        ("{[name=masterSourceLookup,version=4.1]env:TOKEN}", ""),
    ],
)
def test_password_encrypted_by_maven_4(mirror, master_source, password, source):
    master_source(source)
    mirror.configure(login(password))
    failure()
    assert mirror.requests[0][1]["Authorization"] == basic("ann:s3cret:pass")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "settings-security4.xml can't be read"),
        ("env:ABSENT", "it needs ABSENT, which isn't set"),
        ("env:TOKEN", "another master password"),
        ("file:~/absent", "absent can't be read"),
        ("system-property:absent", "the system property absent"),
        ("gpg-agent:.gnupg/S.gpg-agent", "gpg-agent, may ask a person"),
        ("pinentry-prompt:pinentry", "pinentry-prompt, may ask a person"),
        ("s3cret", "not one that kit knows"),
    ],
)
def test_maven_4_password_that_cant_be_decrypted(mirror, master_source, source, cause):
    if source:
        master_source(source)
    mirror.configure(login(MAVEN_4_PASSWORD))

    message = failure()
    assert cause in message
    assert "s3cret" not in message
    assert not mirror.requests


@pytest.mark.parametrize(("direct", "is_proxied"), [("*.acme.test", True), ("x|127.0.*", False)])
def test_proxy(mirror, serve, direct, is_proxied):
    proxy = serve({mirror.url + PATH: jar("proxied")})
    mirror.files[PATH] = JAR
    entry = tags(
        host="127.0.0.1", port=proxy.server_port, username="bo", password="pw", nonProxyHosts=direct
    )
    mirror.configure(tags(proxies=tags(proxy=entry)))

    assert (Repositories().fetch(WANTED).read_bytes() == jar("proxied")) == is_proxied
    with Repositories().client() as client:
        assert (client.get(mirror.url + PATH).content == jar("proxied")) == is_proxied
    assert all(sent["Proxy-Authorization"] == basic("bo:pw") for _, sent in proxy.requests)


@pytest.mark.skipif(sys.platform != "linux", reason="SSL_CERT_FILE is OpenSSL's")
def test_certificates_and_no_redirect_out_of_https(mirror, serve, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem = serialization.Encoding.PEM
    file = tmp_path / "server.pem"
    file.write_bytes(
        certificate.add_extension(address, False).sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    secure = serve({PATH: [f"{mirror.url}/plain", JAR]}, tls)

    assert "doesn't trust its certificate" in failure(Repositories(secure.url))
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    assert "insecure address" in failure(Repositories(secure.url))
    assert Repositories(secure.url).fetch(WANTED).read_bytes() == JAR


def test_snapshot_by_metadata_and_a_local_install_wins(mirror, home):
    snapshot = Coordinate("com.acme", "thing", "2-SNAPSHOT")
    build = tags(snapshot=tags(timestamp="20260101.120000", buildNumber="7"))
    mirror.files |= {
        f"/{snapshot.folder}/maven-metadata.xml": tags(metadata=tags(versioning=build)).encode(),
        f"/{snapshot.folder}/thing-2-20260101.120000-7.jar": JAR,
    }
    assert Repositories().fetch(snapshot).read_bytes() == JAR

    installed = put(home / ".m2/repository", snapshot.path, jar("mine"))
    assert Repositories().fetch(snapshot) == installed


def test_a_binding_asks_again_for_a_parent_and_never_asks_the_projects_repository(
    mirror, serve, write
):
    theirs = serve()
    repositories = tags(repositories=tags(repository=tags(id="theirs", url=theirs.url)))
    uses = ["org.apache.camel:camel-main:${v}"]
    top = write({"pom.xml": pom(parent="com.acme:parent:1", uses=uses, more=repositories)})
    assert "com.acme:parent:1" in bind(top, BindingRequest(), Repositories()).problem

    parent = pom("com.acme:parent:1", properties={"v": "4.18.1"})
    mirror.files["/com/acme/parent/1/parent-1.pom"] = parent.encode()
    assert bind(top, BindingRequest(), Repositories()).camel_version == "4.18.1"
    assert not theirs.requests


def test_broken_settings_and_repos_are_usage_errors(home):
    with pytest.raises(UsageError, match="neither") as raised:
        Repositories("ftp://ann:secret@files.test", offline=True).fetch(WANTED)
    assert "secret" not in str(raised.value)

    (home / ".m2/settings.xml").write_text("<settings>\n<password>a&secret</settings>")
    with pytest.raises(UsageError, match=r"settings\.xml:2") as raised:
        Repositories().fetch(WANTED)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "text", ["a:b", "a:b:..", "..:b:1", "a:b:1/../2", "a:b\\c:1", "a..b:c:1", "a:b:1?x", "a:b:"]
)
def test_a_coordinate_cannot_leave_its_folder(text):
    with pytest.raises(UsageError):
        Coordinate.parse(text)


@pytest.mark.parametrize(
    ("servers", "cause"),
    [
        ("", "no <server> 'company'"),
        (login("${env.VENDOR_TOKEN}"), "needs VENDOR_TOKEN, which isn't set"),
        (login("wrong-secret"), "it refuses the <server> 'company'"),
    ],
)
def test_a_refused_login_says_what_to_mend(mirror, servers, cause):
    mirror.configure(servers)
    mirror.files[PATH] = 401
    message = failure()
    assert cause in message
    assert "wrong-secret" not in message


def test_a_mended_login_is_used_without_a_restart(mirror, home):
    repositories = Repositories()
    mirror.files[PATH] = [401, JAR]
    assert "no <server>" in failure(repositories)

    mirror.configure(login("secret"))
    os.utime(home / ".m2/settings.xml", (1, 1))  # A file system's clock may not have ticked yet.
    assert repositories.fetch(WANTED).read_bytes() == JAR
    assert mirror.requests[-1][1]["Authorization"] == basic("ann:secret")


def test_only_the_ways_out_that_fit_are_named(mirror):
    assert "Check the version" in failure()
    assert failure().count("not found") == 1

    offline = failure(Repositories(offline=True))
    assert "Allow the network" in offline
    assert "Check the version" not in offline


def test_artifacts_missing_together_share_one_explanation(mirror):
    other = failure().replace("thing", "other")
    assert without_repeats([other, failure()]) == ["com.acme:other:1.0 is unavailable.", failure()]
