"""A language model as a backend, through any server that speaks OpenAI's API."""
