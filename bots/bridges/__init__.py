"""The two old Loebner Prize protocols. Each bridge is an ordinary client of the seat protocol."""
