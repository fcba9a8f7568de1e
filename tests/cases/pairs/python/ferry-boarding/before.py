SEATS = ("1A", "1B", "2A", "2B", "3A", "3B", "4A", "4B", "5A", "5B", "6A", "6B")


def board(queue):
    """Seat passengers in the order they come, until the ferry is full."""
    seated = []
    for passenger in queue:
        seated.append((passenger, SEATS[len(seated)]))
        if len(seated) == len(SEATS):
            break
    return seated
