"""Studies: problems x configurations x seeds, with statistics and a report."""
