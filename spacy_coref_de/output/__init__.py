"""What people do with chains: rewritten text, pictures and reasons."""
