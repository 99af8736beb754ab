"""The value of the agent that training gives, from rewards that it has not seen."""
