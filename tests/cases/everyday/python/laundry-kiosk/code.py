# launderette kiosk, week 6 exercise

credit = 0
loads = 0
soap = "none"
going = True

print("*** SUDS CORNER ***")
while going == True:
    print()
    print("t) top up card")
    print("w) start a washer")
    print("d) start a dryer")
    print("q) walk away")
    pick = input("> ").strip().lower()
    if pick == "t":
        coins = int(input("How many 50p coins? "))
        if coins > 0:
            credit = credit + coins * 50
            print("Card now holds " + str(credit) + "p")
        else:
            print("No coins went in")
    elif pick == "w":
        hot = input("Hot wash (y/n)? ")
        if hot == "y":
            cost = 380
        else:
            cost = 300
        if credit >= cost:
            credit = credit - cost
            loads = loads + 1
            print("Washer started, " + str(credit) + "p left")
        else:
            print("You are " + str(cost - credit) + "p short")
    elif pick == "d":
        mins = int(input("Minutes? "))
        # the dryer will not run for under ten minutes
        if mins < 10:
            mins = 10
        cost = mins * 8
        if credit >= cost:
            credit = credit - cost
            loads = loads + 1
            print("Dryer started, " + str(credit) + "p left")
        else:
            print("You are " + str(cost - credit) + "p short")
    elif pick == "q":
        going = False
    else:
        print("That button does nothing")

print("Machines used:", loads)
print("Left on card:", credit)
