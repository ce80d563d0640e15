"""The scorer that tells the planner which control comes next, and the apps that it learns from."""
