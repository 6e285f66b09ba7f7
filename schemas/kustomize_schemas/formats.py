"""The shapes that the API server demands of names, labels, quantities and the like."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from typing import NamedTuple

from kustomize_schemas import go_values
from kustomize_schemas.schedules import is_schedule


class Format(NamedTuple):
    """`noun` and `rule` complete "... is not {noun}: {rule}". Other JSON types pass."""

    noun: str
    rule: str
    text: Callable[[str], object] | None = None
    number: Callable[[float], object] | None = None
    is_name: bool = False

    def accepts(self, value: object) -> bool:
        if isinstance(value, str):
            passes = _remembered if len(value) <= _LONGEST_REMEMBERED else _passes
            return self.text is None or passes(self.text, value)
        if isinstance(value, int | float):
            return self.number is None or bool(self.number(value))
        return True


def _passes(test: Callable[[str], object], text: str) -> bool:
    return bool(test(text))


_remembered = lru_cache(maxsize=4096)(_passes)  # Many objects have the same labels.
_LONGEST_REMEMBERED = 100


def _matches(pattern: str, longest: int = 1 << 30) -> Callable[[str], object]:
    compiled = cache(lambda: re.compile(pattern))
    return lambda text: len(text) <= longest and compiled().fullmatch(text)


def _name(noun: str, rule: str, test: Callable[[str], object]) -> Format:
    return Format(noun, rule, test, is_name=True)


_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = rf"{_LABEL}(\.{_LABEL})*"
_ENDS = "starting and ending with a letter or digit"
_is_subdomain = _matches(_SUBDOMAIN, 253)
_is_letter_label = _matches(f"(?=[a-z]){_LABEL}", 63)
_is_word = _matches("[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?", 63)
_is_port_name = _matches("(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*", 15)
# Go's parser is laxer than the documented grammar: it takes "." and a lone suffix as zero.
_is_quantity = _matches(r"[-+]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?")
_UNITS = {
    **{unit.strip(): Decimal(1000) ** power for power, unit in enumerate("num kMGTPE", -3)},
    **{f"{unit}i": Decimal(1024) ** power for power, unit in enumerate("KMGTPE", 1)},
}


def _is_qualified(text: str) -> object:
    prefix, slash, name = text.rpartition("/")
    return _is_word(name) and (not slash or _is_subdomain(prefix))


def _is_base64(text: str) -> object:
    joined = text.replace("\n", "").replace("\r", "")
    return len(joined) % 4 == 0 and re.fullmatch("[A-Za-z0-9+/]*={0,2}", joined)


def _is_moment(text: str) -> bool:
    try:
        return go_values.moment(text) == text
    except ValueError:
        return False


def _climbs(path: str) -> bool:
    return ".." in path.split("/")


def ip_address(text: str) -> IPv4Address | IPv6Address | None:
    """As the fields of built-in kinds read it, where a number may have leading zeros."""
    try:
        return go_values.address(text, is_lax=True)
    except ValueError:
        return None


def ip_network(text: str) -> IPv4Network | IPv6Network | None:
    try:
        return ipaddress.ip_network(go_values.prefix(text, is_lax=True), strict=False)
    except ValueError:
        return None


def _subdomain(longest: int) -> Format:
    rule = f"use at most {longest} lower-case letters, digits, '-' and '.', {_ENDS}"
    return _name("a valid name", rule, _matches(_SUBDOMAIN, longest))


def _between(noun: str, least: int, most: int) -> Format:
    rule = f"use a number from {least} to {most}"
    return Format(noun, rule, number=lambda number: least <= number <= most)


_KEY_RULE = (
    f"after an optional DNS name and '/', use at most 63 letters, digits, '-', '_' and '.', {_ENDS}"
)
_PORT_NAME_RULE = "at most 15 lower-case letters, digits and single inner '-', with a letter"

FORMATS: dict[str, Format] = {
    "dns-label": _name(
        "a valid name",
        f"use at most 63 lower-case letters, digits and '-', {_ENDS}",
        _matches(f"({_LABEL})?", 63),
    ),
    "dns-1035-label": _name(
        "a valid name",
        "use at most 63 lower-case letters, digits and '-', starting with a letter and not ending"
        " with '-'",
        _is_letter_label,
    ),
    "kind": _name(
        "a valid kind",
        "use at most 63 letters and digits, starting with a letter",
        lambda text: _is_letter_label(text.lower()),
    ),
    "dns-subdomain": _subdomain(253),
    # A Job's name becomes a label value, and a CronJob adds 11 characters to name its Jobs.
    "job-name": _subdomain(63),
    "cron-job-name": _subdomain(52),
    "path-segment": _name("a valid name", "use no '/' or '%'", _matches(r"(?!\.\.?$)[^/%]*")),
    "host": _name(
        "a valid host",
        "use a lower-case DNS name without scheme, port or path; only a leading '*.' is a wildcard",
        _matches(rf"((\*\.)?{_SUBDOMAIN})?", 253),
    ),
    "label-key": _name("a valid label key", _KEY_RULE, _is_qualified),
    "annotation-key": _name(
        "a valid annotation key", _KEY_RULE, lambda text: _is_qualified(text.lower())
    ),
    "qualified-name": _name("a valid name", _KEY_RULE, _is_qualified),
    "provisioner": _name("a valid name", _KEY_RULE, lambda text: _is_qualified(text.lower())),
    "controller-name": _name(
        "a valid controller name",
        "use a DNS name, '/' and a path, as in 'example.com/controller'",
        _matches(rf"{_SUBDOMAIN}/[-A-Za-z0-9/._~%!$&'()*+,;=:]+", 250),
    ),
    "label-value": _name(
        "a valid label value",
        f"use at most 63 letters, digits, '-', '_' and '.', {_ENDS}",
        lambda text: not text or _is_word(text),
    ),
    "data-key": _name(
        "a valid key",
        "use at most 253 letters, digits, '-', '_' and '.'",
        _matches(r"(?!\.$|\.\.)[-._A-Za-z0-9]+", 253),
    ),
    "variable-name": _name(
        "a valid variable name", "use printable ASCII without '='", _matches("[ -<>-~]+")
    ),
    "port-name": _name(
        "a valid port name", f"use {_PORT_NAME_RULE}", lambda text: not text or _is_port_name(text)
    ),
    "port": _between("a valid port", 1, 65535),
    "optional-port": _between("a valid port", 0, 65535),
    "port-or-name": Format(
        "a valid port",
        f"use an unquoted number up to 65535, or a name of {_PORT_NAME_RULE}",
        lambda text: not text or _is_port_name(text),
        lambda number: 0 <= number <= 65535,
    ),
    "count-or-percent": Format(
        "a number or percentage",
        "use an unquoted whole number, or one like '25%'",
        _matches("[0-9]+%"),
        lambda number: 0 <= number < 2**31,
    ),
    "count": _between("a valid count", 0, 2**31 - 1),
    "int32": _between("a 32-bit integer", -(2**31), 2**31 - 1),
    "file-mode": Format(
        "a valid file mode",
        "use 0 to 511, or octal with a leading zero, such as 0644",
        number=lambda number: 0 <= number <= 0o777,
    ),
    "quantity": Format(
        "a valid quantity",
        "use a number and perhaps a suffix, such as '500m', '2G' or '512Mi'",
        lambda text: text.strip() and _is_quantity(text.strip()),
    ),
    "date-time": Format("a time", "use one like '2030-01-31T12:00:00Z', or null", _is_moment),
    "ip": Format("an IP address", "use one like '10.0.0.1', without a mask or port", ip_address),
    "cidr": Format("an address range", "use one like '10.0.0.0/8'", ip_network),
    "path": Format("a valid path", "use no '..'", lambda text: not _climbs(text)),
    "relative-path": Format(
        "a relative path",
        "use no leading '/' and no '..'",
        lambda text: not (text.startswith("/") or _climbs(text)),
    ),
    "file-path": Format(
        "a path within the volume",
        "use no leading '/' and no '..'",
        lambda text: not (text.startswith(("/", "..")) or _climbs(text)),
    ),
    "byte": Format("valid base64", "encode it", _is_base64),
    "flux-duration": Format(
        "a duration",
        "use numbers with the units ms, s, m or h, such as '10m' or '1h30m'",
        _matches(r"([0-9]+(\.[0-9]+)?(ms|s|m|h))+"),
    ),
    "flux-timeout": Format(
        "a valid timeout",
        "use numbers with the units ms, s or m, such as '90s' or '60m'",
        _matches(r"([0-9]+(\.[0-9]+)?(ms|s|m))+"),
    ),
    "schedule": Format(
        "a valid schedule",
        "use minute, hour, day, month and weekday 0 to 6, as in '0 3 * * *', or one like '@daily'",
        is_schedule,
    ),
}


def amount(quantity: str) -> Decimal | None:
    """The value of a quantity such as `500m` or `2Gi`."""
    match = re.fullmatch(
        r"([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30}))([eE][-+]?\d{1,2})?([a-zA-Z]*)", quantity
    )
    if match is None or match[3] not in _UNITS:
        return None
    return Decimal(match[1] + (match[2] or "")) * _UNITS[match[3]]
