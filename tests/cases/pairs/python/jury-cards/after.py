QUORUM = 5


def outcome(cards):
    """Say whether the judges all handed in the same card."""
    cards = list(cards)
    if len(cards) < QUORUM:
        return "no quorum"
    if cards[0] != cards[-1]:
        return "split"
    if len(set(cards)) == 1:
        return "unanimous"
    return "split"
