from tests.validation.pitfalls import messages, start, structure, text

CASES = {**text.CASES, **structure.CASES, **start.CASES, **messages.CASES}
ARTIFACTS = (
    "camel-sql",
    "camel-http",
    "camel-quartz",
    "camel-jackson",
    "com.h2database:h2:2.3.232",
)
