"""What an entrant finds behind their program's link."""
