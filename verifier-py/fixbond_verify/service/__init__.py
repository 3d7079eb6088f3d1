"""What only a receipt with terms has: a job, a journal proof, a settlement and perhaps a decision."""
