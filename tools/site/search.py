"""Search words for text that mixes English and Chinese, as both editions do."""

import re

from sphinx.search.en import SearchEnglish

HAN = "[\u4e00-\u9fff]+"
WORD = "[A-Za-z0-9_]+(?:-[A-Za-z0-9_]+)*"


class SearchBoth(SearchEnglish):
    """Chinese is indexed by characters and pairs of them, so a term needs no dictionary.

    A word with hyphens is also kept whole: "out-of-bag" would otherwise find every "bag".
    """

    js_splitter_code = f"""
    function splitQuery(query) {{
      const pairs = (run) => [...run.slice(1)].map((second, k) => run[k] + second);
      const chinese = (query.match(/{HAN}/g) ?? []).flatMap((run) => run[1] ? pairs(run) : run);
      return [...chinese, ...(query.match(/{WORD}/g) ?? [])];
    }}"""

    def split(self, input: str) -> list[str]:
        words = re.findall(WORD, input)
        words += [piece for word in words if "-" in word for piece in word.split("-")]
        for run in re.findall(HAN, input):
            words += [*run, *(run[k : k + 2] for k in range(len(run) - 1))]
        return words
