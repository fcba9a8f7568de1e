def repeats(last_week, this_week):
    """Count the couples who danced together last week too, whoever led."""
    earlier = list(last_week)
    for lead, follow in earlier:
        if lead == follow:
            raise ValueError("nobody dances alone")
    count = 0
    for lead, follow in this_week:
        if (lead, follow) in earlier or (follow, lead) in earlier:
            count += 1
    return count
