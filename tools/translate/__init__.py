"""Keep the Chinese edition in step with the English: catalogues, notebooks and guides."""
