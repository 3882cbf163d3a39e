"""The state of the work and the threads that compute it. No Qt."""
