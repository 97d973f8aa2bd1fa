"""What every layer needs: errors, notices, digests, threads and the run specification."""
