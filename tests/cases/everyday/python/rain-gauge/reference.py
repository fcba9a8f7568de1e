DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MM_PER_MARK = 5
MAX_CHARTED_MM = 200
DOWNPOUR_JUMP_MM = 20
DRY_WEEK_MM = 15


def print_chart(mm):
    # little chart, one mark for every 5 mm
    for day, rain in zip(DAYS, mm):
        marks = min(rain, MAX_CHARTED_MM) // MM_PER_MARK
        print(day, "|" * max(marks, 0))


def print_summary(mm):
    total = sum(mm)
    print("Week total:", total)
    print("Wettest day had", max(mm))
    print("Dry days:", mm.count(0))

    if any(after - before >= DOWNPOUR_JUMP_MM for before, after in zip(mm, mm[1:])):
        print("There was a sudden downpour")

    tip = "water the beans" if total < DRY_WEEK_MM else "leave the hose alone"
    print("Tip: " + tip)


def main():
    mm = [int(input(f"Rain on {day} (mm): ")) for day in DAYS]
    print_chart(mm)
    print_summary(mm)


main()
