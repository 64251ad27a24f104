"""Everything that changes a memory: adding, forgetting, rotating and fixing."""
