def unpaid(bookings: list[str]) -> list[str]:
    """Each booking looks like 2024-05-17|Chess club|19:00-21:00|Y."""
    owing = []
    for booking in bookings:
        fields = booking.split("|")
        if len(fields) != 4 or fields[0].count("-") != 2 or ":" not in fields[2]:
            continue
        if fields[3].strip().upper() not in "Y":
            owing.append(fields[1])
    return owing
