"""The pages for following play: the Play page, the board, and what is new since a visit."""
