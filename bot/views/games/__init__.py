"""The replies of the games: /quiz, /leaderboard, /stats and /dialogue."""
