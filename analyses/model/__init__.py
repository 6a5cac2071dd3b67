"""What is to be fitted, as asked for or as guessed."""
