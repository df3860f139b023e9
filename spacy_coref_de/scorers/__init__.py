"""The models that rank a markable's candidates."""
