"""The model of a memory: its files' roles, its entries and facts, their references and their history."""
