# launderette kiosk, week 6 exercise

COIN_PENCE = 50
HOT_WASH_PENCE = 380
COLD_WASH_PENCE = 300
DRYER_PENCE_PER_MINUTE = 8
MIN_DRYER_MINUTES = 10


def print_menu():
    print()
    print("t) top up card")
    print("w) start a washer")
    print("d) start a dryer")
    print("q) walk away")


def top_up(credit):
    coins = int(input("How many 50p coins? "))
    if coins > 0:
        credit += coins * COIN_PENCE
        print(f"Card now holds {credit}p")
    else:
        print("No coins went in")
    return credit


def ask_washer_cost():
    hot = input("Hot wash (y/n)? ")
    return HOT_WASH_PENCE if hot == "y" else COLD_WASH_PENCE


def ask_dryer_cost():
    mins = int(input("Minutes? "))
    # the dryer will not run for under ten minutes
    return max(mins, MIN_DRYER_MINUTES) * DRYER_PENCE_PER_MINUTE


def start_machine(machine, cost, credit, loads):
    if credit < cost:
        print(f"You are {cost - credit}p short")
        return credit, loads
    credit -= cost
    print(f"{machine} started, {credit}p left")
    return credit, loads + 1


def main():
    credit = 0
    loads = 0

    print("*** SUDS CORNER ***")
    while True:
        print_menu()
        pick = input("> ").strip().lower()
        if pick == "t":
            credit = top_up(credit)
        elif pick == "w":
            credit, loads = start_machine("Washer", ask_washer_cost(), credit, loads)
        elif pick == "d":
            credit, loads = start_machine("Dryer", ask_dryer_cost(), credit, loads)
        elif pick == "q":
            break
        else:
            print("That button does nothing")

    print("Machines used:", loads)
    print("Left on card:", credit)


if __name__ == "__main__":
    main()
