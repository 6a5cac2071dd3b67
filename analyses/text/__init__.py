"""What every layer uses to speak to the user: notes and refusals, digits and wording."""
