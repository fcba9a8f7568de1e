"""Java, through the tree API of javac in a warm helper JVM."""
