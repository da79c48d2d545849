"""The values that Camel's code demands of an option, beyond the type that the catalog gives.

Each holds for every Camel 4. checks/test_pitfalls.py compares them with real Camel.
"""

from kit.record import Record


class Form(Record, frozen=True):
    pattern: str
    """A regular expression for the whole of a value that Camel accepts."""

    description: str
    shown_by: str


def _positive(shown_by: str) -> Form:
    return Form(r"(?!0+$|-[0-9]+$).*", "greater than 0", shown_by)


_PERMISSIONS = Form("[0-7]{3,4}", "three octal digits, such as 644", "FileEndpoint")
_DELAYS = Form(r" *[0-9]+ *:.*", "limits and delays, such as 1:1000;3:5000", "RedeliveryPolicy")
_STATUSES = Form(r"[0-9,\s-]+", "codes and ranges, such as 200-299,404", "HttpHelper")

FORMS = {
    ("file", "bufferSize"): _positive("GenericFileEndpoint"),
    ("file", "chmod"): _PERMISSIONS,
    ("file", "chmodDirectory"): _PERMISSIONS,
    ("http", "okStatusCodeRange"): _STATUSES,
    ("https", "okStatusCodeRange"): _STATUSES,
    ("redeliveryPolicy", "delayPattern"): _DELAYS,
    ("sample", "messageFrequency"): _positive("SamplingThrottler"),
    ("seda", "concurrentConsumers"): _positive("SedaConsumer"),
    ("throttle", "timePeriodMillis"): _positive("TotalRequestsThrottler"),
}
"""By the name of the component or step, and of the option."""

TIMER_TIME = r"[0-9]+-[0-9]+-[0-9]+[T +][0-9]+:[0-9]+:[0-9]+.*"
"""What TimerComponent parses as `time` if there is no `pattern`."""

MOST_SEDA_CONSUMERS = 500
"""SedaComponent refuses more, unless `limitConcurrentConsumers` is off."""

DROPPED_HTTP_CLIENT_OPTIONS = {"httpClient.socketTimeout": "httpClient.responseTimeout"}
"""HttpClient 5's RequestConfig.Builder lacks these, which Camel 3 took."""

NEEDING_A_COMPANION = {
    "backoffMultiplier": ("backoffIdleThreshold", "backoffErrorThreshold"),
    "startingDirectoryMustHaveAccess": ("startingDirectoryMustExist",),
}
"""ScheduledPollConsumer and FileConsumer refuse each of these without one of the others."""

ROUTE_SWITCHES = ("autoStartup", "logMask", "messageHistory", "streamCache", "trace")
"""RouteReifier reads these as booleans, although older catalogs list them as text."""

TRIGGER_NUMBERS = ("repeatCount", "repeatInterval")
TRIGGER_PROPERTIES = """
    calendarName cronExpression description endAt endTime fireInstanceId group jobGroup jobName
    misfireInstruction name priority repeatCount repeatInterval startAt startTime timeZone
"""
"""What QuartzEndpoint sets on a trigger. It ignores any other `trigger.` option."""
