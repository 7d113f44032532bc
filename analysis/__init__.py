"""After play: transcripts, rankings and exports."""
