CREATE VIRTUAL TABLE IF NOT EXISTS call_index USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize=ascii);
