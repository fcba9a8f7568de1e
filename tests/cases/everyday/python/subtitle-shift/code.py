#!/usr/bin/env python3
# nudge every cue in an .srt by some milliseconds, for the re-cut lecture videos
import sys

import chardet

FMT = "%02d:%02d:%02d,%02d"

src = sys.argv[1]
delta = int(sys.argv[2])

fh = open(src, "rb")
try:
    raw = fh.read()
finally:
    fh.close()
lines = raw.decode(chardet.detect(raw)["encoding"]).splitlines()

out = ""
n = 0
for ln in lines:
    n = n + 1
    if " --> " in ln:
        a, b = ln.split(" --> ")

        h, m, s, ms = a.replace(",", ":").split(":")
        t = int(h) * 3600000 + int(m) * 60000 + int(s) * 1000 + int(ms) + delta
        if t < 0:
            print("line %d clamped to zero" % n, file=sys.stderr)
            t = 0
        a = FMT % (t // 3600000, t // 60000 % 60, t // 1000 % 60, t % 1000)

        h, m, s, ms = b.replace(",", ":").split(":")
        t = int(h) * 3600000 + int(m) * 60000 + int(s) * 1000 + int(ms) + delta
        if t < 0:
            print("line %d clamped to zero" % n, file=sys.stderr)
            t = 0
        b = FMT % (t // 3600000, t // 60000 % 60, t // 1000 % 60, t % 1000)

        out = out + a + " --> " + b + "\n"
    else:
        out = out + ln + "\n"
    # print(n, ln)

fh = open(src + ".shifted", "w", encoding="utf-8")
try:
    fh.write(out)
finally:
    fh.close()
