"""Makes small smelly programs from a seed. `templates.py` gives the notation of the fragments."""
