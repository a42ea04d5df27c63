"""The language in which users type mathematics: one syntax tree, one parser, and no evaluation of text as code."""
