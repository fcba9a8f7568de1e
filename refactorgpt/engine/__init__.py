"""Plans what the techniques do: in which order, which moves are kept, and which are never handed over."""
