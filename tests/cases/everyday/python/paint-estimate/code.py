import math

print("How much paint do I need?")
print("(measure everything in whole cm)")

w1 = int(input("north wall width: "))
h1 = int(input("north wall height: "))
a1 = w1 * h1
print("  that is", a1 / 10000, "sq m")

w2 = int(input("east wall width: "))
h2 = int(input("east wall height: "))
a2 = w2 * h2
print("  that is", a2 / 10000, "sq m")

w3 = int(input("south wall width: "))
h3 = int(input("south wall height: "))
a3 = w3 * h3
print("  that is", a3 / 10000, "sq m")

w4 = int(input("west wall width: "))
h4 = int(input("west wall height: "))
a4 = w4 * h4
print("  that is", a4 / 10000, "sq m")

# ceiling = w1*w2
tot = a1 + a2 + a3 + a4
doors = int(input("number of doors: "))
tot = tot - doors * 15000
if tot < 0:
    tot = 0

finish = input("matt, silk or gloss: ")
price = 0
if finish == "matt":
    price = 14
elif finish == "silk":
    price = 17
elif finish == "gloss":
    price = 21
else:
    price = 12  # own brand

tins = math.ceil(tot / 10000 * 2 / 25)
if tins == 1:
    word = "tin"
else:
    word = "tins"
print("Buy " + str(tins) + " " + word + " for " + str(tins * price) + " pounds")
