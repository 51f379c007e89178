"""The live lab: a run whose settings can be changed as it goes, behind the page of the replay."""
