"""PMI-IR's corpus files, tables of questions and workbench."""
