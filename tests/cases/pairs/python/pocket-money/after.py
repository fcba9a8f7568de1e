def main():
    if input("PIN: ") != "6158":
        print("Wrong PIN")
        return
    gifts = [5]
    while True:
        choice = input("give, review or quit: ")
        if choice == "quit":
            break
        if choice == "give":
            gifts.append(int(input("Amount: ")))
        elif choice == "review":
            largest = max(gifts)
            while (step := input("undo, top or back: ")) != "back":
                if step == "undo" and len(gifts) > 1:
                    gifts.pop()
                elif step == "top":
                    print("Largest gift:", largest)


if __name__ == "__main__":
    main()
