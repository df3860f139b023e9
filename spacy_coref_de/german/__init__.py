"""All knowledge of the German language."""
