from analysis.models.transcripts import Dialogue, ImportedFile, Transcript, Utterance

__all__ = ["Dialogue", "ImportedFile", "Transcript", "Utterance"]
