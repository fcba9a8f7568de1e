def chain_length(n):
    steps = 1
    while n != 1:
        if n % 2 == 0:
            n = n // 2
        else:
            n = 3 * n + 1
        steps = steps + 1
    return steps


def longest_chain(limit):
    lengths = []
    for start in range(1, limit):
        lengths.append(chain_length(start))
    best = 0
    for i in range(len(lengths)):
        if lengths[i] > best:
            best = lengths[i]
    return best


print(longest_chain(200000))
