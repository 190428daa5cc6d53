"""How one author, or a whole chat, writes: its `words`, its `habits` and the figures in `card`."""
