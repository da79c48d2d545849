"""Formats a number with its noun, such as "1 file" or "2 files"."""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
