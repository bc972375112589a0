"""What the scripts in the folder above have in common."""
