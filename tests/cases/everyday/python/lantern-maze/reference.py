MAZE = ["#####", "#.o.#", "#.#E#", "#####"]
DIRECTIONS = {
    "n": ("north", -1, 0),
    "s": ("south", 1, 0),
    "e": ("east", 0, 1),
    "w": ("west", 0, -1),
}
STARTING_OIL = 5
OIL_PER_CAN = 4


def show(r, c):
    for y, line in enumerate(MAZE):
        print("".join("@" if y == r and x == c else square for x, square in enumerate(line)))


def move(row, col, go):
    if go not in DIRECTIONS:
        print("You dither.")
        return row, col
    name, row_step, col_step = DIRECTIONS[go]
    if MAZE[row + row_step][col + col_step] == "#":
        print(f"Cold stone to the {name}.")
        return row, col
    return row + row_step, col + col_step


def main():
    row = 1
    col = 1
    oil = STARTING_OIL
    print("Reach E before the lantern dies. There is ONE spare can of oil (o).")
    while oil > 0:
        show(row, col)
        go = input(f"oil {oil}, which way (n/s/e/w)? ")
        row, col = move(row, col, go)
        oil -= 1
        if MAZE[row][col] == "E":
            print("Daylight!")
            return
        if MAZE[row][col] == "o":
            print("Glug glug.")
            oil += OIL_PER_CAN
    print("The flame goes out.")


if __name__ == "__main__":
    main()
