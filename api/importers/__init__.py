"""Character files as people keep them, read into the commands that would enlist their heroes."""
