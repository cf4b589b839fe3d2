#error the toolkit's is newer, and comes first
