"""The second ground of a verdict: both versions become graphs of operations, and those are walked in step.

It reads the two texts alone, and shares no code with the techniques. Where it is in doubt, it says nothing.
"""
