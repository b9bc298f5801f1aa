"""Host queues and seen-URL filters: in process, or in Redis."""
