"""What a babble says about itself. Nothing here quotes a user or names an author."""

TOO_SMALL = "There is too little text to go on, so this is mostly copied."
BORROWED = "This author gave me too little to go on, so I borrowed from others."
UNKNOWN_PROMPT = "I have not seen the prompt's last word, so I guessed what comes next."
UNKNOWN_TOPIC = "I have not seen that word, so this is about something else."
PARTLY_KNOWN_TOPIC = "I have not seen that phrase, so this is about one word of it."
UNUSABLE_TOPIC = "I cannot use that word, so this is about something else."
UNSAFE_PROMPT = "Pings and links were left out of the prompt."
BLOCKED_PROMPT = "The prompt has a blocked word, so it was left out."


def backed_off(order: int, why: str) -> str:
    return f"Backed off to order {order} {why}."
