"""The built-in engine as a backend. It needs no key and no network."""
