"""Built-in bots as entries: their settings, pages and jobs, and the host that seats them."""
