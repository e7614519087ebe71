"""Letter forms: their instances on other pages, and plates of them."""
