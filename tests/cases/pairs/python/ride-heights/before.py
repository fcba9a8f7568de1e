def height_checks(minimums: list[int]):
    """One check for each ride, in order."""
    return map(lambda least: lambda height: height >= least, minimums)


def rides_allowed(minimums: list[int], height: int) -> int:
    count = 0
    for check in height_checks(minimums):
        if check(height):
            count += 1
    return count


if __name__ == "__main__":
    print(rides_allowed([90, 120, 140], 125))
