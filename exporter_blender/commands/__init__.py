"""The command server, through which another process drives Blender."""
