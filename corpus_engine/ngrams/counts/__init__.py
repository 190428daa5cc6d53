"""How often each n-gram occurs: a hash table, a trie of them, and the counts of each order."""
