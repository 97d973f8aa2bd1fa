"""One way through: a specification in, a ranking out."""
