"""What Spring Boot and Quarkus do on their own, which no artifact of Camel says."""

NEVER_CONFIGURED = ("org.springframework.web.client.RestTemplate", "java.time.Clock")
"""No auto-configuration makes a bean of these types."""

CONFIGURED_BY_MODULE = {
    "com.fasterxml.jackson.databind.ObjectMapper": "org.springframework.boot.jackson2",
    "javax.sql.DataSource": "org.springframework.boot.jdbc",
    "org.springframework.jdbc.core.JdbcTemplate": "org.springframework.boot.jdbc",
}
"""From Spring Boot 4 on, a bean of each type needs the module that has this package."""

DRIVER_PACKAGES = {
    "h2": "org.h2",
    "mariadb": "org.mariadb.jdbc",
    "mysql": "com.mysql",
    "oracle": "oracle.jdbc",
    "postgresql": "org.postgresql",
    "sqlite": "org.sqlite",
    "sqlserver": "com.microsoft.sqlserver",
}
"""The package of the driver that DatabaseDriver picks for each kind of JDBC URL."""

EMBEDDED_DATABASES = ("org.h2", "org.hsqldb", "org.apache.derby")
"""EmbeddedDatabaseConnection needs no URL for these."""

H2_KEYWORDS = frozenset(
    {"day", "end", "from", "group", "hour", "limit", "minute", "month", "offset", "order"}
    | {"row", "second", "set", "table", "to", "user", "value", "values", "when", "year"}
)
"""The keywords of H2 2 that read like names. It refuses them in every mode, unless quoted."""

CONDITION_PREFIXES = ("Conditional", "Profile", "IfBuild", "UnlessBuild", "LookupIf")
"""An annotation of Spring or Quarkus whose name starts so may keep a class from being used."""
