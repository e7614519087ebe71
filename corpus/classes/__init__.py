"""Classes and quizzes: what a teacher opens, and what the holders of its link can reach."""
