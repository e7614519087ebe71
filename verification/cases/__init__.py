"""Cases: exhibits, examinations and their results, the log, the chart, and archives."""
