"""What is wrong with code, where and why, whether or not a technique can cure it."""
