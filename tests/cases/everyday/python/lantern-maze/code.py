MAZE = ["#####", "#.o.#", "#.#E#", "#####"]


def show(r, c):
    for y in range(len(MAZE)):
        s = ""
        for x in range(len(MAZE[y])):
            if y == r and x == c:
                s = s + "@"
            else:
                s = s + MAZE[y][x]
        print(s)


row = 1
col = 1
oil = 5
out = False
dark = False
print("Reach E before the lantern dies. There is ONE spare can of oil (o).")
while out == False and dark == False:
    show(row, col)
    go = input("oil " + str(oil) + ", which way (n/s/e/w)? ")
    if go == "n":
        if MAZE[row - 1][col] != "#":
            row = row - 1
        else:
            print("Cold stone to the north.")
    elif go == "s":
        if MAZE[row + 1][col] != "#":
            row = row + 1
        else:
            print("Cold stone to the south.")
    elif go == "e":
        if MAZE[row][col + 1] != "#":
            col = col + 1
        else:
            print("Cold stone to the east.")
    elif go == "w":
        if MAZE[row][col - 1] != "#":
            col = col - 1
        else:
            print("Cold stone to the west.")
    else:
        print("You dither.")
    oil = oil - 1
    if MAZE[row][col] == "E":
        out = True
    else:
        if MAZE[row][col] == "o":
            print("Glug glug.")
            oil = oil + 4
        else:
            if oil == 0:
                dark = True

if out == True:
    print("Daylight!")
else:
    print("The flame goes out.")
