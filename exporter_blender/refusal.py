class Refusal(Exception):
    """Something that the user can put right. Its message is shown without a traceback."""
