from analysis.models.publication import Publication
from analysis.models.transcripts import Dialogue, ImportedFile, Transcript, Utterance

__all__ = ["Dialogue", "ImportedFile", "Publication", "Transcript", "Utterance"]
