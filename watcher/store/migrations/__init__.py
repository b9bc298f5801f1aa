"""Schema changes: modules named `mNNNN_topic`, each with `upgrade(op)`, applied once in that order."""
