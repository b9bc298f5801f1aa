"""The URLs that a site watch has met: a Bloom filter or an exact set, in a file or in Redis."""
