"""Getting data in: readers, samples and preparation."""
