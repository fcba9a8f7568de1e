"""Programs that run inside the sandbox. They use the standard library only, and import each other by bare name."""
