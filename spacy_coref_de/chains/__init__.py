"""Results: how chains are stored on a Doc, and the objects that users read them through."""
