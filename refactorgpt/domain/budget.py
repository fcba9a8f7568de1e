"""What one run may do. It is counted in work and never in seconds, so that a busy machine changes no result."""

import math
from dataclasses import dataclass

ONE_RUN = 7000
"""A unit of work takes about a millisecond."""
WITH_A_MODEL = 4 * ONE_RUN
"""Its versions change more, and its user waits for longer anyway."""
ONE_PLAN = ONE_RUN // 3
"""The rest is for checking the plan, and for planning again without what failed."""


@dataclass
class Budget:
    allowed: float = math.inf
    spent: float = 0

    def spend(self, work: float) -> None:
        self.spent += work

    @property
    def is_limited(self) -> bool:
        return self.allowed < math.inf

    @property
    def is_half_spent(self) -> bool:
        return 2 * self.spent >= self.allowed

    @property
    def is_spent(self) -> bool:
        return self.spent >= self.allowed
