"""Floats as Go writes them: the shortest digits that read back the same."""


def json_float(number: float) -> str:
    if number == 0 or 1e-6 <= abs(number) < 1e21:
        return _positional(number)
    return _scientific(number).replace("e-0", "e-")


def yaml_float(number: float) -> str:
    return _positional(number) if 1e-4 <= abs(number) < 1e6 else _scientific(number)


def float32_text(number: float) -> str:
    """What is left of a number where kustomize needs a string, as in `newTag: 1.10`."""
    from array import array

    single = array("f", [number])
    roundings = (float(f"{single[0]:.{digits}e}") for digits in range(9))
    shortest = next(found for found in roundings if array("f", [found]) == single)
    return yaml_float(shortest) if abs(shortest) < float("inf") else f"{shortest:+}".title()


def _positional(number: float) -> str:
    from decimal import Decimal

    return f"{Decimal(repr(number)):f}".removesuffix(".0")


def _scientific(number: float) -> str:
    from decimal import Decimal

    digits, _, exponent = f"{Decimal(repr(number)):e}".partition("e")
    return f"{digits.rstrip('0').rstrip('.')}e{int(exponent):+03}"
