#!/usr/bin/env python3
# nudge every cue in an .srt by some milliseconds, for the re-cut lecture videos
import sys

import chardet

FMT = "%02d:%02d:%02d,%02d"
ARROW = " --> "
SECOND_MS = 1000
MINUTE_MS = 60 * SECOND_MS
HOUR_MS = 60 * MINUTE_MS


def shift_timestamp(stamp, delta, line_number):
    h, m, s, ms = stamp.replace(",", ":").split(":")
    t = int(h) * HOUR_MS + int(m) * MINUTE_MS + int(s) * SECOND_MS + int(ms) + delta
    if t < 0:
        print("line %d clamped to zero" % line_number, file=sys.stderr)
        t = 0
    return FMT % (t // HOUR_MS, t // MINUTE_MS % 60, t // SECOND_MS % 60, t % SECOND_MS)


def shift_line(line, delta, line_number):
    if ARROW not in line:
        return line
    start, end = line.split(ARROW)
    return shift_timestamp(start, delta, line_number) + ARROW + shift_timestamp(end, delta, line_number)


def main():
    src = sys.argv[1]
    delta = int(sys.argv[2])

    with open(src, "rb") as fh:
        raw = fh.read()
    lines = raw.decode(chardet.detect(raw)["encoding"]).splitlines()

    out = "".join(shift_line(line, delta, n) + "\n" for n, line in enumerate(lines, start=1))

    with open(src + ".shifted", "w", encoding="utf-8") as fh:
        fh.write(out)


if __name__ == "__main__":
    main()
