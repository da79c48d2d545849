from tests.validation.pitfalls import start, structure, text

CASES = {**text.CASES, **structure.CASES, **start.CASES}
ARTIFACTS = (
    "camel-sql",
    "camel-http",
    "camel-quartz",
    "camel-jackson",
    "com.h2database:h2:2.3.232",
)
