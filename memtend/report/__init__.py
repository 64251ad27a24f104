"""Everything that tells of a memory and changes nothing in it: report, patrol, log and replay."""
