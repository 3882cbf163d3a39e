"""What a step can offer. Views are chosen by these, never by the method that made the step."""
