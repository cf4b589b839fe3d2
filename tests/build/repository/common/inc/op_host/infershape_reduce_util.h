#error the toolkit has a header of this name, which comes first
