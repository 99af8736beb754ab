"""Sharing a list of work among jobs, each of which has a name such as "2of3"."""


def parts(count: int) -> list[str]:
    """
    >>> parts(2)
    ['1of2', '2of2']
    """
    return [f"{index + 1}of{count}" for index in range(count)]


def share(part: str) -> slice:
    """The items that a job takes, when they are dealt out in turn.

    >>> "abcde"[share("2of3")]
    'be'
    """
    index, count = map(int, part.split("of"))
    return slice(index - 1, None, count)
