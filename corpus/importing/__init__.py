"""Turn a folder, an archive, an upload or a library's manifest into documents.

`start` checks a request and records it as a job, and `work` runs that job. The job first stores an
entry for each scan (`listing`). Threads then measure the entries (`reading`), and the results are
stored in batches (`recording`).
"""
