"""Those who propose changes. None of them is trusted."""
