"""The frontier that workers share through Redis."""
