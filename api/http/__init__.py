"""What all routes share: tokens, validation, problems, tags and lists."""
