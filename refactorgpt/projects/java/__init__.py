"""The sources of a Java project, and the tools that read them."""
