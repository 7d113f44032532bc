"""Pages for organisers. The log-in middleware keeps everyone else out."""
