DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def main():
    mm = []
    i = 0
    while i < len(DAYS):
        v = int(input("Rain on " + DAYS[i] + " (mm): "))
        mm.append(v)
        i = i + 1

    # little chart, one mark for every 5 mm
    for i in range(len(DAYS)):
        bar = ""
        for j in range(min(mm[i], 200) // 5):
            bar = bar + "|"
        print(DAYS[i], bar)

    t = 0
    for i in range(0, len(mm)):
        t = t + mm[i]
    big = mm[0]
    small = mm[0]
    for x in mm:
        if x > big:
            big = x
    dry = 0
    for x in mm:
        if x == 0:
            dry = dry + 1
    print("Week total:", t)
    print("Wettest day had", big)
    print("Dry days:", dry)

    rising = False
    for i in range(len(mm) - 1):
        if mm[i + 1] - mm[i] >= 20:
            rising = True
    if rising == True:
        print("There was a sudden downpour")

    if t < 15:
        tip = "water the beans"
    else:
        tip = "leave the hose alone"
    print("Tip: " + tip)


main()
