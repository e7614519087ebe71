"""The app for collections of documents: import, labels, browsing and populations."""
